//go:build unix

package faults_test

import (
	"cmp"
	"io"
	"mime/quotedprintable"
	"net"
	"net/http"
	"net/http/httptest"
	"net/mail"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/emersion/go-smtp"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/internal/testutil/servertest"
)

var claimTokenPattern = regexp.MustCompile(`/claim/(\w+)`)

// fakeProviders is an SMTP server, a fake Twilio API and a webhook endpoint.
type fakeProviders struct {
	smtpProxy, httpProxy *servertest.Proxy
	flags                []string
	webhookURL           string

	mu sync.Mutex
	// deliveries counts deliveries by subject, such as "EMAIL <claim token>", and then by message ID.
	deliveries map[string]map[string]int
}

func startFakeProviders(t *testing.T) *fakeProviders {
	p := &fakeProviders{deliveries: map[string]map[string]int{}}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	mailServer := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return mailSession{p}, nil }))
	go func() { _ = mailServer.Serve(listener) }()
	t.Cleanup(func() { mailServer.Close() })

	routes := http.NewServeMux()
	routes.HandleFunc("POST /webhook", p.handleWebhook)
	routes.HandleFunc("POST /2010-04-01/", func(w http.ResponseWriter, r *http.Request) {
		if token := claimTokenPattern.FindStringSubmatch(r.PostFormValue("Body")); token != nil {
			p.recordDelivery("SMS "+token[1], "")
		}
		w.WriteHeader(http.StatusCreated)
	})
	webServer := httptest.NewServer(routes)
	t.Cleanup(webServer.Close)

	p.smtpProxy, p.httpProxy = servertest.StartProxy(t, listener.Addr().String()), servertest.StartProxy(t, webServer.Listener.Addr().String())
	p.webhookURL = "http://" + p.httpProxy.Addr + "/webhook"
	p.flags = []string{
		"--smtp-url=smtp+plain://" + p.smtpProxy.Addr, "--mail-from=prizes@example.com", "--webhook-allow-private",
		"--twilio-base-url=http://" + p.httpProxy.Addr, "--twilio-account-sid=AC" + strings.Repeat("0", 32), "--twilio-auth-token=sample", "--twilio-from=+12025550100",
	}
	return p
}

func (p *fakeProviders) recordDelivery(subject, messageID string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.deliveries[subject] == nil {
		p.deliveries[subject] = map[string]int{}
	}
	p.deliveries[subject][messageID]++
}

func (p *fakeProviders) handleWebhook(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	data := gjson.GetBytes(body, "data")
	subject := cmp.Or(data.Get("winnerId").String(), data.Get("drawId").String(),
		data.Get("memberId").String()+" "+data.Get("date").String()+" "+data.Get("points").String())
	p.recordDelivery(gjson.GetBytes(body, "type").String()+" "+subject, r.Header.Get("Webhook-Id"))
}

type mailSession struct{ *fakeProviders }

func (mailSession) Mail(string, *smtp.MailOptions) error { return nil }
func (mailSession) Logout() error                        { return nil }
func (mailSession) Reset()                               {}

func (mailSession) Rcpt(to string, _ *smtp.RcptOptions) error {
	if to == bouncingAddress {
		return &smtp.SMTPError{Code: 550, Message: "no such mailbox"}
	}
	return nil
}

func (s mailSession) Data(data io.Reader) error {
	message, err := mail.ReadMessage(data)
	if err != nil {
		return err
	}
	body, err := io.ReadAll(quotedprintable.NewReader(message.Body))
	if token := claimTokenPattern.FindSubmatch(body); err == nil && token != nil {
		s.recordDelivery("EMAIL "+string(token[1]), message.Header.Get("Message-Id"))
	}
	return err
}

//go:debug x509usefallbackroots=1

package messaging_test

import (
	"crypto/tls"
	"crypto/x509"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/e2e/fixture"
)

// trustedTLS has httptest's certificate for 127.0.0.1, which is this test binary's only root certificate.
var trustedTLS = func() *tls.Config {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	roots := x509.NewCertPool()
	roots.AddCert(server.Certificate())
	x509.SetFallbackRoots(roots)
	return &tls.Config{Certificates: server.TLS.Certificates}
}()

func startSTARTTLSSite(t *testing.T, options fixture.MailServerOptions, password string, flags ...string) *site {
	options.TLS = trustedTLS
	mail := fixture.StartMailServerWithOptions(t, options)
	return startSiteWithMail(t, mail, append(flags, "--smtp-url=smtp://desk:"+password+"@"+mail.Addr)...)
}

func TestSTARTTLSAuthenticatesWithAWorkingMechanism(t *testing.T) {
	t.Parallel()
	for name, options := range map[string]fixture.MailServerOptions{
		"PLAIN before challenge-response": {AuthMechanisms: []string{"NTLM", "CRAM-MD5", "PLAIN"}},
		"LOGIN after a rejected PLAIN":    {AuthMechanisms: []string{"PLAIN", "LOGIN"}, BrokenMechanism: "PLAIN"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := startSTARTTLSSite(t, options, "p%40ss", nonSandboxFlag)
			notification := s.drawWinner(newReachableParticipant(), false).waitForNotification("EMAIL", "state", "SENT")
			require.EqualValues(t, 1, notification.Get("attempts").Int())
			require.Equal(t, []string{"ada@example.com"}, s.mail.WaitForItems(t, 1)[0].To)
		})
	}
}

func TestWrongSMTPPasswordPausesTheChannel(t *testing.T) {
	t.Parallel()
	s := startSTARTTLSSite(t, fixture.MailServerOptions{}, "hunter2", nonSandboxFlag)
	s.drawWinner(newReachableParticipant(), false).waitForNotification("EMAIL", "cause.reason", "SMTP_AUTH_REJECTED")
	require.Equal(t, `["EMAIL"]`, s.admin.MustExecute(`{ channelPauses { channel } }`).Get("channelPauses.#.channel").Raw)
	require.NotContains(t, s.Output(), "hunter2")
}

func TestStreakReminderIsSentByMail(t *testing.T) {
	t.Parallel()
	s := startSTARTTLSSite(t, fixture.MailServerOptions{}, "p%40ss")
	s.updateSettings(vars{"sendFromSandbox": true})
	s.SetClock("2027-03-01T10:00:00Z")
	s.enrollMember("ada", "UTC", vars{"reminders": true, "email": "ada@example.com"})
	s.SetClock("2027-03-02T22:00:00Z")

	mail := s.mail.WaitForItems(t, 1)[0]
	require.Equal(t, []string{"ada@example.com", "Your 1-day streak ends tonight"}, append(mail.To, mail.Subject))
	require.Contains(t, mail.Body, "before 00:00")
	require.Contains(t, mail.Body, s.URL+"/me")
}

func TestHTTPSWebhookRequiresAValidCertificate(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	e := &endpoint{site: s}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		e.AddItem(webhookRequest{r.Header, gjson.ParseBytes(body)})
	}))
	server.EnableHTTP2 = true
	server.StartTLS()
	t.Cleanup(server.Close)

	e.createWebhook(server.URL, "SIGNED_IN") // The certificate is not valid for the name localhost.
	s.signIn("ada")
	require.Contains(t, e.waitForCause("DELIVERY_CONNECTION_FAILED").Get("detail").String(), "certificate")
	require.Empty(t, e.ListItems())

	e.updateWebhook(`url: "` + server.URL + `"`)
	require.NoError(t, e.WaitForItems(t, 1)[0].verifySignature(e.secret))
}

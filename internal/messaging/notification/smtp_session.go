package notification

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/mail"
	"net/textproto"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/wneessen/go-mail/smtp"

	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/outbox"
)

const (
	schemeSTARTTLS = "smtp"
	schemeTLS      = "smtps"
	schemePlain    = "smtp+plain"

	smtpCommandTimeout = 30 * time.Second
	// smtpDataTimeout is the wait after the final dot (RFC 5321, section 4.5.3.2.6). By then the server
	// may have accepted the message, so a shorter timeout causes duplicates.
	smtpDataTimeout = 10 * time.Minute
	smtpQuitTimeout = time.Second
)

// smtpServer opens sessions to one server.
type smtpServer struct {
	scheme, host, port string
	credentials        *url.Userinfo
	// acceptedMechanism is the AUTH mechanism that last succeeded. Once set, no other is tried.
	acceptedMechanism atomic.Pointer[string]
}

// smtpSession is one authenticated connection.
type smtpSession struct {
	conn   net.Conn
	client *smtp.Client
}

type smtpEnvelope struct {
	from, to string
	content  io.WriterTo
}

// openSession connects and authenticates. If the server rejects an AUTH mechanism, it tries the next
// one that the server offers, on a new connection.
func (s *smtpServer) openSession(ctx context.Context) (*smtpSession, error) {
	var rejectedMechanisms []string
	var authErr error
	for {
		session, err := s.connect(ctx)
		if err != nil {
			return nil, newSMTPError(stepConnect, err)
		}
		if _, hasPassword := s.credentials.Password(); !hasPassword {
			return session, nil
		}
		mechanism, auth := s.selectAuth(session, rejectedMechanisms)
		if auth == nil {
			session.quit()
			return nil, cmp.Or(authErr, newSMTPError(stepAuth, errors.New("the server offers no supported AUTH mechanism")))
		}
		if err = session.runStep(ctx, smtpCommandTimeout, func() error { return session.client.Auth(auth) }); err == nil {
			s.acceptedMechanism.Store(&mechanism)
			return session, nil
		}
		_ = session.conn.Close() // Auth has already sent QUIT.
		if reply, ok := errors.AsType[*textproto.Error](err); !ok || reply.Code < 500 || s.acceptedMechanism.Load() != nil {
			return nil, newSMTPError(stepAuth, err)
		}
		rejectedMechanisms, authErr = append(rejectedMechanisms, mechanism), cmp.Or(authErr, newSMTPError(stepAuth, err))
	}
}

func (s *smtpServer) connect(ctx context.Context) (*smtpSession, error) {
	conn, err := (&net.Dialer{Timeout: smtpCommandTimeout}).DialContext(ctx, "tcp", net.JoinHostPort(s.host, s.port))
	if err != nil {
		return nil, err
	}
	session, tlsConfig := &smtpSession{conn: conn}, &tls.Config{ServerName: s.host}
	if s.scheme == schemeTLS {
		conn = tls.Client(conn, tlsConfig)
	}
	if err := session.runStep(ctx, smtpCommandTimeout, func() (err error) {
		if session.client, err = smtp.NewClient(conn, s.host); err != nil {
			return err
		}
		hostname, _ := os.Hostname() // It is empty on failure.
		if err := session.client.Hello(cmp.Or(hostname, "localhost")); err != nil || s.scheme != schemeSTARTTLS {
			return err
		}
		if isOffered, _ := session.client.Extension("STARTTLS"); !isOffered {
			return errors.New("the server does not offer STARTTLS, which smtp:// requires")
		}
		return session.client.StartTLS(tlsConfig)
	}); err != nil {
		_ = session.conn.Close() // The connection has already failed.
		return nil, err
	}
	return session, nil
}

// selectAuth returns the preferred mechanism that session offers, or a nil auth if all are among
// rejectedMechanisms. PLAIN and LOGIN come first: servers often advertise the challenge-response
// mechanisms without storing the password in the form that those need.
func (s *smtpServer) selectAuth(session *smtpSession, rejectedMechanisms []string) (mechanism string, auth smtp.Auth) {
	username := s.credentials.Username()
	password, _ := s.credentials.Password()
	_, offered := session.client.Extension("AUTH")
	acceptedMechanism := s.acceptedMechanism.Load()
	for _, candidate := range []struct {
		mechanism string
		auth      smtp.Auth
	}{
		{"PLAIN", smtp.PlainAuth("", username, password, s.host, s.scheme == schemePlain)},
		{"LOGIN", smtp.LoginAuth(username, password, s.host, s.scheme == schemePlain)},
		{"SCRAM-SHA-256", smtp.ScramSHA256Auth(username, password)},
		{"SCRAM-SHA-1", smtp.ScramSHA1Auth(username, password)},
		{"CRAM-MD5", smtp.CRAMMD5Auth(username, password)},
		{"NTLM", smtp.NTLMAuth(username, password, "")},
	} {
		if slices.Contains(strings.Fields(strings.ToUpper(offered)), candidate.mechanism) && !slices.Contains(rejectedMechanisms, candidate.mechanism) &&
			(acceptedMechanism == nil || *acceptedMechanism == candidate.mechanism) {
			return candidate.mechanism, candidate.auth
		}
	}
	return "", nil
}

// runStep calls step, and interrupts it after timeout or when ctx is done.
func (s *smtpSession) runStep(ctx context.Context, timeout time.Duration, step func() error) error {
	if err := s.conn.SetDeadline(time.Now().Add(timeout)); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = s.conn.Close() })()
	return step()
}

// send runs one mail transaction. After an error the session must not be reused.
func (s *smtpSession) send(ctx context.Context, envelope smtpEnvelope) error {
	if hasUTF8, _ := s.client.Extension("SMTPUTF8"); !hasUTF8 && !isASCII(envelope.from+envelope.to) {
		return outbox.NewPermanentError(apperror.NewUserError(CannotNotify, "SMTPUTF8_UNSUPPORTED",
			"An address has non-ASCII characters before its @, and the mail server does not support SMTPUTF8."))
	}
	var data io.WriteCloser
	for _, step := range []struct {
		name    smtpStep
		timeout time.Duration
		run     func() error
	}{
		{stepMail, smtpCommandTimeout, func() error { return s.client.Mail((&mail.Address{Address: envelope.from}).String()) }},
		{stepRecipient, smtpCommandTimeout, func() error { return s.client.Rcpt((&mail.Address{Address: envelope.to}).String()) }},
		{stepData, smtpCommandTimeout, func() (err error) {
			if data, err = s.client.Data(); err == nil {
				_, err = envelope.content.WriteTo(data)
			}
			return err
		}},
		{stepDataEnd, smtpDataTimeout, func() error { return data.Close() }},
	} {
		if err := s.runStep(ctx, step.timeout, step.run); err != nil {
			return newSMTPError(step.name, err)
		}
	}
	return nil
}

// quit ends the session. Errors are ignored, because no message is in progress.
func (s *smtpSession) quit() {
	_ = s.runStep(context.Background(), smtpQuitTimeout, s.client.Quit)
	_ = s.conn.Close()
}

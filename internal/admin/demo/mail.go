package demo

import (
	"fmt"
	"io"
	"net"

	"github.com/emersion/go-smtp"
)

// bouncingAddress is the only recipient that the mail receiver rejects.
const bouncingAddress = "sample-typo@example.com"

// StartMailReceiver starts a loopback SMTP server that discards every message. The caller must close it.
func StartMailReceiver() (*smtp.Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("start the sample mail server: %w", err)
	}
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return mailSession{}, nil }))
	server.Addr = listener.Addr().String()
	go func() { _ = server.Serve(listener) }() // A failure shows as a paused channel.
	return server, nil
}

type mailSession struct{}

func (mailSession) Mail(string, *smtp.MailOptions) error { return nil }
func (mailSession) Data(io.Reader) error                 { return nil }
func (mailSession) Logout() error                        { return nil }
func (mailSession) Reset()                               {}

func (mailSession) Rcpt(to string, _ *smtp.RcptOptions) error {
	if to == bouncingAddress {
		return &smtp.SMTPError{Code: 550, Message: "no such mailbox"}
	}
	return nil
}

package notification

import (
	"cmp"
	"context"
	"errors"
	netmail "net/mail"
	"net/url"
	"strconv"
	"strings"

	"github.com/wneessen/go-mail"
	"golang.org/x/net/idna"

	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/outbox"
)

var errInvalidEmailAddress = apperror.NewUserError(CannotNotify, "UNDELIVERABLE_EMAIL_ADDRESS", "The email address is not valid.")

// Mailer sends mail through one SMTP server.
type Mailer struct {
	from *netmail.Address
	pool *smtpPool
}

// NewMailer returns a Mailer for serverURL, whose scheme is smtp (STARTTLS), smtps (TLS) or smtp+plain
// (no encryption). from must come from ParseEmailAddress. The caller must close the Mailer.
func NewMailer(serverURL string, from *netmail.Address, maxConnections int) (*Mailer, error) {
	// The error from url.Parse is not returned, because it would contain the password.
	errMalformedURL := errors.New("expected smtp://, smtps:// or smtp+plain://, then [user:password@]host[:port]")
	parsed, err := url.Parse(serverURL)
	if err != nil || parsed.Hostname() == "" {
		return nil, errMalformedURL
	}
	defaultPort, isSupported := map[string]string{schemeSTARTTLS: "587", schemeTLS: "465", schemePlain: "25"}[parsed.Scheme]
	server := &smtpServer{scheme: parsed.Scheme, host: parsed.Hostname(), port: cmp.Or(parsed.Port(), defaultPort), credentials: parsed.User}
	if port, err := strconv.ParseUint(server.port, 10, 16); !isSupported || err != nil || port == 0 {
		return nil, errMalformedURL
	}
	return &Mailer{from: from, pool: newSMTPPool(server, maxConnections)}, nil
}

// ParseEmailAddress parses an RFC 5322 address and converts an internationalised domain to its ASCII
// form, which a server without SMTPUTF8 requires.
func ParseEmailAddress(text string) (*netmail.Address, error) {
	address, err := netmail.ParseAddress(text)
	if err != nil {
		return nil, errInvalidEmailAddress
	}
	domainIndex := strings.LastIndex(address.Address, "@") + 1
	if domain := address.Address[domainIndex:]; !isASCII(domain) {
		if domain, err = idna.Lookup.ToASCII(domain); err != nil {
			return nil, errInvalidEmailAddress
		}
		address.Address = address.Address[:domainIndex] + domain
	}
	return address, nil
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(character rune) bool { return character > 0x7f })
}

// Send returns nil once the server has accepted message. id is the local part of its Message-ID.
// Errors never contain the recipient's address.
func (m *Mailer) Send(ctx context.Context, id, to string, message Email) error {
	recipientAddress, err := ParseEmailAddress(to)
	if err != nil {
		return outbox.NewPermanentError(err)
	}
	email := mail.NewMsg(mail.WithNoDefaultUserAgent())
	email.FromMailAddress(&netmail.Address{Name: cmp.Or(m.from.Name, message.SenderName), Address: m.from.Address})
	email.ToMailAddress(recipientAddress)
	email.SetMessageIDWithValue(id + m.from.Address[strings.LastIndex(m.from.Address, "@"):])
	email.SetGenHeader("Auto-Submitted", "auto-generated")
	email.Subject(message.Subject)
	email.SetBodyString(mail.TypeTextPlain, message.Body)
	if message.HTML != "" {
		email.AddAlternativeString(mail.TypeTextHTML, message.HTML)
	}
	return m.pool.send(ctx, smtpEnvelope{from: m.from.Address, to: recipientAddress.Address, content: email})
}

// Close closes the idle connections.
func (m *Mailer) Close() { m.pool.closeIdleSessions(0) }

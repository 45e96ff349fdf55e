package app

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/nyaruka/phonenumbers"

	"luckyday/internal/messaging/notification"
)

const maxSMTPConnections = 100

type notificationFlags struct {
	SMTPURL             string `name:"smtp-url" help:"The mail server: smtp://user:password@host:587 (STARTTLS), smtps:// (TLS) or smtp+plain:// (no encryption)."`
	SMTPConnections     int    `name:"smtp-connections" default:"2" help:"The most connections that this process opens to the mail server."`
	MailFrom            string `help:"The sender of mail, such as 'Prize desk <prizes@example.com>'."`
	TwilioAccountSID    string `name:"twilio-account-sid" help:"The Twilio account that sends text messages."`
	TwilioAuthToken     string `help:"That account's auth token."`
	TwilioFrom          string `help:"The sender of text messages: a number, a sender id or a Messaging Service's SID."`
	TwilioBaseURL       string `name:"twilio-base-url" default:"https://api.twilio.com" help:"The base URL of Twilio's API, or of a compatible one."`
	SMSRegion           string `name:"sms-region" help:"The country of phone numbers that have no country code, such as US or GB."`
	WebhookAllowPrivate bool   `help:"Let webhooks reach private and loopback addresses."`
}

// newMailer returns nil if --smtp-url is not set.
func (f notificationFlags) newMailer() (*notification.Mailer, error) {
	if f.SMTPURL == "" {
		return nil, nil
	}
	from, err := notification.ParseEmailAddress(f.MailFrom)
	if err != nil {
		return nil, errors.New("--mail-from: with --smtp-url, give a sender such as 'Prize desk <prizes@example.com>'")
	}
	if f.SMTPConnections < 1 || f.SMTPConnections > maxSMTPConnections {
		return nil, fmt.Errorf("--smtp-connections: %d is not from 1 to %d", f.SMTPConnections, maxSMTPConnections)
	}
	mailer, err := notification.NewMailer(f.SMTPURL, from, f.SMTPConnections)
	if err != nil {
		return nil, fmt.Errorf("--smtp-url: %w", err)
	}
	return mailer, nil
}

// newSMSSender returns nil if no Twilio flag is set.
func (f notificationFlags) newSMSSender() (*notification.SMSSender, error) {
	base, err := url.Parse(f.TwilioBaseURL)
	region := strings.ToUpper(f.SMSRegion)
	switch {
	case f.TwilioAccountSID+f.TwilioAuthToken+f.TwilioFrom == "":
		return nil, nil
	case f.TwilioAccountSID == "" || f.TwilioAuthToken == "" || f.TwilioFrom == "":
		return nil, errors.New("--twilio-account-sid, --twilio-auth-token and --twilio-from go together")
	case err != nil || base.Host == "" || base.Scheme != "https" && base.Scheme != "http":
		return nil, errors.New("--twilio-base-url: expected a URL such as https://api.twilio.com")
	case region != "" && phonenumbers.GetCountryCodeForRegion(region) == 0:
		return nil, errors.New("--sms-region: expected a country's two letters, such as CN or US")
	}
	return &notification.SMSSender{BaseURL: base, AccountSID: f.TwilioAccountSID, AuthToken: f.TwilioAuthToken, From: f.TwilioFrom, Region: region}, nil
}

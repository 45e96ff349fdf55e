package notification

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/nyaruka/phonenumbers"

	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/outbox"
)

// MaxResponseBytes is the maximum number of bytes read from an external server's response body.
const MaxResponseBytes = 64 << 10

const (
	twilioTimeout    = 15 * time.Second
	chinaCountryCode = 86
)

// SMSSender sends text messages through Twilio's Messages API.
type SMSSender struct {
	BaseURL               *url.URL
	AccountSID, AuthToken string
	// From is a phone number, a sender id, or a Messaging Service's SID.
	From string
	// Region, such as "US", is the default region for numbers without a country code. It may be empty.
	Region string
}

// canDeliverLinks returns false for mainland China, where Twilio does not deliver a message with a URL.
func (t *SMSSender) canDeliverLinks(phone string) bool {
	number, err := phonenumbers.Parse(phone, t.Region)
	return err != nil || number.GetCountryCode() != chinaCountryCode
}

// Send returns nil once Twilio has accepted the message. Errors never contain the phone number.
func (t *SMSSender) Send(ctx context.Context, phone, text string) error {
	number, err := phonenumbers.Parse(phone, t.Region)
	if errors.Is(err, phonenumbers.ErrInvalidCountryCode) {
		return outbox.NewPermanentError(apperror.NewUserError(CannotNotify, "NO_COUNTRY_CODE",
			"The phone number has no known country code: start it with + and the code, or set --sms-region."))
	}
	if err != nil {
		return outbox.NewPermanentError(apperror.NewUserError(CannotNotify, "UNDELIVERABLE_PHONE_NUMBER", "The phone number is not valid."))
	}
	senderField := "From"
	if len(t.From) == 34 && strings.HasPrefix(t.From, "MG") {
		senderField = "MessagingServiceSid"
	}
	form := url.Values{"To": {phonenumbers.Format(number, phonenumbers.E164)}, senderField: {t.From}, "Body": {text}}

	ctx, cancel := context.WithTimeout(ctx, twilioTimeout)
	defer cancel()
	endpoint := t.BaseURL.JoinPath("2010-04-01", "Accounts", t.AccountSID, "Messages.json")
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint.String(), strings.NewReader(form.Encode()))
	if err != nil {
		return fmt.Errorf("create Twilio request: %w", err)
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.SetBasicAuth(t.AccountSID, t.AuthToken)
	response, err := http.DefaultTransport.RoundTrip(request)
	if dialErr, ok := errors.AsType[*net.OpError](err); ok && dialErr.Op == "dial" {
		return channelError{NewConnectionError(err)}
	}
	if err != nil {
		// Twilio may have accepted the message. Consuming an attempt bounds the duplicates.
		return NewConnectionError(err)
	}
	defer response.Body.Close()
	return checkTwilioResponse(response)
}

// checkTwilioResponse returns an error unless the status is 2xx. The error contains Twilio's error
// code but not its message, which includes the phone number.
func checkTwilioResponse(response *http.Response) error {
	var body struct{ Code int }
	_ = json.NewDecoder(io.LimitReader(response.Body, MaxResponseBytes)).Decode(&body) // Only the status code determines success.
	if response.StatusCode/100 == 2 {
		return nil
	}
	status := fmt.Sprintf("HTTP %d", response.StatusCode)
	if body.Code != 0 {
		status += fmt.Sprintf(", https://www.twilio.com/docs/errors/%d", body.Code)
	}
	switch response.StatusCode {
	case http.StatusBadRequest:
		return outbox.NewPermanentError(apperror.NewUserError(CannotNotify, "SMS_MESSAGE_REJECTED", "Twilio rejected the message ({status}).", status))
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound, http.StatusTooManyRequests, http.StatusServiceUnavailable:
		return channelError{apperror.NewUserError(CannotNotify, "SMS_ACCOUNT_REJECTED", "Twilio is not accepting messages from this account ({status}).", status)}
	}
	return apperror.NewUserError(CannotNotify, "SMS_PROVIDER_FAILED", "Twilio could not process the message ({status}).", status)
}

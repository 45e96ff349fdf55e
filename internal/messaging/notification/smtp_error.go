package notification

import (
	"errors"
	"net/textproto"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/outbox"
)

// smtpStep is a phase of an SMTP session.
type smtpStep int

const (
	stepConnect smtpStep = iota
	stepAuth
	stepMail
	stepRecipient
	stepData
	stepDataEnd
)

var (
	enhancedCodePattern = regexp.MustCompile(`^[45]\.\d{1,3}\.\d{1,3}\b`)
	// These enhanced codes (RFC 3463) concern the sender's address, the server's load or its congestion.
	// Gmail reports its daily limit as 5.4.5.
	senderCodePattern = regexp.MustCompile(`^.\.(1\.[78]|3\.[12]|4\.5)$`)
	// Providers report quotas and sender rejections with generic codes, such as Exchange Online's
	// 554 5.2.0, so only the text identifies them.
	senderTextPattern  = regexp.MustCompile(`(?i)quota|throttl|rate.?limit|limit exceeded|too many|sender (address )?rejected|send.?as.?denied|relay(ing| access) denied`)
	mailboxCodePattern = regexp.MustCompile(`^.\.2\.[12]$`)
	mailboxTextPattern = regexp.MustCompile(`(?i)mailbox|over quota`)
	addressPattern     = regexp.MustCompile(`\S+@\S+`)
)

// smtpError is the failure of one step. It wraps the error that determines how the job is retried.
type smtpError struct {
	error
	step smtpStep
	// code is the server's reply code, or 0 if there was no reply.
	code int
}

func (e smtpError) Unwrap() error { return e.error }

// newSMTPError classifies err as a channelError, a permanent error or a retryable error. It omits the
// server's text, which often contains the recipient's address.
func newSMTPError(step smtpStep, err error) error {
	reply, ok := errors.AsType[*textproto.Error](err)
	if !ok {
		if step == stepDataEnd {
			// The server may have accepted the message. Consuming an attempt bounds the duplicates.
			return smtpError{NewConnectionError(err), step, 0}
		}
		return smtpError{channelError{NewConnectionError(err)}, step, 0}
	}
	enhancedCode := enhancedCodePattern.FindString(reply.Msg)
	status := strings.TrimSpace(strconv.Itoa(reply.Code) + " " + enhancedCode)
	switch {
	case step == stepAuth && reply.Code >= 500:
		err = channelError{apperror.NewUserError(CannotNotify, "SMTP_AUTH_REJECTED", "The mail server rejected the user or password ({status}).", status)}
	case step <= stepMail || isSenderFailure(step, reply, enhancedCode):
		err = channelError{apperror.NewUserError(CannotNotify, "SMTP_SENDER_REJECTED", "The mail server is not accepting mail from this sender ({status}).", status)}
	case reply.Code >= 500:
		err = outbox.NewPermanentError(apperror.NewUserError(CannotNotify, "SMTP_MESSAGE_REJECTED", "The mail server rejected the message ({status}).", status))
	default:
		err = apperror.NewUserError(CannotNotify, "SMTP_MESSAGE_DEFERRED", "The mail server deferred the message ({status}).", status)
	}
	return smtpError{err, step, reply.Code}
}

// isSenderFailure reports whether a reply to RCPT or DATA would be the same for any recipient.
func isSenderFailure(step smtpStep, reply *textproto.Error, enhancedCode string) bool {
	// 552 and a mailbox status at RCPT concern the recipient, although their text may mention a quota.
	if reply.Code == 552 || step == stepRecipient && (mailboxCodePattern.MatchString(enhancedCode) || mailboxTextPattern.MatchString(reply.Msg)) {
		return false
	}
	return slices.Contains([]int{421, 432, 454, 530}, reply.Code) || senderCodePattern.MatchString(enhancedCode) ||
		senderTextPattern.MatchString(addressPattern.ReplaceAllString(reply.Msg, ""))
}

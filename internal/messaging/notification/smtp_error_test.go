package notification

import (
	"io"
	"net/textproto"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSMTPRepliesAreAttributedToSenderOrMessage(t *testing.T) {
	t.Parallel()
	for _, testCase := range []struct {
		step           smtpStep
		code           int
		text           string
		expectedReason string
	}{
		{stepConnect, 421, "Too busy", "SMTP_SENDER_REJECTED"},
		{stepAuth, 535, "5.7.8 Bad credentials", "SMTP_AUTH_REJECTED"},
		{stepMail, 553, "5.7.1 Not yours", "SMTP_SENDER_REJECTED"},
		{stepRecipient, 554, "5.7.1 <ada@example.com>: Relay access denied", "SMTP_SENDER_REJECTED"},
		{stepData, 550, "5.4.5 Try tomorrow", "SMTP_SENDER_REJECTED"},
		{stepDataEnd, 432, "4.3.2 Concurrent connections limit exceeded", "SMTP_SENDER_REJECTED"},
		{stepDataEnd, 554, "5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException", "SMTP_SENDER_REJECTED"},
		{stepDataEnd, 554, "5.2.2 mailbox full; STOREDRV.Submission.Exception:QuotaExceededException", "SMTP_SENDER_REJECTED"},
		{stepRecipient, 550, "5.1.1 <quota@example.com>: User unknown", "SMTP_MESSAGE_REJECTED"},
		{stepRecipient, 552, "Mailbox over quota", "SMTP_MESSAGE_REJECTED"},
		{stepDataEnd, 554, "5.7.1 Spam", "SMTP_MESSAGE_REJECTED"},
		{stepRecipient, 452, "4.2.2 ada@example.com is over quota", "SMTP_MESSAGE_DEFERRED"},
		{stepRecipient, 450, "4.2.0 Greylisted", "SMTP_MESSAGE_DEFERRED"},
	} {
		err := newSMTPError(testCase.step, &textproto.Error{Code: testCase.code, Msg: testCase.text})
		detail, cause := DescribeError(err)
		assert.Equal(t, testCase.expectedReason, cause.Reason, testCase.text)
		assert.Equal(t, cause.Reason == "SMTP_SENDER_REJECTED" || cause.Reason == "SMTP_AUTH_REJECTED", isChannelError(err), testCase.text)
		assert.NotContains(t, detail, "example.com")
	}
	assert.True(t, isChannelError(newSMTPError(stepRecipient, io.EOF)))
	assert.False(t, isChannelError(newSMTPError(stepDataEnd, io.EOF)), "a possible duplicate consumes an attempt")
}

package messaging_test

import (
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/emersion/go-smtp"
	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

// drawMailWinners draws winnerCount participants who have only an email address.
func (s *site) drawMailWinners(winnerCount int) {
	participants := make([]vars, winnerCount)
	for i := range participants {
		participants[i] = vars{"ref": fmt.Sprint(i), "name": "Guest", "email": fmt.Sprintf("guest%d@example.com", i)}
	}
	s.admin.CreateActivity(fixture.ActivityOptions{Seats: []int{winnerCount}}).AddParticipants(participants...).Publish().Draw(0, fmt.Sprint("count: ", winnerCount))
}

func TestMailStaysWithinTheProvidersConnectionLimits(t *testing.T) {
	t.Parallel()
	const winnerCount = 60
	for name, testCase := range map[string]struct {
		options fixture.MailServerOptions
		flags   []string
	}{
		"default":                 {options: fixture.MailServerOptions{MaxConnections: 3}},
		"setting above the limit": {options: fixture.MailServerOptions{MaxConnections: 1}, flags: []string{"--smtp-connections=8"}},
		"messages per connection": {options: fixture.MailServerOptions{MaxMessagesPerConnection: 10}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := startSiteWithMail(t, fixture.StartMailServerWithOptions(t, testCase.options), append(testCase.flags, nonSandboxFlag)...)
			s.drawMailWinners(winnerCount)
			s.mail.WaitForItems(t, winnerCount)
			require.Less(t, int(s.mail.ConnectionCount.Load()), winnerCount/3, "connections are reused")
			require.NotContains(t, s.Output(), "job failed")
		})
	}
}

func TestExhaustedQuotaPausesTheChannelAndConsumesNoAttempts(t *testing.T) {
	t.Parallel()
	var hasQuota atomic.Bool
	s := startSiteWithMail(t, fixture.StartMailServerWithOptions(t, fixture.MailServerOptions{BeforeAccept: func() error {
		if hasQuota.Load() {
			return nil
		}
		return &smtp.SMTPError{Code: 550, EnhancedCode: smtp.EnhancedCode{5, 4, 5}, Message: "Daily limit reached"}
	}}), nonSandboxFlag)
	first := s.drawWinner(newReachableParticipant(), false)
	require.Equal(t, `["550 5.4.5"]`, first.waitForNotification("EMAIL", "cause.reason", "SMTP_SENDER_REJECTED").Get("cause.parameters.#.value").Raw)
	database := s.OpenDB()
	_, err := database.Exec(t.Context(), `UPDATE channel_pause SET retry_at = now() + '1 hour'`)
	require.NoError(t, err)

	second := s.drawWinner(newReachableParticipant(), false)
	second.waitForNotification("SMS", "state", "SENT")
	require.Equal(t, `["PENDING",0]`, second.waitForNotification("EMAIL", "cause.reason", "SMTP_SENDER_REJECTED").Get("[state,attempts]").Raw)
	require.Zero(t, s.queryInt(`SELECT sum(attempts) FROM outbox`))

	// An admin's request is sent despite the pause, and its success ends the pause.
	hasQuota.Store(true)
	s.admin.RequireSuccess(second.resendNotification("EMAIL"))
	first.waitForNotification("EMAIL", "state", "SENT")
	s.WaitUntilIdle()
	s.mail.WaitForItems(t, 2)
	require.Empty(t, s.admin.MustExecute(`{ channelPauses { channel } }`).Get("channelPauses").Array())
	require.Empty(t, s.listDeadLetters())
}

func TestMessageOnAPausedChannelEventuallyFails(t *testing.T) {
	t.Parallel()
	s := startSite(t, nonSandboxFlag)
	s.mail.SetRejectStatus(421)
	w := s.drawWinner(newReachableParticipant(), false)
	w.waitForNotification("EMAIL", "cause.reason", "SMTP_SENDER_REJECTED")
	_, err := s.OpenDB().Exec(t.Context(), `UPDATE notification SET created_at = now() - interval '4 days'`)
	require.NoError(t, err)
	s.WaitUntilIdle()
	require.Equal(t, "SMTP_SENDER_REJECTED", w.waitForNotification("EMAIL", "state", "FAILED").Get("cause.reason").String())
}

func TestInternationalisedAddressesWithoutSMTPUTF8(t *testing.T) {
	t.Parallel()
	s := startSite(t, nonSandboxFlag, "--mail-from=Desk <prizes@bücher.example>")
	s.drawWinner(vars{"name": "Li", "email": "li@例子.example"}, false)
	mail := s.mail.WaitForItems(t, 1)[0]
	require.Equal(t, []string{"li@xn--fsqu00a.example"}, mail.To)
	require.Contains(t, mail.Header.Get("To"), "li@xn--fsqu00a.example")
	require.Contains(t, mail.Header.Get("From"), "prizes@xn--bcher-kva.example")

	unreachable := s.drawWinner(vars{"name": "Li", "email": "李@example.com"}, false)
	require.Equal(t, "SMTPUTF8_UNSUPPORTED", unreachable.waitForNotification("EMAIL", "state", "FAILED").Get("cause.reason").String())
}

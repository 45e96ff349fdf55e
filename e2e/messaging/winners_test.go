package messaging_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
	"luckyday/internal/testutil/servertest"
)

const nonSandboxFlag = "--sandbox=false"

// newReachableParticipant returns a ParticipantInput with an address on every channel.
func newReachableParticipant() vars {
	return vars{"name": "Ada", "email": "ada@example.com", "phone": "+1 (202) 555-0199", "memberId": "ada"}
}

func TestWinnerIsNotifiedOnEveryChannel(t *testing.T) {
	t.Parallel()
	s := startSite(t, nonSandboxFlag)
	ada := s.NewMemberClient("ada")
	inbox := ada.Subscribe(`subscription { inbox { unreadCount messages { nodes { id title url } } } }`)
	require.Zero(t, inbox.ReadData().Get("inbox.unreadCount").Int())

	participant := newReachableParticipant()
	participant["name"] = "Ada <b>{link}</b> & 张"
	w := s.drawWinner(participant, false)

	mail := s.mail.WaitForItems(t, 1)[0]
	require.Equal(t, []string{"ada@example.com"}, mail.To)
	require.Equal(t, "You won Kettle in Gala", mail.Subject)
	require.Contains(t, mail.Header.Get("Content-Type"), "text/plain")
	require.Contains(t, mail.Body, "Congratulations, Ada <b>{link}</b> & 张!")
	link := regexp.MustCompile(`http\S+`).FindString(mail.Body)
	claim := s.NewClient("").MustExecute(`mutation($token: String) { claimPrize(input: {token: $token}) { claim { prizeName status } userErrors { code } } }`,
		vars{"token": strings.TrimPrefix(link, s.URL+"/claim/")})
	require.JSONEq(t, `{"prizeName": "Kettle", "status": "CLAIMED"}`, claim.Get("*.claim").Raw)

	sms := s.sms.WaitForItems(t, 1)[0]
	require.Equal(t, []string{"+12025550199", "+12025550100"}, []string{sms.Get("To"), sms.Get("From")})
	require.Contains(t, sms.Get("Body"), link)

	message := inbox.ReadData().Get("inbox.messages.nodes.0")
	require.Equal(t, []string{"You won Kettle", link}, []string{message.Get("title").String(), message.Get("url").String()})
	for _, channel := range []string{"EMAIL", "SMS", "INBOX"} {
		require.EqualValues(t, 1, w.waitForNotification(channel, "state", "SENT").Get("attempts").Int())
	}

	const markReadMutation = `mutation($ids: [ID!]) { markInboxRead(input: {messageIds: $ids}) { inbox { unreadCount } userErrors { code } } }`
	ids := vars{"ids": []string{message.Get("id").String()}}
	s.NewMemberClient("eve").MustExecute(markReadMutation, ids)
	require.Equal(t, "FORBIDDEN", s.NewMemberClient("eve").Execute(`mutation { markInboxRead(input: {memberId: "ada"}) { inbox { id } } }`).Code())
	require.EqualValues(t, 1, ada.MustExecute(markReadMutation, vars{"ids": []string{}}).Get("*.inbox.unreadCount").Int())
	require.Zero(t, ada.MustExecute(markReadMutation, ids).Get("*.inbox.unreadCount").Int())
	fixture.WaitUntil(t, "unreadCount to reach 0", func() bool { return inbox.ReadData().Get("inbox.unreadCount").Int() == 0 })
}

func TestRejectedEmailIsDeadLetteredAndReplayable(t *testing.T) {
	t.Parallel()
	s := startSite(t, nonSandboxFlag)
	s.mail.SetRejectStatus(550)
	s.sms.SetRejectStatus(http.StatusTooManyRequests)
	w := s.drawWinner(newReachableParticipant(), false)

	require.Contains(t, w.waitForNotification("EMAIL", "state", "FAILED").Get("detail").String(), "550")
	w.waitForNotification("INBOX", "state", "SENT")
	require.Contains(t, w.waitForNotification("SMS", "cause.reason", "SMS_ACCOUNT_REJECTED").Get("detail").String(), "20429")
	s.sms.SetRejectStatus(0)
	s.WaitUntilIdle()
	w.waitForNotification("SMS", "state", "SENT")

	deadLetters := s.listDeadLetters()
	require.Len(t, deadLetters, 1)
	require.Equal(t, "win.email", deadLetters[0].Get("kind").String())
	require.Equal(t, "FORBIDDEN", s.NewMemberClient("ada").Execute(`{ deadLetters { totalCount } }`).Code())
	s.mail.SetRejectStatus(0)
	s.replayDeadLetter(deadLetters[0])
	s.replayDeadLetter(deadLetters[0])
	s.WaitUntilIdle()
	w.waitForNotification("EMAIL", "state", "SENT")
	s.mail.WaitForItems(t, 1)
	s.sms.WaitForItems(t, 1)
	require.Empty(t, s.listDeadLetters())
	require.NotContains(t, s.Output()+deadLetters[0].Raw, "ada@example.com")
}

func TestReplayAfterResendSendsNoDuplicate(t *testing.T) {
	t.Parallel()
	s := startSite(t, nonSandboxFlag)
	s.sms.SetRejectStatus(http.StatusBadRequest)
	w := s.drawWinner(newReachableParticipant(), false)
	require.Contains(t, w.waitForNotification("SMS", "state", "FAILED").Get("detail").String(), "21211")
	deadLetter := s.listDeadLetters()[0]
	require.NotContains(t, s.Output()+deadLetter.Raw, "5550199")

	s.sms.SetRejectStatus(0)
	s.admin.RequireSuccess(w.resendNotification("SMS"))
	w.waitForNotification("SMS", "state", "SENT")
	s.replayDeadLetter(deadLetter)
	s.WaitUntilIdle()
	s.sms.WaitForItems(t, 1)

	const discardMutation = `mutation($id: ID!) { discardDeadLetter(input: {deadLetterId: $id}) { userErrors { code } } }`
	s.admin.MustExecute(discardMutation, vars{"id": deadLetter.Get("id").String()})
	require.Equal(t, "NOT_FOUND", s.admin.Execute(discardMutation, vars{"id": deadLetter.Get("id").String()}).Code())
}

func TestPendingNotificationIsSkippedAfterForfeit(t *testing.T) {
	t.Parallel()
	s := startSite(t, nonSandboxFlag)
	s.mail.SetRejectStatus(451)
	w := s.drawWinner(vars{"name": "Ada", "email": "ada@example.com"}, false)
	w.waitForNotification("EMAIL", "attempts", "1")
	require.Equal(t, "They have no phone number.", w.waitForNotification("SMS", "state", "SKIPPED").Get("detail").String())

	w.forfeitWin()
	s.mail.SetRejectStatus(0)
	s.WaitUntilIdle()
	require.Contains(t, w.waitForNotification("EMAIL", "state", "SKIPPED").Get("detail").String(), "seat was lost")
	require.Equal(t, "CANNOT_NOTIFY", w.resendNotification("EMAIL").Code())
	require.Empty(t, s.mail.ListItems())
}

func TestStalledSMTPServerDoesNotBlockOtherChannels(t *testing.T) {
	t.Parallel()
	mail := fixture.StartMailServer(t)
	proxy := servertest.StartProxy(t, mail.Addr)
	proxy.Pause()
	s := startSite(t, append(fixture.GetMailFlags(proxy.Addr), nonSandboxFlag)...)

	first, second := s.drawWinner(newReachableParticipant(), false), s.drawWinner(newReachableParticipant(), false)
	first.waitForNotification("SMS", "state", "SENT")
	second.waitForNotification("INBOX", "state", "SENT")
	first.waitForNotification("EMAIL", "state", "PENDING")

	proxy.Resume()
	s.WaitUntilIdle()
	mail.WaitForItems(t, 2)
}

func TestSMTPRequiresSTARTTLSByDefault(t *testing.T) {
	t.Parallel()
	mail := fixture.StartMailServer(t)
	s := startSite(t, nonSandboxFlag, "--smtp-url=smtp://desk:p%40ss@"+mail.Addr)
	require.Contains(t, s.drawWinner(newReachableParticipant(), false).waitForNotification("EMAIL", "cause.reason", "DELIVERY_CONNECTION_FAILED").Get("detail").String(), "STARTTLS")
	require.Empty(t, mail.ListItems())
}

func TestSandboxAndRehearsalNotificationsAreSkippedByDefault(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	inSandbox := s.drawWinner(newReachableParticipant(), false)
	require.Contains(t, inSandbox.waitForNotification("EMAIL", "state", "SKIPPED").Get("detail").String(), "sandbox")
	inSandbox.waitForNotification("INBOX", "state", "SENT")

	s.updateSettings(vars{"sendFromSandbox": true})
	webhook := s.startEndpoint("PRIZE_WON", "DRAW_COMPLETED")
	rehearsed := s.drawWinner(newReachableParticipant(), true)
	require.Contains(t, rehearsed.waitForNotification("INBOX", "state", "SKIPPED").Get("detail").String(), "rehearsal")
	s.WaitUntilIdle()
	require.Zero(t, len(s.mail.ListItems())+len(s.sms.ListItems())+len(webhook.ListItems()))

	s.admin.RequireSuccess(rehearsed.resendNotification("EMAIL"))
	s.mail.WaitForItems(t, 1)
	s.updateSettings(vars{"sendForRehearsals": true})
	s.drawWinner(newReachableParticipant(), true)
	s.mail.WaitForItems(t, 2)
	require.True(t, webhook.WaitForItems(t, 2)[0].body.Get("data.rehearsal").Bool())
}

func TestTemplatesAndLanguages(t *testing.T) {
	t.Parallel()
	s := startSite(t, nonSandboxFlag, "--sms-region=cn")
	editTemplate := func(id, subject, body string) fixture.Reply {
		return s.admin.Execute(`mutation($input: UpdateMessageTemplateInput!) { updateMessageTemplate(input: $input) {
			template { edited } userErrors { code message } } }`, vars{"input": vars{"templateId": id, "subject": subject, "body": body}})
	}
	require.Contains(t, editTemplate("win.email.zh", "Hello", "{{name}}").Raw, "{{name}} is not a placeholder")
	require.Equal(t, "INVALID_INPUT", editTemplate("win.email.zh", "Two\nlines", "Body").Code())
	require.Equal(t, "INVALID_INPUT", editTemplate("win.sms.zh", "A subject", "Body").Code())
	require.Equal(t, "NOT_FOUND", editTemplate("win.fax.zh", "Hello", "Body").Code())
	s.admin.RequireSuccess(editTemplate("win.email.zh", "{name} 中奖了", "奖品：{prize}"))
	s.updateSettings(vars{"language": "ZH"})

	w := s.drawWinner(vars{"name": "张三", "email": "zhang@example.com", "phone": "138 0013 8000"}, false)
	sms := s.sms.WaitForItems(t, 1)[0]
	require.Equal(t, "+8613800138000", sms.Get("To"))
	require.Equal(t, "张三，恭喜您在「Gala」中获得Kettle。请联系主办方领奖。", sms.Get("Body"), "a number in China gets no link")
	require.Equal(t, "张三 中奖了", s.mail.WaitForItems(t, 1)[0].Subject)

	_, err := s.OpenDB().Exec(t.Context(), `UPDATE winner SET name = $1`, "Eve\r\nBcc: eve@example.com")
	require.NoError(t, err)
	s.admin.RequireSuccess(w.resendNotification("EMAIL"))
	mail := s.mail.WaitForItems(t, 2)[1]
	require.Equal(t, "Eve Bcc: eve@example.com 中奖了", mail.Subject)
	require.Empty(t, mail.Header.Get("Bcc"))

	reset := s.admin.MustMutate("resetMessageTemplate", "template { edited subject }", `templateId: "win.email.zh"`).Get("template")
	require.False(t, reset.Get("edited").Bool())
	require.Contains(t, reset.Get("subject").String(), "恭喜您")

	s.NewMemberClient("ada").MustMutate("updateProfile", "", `language: "en-GB", email: "own@example.com"`)
	s.drawWinner(vars{"name": "Ada", "memberId": "ada"}, false)
	mail = s.mail.WaitForItems(t, 3)[2]
	require.Equal(t, []string{"own@example.com", "You won Kettle in Gala"}, append(mail.To, mail.Subject))
}

func TestInvalidProviderFlagsFailStartupAndAreNamed(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	for flag, args := range map[string][]string{
		"--smtp-url":         {"--smtp-url=imap://user:hunter2@127.0.0.1", "--mail-from=a@example.com"},
		"--smtp-connections": {"--smtp-url=smtp://user:hunter2@127.0.0.1", "--mail-from=a@example.com", "--smtp-connections=0"},
		"--mail-from":        {"--smtp-url=smtp://user:hunter2@127.0.0.1"},
		"--twilio-from":      {"--twilio-base-url=http://127.0.0.1:1", "--twilio-auth-token=hunter2"},
		"--kafka-brokers":    {"--kafka-brokers=kafka://127.0.0.1:1"},
		"--kafka-prefix":     {"--kafka-brokers=127.0.0.1:1", "--kafka-prefix=my site"},
		"--kafka-sasl":       {"--kafka-brokers=127.0.0.1:1", "--kafka-password=hunter2"},
		"--kafka-ca-file":    {"--kafka-brokers=127.0.0.1:1", "--kafka-ca-file=" + t.TempDir() + "/missing.pem"},
		"--kafka-partitions": {"--kafka-brokers=127.0.0.1:1", "--kafka-partitions=0"},
	} {
		_, err := server.RunCommand(append([]string{"serve"}, args...)...)
		require.ErrorContains(t, err, flag)
		require.NotContains(t, err.Error(), "hunter2")
	}
}

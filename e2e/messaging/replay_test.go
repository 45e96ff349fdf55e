package messaging_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestReplayReportsWhatItQueued(t *testing.T) {
	t.Parallel()
	s := startSite(t, nonSandboxFlag)
	s.sms.SetRejectStatus(http.StatusBadRequest)
	drawFailedWin := func() win {
		w := s.drawWinner(newReachableParticipant(), false)
		w.waitForNotification("SMS", "state", "FAILED")
		return w
	}
	resent, forfeited, waiting := drawFailedWin(), drawFailedWin(), drawFailedWin()
	s.sms.SetRejectStatus(0)
	s.admin.RequireSuccess(resent.resendNotification("SMS"))
	forfeited.forfeitWin()

	deadLetters := s.admin.MustExecute(`{ deadLetters { nodes { id cause { reason } subject { activityId winnerName webhookUrl } } } }`).Get("deadLetters.nodes")
	assert.Equal(t, "SMS_MESSAGE_REJECTED", deadLetters.Get("0.cause.reason").String())
	assert.Equal(t, waiting.activity.ID, deadLetters.Get("0.subject.activityId").String())
	assert.Equal(t, newReachableParticipant()["name"], deadLetters.Get("0.subject.winnerName").String())
	counts := s.admin.MustMutatef("replayDeadLetters", "queuedCount obsoleteCount refusedCount", "deadLetterIds: %s", deadLetters.Get("#.id").Raw)
	assert.Equal(t, "[1,1,1]", counts.Get("[queuedCount,obsoleteCount,refusedCount]").Raw)
	waiting.waitForNotification("SMS", "state", "SENT")

	assert.False(t, s.admin.MustMutatef("replayDeadLetter", "queued", "deadLetterId: %q", deadLetters.Get("0.id")).Get("queued").Bool())
	assert.Equal(t, "CANNOT_NOTIFY", s.admin.Mutatef("replayDeadLetter", "", "deadLetterId: %q", deadLetters.Get("1.id")).Code())
	forfeited.waitForNotification("SMS", "state", "FAILED")
}

func TestReplayOfPausedOrDeletedWebhookQueuesNothing(t *testing.T) {
	t.Parallel()
	s := startSite(t, "--webhook-allow-private=false")
	e := s.startEndpoint("SIGNED_IN")
	e.mustMutate("pingWebhook", "")
	s.WaitUntilIdle()
	deadLetter := s.admin.MustExecute(`{ deadLetters { nodes { id subject { webhookUrl } } } }`).Get("deadLetters.nodes.0")
	assert.Contains(t, deadLetter.Get("subject.webhookUrl").String(), "localhost")
	input := "deadLetterId: " + deadLetter.Get("id").Raw
	webhookID := s.admin.MustExecute(`{ webhooks { id } }`).Get("webhooks.0.id")

	s.admin.MustMutatef("updateWebhook", "", "webhookId: %q, enabled: false", webhookID)
	assert.Equal(t, "CANNOT_NOTIFY", s.admin.Mutate("replayDeadLetter", "", input).Code())
	s.admin.MustMutatef("deleteWebhook", "", "webhookId: %q", webhookID)
	assert.False(t, s.admin.MustMutate("replayDeadLetter", "queued", input).Get("queued").Bool())
}

func TestRetriedWebhookMutationsIssueOneSecret(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	const selection, input = "secret webhook { id }", `url: "http://127.0.0.1/unused", events: [PRIZE_WON], idempotencyKey: "create"`
	created := s.admin.MustMutate("createWebhook", selection, input)
	require.Equal(t, created.Raw, s.admin.MustMutate("createWebhook", selection, input).Raw)

	rotateInput := `idempotencyKey: "rotate", webhookId: ` + created.Get("webhook.id").Raw
	rotated := s.admin.MustMutate("rotateWebhookSecret", selection, rotateInput)
	assert.NotEqual(t, created.Get("secret").String(), rotated.Get("secret").String())
	assert.Equal(t, rotated.Raw, s.admin.MustMutate("rotateWebhookSecret", selection, rotateInput).Raw)
	assert.Equal(t, "null", s.admin.MustMutate("createWebhook", selection, input).Get("secret").Raw, "the first key must not reveal the second secret")
	assert.Zero(t, s.queryInt(`SELECT count(*) FROM idempotency_key WHERE result::text LIKE '%whsec_%'`))
}

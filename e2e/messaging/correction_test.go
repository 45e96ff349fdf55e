package messaging_test

import (
	"net/http"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

func TestVoidCorrectsOnlyTheChannelsThatCongratulated(t *testing.T) {
	t.Parallel()
	s := startSite(t, nonSandboxFlag)
	webhook := s.startEndpoint("WIN_FORFEITED")
	s.sms.SetRejectStatus(http.StatusBadRequest)
	w := s.drawWinner(newReachableParticipant(), false)
	s.WaitUntilIdle()
	s.sms.SetRejectStatus(0)

	w.voidDraw()
	w.voidDraw()
	s.WaitUntilIdle()
	require.Equal(t, "Correction: a draw in Gala was voided", s.mail.WaitForItems(t, 2)[1].Subject)
	require.Equal(t, "SENT", w.waitForNotification("EMAIL", "occasion", "WIN_VOIDED").Get("state").String())
	require.EqualValues(t, 2, s.countInboxMessages("ada"))
	require.Empty(t, s.sms.ListItems())
	require.True(t, webhook.WaitForItems(t, 1)[0].body.Get("data.voided").Bool())

	forfeited := s.drawWinner(newReachableParticipant(), false)
	s.WaitUntilIdle()
	forfeited.forfeitWin()
	s.WaitUntilIdle()
	s.mail.WaitForItems(t, 3)
	s.RequireHealthy()
}

func TestCongratulationInFlightDuringVoidIsCorrected(t *testing.T) {
	t.Parallel()
	var received fixture.Recorder[struct{}]
	released := make(chan struct{})
	release := sync.OnceFunc(func() { close(released) })
	defer release()
	s := startSiteWithMail(t, fixture.StartMailServerWithOptions(t, fixture.MailServerOptions{BeforeAccept: func() error {
		received.AddItem(struct{}{})
		<-released
		return nil
	}}), nonSandboxFlag)
	w := s.drawWinner(newReachableParticipant(), false)
	received.WaitForItems(t, 1)

	w.voidDraw()
	s.WaitForJournal()
	release()
	require.Contains(t, s.mail.WaitForItems(t, 2)[1].Subject, "Correction")
}

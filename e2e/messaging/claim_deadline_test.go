package messaging_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

func (w win) queryClaim(field string) string {
	return w.activity.QueryDraw(w.drawID, "winners { claim { "+field+" } }").Get("winners.0.claim." + field).String()
}

func (w win) waitForForfeit() {
	fixture.WaitUntil(w.t, "the win to be forfeited", func() bool { return w.queryClaim("status") == "FORFEITED" })
}

// drawWinnerWithDeadline draws participant in an activity that has a claim deadline of 10 minutes.
func (s *site) drawWinnerWithDeadline(participant vars) win {
	w := s.drawWinner(participant, false)
	w.activity.MustMutate("setClaimDeadline", "", "claimWithinMinutes: 10")
	return w
}

func TestClaimDeadlineCountsFromTheFirstSentMessage(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	s.updateSettings(vars{"sendFromSandbox": true})
	s.SetClock("2030-01-01T10:00:00Z")
	s.mail.SetRejectStatus(421)
	waiting := s.drawWinnerWithDeadline(vars{"name": "Ann", "email": "ann@example.com"})
	claimant := s.drawWinnerWithDeadline(vars{"name": "Bo", "email": "bo@example.com"})
	texted := s.drawWinnerWithDeadline(newReachableParticipant())
	texted.waitForNotification("SMS", "state", "SENT")

	// The pass that forfeits the winner who got an SMS has also examined the earlier wins.
	s.SetClock("2030-01-01T11:00:00Z")
	texted.waitForForfeit()
	require.Equal(t, "2030-01-01T11:10:00Z", waiting.queryClaim("deadline"))
	s.admin.MustMutatef("claimPrize", "", "token: %q", claimant.queryClaim("token"))

	s.mail.SetRejectStatus(0)
	s.admin.RequireSuccess(waiting.resendNotification("EMAIL"))
	waiting.waitForNotification("EMAIL", "state", "SENT")
	s.SetClock("2030-01-01T11:09:00Z")
	require.Equal(t, "2030-01-01T11:10:00Z", waiting.queryClaim("deadline"))
	s.SetClock("2030-01-01T11:10:00Z")
	waiting.waitForForfeit()
}

func TestClaimDeadlineCountsFromTheFinalFailure(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	s.updateSettings(vars{"sendFromSandbox": true})
	s.SetClock("2030-01-01T10:00:00Z")
	s.mail.SetRejectStatus(421)
	w := s.drawWinnerWithDeadline(vars{"name": "Ann", "email": "ann@example.com"})
	w.waitForNotification("EMAIL", "cause.reason", "SMTP_SENDER_REJECTED")
	s.SetClock("2030-01-05T10:00:00Z")
	_, err := s.OpenDB().Exec(t.Context(), `UPDATE notification SET created_at = now() - interval '4 days'`)
	require.NoError(t, err)
	s.WaitUntilIdle()
	w.waitForNotification("EMAIL", "state", "FAILED")
	s.SetClock("2030-01-05T10:09:00Z")
	require.Equal(t, "2030-01-05T10:10:00Z", w.queryClaim("deadline"))
}

func TestWinIsNotForfeitedBeforeItsMessagesAreCreated(t *testing.T) {
	t.Parallel()
	s := startSite(t, nonSandboxFlag)
	waiting := s.admin.CreateActivity(fixture.ActivityOptions{Seats: []int{1}}).
		AddParticipants(vars{"ref": "e1", "name": "Ann", "email": "ann@example.com"}).Publish()
	waiting.MustMutate("setClaimDeadline", "", "claimWithinMinutes: 10")
	unreachable := s.drawWinnerWithDeadline(vars{"name": "Bo"})
	s.WaitForJournal()

	s.LockRows(`SELECT pg_advisory_xact_lock('journal'::regclass::oid::bigint)`)
	waitingWin := win{site: s, activity: waiting, drawID: waiting.Draw(0, "count: 1").Get("id").String()}
	_, err := s.OpenDB().Exec(t.Context(), `
		UPDATE journal SET created_at = created_at - interval '1 hour';
		UPDATE claim_deadline SET set_at = set_at - interval '2 hours';
		UPDATE winner SET won_at = won_at - CASE name WHEN 'Ann' THEN interval '1 hour' ELSE interval '2 hours' END`)
	require.NoError(t, err)
	unreachable.waitForForfeit()
	require.Equal(t, "UNCLAIMED", waitingWin.queryClaim("status"))
}

package entry_test

import (
	"encoding/base64"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

func (a *activity) exportCSV() (filename, content string) {
	file := a.admin.MustExecute(fmt.Sprintf(`{ exportWinners(activityId: %q, format: CSV, includeForfeited: true) { filename base64 } }`, a.ID)).Get("*")
	decoded, err := base64.StdEncoding.DecodeString(file.Get("base64").String())
	require.NoError(a.t, err)
	return file.Get("filename").String(), string(decoded)
}

// waitForOverdueTimer sets the clock to each of instants, and waits until the timer forfeits a win in a new
// activity. The second forfeit proves that the first pass has visited every activity.
func (a *activity) waitForOverdueTimer(instants ...string) {
	for _, instant := range instants {
		control := createActivity(a.t, a.Server, 1)
		control.AddGuests(1).MustMutate("setClaimDeadline", "", "claimWithinMinutes: 1")
		control.drawWinners(1)
		a.SetClock(instant)
		fixture.WaitUntil(a.t, "the control forfeit", func() bool { return control.listClaimStatuses() == `["FORFEITED"]` })
	}
}

func TestClaimThatArrivedInTimeOutlastsALockWait(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 2)
	a.AddGuests(2).MustMutate("setClaimDeadline", "", "claimWithinMinutes: 10")
	token := a.drawWinners(2).Get("winners.0.claim.token").Raw
	a.WaitUntilIdle()

	lock := a.LockRows(`SELECT FROM activity FOR NO KEY UPDATE`)
	replies := make(chan fixture.Reply, 1)
	go func() { replies <- claimPrize(a.NewClient(""), "token: "+token) }()
	lock.WaitForBlockedSession()
	a.SetClock("2030-01-10T12:30:00Z")
	assert.Equal(t, "null", a.NewClient("").MustExecute(`{ claim(token: `+token+`) { deadline } }`).Get("claim.deadline").Raw, "the timer must skip this win")
	lock.Release()

	assert.Empty(t, (<-replies).Code())
	fixture.WaitUntil(t, "the other win's forfeit", func() bool { return a.listClaimStatuses() == `["CLAIMED","FORFEITED"]` })
}

func TestClosingEndsTheClaimDeadline(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 1)
	a.AddGuests(1).MustMutate("setClaimDeadline", "", "claimWithinMinutes: 10")
	token := a.drawWinners(1).Get("winners.0.claim.token").Raw
	a.MustMutate("closeActivity", "", "")
	a.waitForOverdueTimer("2030-01-11T12:00:00Z", "2030-01-12T12:00:00Z")
	assert.JSONEq(t, `{"status": "UNCLAIMED", "deadline": null}`, a.NewClient("").MustExecute(`{ claim(token: `+token+`) { status deadline } }`).Get("claim").Raw)
	assert.Empty(t, claimPrize(a.NewClient(""), "token: "+token).Code())
}

func TestUndoingAHandOverRestoresAnUnclaimedWin(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 1)
	a.AddGuests(1).MustMutate("setClaimDeadline", "", "claimWithinMinutes: 10")
	byID := "winnerId: " + a.drawWinners(1).Get("winners.0.id").Raw
	undoHandOver := func() string {
		return a.admin.MustMutate("handOverPrize", "claim { status claimedAt deadline winner { status } }", byID+", handedOver: false").
			Get("claim.[status,claimedAt,deadline,winner.status]").Raw
	}
	a.admin.MustMutate("handOverPrize", "", byID)
	for range 2 {
		assert.JSONEq(t, `["UNCLAIMED", null, "2030-01-10T12:10:00Z", "WON"]`, undoHandOver())
	}

	a.admin.MustMutate("handOverPrize", "", byID)
	a.SetClock("2030-01-10T13:00:00Z")
	assert.JSONEq(t, `["UNCLAIMED", null, null, "WON"]`, undoHandOver(), "the mark prevented a claim until after the deadline")
	assert.Empty(t, claimPrize(a.admin, byID).Code())
	a.RequireHealthy()
}

func TestVoidedWinsAreNotReportedAsForfeited(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 2)
	a.AddGuests(2)
	draw := a.drawWinners(2)
	a.admin.MustMutate("forfeitWin", "", "winnerId: "+draw.Get("winners.0.id").Raw+`, reason: "Absent"`)
	a.admin.MustMutate("voidDraw", "", "drawId: "+draw.Get("id").Raw+`, reason: "Wrong tier"`)
	assert.Equal(t, `["FORFEITED","VOIDED"]`, a.listClaimStatuses())
	assert.Contains(t, a.admin.RequireUserError(claimPrize(a.admin, "token: "+draw.Get("winners.1.claim.token").Raw), "CLAIM_CLOSED"), "voided")
	filename, content := a.exportCSV()
	assert.Contains(t, content, "VOIDED,Wrong tier")
	assert.NotContains(t, filename+content, "Rehearsal")
}

func TestRehearsalExportIsMarked(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 1)
	a.Activity = a.WithPayload(a.AddGuests(1).MustMutate("copyActivity", fixture.ActivitySelection, "rehearsal: true")).Publish()
	a.drawWinners(1)
	filename, content := a.exportCSV()
	assert.Regexp(t, "^Rehearsal", filename)
	assert.Contains(t, content, "Rehearsal: no prize is due")
}

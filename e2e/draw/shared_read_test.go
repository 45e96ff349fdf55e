package draw_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

// An admin's query is never shared, so it shows what a guest's must.
func TestSharedBoardReadFollowsEveryKindOfChange(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	a := createDraft(t, server, "", 2).addGuests(1).publish()
	guest, admin := server.NewClient(""), a.client
	const selection = `status headCount eligibleCount sampleNames show { sound music { path } } wall { names photoPaths } stage { rolling }
		tiers { name } pendingDraws { status } amendments { nodes { reason } } winners { nodes { name fullLabel status photoPath } }`
	winnerID := a.Draw(0, "count: 1").Get("winners.0.id").Raw
	participantID := a.listParticipantIDs()[0]
	joinKey := a.MustMutate("configureJoining", "activity { joining { key } }", "").Get("activity.joining.key").Raw

	for _, change := range []struct {
		name  string
		apply func()
	}{
		{"a photo", func() { a.uploadPhoto("E0.png", 10) }},
		{"removed photos", func() { a.update("removePhotos", "") }},
		{"music", func() { a.uploadMusic("ID3 waltz") }},
		{"the show", func() { a.update("updateShow", "sound: false") }},
		{"a label column", func() { a.update("updateActivity", `labelColumn: "Team", refInLabel: true`) }},
		{"a name", func() { admin.MustMutatef("updateParticipant", "", `participantId: %s, name: "Renamed"`, participantID) }},
		{"a join", func() {
			guest.MustMutatef("joinActivity", "", `joinKey: %s, deviceKey: %q, name: "Bo"`, joinKey, strings.Repeat("d", 32))
		}},
		{"a member", func() { a.AddParticipants(vars{"ref": "M", "name": "Ada", "memberId": "ada"}) }},
		{"a suspension", func() { admin.MustMutate("suspendMember", "", `memberId: "ada", reason: "Sample"`) }},
		{"a hand-over", func() { admin.MustMutatef("handOverPrize", "", "winnerId: %s", winnerID) }},
		{"masking", func() { a.update("updateActivity", "maskNames: true") }},
		{"an erasure", func() { admin.MustMutatef("erasePersonalData", "", "participantId: %s", participantID) }},
		{"closing", func() { a.update("closeActivity", "") }},
	} {
		before := a.queryBoard(selection).Raw
		change.apply()
		after := a.queryBoard(selection).Raw
		require.NotEqual(t, before, after, change.name)
		require.Equal(t, a.Query("board { "+selection+" }").Get("board").Raw, after, change.name)
	}
}

package draw_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

// startRoll starts a roll for count seats of the tier at tierIndex, and returns its id.
func (a *activity) startRoll(tierIndex, count int) string {
	a.t.Helper()
	payload := a.client.MustMutatef("setStage", "board { stage { rollId } }", `activityId: %s, tierId: %s, count: %d, rolling: true`, a.ID, a.TierIDs[tierIndex], count)
	rollID := payload.Get("board.stage.rollId").String()
	require.NotEmpty(a.t, rollID)
	return rollID
}

func TestRolls(t *testing.T) {
	runScenarios(t, map[string]func(*testing.T, *fixture.Server){
		"concurrent and later requests on any instance return one draw": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 40).addGuests(40).publish()
			rollID := a.startRoll(0, 2)
			assert.Equal(t, rollID, a.startRoll(0, 2), "a second host must join the same roll")
			input := "count: 2, rollId: " + rollID
			drawIDs := fixture.RunConcurrently(8, func(int) string { return a.RequestDraw(0, input) })
			require.Equal(t, 1, countDistinct(drawIDs))
			a.WaitForDraw(drawIDs[0], "status", "COMPLETED")
			assert.Equal(t, "null", a.queryBoard("stage { rollId }").Get("stage.rollId").Raw)

			nextRollID := a.startRoll(0, 2)
			assert.Equal(t, drawIDs[0], a.withServer(server.StartInstance()).RequestDraw(0, input))
			assert.Len(t, a.listSeatHolderRefs(), 2)
			a.Draw(0, "count: 2, rollId: "+nextRollID)
			assert.Len(t, a.listSeatHolderRefs(), 4)
		},
		"a stopped or replaced roll draws nobody": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 4, 4).addGuests(8).publish()
			replacedRollID := a.startRoll(0, 4)
			rollID := a.startRoll(0, 1)
			a.requireDrawRejected("ROLL_ENDED", 0, "count: 4, rollId: "+replacedRollID)
			a.requireDrawRejected("ROLL_ENDED", 1, "count: 1, rollId: "+rollID)
			a.update("setStage", "tierId: %s, count: 1", a.TierIDs[0])
			a.requireDrawRejected("ROLL_ENDED", 0, "count: 1, rollId: "+rollID)
			assert.Equal(t, 4, a.queryRemainingSeats(0))
		},
		"a request without rollId is the draw of the current roll": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 4).addGuests(4).publish()
			rollID := a.startRoll(0, 2)
			drawID := a.RequestDraw(0, "count: 2")
			assert.Equal(t, drawID, a.RequestDraw(0, "count: 2, rollId: "+rollID))
		},
	})
}

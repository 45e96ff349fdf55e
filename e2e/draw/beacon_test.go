package draw_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
	"luckyday/internal/testutil/beacontest"
)

func startWithBeacon(t *testing.T, behaviour beacontest.Behaviour) (*beacontest.Relay, *fixture.Server) {
	t.Parallel()
	relay := beacontest.StartRelay(t)
	relay.SetBehaviour(behaviour)
	return relay, fixture.StartServer(t, relay.BuildServerFlags()...)
}

func TestDrandDrawPublishesManifestBeforeItsRound(t *testing.T) {
	relay, server := startWithBeacon(t, beacontest.RoundNotReady)
	a := createDraft(t, server, "method: DRAND", 3, 1).addGuests(8).publish()
	board := a.subscribeToBoard()
	board.requireNextEvent("SNAPSHOT")
	newestRound := relay.GetLatestRound()
	id, secondDrawID := a.RequestDraw(0, ""), a.RequestDraw(1, "")

	committed := board.skipToEvent("DRAW_COMMITTED").Get("draw")
	round := committed.Get("beaconRound").Int()
	assert.GreaterOrEqual(t, round, int64(newestRound+3))
	assert.JSONEq(t, `["COMMITTED", []]`, committed.Get("[status,winners]").Raw)
	assert.Equal(t, committed.Get("manifestHash").String(), a.queryBoard("chainHead").Get("chainHead").String())
	assert.True(t, relay.GetPublishTime(int(round)).Equal(a.QueryDraw(id, fixture.DrawSelection).Get("beaconDueAt").Time()))
	assert.Contains(t, a.requireValidReceipt(), "still to be picked by drand round "+strconv.FormatInt(round, 10))
	a.requireUserError("DRAW_COMMITTED", "cancelDraw", "drawId: %s", id)

	// Other activities are not blocked. The draw's reason reports a late round, then a forged one.
	createDraft(t, server, "", 1).addGuests(1).publish().Draw(0, "")
	a.WaitForDraw(id, "reason", "status 425")
	relay.SetBehaviour(beacontest.InvalidSignature)
	a.WaitForDraw(id, "reason", "is not the beacon's")
	assert.Equal(t, "QUEUED", a.QueryDraw(secondDrawID, fixture.DrawSelection).Get("status").String())

	relay.SetBehaviour(beacontest.Healthy)
	completed := board.skipToEvent("DRAW_COMPLETED").Get("draw")
	assert.Equal(t, committed.Get("[id,manifestHash,beaconRound]").Raw, completed.Get("[id,manifestHash,beaconRound]").Raw)
	assert.Empty(t, a.WaitForDraw(secondDrawID, "status", "COMPLETED").Get("reason").String())
	assert.Equal(t, 4, countDistinct(a.listSeatHolderRefs()))
	assert.Empty(t, server.NewAdminClient().MustExecute(`{ deadLetters { nodes { id } } }`).Get("deadLetters.nodes").Array())
	a.requireValidReceipt()

	_, err := a.runVerify(a.downloadReceipt().Raw, "--beacon-key="+beacontest.StartRelay(t).PublicKey)
	assert.ErrorContains(t, err, "other than the trusted one")
}

func TestDrawCanBeCancelledAndMethodChangedWhileBeaconIsUnavailable(t *testing.T) {
	relay, server := startWithBeacon(t, beacontest.Unreachable)
	a := createDraft(t, server, "method: DRAND", 2).addGuests(4).publish()
	assert.Equal(t, "null", a.queryBoard("commitment").Get("commitment").Raw)
	id := a.RequestDraw(0, "count: 1")
	a.WaitForDraw(id, "reason", "it cannot be reached")
	relay.SetBehaviour(beacontest.StaleRound)
	a.WaitForDraw(id, "reason", "its newest round is old")
	relay.SetBehaviour(beacontest.InvalidSignature)
	assert.JSONEq(t, `["QUEUED", null]`, a.WaitForDraw(id, "reason", "is not the beacon's").Get("[status,manifestHash]").Raw)

	a.client.MustMutatef("cancelDraw", "", "drawId: %s", id)
	assert.Equal(t, "SERVER_SEED", a.update("updateActivity", "method: SERVER_SEED").Draw(0, "count: 1").Get("method").String())
	relay.SetBehaviour(beacontest.Healthy)
	assert.Equal(t, "DRAND", a.update("updateActivity", "method: DRAND").Draw(0, "").Get("method").String())
	assert.Equal(t, []string{"DRAND", "SERVER_SEED"}, fixture.GetStrings(a.queryBoard("amendments { nodes { method } }"), "amendments.nodes.#.method"))
	a.requireValidReceipt()
}

func TestCommittedDrawCompletesAfterPoolChangesAndRestart(t *testing.T) {
	relay, server := startWithBeacon(t, beacontest.RoundNotReady)
	a := createDraft(t, server, "method: DRAND", 3)
	a.update("addParticipants", `participants: [{ref: "ada", name: "Ada", memberId: "ada"}]`).addGuests(2).publish()
	id := a.RequestDraw(0, "")
	manifestHash := a.WaitForDraw(id, "status", "COMMITTED").Get("manifestHash").String()
	a.addGuests(50).update("excludeParticipants", "participantIds: [%s]", a.listParticipantIDs()[1]).update("closeActivity", "")
	a.client.MustMutatef("erasePersonalData", "", `memberId: "ada"`)

	// After a restart the pool is reloaded from draw_pool. A corrupt pool is a permanent error.
	database := server.OpenDB()
	server.Stop()
	const flipBit = `UPDATE draw_pool SET entries = set_bit(entries, 0, 1 - get_bit(entries, 0))`
	executeSQL(t, database, flipBit)
	relay.SetBehaviour(beacontest.Healthy)
	a = a.withServer(server.StartInstance())
	a.WaitForDraw(id, "status", "FAILED")
	deadLetter := a.client.MustExecute(`{ deadLetters { nodes { id attempts reason } } }`).Get("deadLetters.nodes.0")
	assert.EqualValues(t, 1, deadLetter.Get("attempts").Int())
	assert.Contains(t, deadLetter.Get("reason").String(), "does not match its hash")
	a.requireUserError("DRAW_COMMITTED", "cancelDraw", "drawId: %s", id)

	executeSQL(t, database, flipBit)
	a.client.MustMutatef("discardDeadLetter", "", "deadLetterId: %s", deadLetter.Get("id"))
	a.client.MustMutatef("retryDraw", "", "drawId: %s", id)
	draw := a.WaitForDraw(id, "status", "COMPLETED")
	require.Equal(t, manifestHash, draw.Get("manifestHash").String())
	assert.ElementsMatch(t, []string{"Erased", "Guest 0", "Guest 1"}, fixture.GetStrings(draw, "winners.#.name"))
	assert.Equal(t, "CLOSED", a.queryStatus())
	a.requireValidReceipt()
}

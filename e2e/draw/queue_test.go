package draw_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"luckyday/db"
	"luckyday/e2e/fixture"
)

func waitForDrawJobs(t testing.TB, database *db.DB) {
	t.Helper()
	fixture.WaitUntil(t, "the draw jobs to finish", func() bool { return queryCount(t, database, `SELECT count(*) FROM outbox WHERE kind = 'draw'`) == 0 })
}

func TestQueuedDraws(t *testing.T) {
	t.Parallel()
	api := fixture.StartServer(t, "--role=api")
	database := api.OpenDB()

	ordered := createDraft(t, api, "", 2, 2, 9).addGuests(7).publish()
	var drawIDs []string
	for _, tier := range []int{1, 0, 2, 0, 1, 2} {
		drawIDs = append(drawIDs, ordered.RequestDraw(tier, "count: 1"))
	}
	assert.Equal(t, drawIDs, fixture.GetStrings(ordered.queryBoard("pendingDraws { id }"), "pendingDraws.#.id"))
	queued := ordered.QueryDraw(drawIDs[0], fixture.DrawSelection)
	assert.JSONEq(t, `["QUEUED", [], null]`, queued.Get("[status,winners,manifestHash]").Raw)
	ordered.requireDrawRejected("NOT_ENOUGH_SEATS", 0, "")
	assert.Contains(t, ordered.requireDrawRejected("NOT_ENOUGH_PARTICIPANTS", 2, "count: 2"), "1 can be drawn")
	ordered.requireUserError("DRAW_UNFINISHED", "updateActivity", "activityId: %s, method: DRAND", ordered.ID)
	ordered.requireUserError("INVALID_INPUT", "voidDraw", `drawId: %s, reason: "Too soon"`, drawIDs[0])

	undersized := createDraft(t, api, "", 2).addGuests(2).publish()
	undersizedDrawID := undersized.RequestDraw(0, "")
	undersized.update("excludeParticipants", "participantIds: [%s]", undersized.listParticipantIDs()[0])

	cancelled, closed := createDraft(t, api, "", 2).addGuests(2).publish(), createDraft(t, api, "", 2).addGuests(2).publish()
	cancelledDrawID, closedDrawID := cancelled.RequestDraw(0, ""), closed.RequestDraw(0, "")
	for range 2 {
		cancelled.client.MustMutatef("cancelDraw", "", "drawId: %s", cancelledDrawID)
	}
	closed.update("closeActivity", "")

	manual := createDraft(t, api, "method: MANUAL", 2).addGuests(2).publish()
	manualInput := "participantIds: [" + manual.listParticipantIDs()[0] + "]"
	manual.RequestDraw(0, manualInput)
	manual.requireDrawRejected("NOT_ELIGIBLE", 0, manualInput)

	// Two workers receive each job twice, newest first, and a third time after all draws have finished.
	const enqueueDrawJobs = `INSERT INTO outbox (kind, key, payload, traceparent, due_at)
		SELECT 'draw', activity_id::text, jsonb_build_object('draw', id::text), '', now() - id * interval '1 minute' FROM draw`
	executeSQL(t, database, enqueueDrawJobs)
	api.StartInstance("--role=worker")
	api.StartInstance("--role=worker")
	waitForDrawJobs(t, database)
	winners, receipt := ordered.listSeatHolderRefs(), ordered.downloadReceipt()
	executeSQL(t, database, enqueueDrawJobs)
	waitForDrawJobs(t, database)

	assert.Equal(t, drawIDs, fixture.GetStrings(receipt, `records.#(kind=="DRAW")#.draw`))
	assert.Equal(t, 6, countDistinct(winners))
	assert.Equal(t, winners, ordered.listSeatHolderRefs())
	assert.Equal(t, receipt.Raw, ordered.downloadReceipt().Raw)
	ordered.requireUserError("DRAW_COMMITTED", "cancelDraw", "drawId: %s", drawIDs[0])
	ordered.requireValidReceipt()
	assert.Equal(t, []string{"E0"}, manual.listSeatHolderRefs())

	assert.Contains(t, undersized.WaitForDraw(undersizedDrawID, "status", "CANCELLED").Get("reason").String(), "1 can be drawn")
	for id, a := range map[string]*activity{undersizedDrawID: undersized, cancelledDrawID: cancelled, closedDrawID: closed} {
		assert.Empty(t, getWinnerRefs(a.WaitForDraw(id, "status", "CANCELLED")))
		assert.Equal(t, 2, a.queryRemainingSeats(0))
	}
}

func TestFailedDrawIsDeadLetteredAndBlocksLaterDraws(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	database := server.OpenDB()
	activities := make([]*activity, 3)
	for i := range activities {
		activities[i] = createDraft(t, server, "", 2, 1).addGuests(5).publish()
	}
	replayed, retried, cancelled := activities[0], activities[1], activities[2]
	// The trigger fails the draw's last write, after its winners and their events have been inserted.
	executeSQL(t, database, fmt.Sprintf(`
		CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'a sample fault'; END $$;
		CREATE TRIGGER fail AFTER UPDATE ON draw FOR EACH ROW WHEN (NEW.status = 'COMPLETED' AND NEW.tier_id IN (%s, %s, %s))
		EXECUTE FUNCTION fail()`, replayed.TierIDs[0], retried.TierIDs[0], cancelled.TierIDs[0]))

	const unchangedFields = "commitment chainHead eligibleCount winners { totalCount }"
	before, board := replayed.queryBoard(unchangedFields), replayed.subscribeToBoard()
	board.requireNextEvent("SNAPSHOT")
	failingDrawIDs, blockedDrawIDs := map[*activity]string{}, map[*activity]string{}
	for _, a := range activities {
		failingDrawIDs[a], blockedDrawIDs[a] = a.RequestDraw(0, ""), a.RequestDraw(1, "")
	}
	createDraft(t, server, "", 1).addGuests(1).publish().Draw(0, "")

	failure := board.skipToEvent("DRAW_FAILED")
	assert.Equal(t, "FAILED", failure.Get("draw.status").String())
	assert.NotContains(t, failure.Raw, "a sample fault")
	assert.Equal(t, before.Raw, replayed.queryBoard(unchangedFields).Raw)
	for _, a := range activities {
		a.WaitForDraw(failingDrawIDs[a], "status", "FAILED")
		assert.Equal(t, "QUEUED", a.WaitForDraw(blockedDrawIDs[a], "reason", "An earlier draw has failed").Get("status").String())
		assert.Zero(t, a.queryRemainingSeats(0))
	}
	assert.Equal(t, 1, queryCount(t, database, `SELECT count(*) FROM winner`))
	const deadLettersQuery = `{ deadLetters { nodes { id key attempts reason } } }`
	deadLetters := server.NewAdminClient().MustExecute(deadLettersQuery).Get("deadLetters.nodes")
	require.Equal(t, []string{"5", "5", "5"}, fixture.GetStrings(deadLetters, "#.attempts"), "blocked draws must not consume attempts")
	assert.Contains(t, deadLetters.Get("0.reason").String(), "a sample fault")

	cancelled.client.MustMutatef("cancelDraw", "", "drawId: %s", failingDrawIDs[cancelled])
	cancelled.WaitForDraw(blockedDrawIDs[cancelled], "status", "COMPLETED")
	assert.Equal(t, 2, cancelled.queryRemainingSeats(0))

	executeSQL(t, database, `DROP TRIGGER fail ON draw`)
	replayed.client.MustMutatef("replayDeadLetter", "", "deadLetterId: %s", deadLetters.Get(`#(key=="`+replayed.ID+`").id`))
	retried.client.MustMutatef("retryDraw", "", "drawId: %s", failingDrawIDs[retried])
	for _, a := range []*activity{replayed, retried} {
		a.WaitForDraw(blockedDrawIDs[a], "status", "COMPLETED")
		assert.Equal(t, []string{failingDrawIDs[a], blockedDrawIDs[a]}, fixture.GetStrings(a.downloadReceipt(), `records.#(kind=="DRAW")#.draw`))
		a.requireValidReceipt()
	}
	assert.Equal(t, []string{cancelled.ID}, fixture.GetStrings(server.NewAdminClient().MustExecute(deadLettersQuery), "deadLetters.nodes.#.key"))
}

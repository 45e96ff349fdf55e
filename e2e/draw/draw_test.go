package draw_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"luckyday/e2e/fixture"
)

func TestDrawExecution(t *testing.T) {
	runScenarios(t, map[string]func(*testing.T, *fixture.Server){
		"tiers are drawn in batches, and count defaults to the remaining seats": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 450, 6).addGuests(460).publish()
			var drawnRefs []string
			for _, batch := range []struct {
				tier  int
				input string
				count int
			}{{0, "count: 150", 150}, {1, "count: 4", 4}, {0, "count: 150", 150}, {1, "", 2}, {0, "count: 150", 150}} {
				assert.Equal(t, "RUNNING", a.queryStatus())
				draw := a.Draw(batch.tier, batch.input)
				assert.Len(t, getWinnerRefs(draw), batch.count)
				assert.EqualValues(t, 460-len(drawnRefs), draw.Get("poolSize").Int())
				drawnRefs = append(drawnRefs, getWinnerRefs(draw)...)
			}
			assert.Equal(t, "COMPLETED", a.queryStatus())
			assert.Equal(t, drawnRefs, a.listSeatHolderRefs())
			assert.Equal(t, 456, countDistinct(drawnRefs))
			lists := a.Query(`draws(tierId: ` + a.TierIDs[1] + `) { nodes { count } } participants(status: WON) { totalCount }`)
			assert.JSONEq(t, `{"draws": {"nodes": [{"count": 2}, {"count": 4}]}, "participants": {"totalCount": 456}}`, lists.Raw)
			a.requireValidReceipt()
		},
		"a request is validated for status, then seats, then participants": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 5).addGuests(3)
			a.requireDrawRejected("ACTIVITY_NOT_RUNNING", 0, "count: 6")
			assert.Contains(t, a.publish().requireDrawRejected("NOT_ENOUGH_SEATS", 0, "count: 6"), "has 5 left")
			assert.Contains(t, a.requireDrawRejected("NOT_ENOUGH_PARTICIPANTS", 0, "count: 4"), "3 can be drawn")
			a.requireDrawRejected("INVALID_INPUT", 0, "count: 0")
			a.Draw(0, "count: 2")
			assert.Contains(t, a.requireDrawRejected("NOT_ENOUGH_PARTICIPANTS", 0, ""), "1 can be drawn")
			assert.Equal(t, 3, a.queryRemainingSeats(0))
		},
		"a SERVER_SEED draw rejects participantIds": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 1).addGuests(2).publish()
			assert.Contains(t, a.requireDrawRejected("INVALID_INPUT", 0, "participantIds: ["+a.listParticipantIDs()[0]+"]"), "The server picks")
		},
		"concurrent draws of 20 tiers share no winner": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", slices.Repeat([]int{3}, 20)...).addGuests(60).publish()
			for _, id := range fixture.RunConcurrently(20, func(tier int) string { return a.RequestDraw(tier, "") }) {
				a.WaitForDraw(id, "status", "COMPLETED")
			}
			assert.Equal(t, 60, countDistinct(a.listSeatHolderRefs()))
			assert.Equal(t, "COMPLETED", a.queryStatus())
			a.requireValidReceipt()
		},
		"concurrent requests never exceed the tier's quantity": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 5, 1).addGuests(20).publish()
			codes := fixture.RunConcurrently(8, func(int) string {
				return a.client.Mutate("drawPrize", "", a.FormatDrawInput(0, "count: 2")).Code()
			})
			assert.ElementsMatch(t, append(slices.Repeat([]string{"NOT_ENOUGH_SEATS"}, 6), "", ""), codes)
			assert.Equal(t, 1, a.queryRemainingSeats(0))
		},
		"requests with one idempotency key create one draw": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 2).addGuests(9).publish()
			input := a.FormatDrawInput(0, "")
			requestDraw := func(int) string {
				return a.client.MustMutate("drawPrize", "draw { id }", input).Get("draw.id").String()
			}
			ids := fixture.RunConcurrently(8, requestDraw)
			a.WaitForDraw(ids[0], "status", "COMPLETED")
			assert.Equal(t, 1, countDistinct(append(ids, requestDraw(0))))
			assert.Len(t, a.listSeatHolderRefs(), 2)
			a.requireUserError("IDEMPOTENCY_KEY_REUSED", "drawPrize", "%s count: 1", input)
		},
		"each draw uses the current participants and weights": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 9).addGuests(3).publish()
			participantIDs := a.listParticipantIDs()
			a.update("excludeParticipants", "participantIds: [%s, %s]", participantIDs[0], participantIDs[1])
			assert.Equal(t, []string{"E2"}, getWinnerRefs(a.Draw(0, "count: 1")))
			a.update("addParticipants", `participants: [{ref: "late", name: "Late", weight: 7}]`)
			lateDraw := a.Draw(0, "count: 1")
			assert.Equal(t, []string{"late"}, getWinnerRefs(lateDraw))
			a.update("reinstateParticipants", "participantIds: [%s]", participantIDs[0])
			assert.Equal(t, []string{"E0"}, getWinnerRefs(a.Draw(0, "count: 1")))
			assert.Equal(t, []string{"WON", "EXCLUDED", "WON", "WON"}, fixture.GetStrings(a.Query("participants { nodes { status } }"), "participants.nodes.#.status"))
			assert.JSONEq(t, `{"headCount": 3, "eligibleCount": 0}`, a.queryBoard("headCount eligibleCount").Raw)
			assert.Contains(t, a.requireValidReceipt("--ticket", lateDraw.Get("winners.0.ticket").String()), "in the pool with weight 7, and won")
		},
		"a restricted tier draws only from its column's values": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 1, 4, 9).addGuests(7).publish()
			a.client.MustMutatef("updateTier", "", `tierId: %s, restriction: {column: "Team", values: ["Design"]}`, a.TierIDs[1])
			a.client.MustMutatef("updateTier", "", `tierId: %s, restriction: {column: "Team", values: ["Sales"]}`, a.TierIDs[0])
			a.Draw(0, "")
			assert.Contains(t, a.requireDrawRejected("NOT_ENOUGH_PARTICIPANTS", 1, ""), "3 can be drawn")
			assert.ElementsMatch(t, []string{"E1", "E3", "E5"}, getWinnerRefs(a.Draw(1, "count: 3")))
			assert.EqualValues(t, 3, a.Draw(2, "count: 3").Get("poolSize").Int())
			a.requireValidReceipt()
		},
		"a restriction's column must exist by the time of the draw": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 1).addGuests(2).publish()
			a.client.MustMutatef("updateTier", "", `tierId: %s, restriction: {column: "Taem", values: ["Design"]}`, a.TierIDs[0])
			assert.Contains(t, a.requireDrawRejected("NOT_ENOUGH_PARTICIPANTS", 0, ""), `nobody has a column "Taem"`)
		},
		"winsPerPerson limits each participant's wins": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "winsPerPerson: 2", 9).addGuests(2).publish()
			assert.Contains(t, a.requireDrawRejected("NOT_ENOUGH_PARTICIPANTS", 0, "count: 3"), "2 can be drawn")
			a.Draw(0, "count: 2")
			a.Draw(0, "count: 2")
			a.requireDrawRejected("NOT_ENOUGH_PARTICIPANTS", 0, "count: 1")
			a.update("updateActivity", "winsPerPerson: 3").Draw(0, "count: 2")
			assert.ElementsMatch(t, []string{"E0", "E0", "E0", "E1", "E1", "E1"}, a.listSeatHolderRefs())
			assert.Contains(t, a.requireValidReceipt(), "wins per person 3")
		},
		"a MANUAL activity checks membership, repeats and seats": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "method: MANUAL", 3).addGuests(6).publish()
			participantIDs := append(a.listParticipantIDs(), createDraft(t, server, "", 1).addGuests(1).listParticipantIDs()...)
			formatParticipantIDs := func(indexes ...int) string {
				var ids []string
				for _, i := range indexes {
					ids = append(ids, participantIDs[i])
				}
				return "participantIds: [" + strings.Join(ids, ", ") + "]"
			}
			a.update("excludeParticipants", "%s", formatParticipantIDs(5))
			a.requireDrawRejected("INVALID_INPUT", 0, "")
			a.requireDrawRejected("NOT_ENOUGH_SEATS", 0, formatParticipantIDs(0, 1, 2, 3))
			draw := a.Draw(0, formatParticipantIDs(2))
			for _, secondIndex := range []int{0, 2, 5, 6} {
				assert.Contains(t, a.requireDrawRejected("NOT_ELIGIBLE", 0, formatParticipantIDs(0, secondIndex)), "participantIds.1: ")
			}
			a.Draw(0, formatParticipantIDs(3, 1))
			redrawInput := fmt.Sprintf(`winnerId: %s, reason: "Absent", idempotencyKey: "manual", participantId: `, draw.Get("winners.0.id"))
			a.requireUserError("NOT_ELIGIBLE", "redrawWin", "%s%s", redrawInput, participantIDs[2])
			a.WaitForDraw(a.client.MustMutatef("redrawWin", "draw { id }", "%s%s", redrawInput, participantIDs[0]).Get("draw.id").String(), "status", "COMPLETED")
			assert.Equal(t, []string{"E3", "E1", "E0"}, a.listSeatHolderRefs())
			a.requireUserError("ACTIVITY_PUBLISHED", "updateActivity", "activityId: %s, method: DRAND", a.ID)
			assert.Contains(t, a.requireValidReceipt(), "named by the organiser")
		},
		"a scheduled draw reserves its seats and uses the pool at its scheduled time": func(t *testing.T, server *fixture.Server) {
			server.SetClock("2030-01-01T12:00:00Z")
			a := createDraft(t, server, "", 2, 1).addGuests(1).publish()
			a.requireDrawRejected("INVALID_INPUT", 0, `scheduledFor: "2030-01-01T11:00:00Z"`)
			scheduledDrawID := a.RequestDraw(0, `scheduledFor: "2030-01-01T20:00:00+02:00"`)
			a.requireDrawRejected("NOT_ENOUGH_SEATS", 0, "count: 1")
			a.Draw(1, "")
			assert.Equal(t, "SCHEDULED", a.addGuests(2).QueryDraw(scheduledDrawID, fixture.DrawSelection).Get("status").String())
			server.SetClock("2030-01-01T18:00:00Z")
			assert.ElementsMatch(t, []string{"E1", "E2"}, getWinnerRefs(a.WaitForDraw(scheduledDrawID, "status", "COMPLETED")))
			a.requireValidReceipt()
		},
		"a win keeps a snapshot of the names at draw time": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 1).addGuests(1).publish()
			a.Draw(0, "")
			a.update("updateActivity", `name: "New"`).update("addParticipants", `participants: [{ref: "E0", name: "New"}]`)
			a.client.MustMutatef("updateTier", "", `tierId: %s, name: "New"`, a.TierIDs[0])
			a.client.MustMutatef("updatePrize", "", `prizeId: %s, name: "New"`, a.PrizeID)
			assert.JSONEq(t, `{"name": "Guest 0", "activityName": "Gala", "tierName": "Tier 0", "prizeName": "Kettle", "tier": {"name": "New"}}`,
				a.queryBoard("winners { nodes { name activityName tierName prizeName tier { name } } }").Get("winners.nodes.0").Raw)
		},
	})
}

package draw_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

func TestForfeitsAndVoids(t *testing.T) {
	runScenarios(t, map[string]func(*testing.T, *fixture.Server){
		"a replacement is never a current or forfeited winner": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 5).addGuests(12).publish()
			firstDraw := a.Draw(0, "")
			absentWinner, drawnRefs := firstDraw.Get("winners.2"), getWinnerRefs(firstDraw)
			for range 7 {
				a.forfeitWin(absentWinner, "")
				require.Equal(t, "RUNNING", a.queryStatus())
				replacement := a.Draw(0, "")
				require.Equal(t, []string{absentWinner.Get("id").String()}, fixture.GetStrings(replacement, "winners.#.replaces.id"))
				absentWinner, drawnRefs = replacement.Get("winners.0"), append(drawnRefs, getWinnerRefs(replacement)...)
			}
			assert.Equal(t, 12, countDistinct(drawnRefs))
			assert.Equal(t, []string{drawnRefs[0], drawnRefs[1], drawnRefs[3], drawnRefs[4], drawnRefs[11]}, a.listSeatHolderRefs())
			assert.Equal(t, []string{"WON", "WON", "FORFEITED", "WON", "WON"}, fixture.GetStrings(a.QueryDraw(firstDraw.Get("id").String(), fixture.DrawSelection), "winners.#.status"))

			a.requireUserError("NOT_ENOUGH_PARTICIPANTS", "redrawWin", `winnerId: %s, reason: "Absent", idempotencyKey: "none left"`, absentWinner.Get("id"))
			assert.Equal(t, "COMPLETED", a.queryStatus(), "a rejected redraw must not forfeit the win")
			a.requireValidReceipt()
		},
		"forfeits and redraws are idempotent": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 4).addGuests(9).publish()
			winner := a.Draw(0, "count: 2").Get("winners.0")
			a.requireUserError("INVALID_INPUT", "forfeitWin", `winnerId: %s, reason: " "`, winner.Get("id"))
			a.forfeitWin(winner, "")
			a.forfeitWin(winner, "")
			assert.Equal(t, 3, a.queryRemainingSeats(0))

			// Two idempotency keys, each sent twice.
			ids := fixture.RunConcurrently(4, func(i int) string {
				reply := a.client.Mutatef("redrawWin", "draw { id }", `winnerId: %s, reason: "Absent", idempotencyKey: "host %d"`, winner.Get("id"), i%2)
				assert.False(t, reply.Get("errors").Exists(), reply.Raw)
				return reply.Payload().Get("draw.id").String()
			})
			id := ids[0] + ids[1]
			assert.ElementsMatch(t, []string{id, id, "", ""}, ids)
			a.WaitForDraw(id, "status", "COMPLETED")
			assert.Len(t, a.listSeatHolderRefs(), 2)
			assert.EqualValues(t, 1, a.queryBoard("amendments { totalCount }").Get("amendments.totalCount").Int())
		},
		"a forfeited winner is eligible only with keepEligible or after reinstatement": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 1).addGuests(1).publish()
			a.forfeitWin(a.Draw(0, "").Get("winners.0"), "keepEligible: true")
			a.forfeitWin(a.Draw(0, "").Get("winners.0"), "")
			a.requireDrawRejected("NOT_ENOUGH_PARTICIPANTS", 0, "")
			a.update("addParticipants", `participants: [{ref: "E0", name: "Added again"}]`).requireDrawRejected("NOT_ENOUGH_PARTICIPANTS", 0, "")
			a.update("reinstateParticipants", "participantIds: [%s]", a.listParticipantIDs()[0]).Draw(0, "")
			assert.Equal(t, []string{"REINSTATE", "FORFEIT", "REINSTATE", "FORFEIT"}, fixture.GetStrings(a.queryBoard("amendments { nodes { kind } }"), "amendments.nodes.#.kind"))
			a.requireValidReceipt()
		},
		"an erased participant keeps a ticket and is never eligible again": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 1).update("addParticipants", `participants: [{ref: "ada", name: "Ada", memberId: "ada"}]`).publish()
			a.client.MustMutatef("forfeitWin", "", `winnerId: %s, reason: "Ada went home"`, a.Draw(0, "").Get("winners.0.id"))
			a.client.MustMutatef("erasePersonalData", "", `memberId: "ada"`)
			assert.NotContains(t, a.queryBoard("amendments { nodes { reason winner { name reason } } }").Raw+a.downloadReceipt().Raw, "Ada")
			a.update("reinstateParticipants", "participantIds: [%s]", a.listParticipantIDs()[0]).requireDrawRejected("NOT_ENOUGH_PARTICIPANTS", 0, "")
			assert.Contains(t, a.requireValidReceipt(), "the reason was erased")
		},
		"a void returns its winners to the pool and is recorded as an amendment": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 3).addGuests(3).publish()
			draw := a.Draw(0, "")
			id, absentWinner := draw.Get("id").String(), draw.Get("winners.0")
			a.forfeitWin(absentWinner, "")
			for range 2 {
				a.client.MustMutatef("voidDraw", "", `drawId: %s, reason: "Wrong tier"`, id)
			}
			assert.Equal(t, []string{"FORFEITED", "VOIDED", "VOIDED"}, fixture.GetStrings(a.WaitForDraw(id, "status", "VOIDED"), "winners.#.status"))
			a.requireUserError("INVALID_INPUT", "forfeitWin", `winnerId: %s, reason: "Absent"`, draw.Get("winners.1.id"))
			assert.JSONEq(t, fmt.Sprintf(`{"lastDraw": null, "winners": {"nodes": []}, "amendments": {"nodes": [
				{"kind": "VOID", "reason": "Wrong tier", "draw": {"id": %q}, "winner": null},
				{"kind": "FORFEIT", "reason": "Absent", "draw": null, "winner": {"name": %q}}]}}`, id, absentWinner.Get("name")),
				a.queryBoard("lastDraw { id } winners { nodes { id } } amendments { nodes { kind reason draw { id } winner { name } } }").Raw)

			assert.ElementsMatch(t, getWinnerRefs(draw)[1:], getWinnerRefs(a.Draw(0, "count: 2")))
			report := a.requireValidReceipt()
			assert.Contains(t, report, `forfeited its seat of draw `+id+`: "Absent"`)
			assert.Contains(t, report, `Draw `+id+` was voided: "Wrong tier"`)
		},
	})
}

package draw_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"luckyday/e2e/fixture"
)

func TestActivityConfiguration(t *testing.T) {
	runScenarios(t, map[string]func(*testing.T, *fixture.Server){
		"a draft has no board and no draws until it is published": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 2).addGuests(3)
			assert.JSONEq(t, `{"status": "DRAFT", "method": "SERVER_SEED", "board": null}`, a.Query("status method board { id }").Raw)
			assert.Equal(t, "null", a.queryBoard("id").Raw)
			a.requireDrawRejected("ACTIVITY_NOT_RUNNING", 0, "")
			a.requireUserError("ACTIVITY_NOT_RUNNING", "setStage", "activityId: %s", a.ID)

			const fields = "status commitment chainHead"
			board := a.publish().queryBoard(fields)
			assert.Equal(t, "RUNNING", board.Get("status").String())
			assert.Equal(t, board.Raw, a.publish().queryBoard(fields).Raw)
		},
		"a draft's settings, tiers and participants are editable": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, `description: "Year end"`, 1, 2).addGuests(3)
			a.update("updateActivity", `name: " Gala ", method: MANUAL, theme: FESTIVE`)
			a.client.MustMutatef("updateTier", "", `tierId: %s, name: "Grand", quantity: 5`, a.TierIDs[1])
			a.client.MustMutatef("removeTier", "", `tierId: %s`, a.TierIDs[0])
			a.update("removeParticipants", `participantIds: [%s]`, a.listParticipantIDs()[0])
			assert.JSONEq(t, `{"name": "Gala", "description": "Year end", "method": "MANUAL", "theme": "FESTIVE", "participantCount": 2,
				"headCount": 2, "tiers": [{"name": "Grand", "quantity": 5, "remaining": 5, "prize": {"name": "Kettle"}}]}`,
				a.Query("name description method theme participantCount headCount tiers { name quantity remaining prize { name } }").Raw)

			a.client.MustMutatef("removeTier", "", `tierId: %s`, a.TierIDs[1])
			assert.Contains(t, a.requireUserError("INVALID_INPUT", "publishActivity", "activityId: %s", a.ID), "at least one tier")
		},
		"invalid input is rejected with its field path": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 1).addGuests(1)
			formatInput := func(fields string) string {
				return fmt.Sprintf(`name: "A", tiers: [{name: "A", prizeId: %s, quantity: 1}, {name: "B", prizeId: %[1]s, %s}]`, a.PrizeID, fields)
			}
			for input, expectedMessage := range map[string]string{
				`name: " ", tiers: []`:                                             "name: ",
				`name: "A", tiers: [], winsPerPerson: 0`:                           "winsPerPerson: ",
				formatInput(`quantity: 0`):                                         "tiers.1.quantity: ",
				formatInput(`quantity: 1, restriction: {column: "C", values: []}`): "tiers.1.restriction.values: ",
			} {
				assert.Contains(t, a.requireUserError("INVALID_INPUT", "createActivity", "%s", input), expectedMessage)
			}
			for participants, expectedMessage := range map[string]string{
				`{ref: "A", name: "A"}, {ref: " A", name: "B"}`:                                  "participants.1.ref: ",
				`{ref: "A", name: "A"}, {ref: "B", name: ""}`:                                    "participants.1.name: ",
				`{ref: "A", name: "A", weight: 0}`:                                               "participants.0.weight: ",
				`{ref: "A", name: "A", weight: 1000001}`:                                         "participants.0.weight: ",
				`{ref: "A", name: "A", memberId: "ada"}, {ref: "B", name: "B", memberId: "ada"}`: "on the list twice",
			} {
				assert.Contains(t, a.requireUserError("INVALID_INPUT", "addParticipants", "activityId: %s, participants: [%s]", a.ID, participants), expectedMessage)
			}
			oversizedBatch := make([]vars, 10_001)
			for i := range oversizedBatch {
				oversizedBatch[i] = vars{"ref": fmt.Sprint(i), "name": "A"}
			}
			assert.Contains(t, a.client.Execute(`mutation($list: [ParticipantInput!]!) {
				addParticipants(input: {activityId: `+a.ID+`, participants: $list}) { userErrors { message } }
			}`, vars{"list": oversizedBatch}).Raw, "up to 10000")
			assert.Len(t, a.listParticipantIDs(), 1)
		},
		"unknown and malformed IDs return NOT_FOUND": func(t *testing.T, server *fixture.Server) {
			a, other := createDraft(t, server, "", 1).addGuests(1).publish(), createDraft(t, server, "", 1).addGuests(1)
			for _, id := range []string{`"999999"`, `"nonsense"`} {
				a.requireUserError("NOT_FOUND", "createActivity", `name: "A", tiers: [{name: "A", prizeId: %s, quantity: 1}]`, id)
				a.requireUserError("NOT_FOUND", "publishActivity", "activityId: %s", id)
				a.requireUserError("NOT_FOUND", "drawPrize", `tierId: %s, idempotencyKey: "k"`, id)
				a.requireUserError("NOT_FOUND", "forfeitWin", `winnerId: %s, reason: "Absent"`, id)
				a.requireUserError("NOT_FOUND", "retryDraw", "drawId: %s", id)
				assert.JSONEq(t, `{"activity": null, "draw": null}`, a.client.MustExecute(fmt.Sprintf(`{ activity(id: %s) { id } draw(id: %[1]s) { id } }`, id)).Raw)
				assert.Equal(t, "NOT_FOUND", a.client.Execute(`{ winners(activityId: `+id+`) { totalCount } }`).Code())
			}
			a.requireUserError("NOT_FOUND", "excludeParticipants", "activityId: %s, participantIds: [%s]", a.ID, other.listParticipantIDs()[0])
			a.requireUserError("NOT_FOUND", "setStage", "activityId: %s, tierId: %s", a.ID, other.TierIDs[0])
		},
		"an existing ref is updated, and a ref never implies a member ID": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 1).addGuests(2)
			server.NewMemberClient("E0").MustMutate("signIn", "", "")
			a.update("addParticipants", `participants: [{ref: "E1", name: "Guest 0", weight: 3, memberId: "ada"}]`)
			assert.JSONEq(t, `{"totalCount": 2, "nodes": [
				{"ref": "E0", "name": "Guest 0", "weight": 1, "status": "ELIGIBLE", "email": "guest0@example.com", "member": null},
				{"ref": "E1", "name": "Guest 0", "weight": 3, "status": "ELIGIBLE", "email": "guest1@example.com", "member": {"id": "ada"}}]}`,
				a.Query("participants { totalCount nodes { ref name weight status email member { id } } }").Get("participants").Raw)
		},
		"lists support search and pagination": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, `description: "100% Needle"`, 1).addGuests(12).publish()
			newer := createDraft(t, server, `description: "100% needles"`, 1)
			results := a.client.MustExecute(`{
				all: activities(search: "0% NEEDLE") { nodes { id } }
				running: activities(search: "needle", status: RUNNING) { totalCount }
			}`)
			assert.Equal(t, []string{newer.ID, a.ID}, fixture.GetStrings(results, "all.nodes.#.id"))
			assert.EqualValues(t, 1, results.Get("running.totalCount").Int())

			firstPage := a.Query(`participants(search: "guest 1", first: 2) { totalCount nodes { ref } pageInfo { endCursor } }`).Get("participants")
			secondPage := a.Query(`participants(search: "guest 1", after: ` + firstPage.Get("pageInfo.endCursor").Raw + `) { nodes { ref } }`)
			assert.Equal(t, []string{"E1", "E10", "E11"}, append(fixture.GetStrings(firstPage, "nodes.#.ref"), fixture.GetStrings(secondPage, "participants.nodes.#.ref")...))
			assert.EqualValues(t, 3, firstPage.Get("totalCount").Int())

			searchByEmail := `{ activity(id: ` + a.ID + `) { participants(search: "guest3@") { totalCount } } }`
			assert.EqualValues(t, 1, a.client.MustExecute(searchByEmail).Get("activity.participants.totalCount").Int())
			assert.Zero(t, server.NewAPIKeyClient("HOST").MustExecute(searchByEmail).Get("activity.participants.totalCount").Int())
		},
		"adding a tier reopens a completed activity": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 1).addGuests(3).publish()
			a.Draw(0, "")
			assert.Equal(t, "COMPLETED", a.queryStatus())
			a = a.withPayload(a.client.MustMutatef("addTier", fixture.ActivitySelection, `activityId: %s, tier: {name: "Surprise", prizeId: %s, quantity: 2}`, a.ID, a.PrizeID))
			assert.Equal(t, "RUNNING", a.queryStatus())
			a.Draw(1, "")
			assert.Equal(t, 3, countDistinct(a.listSeatHolderRefs()))
			a.requireValidReceipt()
		},
		"edits that would invalidate completed draws are rejected": func(t *testing.T, server *fixture.Server) {
			a, other := createDraft(t, server, "", 3, 1).addGuests(4).publish(), createDraft(t, server, "")
			a.Draw(0, "count: 2")
			a.requireUserError("INVALID_INPUT", "updateTier", "tierId: %s, quantity: 1", a.TierIDs[0])
			a.requireUserError("INVALID_INPUT", "updateTier", "tierId: %s, prizeId: %s", a.TierIDs[0], other.PrizeID)
			a.requireUserError("INVALID_INPUT", "removeTier", "tierId: %s", a.TierIDs[0])
			a.requireUserError("ACTIVITY_PUBLISHED", "removeParticipants", "activityId: %s, participantIds: [%s]", a.ID, a.listParticipantIDs()[0])
			a.requireUserError("ACTIVITY_PUBLISHED", "updateActivity", "activityId: %s, method: MANUAL", a.ID)
			a.client.MustMutatef("removeTier", "", "tierId: %s", a.TierIDs[1])
			a.client.MustMutatef("updateTier", "", "tierId: %s, quantity: 2", a.TierIDs[0])
			assert.Equal(t, "COMPLETED", a.queryStatus())
		},
		"closing keeps the winners and rejects further draws": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 3).addGuests(4).publish()
			winnerRefs := getWinnerRefs(a.Draw(0, "count: 1"))
			a.update("closeActivity", "").update("closeActivity", "")
			assert.JSONEq(t, `{"status": "CLOSED", "commitment": null}`, a.queryBoard("status commitment").Raw)
			a.requireDrawRejected("ACTIVITY_NOT_RUNNING", 0, "")
			a.requireUserError("ACTIVITY_NOT_RUNNING", "publishActivity", "activityId: %s", a.ID)
			a.requireUserError("ACTIVITY_NOT_RUNNING", "addParticipants", `activityId: %s, participants: [{ref: "A", name: "A"}]`, a.ID)
			assert.Equal(t, winnerRefs, a.listSeatHolderRefs())
			a.requireValidReceipt()
		},
		"a copy shares no winner, key, ticket or seed": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "maskNames: true", 2).addGuests(2).publish()
			a.Draw(0, "")
			rehearsal := a.withPayload(a.client.MustMutatef("copyActivity", fixture.ActivitySelection, "activityId: %s", a.ID))
			assert.JSONEq(t, `{"status": "DRAFT", "rehearsal": true, "maskNames": true, "headCount": 2, "tiers": [{"remaining": 2}]}`,
				rehearsal.Query("status rehearsal maskNames headCount tiers { remaining }").Raw)
			const secretFields = "boardKey participants(first: 1) { nodes { ticket } } board { commitment }"
			original, copied := a.Query(secretFields), rehearsal.publish().Query(secretFields)
			for _, path := range []string{"boardKey", "participants.nodes.0.ticket", "board.commitment"} {
				assert.NotEqual(t, original.Get(path).String(), copied.Get(path).String(), path)
			}
			assert.ElementsMatch(t, a.listSeatHolderRefs(), getWinnerRefs(rehearsal.Draw(0, "")))
			rehearsal.requireValidReceipt()
		},
		"only a rehearsal copy inherits purchased entries": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 1).publish().update("setEntryPrice", "price: 1, maxPerMember: 5")
			a.update("addParticipants", `participants: [{ref: "listed", name: "Listed", memberId: "listed", weight: 2}]`)
			for _, id := range []string{"listed", "buyer"} {
				server.NewMemberClient(id).MustMutate("signIn", "", "")
				a.update("buyEntries", `memberId: %q, count: 5, idempotencyKey: %[1]q`, id)
			}
			const fields = "participantCount headCount participants { nodes { weight } }"
			rehearsal := a.withPayload(a.client.MustMutatef("copyActivity", fixture.ActivitySelection, "activityId: %s", a.ID))
			assert.JSONEq(t, `{"participantCount": 2, "headCount": 2, "participants": {"nodes": [{"weight": 7}, {"weight": 5}]}}`, rehearsal.Query(fields).Raw)
			for _, original := range []*activity{a, rehearsal} {
				assert.JSONEq(t, `{"participantCount": 1, "headCount": 1, "participants": {"nodes": [{"weight": 2}]}}`,
					a.withPayload(a.client.MustMutatef("copyActivity", fixture.ActivitySelection, "activityId: %s, rehearsal: false", original.ID)).Query(fields).Raw)
			}
		},
		"rotating the board key revokes the old key": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 1).publish()
			receiptURL, subscription := a.queryBoard("receiptUrl").Get("receiptUrl").String(), a.subscribeToBoard()
			subscription.requireNextEvent("SNAPSHOT")
			rotated := a.withPayload(a.client.MustMutatef("rotateBoardKey", fixture.ActivitySelection, "activityId: %s", a.ID))

			for _, board := range []*boardSubscription{subscription, a.subscribeToBoard()} {
				assert.Contains(t, board.ReadMessage().Raw, "NOT_FOUND")
			}
			assert.Equal(t, "null", a.queryBoard("id").Raw)
			statusCode, _ := fixture.Download(t, receiptURL)
			assert.Equal(t, http.StatusNotFound, statusCode)
			rotated.subscribeToBoard().requireNextEvent("SNAPSHOT")
			assert.True(t, strings.HasSuffix(a.Query("boardUrl").Get("boardUrl").String(), "/board/"+rotated.BoardKey))
		},
	})
}

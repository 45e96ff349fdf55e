package draw_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/e2e/fixture"
)

func (a *activity) importTiers(csv string, dryRun bool) fixture.Reply {
	a.t.Helper()
	return a.client.Upload(`mutation($file: Upload!, $id: ID!, $dryRun: Boolean!) {
		importTiers(input: {activityId: $id, file: $file, dryRun: $dryRun}) { tiers { action isNewPrize } ignoredColumns userErrors { code message field } }
	}`, vars{"id": a.ID, "dryRun": dryRun}, "tiers.csv", []byte(csv))
}

func TestTierSetup(t *testing.T) {
	runScenarios(t, map[string]func(*testing.T, *fixture.Server){
		"the order holds for boards, new tiers and copies": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 1, 1, 1).addGuests(1).publish()
			a.update("reorderTiers", "tierIds: [%s, %s, %s]", a.TierIDs[2], a.TierIDs[0], a.TierIDs[1])
			a.update("addTier", `tier: {name: "Late", prizeId: %s, quantity: 1}`, a.PrizeID)
			expected := []string{"Tier 2", "Tier 0", "Tier 1", "Late"}
			assert.Equal(t, expected, fixture.GetStrings(a.queryBoard("tiers { name }"), "tiers.#.name"))
			assert.Equal(t, expected, fixture.GetStrings(a.MustMutate("copyActivity", "activity { tiers { name } }", ""), "activity.tiers.#.name"))
			assert.Equal(t, "Tier 2", a.QueryDraw(a.Draw(2, "").Get("id").String(), "tier { name }").Get("tier.name").String())
			a.requireUserError("INVALID_INPUT", "reorderTiers", "activityId: %s, tierIds: [%s, %s, %s, %[4]s]", a.ID, a.TierIDs[0], a.TierIDs[1], a.TierIDs[2])
		},
		"a round size is the default count": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 9).addGuests(9).publish()
			a.client.MustMutatef("updateTier", "", "tierId: %s, roundSize: 3", a.TierIDs[0])
			assert.EqualValues(t, 3, a.update("setStage", "tierId: %s", a.TierIDs[0]).queryBoard("stage { count }").Get("stage.count").Int())
			assert.Len(t, getWinnerRefs(a.Draw(0, "")), 3)
			assert.EqualValues(t, 4, a.update("setStage", "tierId: %s, count: 4", a.TierIDs[0]).queryBoard("stage { count }").Get("stage.count").Int())
			assert.Len(t, getWinnerRefs(a.Draw(0, "count: 4")), 4)
			assert.EqualValues(t, 3, a.queryBoard("stage { count }").Get("stage.count").Int())
			assert.Len(t, getWinnerRefs(a.Draw(0, "")), 2)
			a.requireUserError("INVALID_INPUT", "updateTier", "tierId: %s, roundSize: -1", a.TierIDs[0])
			assert.JSONEq(t, `{"roundSize": null}`, a.client.MustMutatef("updateTier", "tier { roundSize }", "tierId: %s, roundSize: 0", a.TierIDs[0]).Get("tier").Raw)
		},
		"an import previews, applies and repeats": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 2).addGuests(2).publish()
			const file = "Tier,Prize,Seats,Per round,Bonus,Sponsor\nTier 0,Kettle,3,,,\nLucky,Scarf,30,3,yes,Acme\nExtra,scarf,1,,,\nSpare,kettle,1,,,\n"
			for _, dryRun := range []bool{true, false} {
				assert.Len(t, a.Query("tiers { id }").Get("tiers").Array(), 1)
				assert.JSONEq(t, `{"ignoredColumns": ["Sponsor"], "userErrors": [], "tiers": [{"action": "UPDATE", "isNewPrize": false},
					{"action": "ADD", "isNewPrize": true}, {"action": "ADD", "isNewPrize": true}, {"action": "ADD", "isNewPrize": false}]}`,
					a.importTiers(file, dryRun).Payload().Raw)
			}
			assert.Equal(t, []string{"KEEP", "KEEP", "KEEP", "KEEP"}, fixture.GetStrings(a.importTiers(file, false).Payload(), "tiers.#.action"))
			tiers := a.Query("tiers { quantity roundSize openToPreviousWinners prize { name } }")
			assert.JSONEq(t, `{"quantity": 30, "roundSize": 3, "openToPreviousWinners": true, "prize": {"name": "Scarf"}}`, tiers.Get("tiers.1").Raw)
			assert.Equal(t, []string{"Kettle", "Scarf", "Scarf", "Kettle"}, fixture.GetStrings(tiers, "tiers.#.prize.name"))

			a.Draw(0, "count: 2")
			assert.Contains(t, a.client.RequireUserError(a.importTiers("Tier,Prize,Seats\nNew,Hat,1\nTier 0,Kettle,1\n", false), "INVALID_INPUT"), "Row 3: 2 seats")
			assert.Len(t, a.Query("tiers { id }").Get("tiers").Array(), 4)
		},
	})
}

func TestFullLabelJoinsUpToTwoColumns(t *testing.T) {
	t.Parallel()
	a := createDraft(t, fixture.StartServer(t), `labelColumn: "Team"`, 1).publish()
	a.AddParticipants(vars{"ref": "E7", "name": "Wang Wei", "columns": []vars{{"name": "Team", "value": "Sales"}, {"name": "Site", "value": "Oslo"}}})
	participantID := a.Draw(0, "").Get("winners.0.participant.id")
	assertLabels := func(expected string) {
		t.Helper()
		assert.JSONEq(t, expected, a.queryBoard("winners { nodes { label fullLabel } }").Get("winners.nodes.0").Raw)
		assert.JSONEq(t, expected, a.Query("participants { nodes { label fullLabel } }").Get("participants.nodes.0").Raw)
	}
	assertLabels(`{"label": "Sales", "fullLabel": "Sales"}`)
	namesVersion := a.queryBoard("namesVersion").Raw
	a.update("updateActivity", `secondLabelColumn: "Site"`)
	assertLabels(`{"label": "Sales", "fullLabel": "Sales · Oslo"}`)
	assert.NotEqual(t, namesVersion, a.queryBoard("namesVersion").Raw)
	for _, input := range []string{`refInLabel: true`, `secondLabelColumn: "Team"`, `secondLabelColumn: "Floor"`} {
		assert.Equal(t, "INVALID_INPUT", a.Mutate("updateActivity", "", input).Code(), input)
	}
	a.update("updateActivity", `secondLabelColumn: "", refInLabel: true`)
	assertLabels(`{"label": "Sales", "fullLabel": "Sales · E7"}`)
	a.client.MustMutatef("erasePersonalData", "", "participantId: %s", participantID)
	assertLabels(`{"label": null, "fullLabel": null}`)
}

func TestLateArrivalCanWinARestrictedTier(t *testing.T) {
	t.Parallel()
	a := createDraft(t, fixture.StartServer(t), "presenceRequired: true", 1).addGuests(2).publish()
	a.client.MustMutatef("updateTier", "", `tierId: %s, restriction: {column: "Team", values: ["Sales"]}`, a.TierIDs[0])
	a.AddParticipants(vars{"ref": "late", "name": "Noor", "present": true, "columns": []vars{{"name": "Team", "value": "Sales"}}})
	assert.Equal(t, []string{"late"}, getWinnerRefs(a.Draw(0, "")))
	a.requireDoctorPasses()
}

// joinAsGuest opens joining and joins with deviceKey. It returns the join key and the entry.
func (a *activity) joinAsGuest(deviceKey string) (joinKey string, entry gjson.Result) {
	a.t.Helper()
	joinKey = a.MustMutate("configureJoining", "activity { joining { key } }", "").Get("activity.joining.key").String()
	return joinKey, a.server.NewClient("").MustMutatef("joinActivity", "entry { ticket subscriptionKey }",
		`joinKey: %q, deviceKey: %q, name: "Noor"`, joinKey, deviceKey).Get("entry")
}

func TestReplacedJoinKeyLeadsOnlyToTheTicket(t *testing.T) {
	t.Parallel()
	const deviceKey = "device-key-of-the-first-guest"
	a := createDraft(t, fixture.StartServer(t), "refInLabel: true", 2).publish()
	joinKey, entry := a.joinAsGuest(deviceKey)
	a.update("rotateJoinKey", "").update("rotateJoinKey", "").Draw(0, "count: 1")
	guest := a.server.NewClient("")
	assert.JSONEq(t, `{"plain": null, "invitation": {"open": false, "replaced": true, "other": null, "entry": {"status": "WON"}}}`,
		guest.MustExecute(`query($key: String!, $deviceKey: String) {
			plain: invitation(joinKey: $key) { id }
			invitation(joinKey: $key, includeReplaced: true) { open replaced other: entry(deviceKey: "another") { id } entry(deviceKey: $deviceKey) { status } }
		}`, vars{"key": joinKey, "deviceKey": deviceKey}).Raw)
	assert.Equal(t, "NOT_FOUND", guest.Mutatef("joinActivity", "", `joinKey: %q, deviceKey: "device-key-of-another-guest", name: "Liam"`, joinKey).Code())
	assert.JSONEq(t, `[{"fullLabel": null}]`, a.queryBoard("lastDraw { winners { fullLabel } }").Get("lastDraw.winners").Raw, "a generated ref is not a label")

	statusCode, receipt := fixture.Download(t, guest.URL+"/receipts/"+entry.Get("subscriptionKey").String())
	require.Equal(t, http.StatusOK, statusCode)
	assert.JSONEq(t, a.downloadReceipt().Raw, string(receipt))
	statusCode, _ = fixture.Download(t, guest.URL+"/receipts/"+joinKey)
	assert.Equal(t, http.StatusNotFound, statusCode)
}

func TestOnlyDraftsAndRehearsalsCanBeDeleted(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	published := createDraft(t, server, "", 3).addGuests(4).publish()
	assert.Equal(t, "ACTIVITY_PUBLISHED", published.Mutate("deleteActivity", "", "").Code())

	const copyInput = `idempotencyKey: "rehearsal"`
	rehearsal := published.withPayload(published.MustMutate("copyActivity", fixture.ActivitySelection, copyInput)).publish()
	rehearsal.joinAsGuest("device-key-of-the-first-guest")
	host := rehearsal.pairHost("")
	winners := rehearsal.Draw(0, "count: 2").Get("winners").Array()
	rehearsal.client.MustMutatef("handOverPrize", "", "winnerId: %s", winners[0].Get("id"))
	rehearsal.client.MustMutatef("redrawWin", "", `winnerId: %s, reason: "Absent", idempotencyKey: "redraw"`, winners[1].Get("id"))
	events := server.NewClient("").Subscribe(fmt.Sprintf(`subscription { drawResults(boardKey: %q) { seq } }`, rehearsal.BoardKey))
	events.ReadData()

	for _, a := range []*activity{rehearsal, createDraft(t, server, "", 1).addGuests(1)} {
		assert.Equal(t, a.ID, a.MustMutate("deleteActivity", "deletedActivityId", "").Get("deletedActivityId").String())
		assert.Equal(t, "NOT_FOUND", a.Mutate("deleteActivity", "", "").Code())
	}
	message := events.ReadMessage()
	for message.Get("payload.data.drawResults.seq").Exists() {
		message = events.ReadMessage()
	}
	assert.Contains(t, message.Raw, "NOT_FOUND")
	assert.Equal(t, "NOT_FOUND", published.Mutate("copyActivity", "", copyInput).Code())
	assert.Zero(t, host.client.MustExecute(`{ activities { totalCount } }`).Get("activities.totalCount").Int())

	database := server.OpenDB()
	fixture.WaitUntilIdle(t, database)
	assert.Equal(t, 4, queryCount(t, database, `SELECT count(*) FROM participant`))
	assert.Zero(t, queryCount(t, database, `SELECT count(*) FROM dead_letter`))
	published.requireDoctorPasses()
}

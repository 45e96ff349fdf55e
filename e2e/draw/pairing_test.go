package draw_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
	"luckyday/graph"
)

// pairHost returns a copy of a whose client has a HOST key that is paired with it.
func (a *activity) pairHost(permissions string) *activity {
	a.t.Helper()
	payload := a.client.MustMutatef("createApiKey", "secret", `name: "Host", scopes: [HOST], pairing: {activityId: %s, %s}`, a.ID, permissions)
	return a.withClient(a.server.NewClient(payload.Get("secret").String()))
}

func TestPairedKeyReachesOnlyItsActivity(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	host := createDraft(t, server, "", 1).addGuests(1).publish().pairHost("canVoid: true, canAddSurprise: true")
	other := createDraft(t, server, "maskNames: true", 5).addGuests(5).publish().update("configureJoining", "")
	draw := other.Draw(0, "count: 1")
	drawInput, winnerInput := "drawId: "+draw.Get("id").Raw, "winnerId: "+draw.Get("winners.0.id").Raw+`, reason: "Absent"`
	activityInput := "activityId: " + other.ID

	mutationInputs := map[string]string{
		"setStage": activityInput, "lockJoining": activityInput, "drawPrize": other.FormatDrawInput(0, ""),
		"cancelDraw": drawInput, "retryDraw": drawInput, "voidLastDraw": drawInput + `, reason: "Mistake"`,
		"forfeitWin": winnerInput, "redrawWin": winnerInput + `, idempotencyKey: "redraw"`,
		"setPresence":     activityInput + ", participantIds: [" + other.listParticipantIDs()[0] + "]",
		"addSurpriseTier": activityInput + `, name: "Surprise", prizeName: "Mug", quantity: 1, idempotencyKey: "surprise"`,
	}
	for name, input := range mutationInputs {
		assert.Equal(t, "NOT_FOUND", host.client.Mutate(name, "", input).Code(), name)
	}
	assert.JSONEq(t, fmt.Sprintf(`{"activity": null, "draw": null, "activities": {"nodes": [{"id": %q}], "totalCount": 1},
		"board": {"lastDraw": {"winners": [{"fullName": null}]}}}`, host.ID),
		host.client.MustExecute(fmt.Sprintf(`{ activity(id: %s) { id } draw(id: %s) { id } activities { nodes { id } totalCount }
			board(key: %q) { lastDraw { winners { fullName } } } }`, other.ID, draw.Get("id"), other.BoardKey)).Raw)
	assert.Equal(t, "NOT_FOUND", host.client.Execute(`{ winners(activityId: `+other.ID+`) { totalCount } }`).Code())

	// The first subscription stays open, so that a shared execution would send its result to the second.
	subscription := `subscription { activityUpdates(id: ` + other.ID + `) { id } }`
	assert.Equal(t, other.ID, other.pairHost("").client.Subscribe(subscription).ReadData().Get("activityUpdates.id").String())
	assert.JSONEq(t, `{"activityUpdates": null}`, host.client.Subscribe(subscription).ReadData().Raw)

	schema := graph.GetSchema()
	for _, field := range slices.Concat(schema.Query.Fields, schema.Mutation.Fields, schema.Subscription.Fields) {
		if field.Directives.ForName("host") != nil && mutationInputs[field.Name] == "" {
			assert.Contains(t, []string{"activity", "activities", "draw", "winners", "activityUpdates"}, field.Name, "add this @host field to the test")
		}
	}
}

func TestPairedHost(t *testing.T) {
	const surpriseInput = `name: "Surprise", prizeName: "Mug", quantity: 2, openToPreviousWinners: true, idempotencyKey: "mug"`
	runScenarios(t, map[string]func(*testing.T, *fixture.Server){
		"needs permission to void and to add a prize": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 2).addGuests(2).publish()
			drawID := a.Draw(0, "count: 1").Get("id")
			for _, host := range []*activity{a.pairHost(""), a.withClient(server.NewAPIKeyClient("HOST"))} {
				host.requireUserError("HOST_NOT_ALLOWED", "voidLastDraw", `drawId: %s, reason: "Mistake"`, drawID)
				assert.Equal(t, "HOST_NOT_ALLOWED", host.Mutate("addSurpriseTier", "", surpriseInput).Code())
			}
			assert.JSONEq(t, `{"callerCanVoid": true, "callerCanAddSurprise": false}`, a.pairHost("canVoid: true").Query("callerCanVoid callerCanAddSurprise").Raw)
			a.requireUserError("INVALID_INPUT", "createApiKey", `name: "Host", scopes: [HOST, READ_ONLY], pairing: {activityId: %s}`, a.ID)
			a.requireUserError("NOT_FOUND", "createApiKey", `name: "Host", scopes: [HOST], pairing: {activityId: "none"}`)
		},
		"voids only the last draw, and only the one that it names": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 3).addGuests(3).publish()
			host := a.pairHost("canVoid: true")
			firstID, secondID := a.Draw(0, "count: 1").Get("id"), a.Draw(0, "count: 1").Get("id")
			host.requireUserError("NOT_LAST_DRAW", "voidLastDraw", `drawId: %s, reason: "Stale"`, firstID)
			host.client.MustMutatef("voidLastDraw", "", `drawId: %s, reason: "Mistake"`, secondID)
			host.requireUserError("NOT_LAST_DRAW", "voidLastDraw", `drawId: %s, reason: "Earlier"`, firstID)
			a.Draw(0, "count: 1")
			host.client.MustMutatef("voidLastDraw", "", `drawId: %s, reason: "Mistake"`, secondID)
			assert.Equal(t, []string{"COMPLETED", "VOIDED", "COMPLETED"}, fixture.GetStrings(a.Query("draws { nodes { status } }"), "draws.nodes.#.status"))
		},
		"adds one surprise for each key, and follows the activity": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "maskNames: true", 1).addGuests(1).publish()
			host := a.pairHost("canAddSurprise: true")
			a.Draw(0, "")
			assert.JSONEq(t, `{"name": "G*** 0***", "fullName": "Guest 0"}`, host.Query("board { lastDraw { winners { name fullName } } }").Get("board.lastDraw.winners.0").Raw)
			updates := host.client.Subscribe(`subscription { activityUpdates(id: ` + a.ID + `) { status } }`)
			require.Equal(t, "COMPLETED", updates.ReadData().Get("activityUpdates.status").String())
			for range 2 {
				host.MustMutate("addSurpriseTier", "", surpriseInput)
			}
			assert.Equal(t, "RUNNING", updates.ReadData().Get("activityUpdates.status").String())
			assert.JSONEq(t, `[{"openToPreviousWinners": false, "prize": {"name": "Kettle"}}, {"openToPreviousWinners": true, "prize": {"name": "Mug"}}]`,
				host.Query("tiers { openToPreviousWinners prize { name } }").Get("tiers").Raw)
		},
	})
}

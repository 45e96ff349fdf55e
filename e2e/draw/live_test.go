package draw_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/e2e/fixture"
	"luckyday/graph/fanout"
)

func (a *activity) openJoining(input string) (joinKey string) {
	a.t.Helper()
	return a.MustMutate("configureJoining", "activity { joining { key } }", input).Get("activity.joining.key").String()
}

// joinAndSubscribe joins as "Guest n", and returns the participant's id and its entryUpdates subscription.
func (a *activity) joinAndSubscribe(joinKey string, n int) (participantID string, updates *fixture.Subscription) {
	a.t.Helper()
	guest := a.server.NewClient("")
	entry := guest.MustMutatef("joinActivity", "entry { id subscriptionKey }", `joinKey: %q, deviceKey: "%032d", name: "Guest %d"`, joinKey, n, n).Get("entry")
	updates = guest.Subscribe(`subscription($key: String!) { entryUpdates(subscriptionKey: $key) { status present wins { id status token deadline loss { voided reason } } } }`,
		vars{"key": entry.Get("subscriptionKey").String()})
	require.Equal(a.t, "ELIGIBLE", updates.ReadData().Get("entryUpdates.status").String())
	return entry.Get("id").String(), updates
}

func TestLiveUpdates(t *testing.T) {
	runScenarios(t, map[string]func(*testing.T, *fixture.Server){
		"an event carries the amendments since the previous one": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 2).addGuests(2).publish()
			draw := a.Draw(0, "")
			events := server.NewClient("").Subscribe(`subscription { drawResults(boardKey: "` + a.BoardKey + `") { amendments { totalCount nodes { kind } } } }`)
			assert.JSONEq(t, `{"totalCount": 0, "nodes": []}`, events.ReadData().Get("drawResults.amendments").Raw)
			a.forfeitWin(draw.Get("winners.0"), "keepEligible: true")
			assert.JSONEq(t, `{"totalCount": 2, "nodes": [{"kind": "REINSTATE"}, {"kind": "FORFEIT"}]}`, events.ReadData().Get("drawResults.amendments").Raw)
			a.client.MustMutatef("voidDraw", "", `drawId: %s, reason: "Wrong tier"`, draw.Get("id"))
			assert.JSONEq(t, `{"totalCount": 1, "nodes": [{"kind": "VOID"}]}`, events.ReadData().Get("drawResults.amendments").Raw)
		},
		"namesVersion changes with names and labels only": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 2).addGuests(3).publish()
			var version int64
			assertVersionChange := func(isExpected bool, cause string) {
				previous := version
				version = a.queryBoard("namesVersion").Get("namesVersion").Int()
				assert.Equal(t, isExpected, version != previous, cause)
			}
			draw := a.Draw(0, "")
			a.forfeitWin(draw.Get("winners.0"), "")
			a.update("updateActivity", "theme: AURORA").addGuests(1)
			assertVersionChange(false, "draw, forfeit, theme and new participant")
			a.update("updateActivity", "maskNames: true")
			assertVersionChange(true, "masking")
			a.update("updateActivity", `labelColumn: "Team"`)
			assertVersionChange(true, "label column")
			a.AddParticipants(vars{"ref": "E0", "name": "Guest 0", "columns": []vars{{"name": "Team", "value": "Legal"}}})
			assertVersionChange(true, "label value")
			a.client.MustMutatef("erasePersonalData", "", "participantId: %s", draw.Get("winners.1.participant.id"))
			assertVersionChange(true, "erasure")
		},
		"an entry's subscription follows it until it is released": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 1).addGuests(1).publish()
			participantID, updates := a.joinAndSubscribe(a.openJoining("mode: ROSTER, asks: []"), 0)
			readEntry := func() gjson.Result { return updates.ReadData().Get("entryUpdates") }
			for _, isPresent := range []bool{false, true} {
				a.update("setPresence", "participantIds: [%s], present: %t", participantID, isPresent)
				assert.Equal(t, isPresent, readEntry().Get("present").Bool())
			}
			draw := a.Draw(0, "")
			assert.NotEmpty(t, readEntry().Get("wins.0.token").String())
			a.update("setClaimDeadline", "claimWithinMinutes: 60")
			assert.NotEmpty(t, readEntry().Get("wins.0.deadline").String())
			a.forfeitWin(draw.Get("winners.0"), "")
			assert.JSONEq(t, `{"voided": false, "reason": "Absent"}`, readEntry().Get("wins.0.loss").Raw)

			a.update("releaseEntry", "participantId: %s", participantID)
			assert.Equal(t, "NOT_FOUND", updates.ReadMessage().Get("payload.0.extensions.code").String())
		},
		"an invitation's subscription follows publication, locking and key rotation": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "rehearsal: true", 1)
			updates := server.NewClient("").Subscribe(fmt.Sprintf(`subscription { invitationUpdates(joinKey: %q) { open rehearsal } }`, a.openJoining("")))
			readInvitation := func() string { return updates.ReadData().Get("invitationUpdates").Raw }
			assert.Equal(t, "null", readInvitation())
			a.publish()
			assert.JSONEq(t, `{"open": true, "rehearsal": true}`, readInvitation())
			a.update("lockJoining", "")
			assert.JSONEq(t, `{"open": false, "rehearsal": true}`, readInvitation())
			a.update("rotateJoinKey", "")
			assert.Equal(t, "null", readInvitation())
		},
	})
}

func TestDrawMakesNoQueryPerOpenTicket(t *testing.T) {
	t.Parallel()
	const ticketCount, drawCount = fanout.MaxGroupsPerTopic + 1, 10
	first := fixture.StartServer(t)
	databaseFlag, roundTrips := startCountingProxy(t, first.DatabaseURL)
	server := first.StartInstance(databaseFlag)
	first.Stop()
	a := createDraft(t, server, "", drawCount).publish()
	joinKey := a.openJoining("")
	tickets := map[string]*fixture.Subscription{}
	for n := range ticketCount {
		participantID, updates := a.joinAndSubscribe(joinKey, n)
		tickets[participantID] = updates
	}
	// Background queries can only add round trips, so one cheap draw is enough.
	for range drawCount {
		before := roundTrips.Load()
		winnerID := a.Draw(0, "count: 1").Get("winners.0.participant.id").String()
		require.Equal(t, "WON", tickets[winnerID].ReadData().Get("entryUpdates.status").String())
		if roundTrips.Load()-before < ticketCount {
			return
		}
	}
	t.Errorf("each of %d draws made at least one round trip per ticket", drawCount)
}

package draw_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/e2e/fixture"
)

// boardSubscription is a drawResults subscription that fails the test if an event's seq is skipped or repeated.
type boardSubscription struct {
	*fixture.Subscription
	t   testing.TB
	seq int64
}

func (a *activity) subscribeToBoard() *boardSubscription {
	return &boardSubscription{t: a.t, Subscription: a.server.NewClient("").Subscribe(`subscription($key: String!) {
		drawResults(boardKey: $key) {
			seq kind winner { id reason }
			draw { id status reason manifestHash beaconRound winners { id name label } }
			board { seq status headCount commitment chainHead tiers { id remaining prize { name } } stage { tier { id } count rolling } }
		}
	}`, vars{"key": a.BoardKey})}
}

func (s *boardSubscription) readEvent() gjson.Result {
	s.t.Helper()
	event := s.ReadData().Get("drawResults")
	if event.Get("kind").String() != "SNAPSHOT" {
		require.Equal(s.t, s.seq+1, event.Get("seq").Int(), event.Raw)
	}
	s.seq = event.Get("seq").Int()
	require.GreaterOrEqual(s.t, event.Get("board.seq").Int(), s.seq)
	return event
}

func (s *boardSubscription) requireNextEvent(kind string) gjson.Result {
	s.t.Helper()
	event := s.readEvent()
	require.Equal(s.t, kind, event.Get("kind").String(), event.Raw)
	return event
}

// skipToEvent returns the next event other than BOARD_CHANGED, which a slow draw may publish, and
// requires it to be of kind.
func (s *boardSubscription) skipToEvent(kind string) gjson.Result {
	s.t.Helper()
	for {
		if event := s.readEvent(); event.Get("kind").String() != "BOARD_CHANGED" {
			require.Equal(s.t, kind, event.Get("kind").String(), event.Raw)
			return event
		}
	}
}

func TestBoards(t *testing.T) {
	runScenarios(t, map[string]func(*testing.T, *fixture.Server){
		"a SERVER_SEED draw publishes one event": func(t *testing.T, server *fixture.Server) {
			const maxAttempts = 20
			a := createDraft(t, server, "", maxAttempts).addGuests(maxAttempts).publish()
			board, database := a.subscribeToBoard(), server.OpenDB()
			board.requireNextEvent("SNAPSHOT")
			// On a stalled machine a slow draw correctly publishes an extra event, so the test retries.
			for range maxAttempts {
				previousSeq, id := board.seq, a.RequestDraw(0, "count: 1")
				event := board.skipToEvent("DRAW_COMPLETED")
				require.Equal(t, fixture.GetStrings(a.QueryDraw(id, fixture.DrawSelection), "winners.#.id"), fixture.GetStrings(event, "draw.winners.#.id"))
				require.Equal(t, board.seq, a.queryBoard("seq").Get("seq").Int())
				require.Zero(t, queryCount(t, database, `SELECT count(event_due_at) FROM activity WHERE id = `+a.ID), "a board event is still pending")
				if board.seq == previousSeq+1 {
					return
				}
			}
			t.Fatal("every draw published more than one event")
		},
		"setStage is broadcast and included in later snapshots": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 1, 3).addGuests(4).publish()
			a = a.withClient(server.NewAPIKeyClient("HOST"))
			board := a.subscribeToBoard()
			assert.JSONEq(t, `{"tier": null, "count": null, "rolling": false}`, board.requireNextEvent("SNAPSHOT").Get("board.stage").Raw)
			a.requireUserError("INVALID_INPUT", "setStage", "activityId: %s, count: 0", a.ID)
			a.update("setStage", "tierId: %s, count: 2, rolling: true", a.TierIDs[1])
			rolling := fmt.Sprintf(`{"tier": {"id": %q}, "count": 2, "rolling": true}`, a.TierIDs[1])
			assert.JSONEq(t, rolling, board.requireNextEvent("BOARD_CHANGED").Get("board.stage").Raw)
			assert.JSONEq(t, rolling, a.subscribeToBoard().requireNextEvent("SNAPSHOT").Get("board.stage").Raw)

			id := a.RequestDraw(1, "count: 2")
			assert.False(t, board.skipToEvent("DRAW_COMPLETED").Get("board.stage.rolling").Bool())
			assert.Equal(t, id, a.queryBoard("lastDraw { id }").Get("lastDraw.id").String())
		},
		"a burst of additions ends with the final headCount": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 1).publish()
			board := a.subscribeToBoard()
			board.requireNextEvent("SNAPSHOT")
			a.addGuests(1)
			assert.EqualValues(t, 1, board.requireNextEvent("BOARD_CHANGED").Get("board.headCount").Int())
			for range 19 {
				a.addGuests(1)
			}
			for headCount := int64(0); headCount < 20; {
				headCount = board.requireNextEvent("BOARD_CHANGED").Get("board.headCount").Int()
			}
		},
		"names are masked, labelled and sampled": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, `maskNames: true, labelColumn: "Team"`, 1).addGuests(1).publish()
			a.Draw(0, "")
			const fields = "sampleNames winners { nodes { name label } }"
			assert.JSONEq(t, `{"sampleNames": ["G*** 1***"], "winners": {"nodes": [{"name": "G*** 0***", "label": "Sales"}]}}`, a.addGuests(1).queryBoard(fields).Raw)
			a.update("updateActivity", `maskNames: false, labelColumn: ""`)
			assert.JSONEq(t, `{"sampleNames": ["Guest 1"], "winners": {"nodes": [{"name": "Guest 0", "label": null}]}}`, a.queryBoard(fields).Raw)
			assert.Len(t, fixture.GetStrings(a.addGuests(100).queryBoard(fields), "sampleNames"), 60)
		},
		"a board key authorizes only the board": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 2).addGuests(2).publish()
			a.Draw(0, "count: 1")
			for _, caller := range []*fixture.Client{server.NewClient(""), server.NewClient(a.BoardKey), server.NewMemberClient("ada")} {
				for _, operation := range []string{
					`{ board(key: "` + a.BoardKey + `") { winners { nodes { participant { ref } } } } }`,
					`{ activity(id: ` + a.ID + `) { name } }`,
					`{ winners(activityId: ` + a.ID + `) { totalCount } }`,
					`mutation { drawPrize(input: {` + a.FormatDrawInput(0, "") + `}) { draw { id } } }`,
				} {
					assert.Contains(t, []string{"UNAUTHENTICATED", "FORBIDDEN"}, caller.Execute(operation).Code(), operation)
				}
			}
			assert.Equal(t, 1, a.queryRemainingSeats(0))
		},
	})
}

func TestSubscribersOnAnyInstanceReceiveSnapshotThenEveryEvent(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	a := createDraft(t, server, "", 20).addGuests(30).publish()
	remote := a.withServer(server.StartInstance("--role=api"))

	// Subscribers connect while draws execute. Each must receive every win once, in its snapshot or in an event.
	type subscriber struct {
		*fixture.Subscription
		snapshot gjson.Result
	}
	var subscribers []subscriber
	var lastDrawID string
	for i := range 10 {
		lastDrawID = []*activity{a, remote}[i%2].RequestDraw(0, "count: 2")
		board := []*activity{remote, remote, a}[i%3].server.NewClient("").Subscribe(`subscription {
			drawResults(boardKey: "` + a.BoardKey + `") { seq kind draw { winners { id } } board { winners { nodes { id } } } }
		}`)
		subscribers = append(subscribers, subscriber{board, board.ReadData().Get("drawResults")})
	}
	winner := a.WaitForDraw(lastDrawID, "status", "COMPLETED").Get("winners.0")
	allWinnerIDs := fixture.GetStrings(a.queryBoard("winners { nodes { id } }"), "winners.nodes.#.id")
	require.Len(t, allWinnerIDs, 20)
	remote.forfeitWin(winner, "")
	a.client.MustMutatef("voidDraw", "", `drawId: %s, reason: "Wrong tier"`, lastDrawID)

	for _, board := range subscribers {
		require.Equal(t, "SNAPSHOT", board.snapshot.Get("kind").String())
		receivedWinnerIDs, seq := fixture.GetStrings(board.snapshot, "board.winners.nodes.#.id"), board.snapshot.Get("seq").Int()
		var kinds []string
		for !slices.Contains(kinds, "DRAW_VOIDED") {
			event := board.ReadData().Get("drawResults")
			seq++
			require.Equal(t, seq, event.Get("seq").Int())
			if kinds = append(kinds, event.Get("kind").String()); kinds[len(kinds)-1] == "DRAW_COMPLETED" {
				receivedWinnerIDs = append(receivedWinnerIDs, fixture.GetStrings(event, "draw.winners.#.id")...)
			}
		}
		assert.Equal(t, allWinnerIDs, receivedWinnerIDs)
		assert.Equal(t, []string{"WIN_FORFEITED", "DRAW_VOIDED"}, kinds[len(kinds)-2:])
	}
}

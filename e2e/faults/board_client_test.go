//go:build unix

package faults_test

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/tidwall/gjson"

	"luckyday/e2e/fixture"
)

// boardClient subscribes to a board. It builds winners from the snapshot and the deltas of later
// events, so that a lost event causes a mismatch.
type boardClient struct {
	*site
	boardKey string

	mu      sync.Mutex
	seq     int64
	winners map[string]bool
	// embeddedWinners is the winner list in the latest event's board field, which other clients rely on.
	embeddedWinners []string
}

func startBoardClient(s *site, apiIndex int, key string) *boardClient {
	b := &boardClient{site: s, boardKey: key}
	var subscriber sync.WaitGroup
	s.t.Cleanup(subscriber.Wait)
	subscriber.Go(func() {
		for ; sleepContext(s.ctx, 200*time.Millisecond); apiIndex++ {
			_ = b.subscribe(s.ctx, s.apis[apiIndex%len(s.apis)].url) // Reconnect after any error.
		}
	})
	return b
}

func (b *boardClient) subscribe(ctx context.Context, origin string) error {
	conn, _, err := websocket.Dial(ctx, origin+"/graphql", &websocket.DialOptions{Subprotocols: []string{"graphql-transport-ws"}}) //nolint:bodyclose // The library closes it.
	if err != nil {
		return err
	}
	defer func() { _ = conn.CloseNow() }()
	err = wsjson.Write(ctx, conn, vars{"type": "connection_init"})
	for isFirstEvent := true; err == nil; {
		var data []byte
		if _, data, err = conn.Read(ctx); err != nil {
			return err
		}
		switch message := gjson.ParseBytes(data); message.Get("type").String() {
		case "connection_ack":
			err = wsjson.Write(ctx, conn, vars{"type": "subscribe", "id": "1", "payload": vars{"variables": vars{"key": b.boardKey}, "query": `
				subscription($key: String!) { drawResults(boardKey: $key) {
					seq kind draw { winners { id } } winner { id } board { winners { nodes { id } } } } }`}})
		case "ping":
			err = wsjson.Write(ctx, conn, vars{"type": "pong"})
		case "next":
			if message.Get("payload.errors").Exists() {
				b.recordViolation("a board received an event with errors: %s", message.Get("payload.errors").Raw)
				return nil
			}
			b.applyEvent(message.Get("payload.data.drawResults"), isFirstEvent)
			isFirstEvent = false
		case "error", "complete":
			// Apollo does not subscribe again after either, so a real board would stop updating.
			b.recordViolation("the server ended a board's subscription: %s", data)
			return nil
		}
	}
	return err
}

func (b *boardClient) applyEvent(event gjson.Result, isFirstEvent bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	seq, kind := event.Get("seq").Int(), event.Get("kind").String()
	if isFirstEvent != (kind == "SNAPSHOT") || !isFirstEvent && seq != b.seq+1 {
		b.recordViolation("a board at seq %d received %s with seq %d", b.seq, kind, seq)
	}
	b.seq, b.embeddedWinners = seq, fixture.GetStrings(event, "board.winners.nodes.#.id")
	var addedWinners []string
	switch kind {
	case "SNAPSHOT":
		b.winners, addedWinners = map[string]bool{}, b.embeddedWinners
	case "DRAW_COMPLETED":
		addedWinners = fixture.GetStrings(event, "draw.winners.#.id")
	case "WIN_FORFEITED":
		delete(b.winners, event.Get("winner.id").String())
	}
	for _, id := range addedWinners {
		b.winners[id] = true
	}
}

func (b *boardClient) getState() (seq int64, winners, embeddedWinners []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.seq, slices.Collect(maps.Keys(b.winners)), b.embeddedWinners
}

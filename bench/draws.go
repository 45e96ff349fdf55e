package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"luckyday/bench/load"
	"luckyday/bench/rig"
)

const (
	winnersPerDraw     = 10
	earlierWinnerCount = 200
	drawCompletedKind  = "DRAW_COMPLETED"
)

// activity is a published activity with one tier.
type activity struct {
	site                          *rig.Site
	id, prizeID, tierID, boardKey string
}

func newActivity(site *rig.Site, participantCount, seats int) (*activity, error) {
	prize, err := site.ExecuteAsAdmin(`mutation { createPrize(input: {name: "Headphones"}) { prize { id } userErrors { message } } }`, nil)
	if err != nil {
		return nil, err
	}
	created, err := site.ExecuteAsAdmin(`mutation($prize: ID!, $seats: Int!) {
		createActivity(input: {name: "Annual party", tiers: [{name: "Second prize", prizeId: $prize, quantity: $seats}]}) {
			activity { id boardKey tiers { id } } userErrors { message }
		}
	}`, load.Vars{"prize": prize.Get("createPrize.prize.id").Str, "seats": seats})
	if err != nil {
		return nil, err
	}
	created = created.Get("createActivity.activity")
	a := &activity{site: site, id: created.Get("id").Str, tierID: created.Get("tiers.0.id").Str, boardKey: created.Get("boardKey").Str}

	a.prizeID = prize.Get("createPrize.prize.id").Str
	for chunk := range slices.Chunk(generateParticipants(participantCount), 10_000) {
		if _, err := site.ExecuteAsAdmin(`mutation($id: ID!, $people: [ParticipantInput!]!) {
			addParticipants(input: {activityId: $id, participants: $people}) { userErrors { message } }
		}`, load.Vars{"id": a.id, "people": chunk}); err != nil {
			return nil, err
		}
	}
	_, err = site.ExecuteAsAdmin(`mutation($id: ID!) { publishActivity(input: {activityId: $id}) { userErrors { message } } }`, load.Vars{"id": a.id})
	return a, err
}

func generateParticipants(count int) []load.Vars {
	participants := make([]load.Vars, count)
	for i := range participants {
		participants[i] = load.Vars{"ref": fmt.Sprint("E", i), "name": fmt.Sprintf("Sample Entrant Number %d", i)}
	}
	return participants
}

func (a *activity) newDrawRequest(count int) load.Request {
	return newAdminRequest(`mutation($tier: ID!, $count: Int!, $key: String!) {
		drawPrize(input: {tierId: $tier, count: $count, idempotencyKey: $key}) { draw { id } userErrors { message } }
	}`, load.Vars{"tier": a.tierID, "count": count, "key": rand.Text()})
}

// drawWinners returns when the draw has completed.
func (a *activity) drawWinners(ctx context.Context, count int) error {
	if err := a.site.ExecuteAll(1, []load.Request{a.newDrawRequest(count)}); err != nil {
		return err
	}
	return a.site.WaitUntilIdle(ctx)
}

// newActivityWithWinners returns an activity of 1,000 people with earlierWinnerCount winners, and seats for 700 more.
func newActivityWithWinners(ctx context.Context, site *rig.Site) (*activity, error) {
	a, err := newActivity(site, 1000, 900)
	for range earlierWinnerCount / winnersPerDraw {
		if err == nil {
			err = a.drawWinners(ctx, winnersPerDraw)
		}
	}
	return a, err
}

func (a *activity) subscribeBoards(ctx context.Context, boards int, documents ...string) (*load.Boards, error) {
	return load.ConnectBoards(ctx, a.site.Address, boards, load.NewGraphQLProtocol("", load.Vars{"boardKey": a.boardKey}, true, documents...), drawCompletedKind)
}

// checkDeliveredWinners checks that every message has the stored winners of the draw that reply identifies.
func (a *activity) checkDeliveredWinners(reply []byte, count int, messages [][]byte) error {
	requested, err := load.ParseData(reply)
	if err != nil {
		return err
	}
	stored, err := a.site.ExecuteAsAdmin(`query($id: ID!) { draw(id: $id) { winners { id } } }`, load.Vars{"id": requested.Get("drawPrize.draw.id").Str})
	if err != nil {
		return err
	}
	expected := stored.Get("draw.winners.#.id")
	for _, message := range messages {
		if actual := gjson.GetBytes(message, "payload.data.drawResults.draw.winners.#.id"); actual.Raw != expected.Raw || len(actual.Array()) != count {
			return fmt.Errorf("%s were stored, but a board received %.500s", expected, message)
		}
	}
	return nil
}

// sendAndAwaitEvent sends one request and waits until every board has the event that it causes.
func sendAndAwaitEvent(conn *load.Conn, request load.Request, boards *load.Boards) (reply []byte, messages [][]byte, err error) {
	if reply, err = conn.Send(request); err != nil {
		return nil, nil, err
	}
	// A peer's reply is empty. A rejected draw would leave the boards waiting.
	if len(reply) > 0 {
		if _, err := load.ParseData(reply); err != nil {
			return nil, nil, err
		}
	}
	messages, err = boards.AwaitMessages()
	return reply, messages, err
}

// benchmarkDrawLatency times drawPrize until one board has the winner. In the full setup the job goes through Kafka.
func benchmarkDrawLatency(ctx context.Context, r *rig.Rig, setup rig.Setup, results *report) error {
	const participantCount, warmUpCount, drawCount, drawInterval = 1000, 200, 300, 20 * time.Millisecond
	site, err := r.StartLuckyday(ctx, setup)
	if err != nil {
		return err
	}
	defer site.Stop()
	a, err := newActivity(site, participantCount, warmUpCount+drawCount)
	if err != nil {
		return err
	}
	board, err := a.subscribeBoards(ctx, 1, documentSet.BoardEvents)
	if err != nil {
		return err
	}
	defer board.Close()
	conn, err := load.Dial(site.Address)
	if err != nil {
		return err
	}
	defer conn.Close()

	times := samples{}
	var kafkaCountBefore int
	for i := range warmUpCount + drawCount {
		if i == warmUpCount {
			clear(times)
			if kafkaCountBefore, err = site.CountKafkaDrawJobs(); err != nil {
				return err
			}
		}
		request, started := a.newDrawRequest(1), time.Now()
		reply, messages, err := sendAndAwaitEvent(conn, request, board)
		if err != nil {
			return err
		}
		times.add("draw", toMilliseconds(time.Since(started)))
		if err := a.checkDeliveredWinners(reply, 1, messages); err != nil {
			return err
		}
		time.Sleep(drawInterval)
	}
	kafkaCount, err := site.CountKafkaDrawJobs()
	if err != nil {
		return err
	}
	if setup == rig.Full && kafkaCount-kafkaCountBefore < drawCount {
		return fmt.Errorf("only %d of %d draws went through Kafka", kafkaCount-kafkaCountBefore, drawCount)
	}
	results.addMeasurement(setup, "drawPrize to one board, p50 ms", times.getPercentile("draw", 50), target{atMost: 20})
	results.addMeasurement(setup, "drawPrize to one board, p99 ms", times.getPercentile("draw", 99), target{atMost: 50})
	return nil
}

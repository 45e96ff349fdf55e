package main

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"luckyday/bench/load"
	"luckyday/bench/rig"
)

const pageLoadLabel = "A board page opens with 200 winners, server CPU µs"

// pageLoad is what each board page sends when it opens or reconnects.
type pageLoad struct {
	server   *rig.Server
	protocol load.Protocol
	queries  []load.Request
}

// comparePageLoads opens boardCount pages at once, on Luckyday and on a server that only writes the same bytes.
func comparePageLoads(ctx context.Context, r *rig.Rig, setup rig.Setup, results *report) error {
	site, err := r.StartLuckyday(ctx, setup)
	if err != nil {
		return err
	}
	defer site.Stop()
	a, err := newActivityWithWinners(ctx, site)
	if err != nil {
		return err
	}
	variables := load.Vars{"boardKey": a.boardKey}
	luckydayCPU, replies, err := pageLoad{site.Server, load.NewGraphQLProtocol("", variables, false, documentSet.BoardEvents), []load.Request{
		load.NewRequest("", documentSet.BoardWinners, variables),
		load.NewRequest("", documentSet.BoardAmendments, load.Vars{"boardKey": a.boardKey, "first": 20}),
		load.NewRequest("", documentSet.BoardSampleNames, variables),
	}}.measure(ctx)
	if err != nil {
		return err
	}
	if winners, err := load.ParseData(replies[1]); err != nil || winners.Get("board.winners.nodes.#").Int() != earlierWinnerCount {
		return fmt.Errorf("expected %d winners in %.500s", earlierWinnerCount, replies[1])
	}

	encodedReplies, err := json.Marshal(replies)
	if err != nil {
		return err
	}
	baseline, err := r.StartServer(ctx, "the same bytes, pre-encoded", r.GetBinaryPath("baseline"), "--replies="+string(encodedReplies))
	if err != nil {
		return err
	}
	defer baseline.Stop()
	baselineCPU, _, err := pageLoad{baseline, load.RawProtocol, []load.Request{
		load.NewPostRequest("/replies/1", "application/json", "", nil), load.NewPostRequest("/replies/2", "application/json", "", nil),
		load.NewPostRequest("/replies/3", "application/json", "", nil),
	}}.measure(ctx)
	results.addComparison(setup, pageLoadLabel, luckydayCPU, baseline.Name, baselineCPU, target{})
	return err
}

// measure returns the CPU time for each page, and one page's snapshot followed by its replies.
func (p pageLoad) measure(ctx context.Context) (microseconds float64, pageReplies [][]byte, err error) {
	var boards *load.Boards
	var snapshots, replies [][]byte
	_, cpu, err := p.server.Measure(func() (err error) {
		if boards, err = load.ConnectBoards(ctx, p.server.Address, *boardCount, p.protocol, "SNAPSHOT"); err != nil {
			return err
		}
		if snapshots, err = boards.AwaitMessages(); err != nil {
			return err
		}
		replies, err = load.SendSessions(p.server.Address, connectionCount, len(p.queries), slices.Repeat(p.queries, *boardCount))
		return err
	})
	if boards != nil {
		boards.Close()
	}
	if err != nil {
		return 0, nil, err
	}
	for i, reply := range replies {
		if expected := replies[i%len(p.queries)]; !slices.Equal(reply, expected) {
			return 0, nil, fmt.Errorf("%s: one page received %.300s and another %.300s", p.server.Name, expected, reply)
		}
	}
	return toMicrosecondsPerItem(cpu, *boardCount), append(snapshots[:1], replies[:len(p.queries)]...), nil
}

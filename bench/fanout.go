package main

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"time"

	"github.com/tidwall/gjson"

	"luckyday/bench/load"
	"luckyday/bench/rig"
)

const (
	fanOutCPULabel   = "A 10-winner draw, server CPU µs a board"
	fanOutTimeLabel  = "A 10-winner draw, ms to the last board"
	boardMemoryLabel = "Memory of an idle board, KB"

	// The first warmUpEvents are not measured: they warm up a server's caches and JIT compiler.
	warmUpEvents = 2
	idleDuration = 3 * time.Second
)

// fanOutPeer only broadcasts an event that it receives; Luckyday also draws and stores it.
type fanOutPeer struct {
	name     string
	command  []string
	protocol load.Protocol
	bound    target
}

func benchmarkFanOut(ctx context.Context, r *rig.Rig, setup rig.Setup, results *report) error {
	if err := r.BuildNodePeers(ctx); err != nil {
		return err
	}
	luckyday, frame, err := measureLuckydayFanOut(ctx, r, setup)
	if err != nil {
		return err
	}
	results.addMeasurement(setup, boardMemoryLabel, luckyday.getMedian(boardMemoryLabel), target{atMost: 20})
	results.addMeasurement(setup, fanOutTimeLabel, luckyday.getMedian(fanOutTimeLabel), target{})

	graphQL := load.NewGraphQLProtocol("", load.Vars{"boardKey": "board"}, false, documentSet.BoardEvents)
	sevenTimesLess := target{atMost: 1.0 / 7}
	for _, peer := range []fanOutPeer{
		{"one pre-encoded frame", []string{r.GetBinaryPath("baseline")}, load.RawProtocol, target{atMost: 2}},
		{"Centrifuge", []string{r.GetBinaryPath("centrifuge")}, load.CentrifugeProtocol, target{atMost: 1}},
		{"stock gqlgen", []string{r.GetBinaryPath("gqlgen")}, graphQL, sevenTimesLess},
		{"Mercurius", []string{"node", "peers/node/built/mercurius.js"}, graphQL, sevenTimesLess},
		{"graphql-ws", []string{"node", "peers/node/built/graphql-ws.js"}, graphQL, sevenTimesLess},
	} {
		peerResult, err := peer.measure(ctx, r, frame)
		if err != nil {
			return fmt.Errorf("%s: %w", peer.name, err)
		}
		log.Printf("  %s: %.0f ms to the last board, %.1f KB a board", peer.name, peerResult.getMedian(fanOutTimeLabel), peerResult.getMedian(boardMemoryLabel))
		results.addComparison(setup, fanOutCPULabel, luckyday.getMedian(fanOutCPULabel), peer.name, peerResult.getMedian(fanOutCPULabel), peer.bound)
	}
	return comparePageLoads(ctx, r, setup, results)
}

// measureLuckydayFanOut also returns a frame that a board received, for the peers to send.
func measureLuckydayFanOut(ctx context.Context, r *rig.Rig, setup rig.Setup) (_ samples, frame []byte, err error) {
	site, err := r.StartLuckyday(ctx, setup)
	if err != nil {
		return nil, nil, err
	}
	defer site.Stop()
	a, err := newActivityWithWinners(ctx, site)
	if err != nil {
		return nil, nil, err
	}
	measured, err := fanOutScenario{
		server:        site.Server,
		connect:       func() (*load.Boards, error) { return a.subscribeBoards(ctx, *boardCount, documentSet.BoardEvents) },
		newRequest:    func() load.Request { return a.newDrawRequest(winnersPerDraw) },
		waitUntilIdle: func() error { return site.WaitUntilIdle(ctx) },
		check: func(reply []byte, messages [][]byte) error {
			frame = messages[0]
			return a.checkDeliveredWinners(reply, winnersPerDraw, messages)
		},
	}.measure()
	return measured, frame, err
}

func (p fanOutPeer) measure(ctx context.Context, r *rig.Rig, frame []byte) (samples, error) {
	server, err := r.StartServer(ctx, p.name, p.command[0], p.command[1:]...)
	if err != nil {
		return nil, err
	}
	defer server.Stop()
	event := []byte(gjson.GetBytes(frame, "payload.data.drawResults").Raw)
	return fanOutScenario{
		server: server,
		connect: func() (*load.Boards, error) {
			return load.ConnectBoards(ctx, server.Address, *boardCount, p.protocol, drawCompletedKind)
		},
		newRequest:    func() load.Request { return load.NewPostRequest("/publish", "application/json", "", event) },
		waitUntilIdle: func() error { return nil },
		check: func(_ []byte, messages [][]byte) error {
			for _, message := range messages {
				if !bytes.Contains(message, event) {
					return fmt.Errorf("a board received %.500s", message)
				}
			}
			return nil
		},
	}.measure()
}

// fanOutScenario is one server with all boards subscribed to it.
type fanOutScenario struct {
	server        *rig.Server
	connect       func() (*load.Boards, error)
	newRequest    func() load.Request
	waitUntilIdle func() error
	check         func(reply []byte, messages [][]byte) error
}

func (h fanOutScenario) measure() (samples, error) {
	rssBefore, _, err := h.server.Process.ReadMemory()
	if err != nil {
		return nil, err
	}
	boards, err := h.connect()
	if err != nil {
		return nil, err
	}
	defer boards.Close()
	time.Sleep(idleDuration)
	rssAfter, _, err := h.server.Process.ReadMemory()
	if err != nil {
		return nil, err
	}
	measured := samples{boardMemoryLabel: {(float64(rssAfter) - float64(rssBefore)) / 1000 / float64(*boardCount)}}

	conn, err := load.Dial(h.server.Address)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	for i := range warmUpEvents + 2**roundCount {
		var reply []byte
		var messages [][]byte
		var lastDelivery time.Duration
		request := h.newRequest()
		_, cpu, err := h.server.Measure(func() (err error) {
			started := time.Now()
			if reply, messages, err = sendAndAwaitEvent(conn, request, boards); err != nil {
				return err
			}
			lastDelivery = time.Since(started)
			return h.waitUntilIdle()
		})
		if err != nil {
			return nil, err
		}
		if err := h.check(reply, messages); err != nil {
			return nil, err
		}
		if i >= warmUpEvents {
			measured.add(fanOutCPULabel, toMicrosecondsPerItem(cpu, *boardCount))
			measured.add(fanOutTimeLabel, toMilliseconds(lastDelivery))
		}
	}
	return measured, nil
}

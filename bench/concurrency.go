package main

import (
	"context"
	"fmt"
	"strings"

	"golang.org/x/sync/errgroup"

	"luckyday/bench/load"
	"luckyday/bench/rig"
)

// measureSubscriptions times each from the dial to its first result.
func (w *scaledSite) measureSubscriptions(ctx context.Context) error {
	token := load.MintToken(rig.Secret, w.members[0], false)
	for range scriptRunCount {
		for _, document := range []string{
			`drawResults(boardKey: "` + w.mainActivity.boardKey + `") { kind board { headCount sampleNames winners(first: 1000) { nodes { name } } } }`,
			`memberUpdates { balance streak { current } }`,
			`inbox { unreadCount messages { nodes { title } } }`,
		} {
			field := document[:strings.IndexAny(document, "( ")]
			if err := w.measure("`"+field+"`, to the first result", func() error {
				board, err := load.ConnectBoards(ctx, w.Address, 1, load.NewGraphQLProtocol(token, nil, true, "subscription { "+document+" }"), drawCompletedKind)
				if err == nil {
					board.Close()
				}
				return err
			}); err != nil {
				return err
			}
		}
	}
	return nil
}

// measureDistinctDocuments draws while boards subscribe with 50 documents, so that they cannot share one execution.
func (w *scaledSite) measureDistinctDocuments(ctx context.Context) error {
	documents := make([]string, 50)
	for i := range documents {
		documents[i] = strings.Replace(documentSet.BoardEvents, "seq", fmt.Sprintf("seq board { winners(first: %d) { totalCount } }", i+1), 1)
	}
	var boards *load.Boards
	if err := w.measure("1,000 (10,000) boards connect, with 50 documents", func() (err error) {
		boards, err = w.mainActivity.subscribeBoards(ctx, 1000*w.scale, documents...)
		return err
	}); err != nil {
		return err
	}
	defer boards.Close()
	for range scriptRunCount {
		if err := w.measureDrawDelivery(boards, "A draw reaches those boards"); err != nil {
			return err
		}
	}
	return nil
}

func (w *scaledSite) measureDrawDelivery(boards *load.Boards, label string) error {
	var reply []byte
	var messages [][]byte
	request := w.mainActivity.newDrawRequest(winnersPerDraw)
	if err := w.measure(label, func() (err error) {
		reply, messages, err = sendAndAwaitEvent(w.conn, request, boards)
		return err
	}); err != nil {
		return err
	}
	return w.mainActivity.checkDeliveredWinners(reply, winnersPerDraw, messages)
}

func (w *scaledSite) measureConcurrentDraws(ctx context.Context) error {
	requests, boards := make([]load.Request, 10*w.scale), make([]*load.Boards, 10*w.scale)
	for i := range requests {
		a, err := newActivity(w.Site, 1000, winnersPerDraw)
		if err != nil {
			return err
		}
		if boards[i], err = a.subscribeBoards(ctx, 1, documentSet.BoardEvents); err != nil {
			return err
		}
		defer boards[i].Close()
		requests[i] = a.newDrawRequest(winnersPerDraw)
	}
	return w.measure("10 (100) activities draw at once, to the last board", func() error {
		err := w.ExecuteAll(len(requests), requests)
		for _, board := range boards {
			if err == nil {
				_, err = board.AwaitMessages()
			}
		}
		return err
	})
}

// measureDrawsUnderLoad draws repeatedly while members sign in at the maximum rate.
func (w *scaledSite) measureDrawsUnderLoad(ctx context.Context) error {
	const maxDraws = 50
	board, err := w.mainActivity.subscribeBoards(ctx, 1, documentSet.BoardEvents)
	if err != nil {
		return err
	}
	defer board.Close()
	signIns := newMemberRequests(w.members[10_000*w.scale:30_000*w.scale], documentSet.MinimalSignIn)
	signInGroup, signInCtx := errgroup.WithContext(ctx)
	signInGroup.Go(func() error {
		return w.measure("A burst of 20,000 (200,000) sign-ins, each with a campaign's gift", func() error { return w.ExecuteAll(connectionCount, signIns) })
	})
	go func() { _ = signInGroup.Wait() }() // Wait cancels signInCtx; its error is read below.
	for i := 0; i < maxDraws && signInCtx.Err() == nil; i++ {
		if err := w.measureDrawDelivery(board, "A draw reaches one board during that burst"); err != nil {
			return err
		}
	}
	if err := signInGroup.Wait(); err != nil {
		return err
	}
	return w.WaitUntilIdle(ctx)
}

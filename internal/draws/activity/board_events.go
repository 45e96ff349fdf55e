package activity

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/optional"
	"luckyday/internal/platform/pubsub"
)

const (
	// burstInterval is the minimum interval between throttled board events.
	burstInterval = time.Second
	// queuedDrawEventDelay is how long a draw may stay queued before a board event reports it.
	queuedDrawEventDelay = 2 * time.Second
)

// EventKind is the type of a BoardEvent.
type EventKind string

// The kinds of event.
const (
	EventSnapshot      EventKind = "SNAPSHOT"
	EventDrawCommitted EventKind = "DRAW_COMMITTED"
	EventDrawCompleted EventKind = "DRAW_COMPLETED"
	EventDrawFailed    EventKind = "DRAW_FAILED"
	EventDrawVoided    EventKind = "DRAW_VOIDED"
	EventWinForfeited  EventKind = "WIN_FORFEITED"
	EventBoardChanged  EventKind = "BOARD_CHANGED"
)

// BoardEvent is one change to a board. Board is the state at Seq or later.
type BoardEvent struct {
	Seq    int
	Kind   EventKind
	Board  *Board
	Draw   *Draw
	Winner *Winner

	amendmentCount int
}

// boardEventRow is a row of board_event.
type boardEventRow struct {
	Seq              int
	Kind             EventKind
	DrawID, WinnerID *int64
	// AmendmentCount is derived from draw_record when the row is read.
	AmendmentCount int
}

var errBoardNotFound = apperror.New(apperror.NotFound, "No board has this key. It may have been replaced, or the activity is not published yet.")

func getBoardTopic(activityID int64) pubsub.Topic { return pubsub.NewRowTopic("board", activityID) }

// publishBoardEvent saves a locked activity and, if it is published, appends eventRow to its board's log. The
// event supersedes any deferred event.
func (s *Store) publishBoardEvent(ctx context.Context, tx *db.Tx, a *Activity, eventRow boardEventRow) {
	if a.PublishedAt != nil {
		a.Seq++
		a.eventDueAt = nil
		tx.Queue(`INSERT INTO board_event (activity_id, seq, kind, draw_id, winner_id) VALUES ($1, $2, $3, $4, $5)`,
			a.ID, a.Seq, eventRow.Kind, eventRow.DrawID, eventRow.WinnerID)
		tx.AfterCommit(func() { s.hub.Publish(ctx, getBoardTopic(a.ID), NewInvitationTopic(a.ID)) })
	}
	a.save(tx)
}

// deferBoardEvent saves a locked activity and schedules a board event for no later than dueAt.
func (a *Activity) deferBoardEvent(tx *db.Tx, dueAt time.Time) {
	if a.eventDueAt == nil || dueAt.Before(*a.eventDueAt) {
		a.eventDueAt = &dueAt
	}
	a.save(tx)
}

// publishThrottledChange saves a locked activity and publishes EventBoardChanged: immediately if burstInterval
// has elapsed since the last throttled event, and otherwise when it elapses.
func (s *Store) publishThrottledChange(ctx context.Context, tx *db.Tx, a *Activity) {
	now := time.Now()
	if a.PublishedAt != nil && a.burstAt != nil && now.Sub(*a.burstAt) < burstInterval {
		a.deferBoardEvent(tx, a.burstAt.Add(burstInterval))
		return
	}
	if a.PublishedAt != nil {
		a.burstAt = &now
	}
	s.publishBoardEvent(ctx, tx, a, boardEventRow{Kind: EventBoardChanged})
}

// PublishDeferredEvents publishes the deferred board events that are due.
func (s *BoardStore) PublishDeferredEvents(ctx context.Context) error {
	activityIDs, err := db.QueryRows(ctx, s.store.db, pgx.RowTo[int64], `SELECT id FROM activity WHERE event_due_at <= $1`, time.Now())
	if err != nil {
		return fmt.Errorf("list activities with deferred events: %w", err)
	}
	for _, id := range activityIDs {
		err = errors.Join(err, s.store.tryUpdateWithLock(ctx, id, func(tx *db.Tx, a *Activity) error {
			if now := time.Now(); a.eventDueAt != nil && !a.eventDueAt.After(now) {
				a.burstAt = &now
				s.store.publishBoardEvent(ctx, tx, a, boardEventRow{Kind: EventBoardChanged})
			}
			return nil
		}))
	}
	return err
}

// OpenEventLog returns the event log of the board with the given key. Reads fail once the key is rotated.
func (s *BoardStore) OpenEventLog(ctx context.Context, key string) (pubsub.EventLog[*BoardEvent], error) {
	board, err := s.requireBoard(ctx, key)
	if err != nil {
		return pubsub.EventLog[*BoardEvent]{}, err
	}
	return pubsub.EventLog[*BoardEvent]{
		Topic:  getBoardTopic(board.ID),
		GetSeq: func(event *BoardEvent) int64 { return int64(event.Seq) },
		LoadEventsAfter: func(ctx context.Context, seq int64, limit int) ([]*BoardEvent, error) {
			return s.listEventsAfter(ctx, key, seq, limit)
		},
		LoadSnapshot: func(ctx context.Context) (*BoardEvent, error) {
			board, err := s.requireBoard(ctx, key)
			if err != nil {
				return nil, err
			}
			return &BoardEvent{Seq: board.Seq, Kind: EventSnapshot, Board: board}, nil
		},
	}, nil
}

func (s *BoardStore) requireBoard(ctx context.Context, key string) (*Board, error) {
	board, err := s.Get(ctx, key)
	if err == nil && board == nil {
		return nil, errBoardNotFound
	}
	return board, err
}

func (s *BoardStore) listEventsAfter(ctx context.Context, key string, seq int64, limit int) ([]*BoardEvent, error) {
	// A board with no new events returns one row with seq 0. A rotated key returns no rows.
	eventRows, err := db.QueryRows(ctx, s.store.db, pgx.RowToStructByPos[boardEventRow], `
		SELECT coalesce(e.seq, 0), coalesce(e.kind, ''), e.draw_id, e.winner_id,
			(SELECT count(*) FROM draw_record WHERE activity_id = a.id AND event_seq = e.seq AND `+isAmendmentSQL+`)
		FROM activity a LEFT JOIN LATERAL (
			SELECT * FROM board_event WHERE activity_id = a.id AND seq > $2::bigint ORDER BY seq LIMIT $3
		) e ON true
		WHERE board_key = $1 ORDER BY e.seq`, key, seq, limit)
	if err != nil || len(eventRows) == 1 && eventRows[0].Seq == 0 {
		return nil, wrapError(err, "list board events after seq %d", seq)
	}
	board, err := s.requireBoard(ctx, key)
	if err != nil {
		return nil, err
	}
	draws, winners, err := s.loadEventSubjects(ctx, board.Activity, eventRows)
	if err != nil {
		return nil, err
	}
	events := make([]*BoardEvent, len(eventRows))
	for i, eventRow := range eventRows {
		events[i] = &BoardEvent{
			Seq: eventRow.Seq, Kind: eventRow.Kind, Board: board, amendmentCount: eventRow.AmendmentCount,
			Draw: draws[optional.GetOrDefault(eventRow.DrawID, 0)], Winner: winners[optional.GetOrDefault(eventRow.WinnerID, 0)],
		}
	}
	return events, nil
}

// loadEventSubjects loads the draws and winners that eventRows reference. The common case, an event for
// a.LastDraw, needs one query, for its winners.
func (s *BoardStore) loadEventSubjects(ctx context.Context, a *Activity, eventRows []boardEventRow) (map[int64]*Draw, map[int64]*Winner, error) {
	var drawIDs, winnerIDs []int64
	var draws []*Draw
	var winners []*Winner
	var err error
	for _, eventRow := range eventRows {
		switch {
		case eventRow.DrawID == nil:
		case eventRow.Kind == EventDrawCompleted && a.LastDraw != nil && a.LastDraw.ID == *eventRow.DrawID:
			if a.LastDraw.Winners, err = queryWinners(ctx, s.store.db, a, `WHERE draw_id = $1 ORDER BY id`, a.LastDraw.ID); err != nil {
				return nil, nil, err
			}
		default:
			drawIDs = append(drawIDs, *eventRow.DrawID)
		}
		if eventRow.WinnerID != nil {
			winnerIDs = append(winnerIDs, *eventRow.WinnerID)
		}
	}
	if len(drawIDs) > 0 {
		if draws, err = queryDraws(ctx, s.store.db, a, `WHERE id = ANY ($1)`, drawIDs); err != nil {
			return nil, nil, err
		}
	}
	if a.LastDraw != nil {
		draws = append(draws, a.LastDraw)
	}
	if len(winnerIDs) > 0 {
		winners, err = queryWinners(ctx, s.store.db, a, `WHERE id = ANY ($1)`, winnerIDs)
	}
	return db.IndexRows(draws, func(d *Draw) int64 { return d.ID }), db.IndexRows(winners, func(w *Winner) int64 { return w.ID }), err
}

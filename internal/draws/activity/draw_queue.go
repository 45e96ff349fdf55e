package activity

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/idempotency"
	"luckyday/internal/platform/optional"
	"luckyday/internal/platform/outbox"
)

const (
	maxScheduleYears = 5
	maxStartsPerTick = 100
)

// DrawQueue validates draw requests and manages the unfinished draws. A DrawExecutor executes them.
type DrawQueue struct {
	store    *Store
	forfeits *Forfeits
	executor *DrawExecutor
	outbox   *outbox.Outbox
}

// NewDrawQueue returns a DrawQueue that enqueues jobs for executor.
func NewDrawQueue(store *Store, forfeits *Forfeits, executor *DrawExecutor, jobOutbox *outbox.Outbox) *DrawQueue {
	return &DrawQueue{store: store, forfeits: forfeits, executor: executor, outbox: jobOutbox}
}

// DrawRequest is the input of DrawQueue.Request.
// Its JSON is hashed into stored idempotency keys: keep the tags and the field order.
type DrawRequest struct {
	TierID         int64       `json:"TierID"`
	Count          *int        `json:"Count"`
	ParticipantIDs []int64     `json:"ParticipantIDs"`
	ScheduledFor   *time.Time  `json:"ScheduledFor"`
	IdempotencyKey string      `json:"IdempotencyKey"`
	RollID         *int64      `json:"RollID,omitempty"`
	PoolSource     *PoolSource `json:"PoolSource,omitempty"`

	replacesID *int64
}

// RedrawRequest is the input of DrawQueue.Redraw.
// Its JSON is hashed into stored idempotency keys: keep the tags and the field order.
type RedrawRequest struct {
	WinnerID       int64  `json:"WinnerID"`
	Reason         string `json:"Reason"`
	ParticipantID  *int64 `json:"ParticipantID"`
	IdempotencyKey string `json:"IdempotencyKey"`
}

// Request reserves seats and enqueues or schedules a draw for them, once per idempotency key and once per roll.
func (q *DrawQueue) Request(ctx context.Context, request DrawRequest) (*Draw, error) {
	if err := q.executor.importer.checkPoolSource(ctx, request); err != nil {
		return nil, err
	}
	return q.requestIdempotently(ctx, byTierID, request.TierID, request.IdempotencyKey, request, func(tx *db.Tx, a *Activity) (int64, error) {
		if request.RollID != nil {
			return q.findOrCreateRollDraw(ctx, tx, a, request)
		}
		return q.createDraw(ctx, tx, a, request)
	})
}

// Redraw atomically forfeits a win, unless it is already forfeited, and enqueues a draw for its seat.
func (q *DrawQueue) Redraw(ctx context.Context, redraw RedrawRequest) (*Draw, error) {
	return q.requestIdempotently(ctx, byWinnerID, redraw.WinnerID, redraw.IdempotencyKey, redraw, func(tx *db.Tx, a *Activity) (int64, error) {
		seq := a.Seq
		winner, err := q.forfeits.forfeitLockedWin(ctx, tx, a, redraw.WinnerID, redraw.Reason, false)
		if err != nil {
			return 0, err
		}
		request := DrawRequest{TierID: winner.TierID, Count: new(1), replacesID: &winner.ID}
		vacantWinnerIDs, err := db.QueryRows(ctx, tx, pgx.RowTo[int64], buildVacantSeatsSQL(`$1`), winner.TierID)
		if err != nil {
			return 0, fmt.Errorf("list vacant seats of tier %d: %w", winner.TierID, err)
		}
		// A previously forfeited win may already have a replacement, or a pending draw that will replace it.
		if forfeitedEarlier := a.Seq == seq; forfeitedEarlier &&
			(!slices.Contains(vacantWinnerIDs, winner.ID) || slices.Contains(a.listRedrawnWinnerIDs(), winner.ID) || len(vacantWinnerIDs) <= winner.Tier().Reserved) {
			return 0, apperror.NewUserError(NotEnoughSeats, "SEAT_ALREADY_REDRAWN", "This seat has been drawn again already.").WithFieldPath("winnerId")
		}
		if redraw.ParticipantID != nil {
			request.ParticipantIDs = []int64{*redraw.ParticipantID}
		}
		return q.createDraw(ctx, tx, a, request)
	})
}

// FillFreeSeats enqueues a draw for each tier of a, which tx has locked, in the order of the tiers. A draw has
// as many of the tier's free seats as there are participants left to win them.
func (q *DrawQueue) FillFreeSeats(ctx context.Context, tx *db.Tx, a *Activity) error {
	for _, tier := range a.Tiers {
		if tier.Remaining() == 0 || len(a.PendingDraws) >= MaxUnfinishedDraws {
			continue
		}
		candidate := &Draw{Activity: a, TierID: tier.ID, Count: min(tier.Remaining(), MaxBatchSize)}
		count, err := candidate.countEligible(ctx, tx, a.PendingDraws)
		if count > 0 {
			_, err = q.createDraw(ctx, tx, a, DrawRequest{TierID: tier.ID, Count: &count})
		}
		// A tier of several draws is filled before the next tier takes any participant.
		if err != nil || count == MaxBatchSize && tier.Remaining() > 0 {
			return err
		}
	}
	return nil
}

// listRedrawnWinnerIDs returns the ids of the wins that pending redraws will replace.
func (a *Activity) listRedrawnWinnerIDs() (winnerIDs []int64) {
	for _, draw := range a.PendingDraws {
		if draw.ReplacesID != nil {
			winnerIDs = append(winnerIDs, *draw.ReplacesID)
		}
	}
	return winnerIDs
}

func (q *DrawQueue) requestIdempotently(ctx context.Context, lookup activityLookup, id int64, key string, input any, createDraw func(*db.Tx, *Activity) (int64, error)) (*Draw, error) {
	return runWithLock(ctx, q.store, lookup, id, func(tx *db.Tx, a *Activity) (*Draw, error) {
		drawID, err := idempotency.ExecuteOnce(ctx, tx, "draw", key, input, func() (int64, error) { return createDraw(tx, a) })
		if err != nil {
			return nil, err
		}
		return a.loadDraw(ctx, tx, drawID)
	})
}

func (q *DrawQueue) createDraw(ctx context.Context, tx *db.Tx, a *Activity, request DrawRequest) (int64, error) {
	tier := a.Tier(request.TierID)
	draw := &Draw{
		Activity: a, ActivityID: a.ID, TierID: tier.ID, Status: DrawStatusScheduled, Method: a.Method, Count: tier.getNextDrawCount(),
		ParticipantIDs: request.ParticipantIDs, ReplacesID: request.replacesID, RequestedAt: a.Now, ScheduledFor: request.ScheduledFor,
		RollID: a.findUndrawnRoll(request), PoolSource: request.PoolSource,
	}
	if len(request.ParticipantIDs) > 0 {
		draw.Count = len(request.ParticipantIDs)
	}
	optional.Assign(&draw.Count, request.Count)
	if err := cmp.Or(a.requireRunning(), request.validate(a), draw.checkSeats()); err != nil {
		return 0, err
	}
	if draw.ScheduledFor == nil {
		if err := draw.checkEligibility(ctx, tx, a.PendingDraws); err != nil {
			return 0, err
		}
		draw.Status, draw.QueuePosition = DrawStatusQueued, new(a.getNextQueuePosition())
	}

	tx.Queue(`
		INSERT INTO draw (activity_id, tier_id, status, count, method, participant_ids, replaces_id, turn, requested_at, scheduled_for, roll_id, pool_source)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12) RETURNING id`,
		a.ID, tier.ID, draw.Status, draw.Count, draw.Method, draw.ParticipantIDs, draw.ReplacesID, draw.QueuePosition, draw.RequestedAt, draw.ScheduledFor,
		draw.RollID, draw.PoolSource).
		QueryRow(func(row pgx.Row) error { return row.Scan(&draw.ID) })
	if err := tx.Flush(ctx); err != nil {
		return 0, fmt.Errorf("insert draw for tier %d: %w", tier.ID, err)
	}
	a.PendingDraws = append(a.PendingDraws, draw)
	tier.Reserved += draw.Count
	tier.save(tx)
	if draw.Status == DrawStatusScheduled {
		q.store.publishBoardEvent(ctx, tx, a, boardEventRow{Kind: EventBoardChanged})
		return draw.ID, nil
	}
	return draw.ID, q.enqueueDraw(ctx, tx, draw)
}

// enqueueDraw enqueues the job of a queued draw. Its board event is deferred by queuedDrawEventDelay, so that
// a fast draw sends each subscriber only one message.
func (q *DrawQueue) enqueueDraw(ctx context.Context, tx *db.Tx, draw *Draw) error {
	a := draw.Activity
	a.setStageTier(draw.TierID)
	a.deferBoardEvent(tx, time.Now().Add(queuedDrawEventDelay))
	return q.executor.jobs.Enqueue(ctx, tx, outbox.Request[drawJob]{Key: strconv.FormatInt(a.ID, 10), Payload: drawJob{DrawID: draw.ID}})
}

func (a *Activity) getNextQueuePosition() (position int) {
	for _, draw := range a.PendingDraws {
		if draw.QueuePosition != nil {
			position = max(position, *draw.QueuePosition+1)
		}
	}
	return position
}

// Retry replays a failed draw's dead letter, or enqueues a new job if the dead letter was discarded. A waiting
// draw needs no retry, because it polls every maxPollInterval.
func (q *DrawQueue) Retry(ctx context.Context, drawID int64) (*Draw, error) {
	if _, err := q.store.findActivityID(ctx, byDrawID, drawID); err != nil {
		return nil, err
	}
	deadLetterIDs, err := db.QueryRows(ctx, q.store.db, pgx.RowTo[int64], `
		SELECT id FROM dead_letter WHERE kind = $1 AND replayed_at IS NULL AND payload = jsonb_build_object('draw', $2::bigint::text)::text`,
		drawJobName, drawID)
	if err != nil {
		return nil, fmt.Errorf("list dead letters of draw %d: %w", drawID, err)
	}
	for _, id := range deadLetterIDs {
		if _, err := q.outbox.ReplayDeadLetter(ctx, id); err != nil && !apperror.HasCode(err, apperror.NotFound) {
			return nil, err
		}
	}
	return q.store.updateDraw(ctx, drawID, func(tx *db.Tx, draw *Draw) error {
		if draw.Status != DrawStatusFailed {
			return nil
		}
		draw.requeue(tx)
		return q.enqueueDraw(ctx, tx, draw)
	})
}

// Cancel cancels a draw that has no manifest. It is idempotent.
func (q *DrawQueue) Cancel(ctx context.Context, drawID int64) (*Draw, error) {
	return q.store.updateDraw(ctx, drawID, func(tx *db.Tx, draw *Draw) error {
		if draw.ManifestHash != nil {
			return apperror.NewUserError(HasManifest, "DRAW_COMMITTED",
				"This draw has a manifest, so its winners are decided. Once it has completed, it can be voided.").WithFieldPath("drawId")
		}
		if draw.Status != DrawStatusCancelled {
			draw.cancel(tx, "The organiser cancelled it.")
			q.store.publishBoardEvent(ctx, tx, draw.Activity, boardEventRow{Kind: EventBoardChanged, DrawID: &draw.ID})
		}
		return nil
	})
}

// StartScheduled enqueues the scheduled draws that are due.
func (q *DrawQueue) StartScheduled(ctx context.Context) error {
	currentSettings, err := q.store.settings.GetCurrentSnapshot(ctx, q.store.db)
	if err != nil {
		return err
	}
	drawIDs, err := db.QueryRows(ctx, q.store.db, pgx.RowTo[int64], `
		SELECT id FROM draw WHERE status = 'SCHEDULED' AND scheduled_for <= $1 ORDER BY scheduled_for, id LIMIT $2`, currentSettings.Now(), maxStartsPerTick)
	if err != nil {
		return fmt.Errorf("list due draws: %w", err)
	}
	for _, id := range drawIDs {
		err = errors.Join(err, q.store.tryUpdateWithLockBy(ctx, byDrawID, id, func(tx *db.Tx, a *Activity) error {
			// Start every due draw in order, so that none precedes an earlier draw that was skipped while the activity was
			// locked.
			for _, draw := range a.PendingDraws {
				if draw.Status == DrawStatusScheduled && !draw.ScheduledFor.After(a.Now) {
					draw.Status, draw.QueuePosition = DrawStatusQueued, new(a.getNextQueuePosition())
					draw.save(tx)
					if err := q.enqueueDraw(ctx, tx, draw); err != nil {
						return err
					}
				}
			}
			return nil
		}))
	}
	return err
}

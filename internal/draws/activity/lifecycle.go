package activity

import (
	"context"
	"slices"
	"time"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/sampling"
)

// Lifecycle publishes and closes activities.
type Lifecycle struct {
	store *Store
	sales *EntrySales
}

// NewLifecycle returns a Lifecycle that refunds purchased entries through sales.
func NewLifecycle(store *Store, sales *EntrySales) *Lifecycle {
	return &Lifecycle{store: store, sales: sales}
}

// Publish enables an activity's board and starts its hash chain. It is idempotent.
func (l *Lifecycle) Publish(ctx context.Context, activityID int64) (*Activity, error) {
	return l.store.UpdateWithLock(ctx, activityID, func(tx *db.Tx, a *Activity) error { return l.publishLocked(ctx, tx, a) })
}

func (l *Lifecycle) publishLocked(ctx context.Context, tx *db.Tx, a *Activity) error {
	if a.Status != ActivityDraft {
		return a.RequireOpen()
	}
	if len(a.Tiers) == 0 {
		return apperror.NewInvalidInputError("activityId", "NO_TIERS", "An activity needs at least one tier before it is published.")
	}
	a.Status, a.PublishedAt = ActivityRunning, &a.Now
	l.store.appendRulesRecord(tx, a, sampling.Rules)
	a.save(tx)
	l.store.NotifyInvitation(ctx, tx, a)
	return nil
}

// CreatePublished creates and publishes an activity in tx, with a claim deadline of claimWithinMinutes.
func (l *Lifecycle) CreatePublished(ctx context.Context, tx *db.Tx, input NewActivity, claimWithinMinutes int) (*Activity, error) {
	a, err := l.store.insertActivity(ctx, tx, input)
	if err != nil {
		return nil, err
	}
	tx.Queue(`INSERT INTO claim_deadline (activity_id, within_minutes, set_at) VALUES ($1, $2, $3)`, a.ID, claimWithinMinutes, a.Now)
	return a, l.publishLocked(ctx, tx, a)
}

// Close ends an activity and refunds the purchased entries that no draw included. Draws that have a manifest
// still complete; the others are cancelled.
func (l *Lifecycle) Close(ctx context.Context, activityID int64) (*Activity, error) {
	return l.store.UpdateWithLock(ctx, activityID, func(tx *db.Tx, a *Activity) error { return l.closeLocked(ctx, tx, a) })
}

// CloseIfSettled closes a, which tx has locked, if it has no unfinished draw and no unclaimed win, and every held
// seat is paid, which is final, or was claimed at least reviewPeriod ago. If only reviewPeriod keeps a open, it
// returns when that ends.
func (l *Lifecycle) CloseIfSettled(ctx context.Context, tx *db.Tx, a *Activity, reviewPeriod time.Duration) (closesAt *time.Time, err error) {
	if len(a.PendingDraws) > 0 {
		return nil, nil
	}
	var hasUnclaimedWin bool
	var lastClaimedAt *time.Time
	err = tx.QueryRow(ctx, `
		SELECT coalesce(bool_or(status = 'WON'), false), max((SELECT claimed_at FROM claim WHERE winner_id = winner.id AND NOT paid))
		FROM winner WHERE activity_id = $1 AND lost_seq IS NULL`, a.ID).Scan(&hasUnclaimedWin, &lastClaimedAt)
	if err != nil || hasUnclaimedWin {
		return nil, wrapError(err, "find unclaimed wins of activity %d", a.ID)
	}
	if lastClaimedAt != nil && a.Now.Before(lastClaimedAt.Add(reviewPeriod)) {
		return new(lastClaimedAt.Add(reviewPeriod)), nil
	}
	return nil, l.closeLocked(ctx, tx, a)
}

func (l *Lifecycle) closeLocked(ctx context.Context, tx *db.Tx, a *Activity) error {
	if a.Status == ActivityClosed {
		return nil
	}
	for _, draw := range slices.Clone(a.PendingDraws) {
		if draw.ManifestHash == nil {
			draw.cancel(tx, "The activity was closed.")
		}
	}
	a.Status, a.ClosedAt, a.stageRolling, a.seed = ActivityClosed, &a.Now, false, nil
	l.store.publishBoardEvent(ctx, tx, a, boardEventRow{Kind: EventBoardChanged})
	return l.sales.refundUndrawn(ctx, tx, a)
}

package activity

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/journal"
	"luckyday/internal/platform/settings"
)

// MaxClaimDeadlineMinutes is one year.
const MaxClaimDeadlineMinutes = 365 * 24 * 60

const (
	overdueReason = "Not claimed in time."
	// forfeitBatchSize bounds how long ForfeitOverdueWins holds an activity's lock.
	forfeitBatchSize = 200

	// overdueGracePeriod is the time in which a claim that arrived just before its deadline can register itself.
	overdueGracePeriod = 5 * time.Second

	// hasDeadlineSQL is true if deadline d applies to winner w. A closed activity could not refill the seat.
	hasDeadlineSQL = `w.activity_id = d.activity_id AND w.status = 'WON' AND NOT w.deadline_waived
		AND (SELECT closed_at IS NULL FROM activity WHERE id = d.activity_id)`

	// notifiedAtSQL is when the first mail or SMS about win w was sent, or else when the last one failed. While
	// one is still pending it is the present, so the deadline moves with the clock. It is null if there is none.
	notifiedAtSQL = `(
		SELECT coalesce(min(n.ended_at) FILTER (WHERE n.state = 'SENT'),
			CASE WHEN bool_or(n.state = 'PENDING') THEN ` + settings.CalendarTimeSQL + ` END, max(n.ended_at))
		FROM notification n WHERE n.winner_id = w.id AND n.occasion = 'WIN' AND n.channel <> 'INBOX')`
	claimDeadlineSQL = `CASE WHEN d.activity_id IS NOT NULL
		THEN greatest(w.won_at, d.set_at, ` + notifiedAtSQL + `) + make_interval(mins => d.within_minutes) END`

	// isOverdueSQL is true if winner w's deadline d had passed at $1. The condition on won_at lets an index apply.
	isOverdueSQL = hasDeadlineSQL + `
		AND w.won_at <= $1::timestamptz - make_interval(mins => d.within_minutes) AND ` + claimDeadlineSQL + ` <= $1`
)

// SetClaimDeadline sets the number of minutes within which winners must claim. A nil minutes removes the
// deadline.
func (f *Forfeits) SetClaimDeadline(ctx context.Context, activityID int64, minutes *int) (*Activity, error) {
	if minutes != nil && (*minutes < 1 || *minutes > MaxClaimDeadlineMinutes) {
		return nil, apperror.NewRangeError("claimWithinMinutes", 1, MaxClaimDeadlineMinutes)
	}
	return f.store.UpdateWithLock(ctx, activityID, func(tx *db.Tx, a *Activity) error {
		if err := a.RequireOpen(); err != nil {
			return err
		}
		f.store.notifyWinnerEntries(ctx, tx, `activity_id = $1 AND status = 'WON'`, a.ID)
		if minutes == nil {
			tx.Queue(`DELETE FROM claim_deadline WHERE activity_id = $1`, a.ID)
			return nil
		}
		tx.Queue(`
			INSERT INTO claim_deadline AS d (activity_id, within_minutes, set_at) VALUES ($1, $2, $3)
			ON CONFLICT (activity_id) DO UPDATE SET within_minutes = $2, set_at = $3 WHERE d.within_minutes <> $2`, a.ID, minutes, a.Now)
		return nil
	})
}

// LoadClaimDeadlines returns the deadline in minutes of each of activityIDs that has one.
func LoadClaimDeadlines(ctx context.Context, q db.Querier, activityIDs []int64) (map[int64]*int, error) {
	deadlines, err := db.QueryMap[int64, *int](ctx, q, `SELECT activity_id, within_minutes FROM claim_deadline WHERE activity_id = ANY ($1)`, activityIDs)
	return deadlines, wrapError(err, "load claim deadlines")
}

func copyClaimDeadline(tx *db.Tx, source, target *Activity) {
	tx.Queue(`
		INSERT INTO claim_deadline (activity_id, within_minutes, set_at)
		SELECT $2, within_minutes, $3 FROM claim_deadline WHERE activity_id = $1`, source.ID, target.ID, target.Now)
}

// waiveDeadline exempts a win from its activity's deadline. It does not need the activity's lock.
func waiveDeadline(ctx context.Context, q db.Querier, winnerID int64) error {
	_, err := q.Exec(ctx, `UPDATE winner SET deadline_waived = true WHERE id = $1`, winnerID)
	return wrapError(err, "waive the claim deadline of winner %d", winnerID)
}

// ForfeitOverdueWins forfeits the unclaimed wins whose deadline has passed. It is safe to run on several
// instances concurrently.
func (f *Forfeits) ForfeitOverdueWins(ctx context.Context) error {
	currentSettings, err := f.store.settings.GetCurrentSnapshot(ctx, f.store.db)
	if err != nil {
		return err
	}
	// A win has no notification until its journal event is consumed, so the cutoff stays behind the journal.
	journalAge, err := journal.GetOldestEventAge(ctx, f.store.db)
	if err != nil {
		return err
	}
	cutoff := currentSettings.ToCalendarTime(time.Now().Add(-max(overdueGracePeriod, journalAge)))
	activityIDs, err := db.QueryRows(ctx, f.store.db, pgx.RowTo[int64],
		`SELECT activity_id FROM claim_deadline d WHERE EXISTS (SELECT FROM winner w WHERE `+isOverdueSQL+`)`, cutoff)
	if err != nil {
		return fmt.Errorf("list activities with overdue wins: %w", err)
	}
	for _, id := range activityIDs {
		err = errors.Join(err, f.store.tryUpdateWithLock(ctx, id, func(tx *db.Tx, a *Activity) error { return f.forfeitOverdueBatch(ctx, tx, a, cutoff) }))
	}
	return err
}

func (f *Forfeits) forfeitOverdueBatch(ctx context.Context, tx *db.Tx, a *Activity, cutoff time.Time) error {
	winnerIDs, err := db.QueryRows(ctx, tx, pgx.RowTo[int64],
		`SELECT w.id FROM claim_deadline d JOIN winner w ON `+isOverdueSQL+` WHERE d.activity_id = $2 ORDER BY w.id LIMIT $3 FOR NO KEY UPDATE OF w`,
		cutoff, a.ID, forfeitBatchSize)
	if err != nil {
		return fmt.Errorf("list overdue wins of activity %d: %w", a.ID, err)
	}
	for _, winnerID := range winnerIDs {
		if _, err := f.forfeitLockedWin(ctx, tx, a, winnerID, overdueReason, false); err != nil {
			return err
		}
	}
	return nil
}

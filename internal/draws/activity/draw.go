package activity

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/platform/optional"
	"luckyday/internal/platform/pagination"
	"luckyday/internal/platform/sampling"
)

// DrawStatus is the lifecycle state of a draw.
type DrawStatus string

// The statuses of a draw. The first four are unfinished, and keep their seats reserved.
const (
	DrawStatusScheduled DrawStatus = "SCHEDULED"
	DrawStatusQueued    DrawStatus = "QUEUED"
	DrawStatusCommitted DrawStatus = "COMMITTED"
	DrawStatusFailed    DrawStatus = "FAILED"
	DrawStatusCompleted DrawStatus = "COMPLETED"
	DrawStatusCancelled DrawStatus = "CANCELLED"
	DrawStatusVoided    DrawStatus = "VOIDED"
)

// Draw selects the winners of Count seats of one tier. The JSON tags are its column names.
type Draw struct {
	ID             int64           `json:"id"`
	ActivityID     int64           `json:"activity_id"`
	TierID         int64           `json:"tier_id"`
	Status         DrawStatus      `json:"status"`
	Reason         *string         `json:"reason"`
	Count          int             `json:"count"`
	Method         sampling.Method `json:"method"`
	ParticipantIDs []int64         `json:"participant_ids"`
	ReplacesID     *int64          `json:"replaces_id"`
	RollID         *int64          `json:"roll_id"`
	QueuePosition  *int            `json:"turn"`
	ManifestHash   *string         `json:"manifest_hash"`
	PoolSize       *int            `json:"pool_size"`
	BeaconRound    *int            `json:"beacon_round"`
	BeaconDueAt    *time.Time      `json:"beacon_due_at"`
	RequestedAt    time.Time       `json:"requested_at"`
	ScheduledFor   *time.Time      `json:"scheduled_for"`
	CompletedAt    *time.Time      `json:"completed_at"`
	PoolSource     *PoolSource     `json:"pool_source"`
	// IsPoolImported is set once the members of PoolSource have been added.
	IsPoolImported bool `json:"is_pool_imported"`

	Activity *Activity `json:"-"`
	// Winners is nil unless it was loaded with the draw. Use LoadWinnersByDraw otherwise.
	Winners []*Winner `json:"-"`
}

// DrawPage is a page of draws.
type DrawPage = pagination.Page[*Draw]

// Tier returns the tier whose seats the draw fills.
func (d *Draw) Tier() *Tier { return d.Activity.Tier(d.TierID) }

func queryDraws(ctx context.Context, q db.Querier, loadedActivity *Activity, clauses string, args ...any) ([]*Draw, error) {
	draws, err := db.QueryRows(ctx, q, pgx.RowTo[*Draw], `SELECT to_json(draw) FROM draw `+clauses, args...)
	if err != nil {
		return nil, fmt.Errorf("query draws: %w", err)
	}
	return draws, attachActivities(ctx, q, loadedActivity, draws, func(d *Draw) (int64, int64, **Activity) { return d.ActivityID, d.TierID, &d.Activity })
}

// attachActivities sets each item's activity. It uses loadedActivity if that contains the item's tier.
// Otherwise loadedActivity is a different activity or an older snapshot, and the activity is queried.
func attachActivities[T any](ctx context.Context, q db.Querier, loadedActivity *Activity, items []T, getRefs func(T) (activityID, tierID int64, activityField **Activity)) error {
	var missingIDs []int64
	for _, item := range items {
		if activityID, tierID, activityField := getRefs(item); loadedActivity != nil && loadedActivity.Tier(tierID) != nil {
			*activityField = loadedActivity
		} else {
			missingIDs = append(missingIDs, activityID)
		}
	}
	if len(missingIDs) == 0 {
		return nil
	}
	activities, err := LoadActivities(ctx, q, slices.Compact(missingIDs))
	for _, item := range items {
		if activityID, _, activityField := getRefs(item); *activityField == nil {
			*activityField = activities[activityID]
		}
	}
	return err
}

// LoadDraws returns the draws that exist among ids.
func LoadDraws(ctx context.Context, q db.Querier, ids []int64) (map[int64]*Draw, error) {
	draws, err := queryDraws(ctx, q, nil, `WHERE id = ANY ($1)`, ids)
	return db.IndexRows(draws, func(d *Draw) int64 { return d.ID }), err
}

// ListDraws returns a page of a's draws, newest first. A nil tierID or status disables that filter.
func (s *Store) ListDraws(ctx context.Context, a *Activity, tierID *int64, status *DrawStatus, request pagination.Request) (*DrawPage, error) {
	const filterSQL = `WHERE activity_id = $1 AND tier_id = coalesce($2, tier_id) AND status = coalesce($3, status)`
	return pagination.List[*Draw, int64]{
		Fetch: func(ctx context.Context, after *int64, limit int) ([]*Draw, error) {
			return queryDraws(ctx, s.db, a, filterSQL+` AND id < $4 ORDER BY id DESC LIMIT $5`,
				a.ID, tierID, status, optional.GetOrDefault(after, math.MaxInt64), limit)
		},
		GetKey: func(d *Draw) int64 { return d.ID },
		Count:  db.NewCountQuery(s.db, `SELECT count(*) FROM draw `+filterSQL, a.ID, tierID, status),
	}.FetchPage(ctx, request)
}

// findPendingDraw returns the unfinished draw with drawID, or nil.
func (a *Activity) findPendingDraw(drawID int64) *Draw {
	if i := slices.IndexFunc(a.PendingDraws, func(d *Draw) bool { return d.ID == drawID }); i >= 0 {
		return a.PendingDraws[i]
	}
	return nil
}

// loadDraw returns a draw of a locked activity, whether finished or not.
func (a *Activity) loadDraw(ctx context.Context, tx *db.Tx, drawID int64) (*Draw, error) {
	if draw := a.findPendingDraw(drawID); draw != nil {
		return draw, nil
	}
	return db.GetFirst(queryDraws(ctx, tx, a, `WHERE id = $1`, drawID))
}

// updateDraw locks the activity of drawID, calls update in the same transaction, and returns the updated draw.
func (s *Store) updateDraw(ctx context.Context, drawID int64, update func(*db.Tx, *Draw) error) (*Draw, error) {
	return runWithLock(ctx, s, byDrawID, drawID, func(tx *db.Tx, a *Activity) (*Draw, error) {
		draw, err := a.loadDraw(ctx, tx, drawID)
		if err != nil {
			return nil, err
		}
		return draw, update(tx, draw)
	})
}

func (d *Draw) save(tx *db.Tx) {
	tx.Queue(`
		UPDATE draw SET status = $2, reason = $3, turn = $4, manifest_hash = $5, pool_size = $6, beacon_round = $7,
			beacon_due_at = $8, completed_at = $9
		WHERE id = $1`, d.ID, d.Status, d.Reason, d.QueuePosition, d.ManifestHash, d.PoolSize, d.BeaconRound, d.BeaconDueAt, d.CompletedAt)
}

// finish removes the draw from the queue, releases its reserved seats and stops the rolling animation.
func (d *Draw) finish(tx *db.Tx, status DrawStatus, reason *string) {
	a := d.Activity
	a.PendingDraws = slices.DeleteFunc(a.PendingDraws, func(other *Draw) bool { return other == d })
	a.stageRolling = false
	d.Status, d.Reason = status, reason
	d.save(tx)
	d.Tier().Reserved -= d.Count
	d.Tier().save(tx)
}

func (d *Draw) cancel(tx *db.Tx, reason string) { d.finish(tx, DrawStatusCancelled, &reason) }

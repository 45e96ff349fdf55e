package activity

import (
	"context"
	"fmt"
	"log/slog"
	"math"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/access/auth"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/cache"
	"luckyday/internal/platform/optional"
	"luckyday/internal/platform/pagination"
	"luckyday/internal/platform/pubsub"
	"luckyday/internal/platform/settings"
)

// Store creates, locks and updates activities and their tiers. The other components write through its lock.
type Store struct {
	db       *db.DB
	settings *settings.Store
	hub      *pubsub.Hub
	redis    *cache.Redis
	log      *slog.Logger
	writers  writerQueue
}

// NewStore returns a Store that notifies board subscribers through hub and caches winners in redis.
func NewStore(database *db.DB, settingsStore *settings.Store, hub *pubsub.Hub, redis *cache.Redis, log *slog.Logger) *Store {
	return &Store{db: database, settings: settingsStore, hub: hub, redis: redis, log: log, writers: newWriterQueue()}
}

// Get returns an activity, or nil if there is none or the caller is paired with another.
func (s *Store) Get(ctx context.Context, id int64) (*Activity, error) {
	if !auth.GetCaller(ctx).CanReachActivity(id) {
		return nil, nil
	}
	return LoadActivity(ctx, s.db, id)
}

// List returns a page of the activities that the caller can reach, newest first, whose name or description
// contains search. A nil status matches every status.
func (s *Store) List(ctx context.Context, search string, status *ActivityStatus, request pagination.Request) (*ActivityPage, error) {
	const filterSQL = `WHERE strpos(lower(name || E'\n' || description), lower($1)) > 0 AND status = coalesce($2, status) AND $3::bigint IN (0, id)`
	search, pairedID := strings.TrimSpace(search), auth.GetCaller(ctx).Pairing.ActivityID
	return pagination.List[*Activity, int64]{
		Fetch: func(ctx context.Context, after *int64, limit int) ([]*Activity, error) {
			return db.QueryRows(ctx, s.db, scanActivity, selectActivities+filterSQL+` AND id < $4 ORDER BY id DESC LIMIT $5`,
				search, status, pairedID, optional.GetOrDefault(after, math.MaxInt64), limit)
		},
		GetKey: func(a *Activity) int64 { return a.ID },
		Count:  db.NewCountQuery(s.db, `SELECT count(*) FROM activity `+filterSQL, search, status, pairedID),
	}.FetchPage(ctx, request)
}

// activityLookup resolves an entity's id, passed as $1, to the id of its activity.
type activityLookup struct{ entityName, activityIDSQL string }

var (
	byActivityID = activityLookup{"activity", `$1`}
	byTierID     = activityLookup{"tier", `(SELECT activity_id FROM tier WHERE id = $1)`}
	byDrawID     = activityLookup{"draw", `(SELECT activity_id FROM draw WHERE id = $1)`}
	byWinnerID   = activityLookup{"winner", `(SELECT activity_id FROM winner WHERE id = $1)`}
)

func (l activityLookup) newNotFoundError() error {
	return apperror.NewNotFoundError(l.entityName+"Id", l.entityName)
}

// Lock locks an activity until tx ends. If activityID does not exist, it returns a NotFound user error for the
// field activityId. Methods that take the returned Activity update it in place, so lock an activity only once
// per transaction.
func (s *Store) Lock(ctx context.Context, tx *db.Tx, activityID int64) (*Activity, error) {
	return s.lockBy(ctx, tx, byActivityID, activityID)
}

func (s *Store) lockBy(ctx context.Context, tx *db.Tx, lookup activityLookup, id int64) (*Activity, error) {
	var activity *Activity
	var settingsVersion int64
	var hasPartialInsert bool
	// A statement that waits for a lock keeps its earlier snapshot of other tables, so the read is a separate
	// statement.
	tx.Queue(`SELECT FROM activity WHERE id = `+lookup.activityIDSQL+` FOR NO KEY UPDATE`, id)
	tx.Queue(selectActivities+`WHERE id = `+lookup.activityIDSQL, id).Query(func(rows pgx.Rows) (err error) {
		activity, err = db.GetFirst(pgx.CollectRows(rows, scanActivity))
		return err
	})
	tx.Queue(`SELECT `+settings.VersionSQL+`, EXISTS (SELECT FROM partial_insert WHERE activity_id = `+lookup.activityIDSQL+`)`, id).
		QueryRow(func(row pgx.Row) error { return row.Scan(&settingsVersion, &hasPartialInsert) })
	if err := tx.Flush(ctx); err != nil {
		return nil, fmt.Errorf("lock activity by %s id %d: %w", lookup.entityName, id, err)
	}
	if activity == nil {
		return nil, lookup.newNotFoundError()
	}
	currentSettings, err := s.settings.GetSnapshotAtLeast(ctx, tx, settingsVersion)
	if err != nil {
		return nil, err
	}
	activity.Now = currentSettings.Now().Truncate(time.Microsecond)
	if hasPartialInsert {
		if err := s.undoPartialInsert(ctx, tx, activity); err != nil {
			return nil, err
		}
	}
	return activity, nil
}

// UpdateWithLock locks an activity, calls update in the same transaction, and returns the updated activity.
func (s *Store) UpdateWithLock(ctx context.Context, activityID int64, update func(*db.Tx, *Activity) error) (*Activity, error) {
	return s.updateWithLockBy(ctx, byActivityID, activityID, update)
}

func (s *Store) updateWithLockBy(ctx context.Context, lookup activityLookup, id int64, update func(*db.Tx, *Activity) error) (*Activity, error) {
	return runWithLock(ctx, s, lookup, id, func(tx *db.Tx, a *Activity) (*Activity, error) { return a, update(tx, a) })
}

// findActivityID returns the id of the activity of id, or 0 if id is unknown. Every write that a host can request
// calls it first, so it returns a NotFound user error if the caller is paired with another activity.
func (s *Store) findActivityID(ctx context.Context, lookup activityLookup, id int64) (int64, error) {
	activityID := id
	if lookup != byActivityID {
		if err := s.db.QueryRow(ctx, `SELECT coalesce(`+lookup.activityIDSQL+`, 0)`, id).Scan(&activityID); err != nil {
			return 0, fmt.Errorf("find activity by %s id %d: %w", lookup.entityName, id, err)
		}
	}
	if !auth.GetCaller(ctx).CanReachActivity(activityID) {
		return 0, lookup.newNotFoundError()
	}
	return activityID, nil
}

// runWithLock calls write in a transaction that has locked the activity of id. It holds no connection while it
// waits behind this instance's other writers of that activity.
func runWithLock[T any](ctx context.Context, s *Store, lookup activityLookup, id int64, write func(*db.Tx, *Activity) (T, error)) (result T, err error) {
	activityID, err := s.findActivityID(ctx, lookup, id)
	if err != nil {
		return result, err
	}
	err = s.writers.runAdmitted(ctx, activityID, func() (err error) {
		result, err = db.RunTxWithResult(ctx, s.db, func(tx *db.Tx) (zero T, err error) {
			a, err := s.lockBy(ctx, tx, lookup, id)
			if err != nil {
				return zero, err
			}
			return write(tx, a)
		})
		return err
	})
	return result, err
}

// tryUpdateWithLock is UpdateWithLock for periodic jobs. It skips an activity that another transaction has
// locked, such as an import, so that the job proceeds to the other activities.
func (s *Store) tryUpdateWithLock(ctx context.Context, activityID int64, update func(*db.Tx, *Activity) error) error {
	return s.tryUpdateWithLockBy(ctx, byActivityID, activityID, update)
}

func (s *Store) tryUpdateWithLockBy(ctx context.Context, lookup activityLookup, id int64, update func(*db.Tx, *Activity) error) error {
	return s.db.RunTx(ctx, func(tx *db.Tx) error {
		a, err := s.tryLockBy(ctx, tx, lookup, id)
		if a == nil {
			return err
		}
		return update(tx, a)
	})
}

// TryLock is Lock for periodic jobs. It returns nil if another transaction has locked the activity.
func (s *Store) TryLock(ctx context.Context, tx *db.Tx, activityID int64) (*Activity, error) {
	return s.tryLockBy(ctx, tx, byActivityID, activityID)
}

func (s *Store) tryLockBy(ctx context.Context, tx *db.Tx, lookup activityLookup, id int64) (*Activity, error) {
	lockResult, err := tx.Exec(ctx, `SELECT FROM activity WHERE id = `+lookup.activityIDSQL+` FOR NO KEY UPDATE SKIP LOCKED`, id)
	if err != nil || lockResult.RowsAffected() == 0 {
		return nil, wrapError(err, "try to lock activity by %s id %d", lookup.entityName, id)
	}
	return s.lockBy(ctx, tx, lookup, id)
}

// refreshParticipantStatistics updates the planner's row estimate for activity a after tx inserted addedCount
// participants. It schedules at most one ANALYZE for the activity.
func (s *Store) refreshParticipantStatistics(ctx context.Context, tx *db.Tx, a *Activity, addedCount int) {
	if !a.isAnalyzeScheduled {
		a.isAnalyzeScheduled = s.db.RefreshStatistics(ctx, tx, s.log, "participant (activity_id, member_number)",
			a.ParticipantCount-addedCount, a.ParticipantCount)
	}
}

package activity

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
)

// Index insertion limits a connection to one core, so a second transaction inserts half of a large list. It commits
// first, with the range of its ids in a row of partial_insert that the main transaction deletes.
// If the main one fails, that row remains, and the next holder of the activity's lock deletes the half.
// No writer or draw therefore sees a part of the list.

const (
	// minParallelRows is the size from which a second connection saves a noticeable time.
	minParallelRows = 2 * MaxBatchSize
	// Whatever the second transaction waits for may wait for the main one, and PostgreSQL cannot detect that cycle.
	secondConnectionTimeout = 5 * time.Second
	secondLockTimeoutSQL    = `SET LOCAL lock_timeout = '5s'`
)

type memberInsertFunc func(context.Context, *db.Tx, []weightedMember) error

// insertInParallel calls insert for all of members, in one or two parts. tx must hold the lock of a, and
// member.QueueLockForReferences.
func (s *Store) insertInParallel(ctx context.Context, tx *db.Tx, a *Activity, members []weightedMember, insert memberInsertFunc) error {
	// A second transaction would wait for the unique keys that tx has deleted.
	if len(members) < minParallelRows || a.hasUndonePartialInsert {
		return insert(ctx, tx, members)
	}
	secondCtx, cancel := context.WithCancel(db.WithoutWorkload(ctx))
	defer cancel()
	connectionTimer := time.AfterFunc(secondConnectionTimeout, cancel)
	// The row precedes secondTx, so that the activity's next holder finds it and waits even for a commit in progress.
	_, err := s.db.Exec(secondCtx, `
		INSERT INTO partial_insert SELECT $1, coalesce(max(id), 0), coalesce(max(id), 0) FROM participant WHERE activity_id = $1`, a.ID)
	var isStarted bool
	if err == nil {
		err = s.db.RunTx(secondCtx, func(secondTx *db.Tx) (err error) {
			if !connectionTimer.Stop() {
				return nil
			}
			secondTx.Queue(secondLockTimeoutSQL)
			if isStarted, err = member.TryLockForReferences(secondCtx, secondTx); !isStarted {
				return err
			}
			return insertHalves(ctx, tx, secondTx, a.ID, members, insert)
		})
	}
	tx.Queue(`DELETE FROM partial_insert WHERE activity_id = $1`, a.ID)
	if !isStarted {
		return insert(ctx, tx, members)
	}
	return err
}

func insertHalves(ctx context.Context, tx, secondTx *db.Tx, activityID int64, members []weightedMember, insert memberInsertFunc) error {
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() error { return insert(groupCtx, tx, members[:len(members)/2]) })
	group.Go(func() error { return insert(groupCtx, secondTx, members[len(members)/2:]) })
	if err := group.Wait(); err != nil {
		return err
	}
	if _, err := secondTx.Exec(ctx, `
		UPDATE partial_insert SET last_id = (SELECT max(id) FROM participant WHERE activity_id = $1) WHERE activity_id = $1`, activityID); err != nil {
		return err
	}
	// If tx is still alive, it has held the activity throughout, so no other participant is in that range of ids.
	_, err := tx.Exec(ctx, `SELECT`)
	return err
}

// undoPartialInsert deletes the participants that a failed insertInParallel left in a, which tx has locked.
func (s *Store) undoPartialInsert(ctx context.Context, tx *db.Tx, a *Activity) error {
	var afterID, lastID int64
	// This statement can wait for the participants to commit, so their deletion needs a later snapshot.
	err := tx.QueryRow(ctx, `DELETE FROM partial_insert WHERE activity_id = $1 RETURNING after_id, last_id`, a.ID).Scan(&afterID, &lastID)
	if err == nil && afterID < lastID {
		tx.Queue(`DELETE FROM participant WHERE activity_id = $1 AND id > $2 AND id <= $3`, a.ID, afterID, lastID)
		a.hasUndonePartialInsert = true
		a.poolVersion++
		s.publishThrottledChange(ctx, tx, a)
	}
	return wrapError(err, "undo the partial insert of activity %d", a.ID)
}

// UndoPartialInserts locks each activity that has a partial insert, so that readers stop seeing it.
func (s *Store) UndoPartialInserts(ctx context.Context) error {
	activityIDs, err := db.QueryRows(ctx, s.db, pgx.RowTo[int64], `SELECT activity_id FROM partial_insert`)
	if err != nil {
		return fmt.Errorf("list partial inserts: %w", err)
	}
	for _, id := range activityIDs {
		err = errors.Join(err, s.tryUpdateWithLock(ctx, id, func(*db.Tx, *Activity) error { return nil }))
	}
	return err
}

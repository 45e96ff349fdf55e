package db_test

import (
	"errors"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
	"github.com/uptrace/bun"

	"luckyday/db"
	"luckyday/internal/testutil/pgtest"
)

func TestRunTxCommitsOrRollsBack(t *testing.T) {
	t.Parallel()
	ctx, database := t.Context(), pgtest.Open(t)
	_, err := database.Exec(ctx, `CREATE TABLE note (id int PRIMARY KEY)`)
	require.NoError(t, err)
	type note struct {
		bun.BaseModel `bun:"note"`
		ID            int
	}
	const insertSQL = `INSERT INTO note VALUES ($1)`
	hookCount := 0
	runTx := func(fn func(*db.Tx) error) error {
		return database.RunTx(ctx, func(tx *db.Tx) error {
			tx.AfterCommit(func() { hookCount++ })
			return fn(tx)
		})
	}

	require.NoError(t, runTx(func(tx *db.Tx) error {
		tx.Queue(insertSQL, 1)
		count, err := tx.NewSelect().Model((*note)(nil)).Count(ctx)
		require.EqualValues(t, 1, count, "a bun query executes after the queued statements")
		tx.Queue(insertSQL, 2)
		return err
	}))
	require.ErrorContains(t, runTx(func(tx *db.Tx) error {
		_, err := tx.NewInsert().Model(&note{ID: 3}).Exec(ctx)
		return errors.Join(err, errors.New("rejected"))
	}), "rejected")
	require.ErrorContains(t, runTx(func(tx *db.Tx) error {
		tx.Queue(insertSQL, 4)
		tx.Queue(insertSQL, 1)
		return nil
	}), "duplicate key")
	require.ErrorIs(t, runTx(func(tx *db.Tx) error {
		_, _ = tx.Exec(ctx, insertSQL, 1)
		return nil
	}), pgx.ErrTxCommitRollback, "an ignored statement error prevents the commit")
	err = runTx(func(tx *db.Tx) error {
		tx.Queue(`SELECT pg_terminate_backend(pg_backend_pid())`)
		return nil
	})
	require.ErrorIs(t, err, db.ErrCommitUnknown)
	require.True(t, db.IsOutage(err))

	storedIDs, err := db.QueryRows(ctx, database, pgx.RowTo[int], `SELECT id FROM note ORDER BY id`)
	require.NoError(t, err)
	require.Equal(t, []int{1, 2}, storedIDs)
	require.Equal(t, 1, hookCount)
}

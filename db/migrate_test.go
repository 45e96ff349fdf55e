package db_test

import (
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"luckyday/db"
	"luckyday/internal/testutil/pgtest"
)

func openDatabase(t *testing.T, url string) *db.DB {
	t.Helper()
	database, err := db.Open(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(database.Close)
	return database
}

func requireMigrationsAppliedOnce(t *testing.T, database *db.DB) {
	t.Helper()
	var expectedVersions []int64
	for _, migration := range db.ListMigrations() {
		expectedVersions = append(expectedVersions, migration.Version)
	}
	appliedVersions, err := db.QueryRows(t.Context(), database, pgx.RowTo[int64], `SELECT version_id FROM luckyday_schema_version WHERE version_id > 0 ORDER BY id`)
	require.NoError(t, err)
	require.Equal(t, expectedVersions, appliedVersions)
}

func TestConcurrentMigrateAppliesEachMigrationOnce(t *testing.T) {
	t.Parallel()
	url := pgtest.CreateEmptyDatabase(t)
	var group errgroup.Group
	for range 4 {
		instance := openDatabase(t, url)
		group.Go(func() error { return instance.Migrate(t.Context()) })
	}
	require.NoError(t, group.Wait())
	requireMigrationsAppliedOnce(t, openDatabase(t, url))
}

func TestInterruptedMigrationRollsBack(t *testing.T) {
	t.Parallel()
	ctx, url := t.Context(), pgtest.CreateEmptyDatabase(t)
	interrupted, survivor := openDatabase(t, url), openDatabase(t, url)

	// An uncommitted table with a conflicting name blocks the first migration after it has created some tables.
	blockingTx, err := survivor.Begin(ctx)
	require.NoError(t, err)
	defer blockingTx.Rollback(ctx)
	_, err = blockingTx.Exec(ctx, `CREATE TABLE journal ()`)
	require.NoError(t, err)
	migrateErr := make(chan error)
	go func() { migrateErr <- interrupted.Migrate(ctx) }()
	require.Eventually(t, func() bool {
		tag, err := survivor.Exec(ctx, `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
			WHERE datname = current_database() AND wait_event = 'transactionid'`)
		return err == nil && tag.RowsAffected() == 1
	}, time.Minute, 10*time.Millisecond)
	require.Error(t, <-migrateErr)
	require.NoError(t, blockingTx.Rollback(ctx))

	require.NoError(t, survivor.Migrate(ctx))
	requireMigrationsAppliedOnce(t, survivor)
}

func TestMigrateRejectsNewerSchemaVersion(t *testing.T) {
	t.Parallel()
	database := pgtest.Open(t)
	_, err := database.Exec(t.Context(), `INSERT INTO luckyday_schema_version (version_id, is_applied) VALUES (9999, true)`)
	require.NoError(t, err)
	require.ErrorContains(t, database.Migrate(t.Context()), "schema version 9999")
}

package db_test

import (
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"luckyday/db"
	"luckyday/internal/testutil/pgtest"
)

func TestRunPipelinedSendsFirstQueriesTogetherAndInOrder(t *testing.T) {
	t.Parallel()
	ctx, database := t.Context(), pgtest.Open(t)
	_, err := database.Exec(ctx, `CREATE SEQUENCE execution_order`)
	require.NoError(t, err)
	positions := map[string][]int{}
	newStep := func(name string, queryCount int) func(db.Querier) error {
		return func(q db.Querier) error {
			for range queryCount {
				rows, err := db.QueryRows(ctx, q, pgx.RowTo[int], `SELECT nextval('execution_order')`)
				if err != nil {
					return err
				}
				positions[name] = append(positions[name], rows...)
			}
			return nil
		}
	}

	require.NoError(t, database.RunTx(ctx, func(tx *db.Tx) error {
		return tx.RunPipelined(newStep("first", 2), newStep("idle", 0), newStep("second", 1), newStep("last", 1))
	}))

	assert.Equal(t, map[string][]int{"first": {1, 4}, "second": {2}, "last": {3}}, positions)
}

func TestRunPipelinedReturnsTheErrorOfAnyStep(t *testing.T) {
	t.Parallel()
	ctx, database := t.Context(), pgtest.Open(t)
	newDivisionStep := func(divisor int) func(db.Querier) error {
		return func(q db.Querier) error {
			_, err := db.QueryRows(ctx, q, pgx.RowTo[int], `SELECT 1 / $1`, divisor)
			return err
		}
	}
	for _, divisors := range [][2]int{{0, 1}, {1, 0}} {
		_ = database.RunTx(ctx, func(tx *db.Tx) error {
			err := tx.RunPipelined(newDivisionStep(divisors[0]), newDivisionStep(divisors[1]))
			assert.ErrorContains(t, err, "division by zero", divisors)
			return err
		})
	}
}

func TestWithIndexScansAppliesToOneQuery(t *testing.T) {
	t.Parallel()
	ctx, database := t.Context(), pgtest.Open(t)
	explainLookup := func(q db.Querier) string {
		lines, err := db.QueryRows(ctx, q, pgx.RowTo[string], `EXPLAIN SELECT * FROM note WHERE id = ANY (ARRAY[1, 2])`)
		require.NoError(t, err)
		return strings.Join(lines, "\n")
	}
	_, err := database.Exec(ctx, `CREATE TABLE note (id int PRIMARY KEY); INSERT INTO note VALUES (1); ANALYZE note`)
	require.NoError(t, err)

	assert.Contains(t, explainLookup(database.WithIndexScans()), "note_pkey")
	assert.Contains(t, explainLookup(database), "Seq Scan")
}

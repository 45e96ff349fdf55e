package db

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// ForceIndexScansSQL is an expression that sets planner options for the current transaction, which must only look
// rows up by key. Without them, a prepared statement keeps the plan chosen while its table was small, and a
// statement with an array parameter is planned again for every short array.
const ForceIndexScansSQL = `set_config('plan_cache_mode', 'force_generic_plan', true) || set_config('enable_seqscan', 'off', true) ||
	set_config('enable_bitmapscan', 'off', true) || set_config('enable_hashjoin', 'off', true) || set_config('enable_mergejoin', 'off', true)`

// WithIndexScans returns a Querier on which QueryRows applies ForceIndexScansSQL, in the same round trip.
func (d *DB) WithIndexScans() Querier { return indexScanQuerier{d} }

type indexScanQuerier struct{ *DB }

func (q indexScanQuerier) readRows(ctx context.Context, read func(pgx.Rows) error, query string, args []any) error {
	var statements pgx.Batch
	statements.Queue(`SELECT ` + ForceIndexScansSQL)
	statements.Queue(query, args...).Query(read)
	return q.SendBatch(ctx, &statements).Close()
}

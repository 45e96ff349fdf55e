package db

import (
	"context"
	"log/slog"
	"math/bits"
	"time"
)

const (
	// minAnalyzedRows is the smallest row group worth an ANALYZE. A plan that scans a smaller one is still fast.
	minAnalyzedRows = 512
	analyzeTimeout  = 5 * time.Second
)

// RefreshStatistics updates the planner statistics of target after tx commits, if tx grew a group of rows, such
// as one activity's participants, from oldCount to newCount across a power of two. target is a table with an
// optional column list, in the syntax of ANALYZE. The result reports whether an update was scheduled.
//
// The planner estimates one row for a key that its statistics lack, and may then scan that key's whole group
// in place of a selective index. Autovacuum corrects this only after a tenth of the table has changed. The
// power-of-two rule covers both bulk loads and row-by-row growth, with a logarithmic number of runs. ANALYZE
// also invalidates the cached plans of every connection.
//
// ANALYZE runs outside tx because its lock conflicts with itself and is held until commit: inside tx, one long
// import would block every other. Queries in tx therefore still use the old statistics. A failure is only
// logged, because the write has committed.
func (d *DB) RefreshStatistics(ctx context.Context, tx *Tx, log *slog.Logger, target string, oldCount, newCount int) (isScheduled bool) {
	if newCount < minAnalyzedRows || bits.Len(uint(newCount)) <= bits.Len(uint(oldCount)) {
		return false
	}
	tx.AfterCommit(func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), analyzeTimeout)
		defer cancel()
		if _, err := d.Exec(ctx, "ANALYZE "+target); err != nil {
			log.WarnContext(ctx, "failed to refresh planner statistics", "target", target, "error", err)
		}
	})
	return true
}

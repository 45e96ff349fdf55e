package report

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/loyalty/points"
)

const (
	// oldEntriesSQL selects the uncounted entries whose keys are after ($1, $2), up to ($3, $4).
	oldEntriesSQL = ` FROM ledger_entry WHERE (member, seq) > ($1, $2) AND (member, seq) <= ($3, $4) AND predates_reports`

	countOldEntriesSQL = `WITH entry AS (SELECT ` + entryColumnsSQL + oldEntriesSQL + `)` + countEntriesSQL

	// An old completion is known by its reward, which names the task only by its title at the time. Among the tasks
	// that the member has attempted, a renamed one is recognized by its points.
	countOldCompletionsSQL = `
		INSERT INTO task_total
		SELECT made_on, task_id, count(*) FROM (SELECT *` + oldEntriesSQL + ` AND kind IN ('DAILY_TASK', 'ONE_OFF_TASK')) AS reward, LATERAL (
			SELECT task_id FROM task_progress JOIN task ON id = task_id
			WHERE member = reward.member AND task.kind || '_TASK' = reward.kind
			ORDER BY title = note DESC, gift_points = amount DESC, id LIMIT 1
		) AS rewarded WHERE (SELECT backfill_tasks FROM report_state) GROUP BY 1, 2` + addTaskTotalsSQL
)

// BackfillHistory counts the entries that predate reports, one short transaction after another. It locks no member
// and no entry, and resumes after a restart.
func (s *Store) BackfillHistory(ctx context.Context) error {
	var hasMore bool
	err := s.DB.QueryRow(ctx, `SELECT backfill_member IS NOT NULL FROM report_state`).Scan(&hasMore)
	for hasMore && err == nil {
		hasMore, err = db.RunTxWithResult(ctx, s.DB, func(tx *db.Tx) (bool, error) { return backfillBatch(ctx, tx) })
	}
	if err != nil {
		return fmt.Errorf("backfill reports: %w", err)
	}
	return nil
}

func backfillBatch(ctx context.Context, tx *db.Tx) (hasMore bool, err error) {
	tx.Queue(lockTotalsSQL)
	var after, last points.Ref
	err = tx.QueryRow(ctx, `
		SELECT backfill_member, backfill_seq, last_entry.* FROM report_state, LATERAL (
			SELECT * FROM (
				SELECT member, seq FROM ledger_entry WHERE (member, seq) > (backfill_member, backfill_seq) ORDER BY member, seq LIMIT $1
			) AS batch ORDER BY member DESC, seq DESC LIMIT 1
		) AS last_entry`, maxEntriesPerStatement).Scan(&after.Member, &after.Seq, &last.Member, &last.Seq)
	if db.IsNoRows(err) {
		tx.Queue(`UPDATE report_state SET backfill_member = NULL, backfill_seq = 0`)
		return false, nil
	} else if err != nil {
		return false, fmt.Errorf("find the end of the next batch: %w", err)
	}
	// The planner cannot estimate a range of row values, and would scan the whole ledger.
	tx.Queue(`SET LOCAL enable_seqscan = off`)
	for _, statement := range []string{countOldEntriesSQL, countOldCompletionsSQL} {
		if _, err := tx.Exec(ctx, statement, pgx.QueryExecModeCacheDescribe, after.Member, after.Seq, last.Member, last.Seq); err != nil {
			return false, fmt.Errorf("count the entries of members %d to %d: %w", after.Member, last.Member, err)
		}
	}
	tx.Queue(`UPDATE report_state SET backfill_member = $1, backfill_seq = $2`, last.Member, last.Seq)
	return true, points.CloseAbandonedLedgers(ctx, tx, after.Member, last.Member)
}

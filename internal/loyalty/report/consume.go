package report

import (
	"context"
	"slices"

	"luckyday/db"
	"luckyday/internal/platform/journal"
)

// ConsumerName is the name under which ConsumeEvents must be registered with the journal.
const ConsumerName = "reports"

const (
	// lockTotalsSQL serializes the consumer and the backfill, because ledger_total determines where ledger_block ends.
	// JIT compilation would take longer than the statements.
	lockTotalsSQL = `SELECT pg_advisory_xact_lock('ledger_total'::regclass::oid::bigint), set_config('jit', 'off', true)`

	entriesPerBlockSQL     = `128`
	maxEntriesPerStatement = 10_000

	entryColumnsSQL = `member, seq, kind, made_on AS day, created_at, amount + coalesce(pending, 0) AS change, coalesce(pending, 0) AS pending`

	// countEntriesSQL follows a CTE named entry that selects entryColumnsSQL. All of its parts read ledger_total as it
	// was before the statement.
	countEntriesSQL = `,
		totals AS (
			INSERT INTO ledger_total AS total
			SELECT day, kind, count(*), sum(greatest(change, 0)), sum(greatest(-change, 0)), sum(pending) FROM entry GROUP BY day, kind
			ON CONFLICT (day, kind) DO UPDATE SET entry_count = total.entry_count + excluded.entry_count,
				added = total.added + excluded.added, removed = total.removed + excluded.removed, pending = total.pending + excluded.pending
		),
		counted AS MATERIALIZED (
			SELECT day, (SELECT coalesce(sum(entry_count), 0)::bigint FROM ledger_total WHERE day = days.day) AS entry_count
			FROM (SELECT DISTINCT day FROM entry) AS days
		)
		INSERT INTO ledger_block AS stored
		SELECT day, block, array_agg(member), array_agg(seq), array_agg(kind) FROM (
			SELECT day, (entry_count + row_number() OVER by_time - 1) / ` + entriesPerBlockSQL + ` AS block, member, seq, kind
			FROM entry JOIN counted USING (day) WINDOW by_time AS (PARTITION BY day ORDER BY created_at, member, seq)
			ORDER BY day, block, row_number() OVER by_time
		) AS numbered GROUP BY day, block
		ON CONFLICT (day, block) DO UPDATE SET
			members = stored.members || excluded.members, seqs = stored.seqs || excluded.seqs, kinds = stored.kinds || excluded.kinds`

	// LIMIT 1 makes each entry an index lookup, whatever the size of the ledger when the plan was cached.
	countNewEntriesSQL = `
		WITH entry AS (
			SELECT found.* FROM unnest($1::bigint[], $2::bigint[]) AS requested (member, seq), LATERAL (
				SELECT ` + entryColumnsSQL + ` FROM ledger_entry
				WHERE member = requested.member AND seq = requested.seq AND predates_reports IS NULL LIMIT 1
			) AS found
		)` + countEntriesSQL

	addTaskTotalsSQL = ` ON CONFLICT (day, task_id) DO UPDATE SET
		completion_count = task_total.completion_count + excluded.completion_count, unpaid_count = task_total.unpaid_count + excluded.unpaid_count`
)

// ConsumeEvents is the journal.Consumer that counts new ledger entries and task completions. It reads each entry
// from the ledger, so it covers every kind.
func ConsumeEvents(_ context.Context, tx *db.Tx, events []journal.Event) error {
	for chunk := range slices.Chunk(events, maxEntriesPerStatement) {
		var numbers, seqs, taskIDs, taskPoints []int64
		var taskDays []int32
		for _, event := range chunk {
			switch event.Kind {
			case journal.EntryAdded:
				numbers, seqs = append(numbers, event.Member), append(seqs, event.Subject)
			case journal.TaskRewarded:
				taskDays, taskIDs = append(taskDays, int32(event.Date)), append(taskIDs, event.Subject)
				taskPoints = append(taskPoints, event.Value)
			}
		}
		if numbers != nil || taskIDs != nil {
			tx.Queue(lockTotalsSQL)
		}
		if numbers != nil {
			tx.Queue(countNewEntriesSQL, numbers, seqs)
		}
		if taskIDs != nil {
			tx.Queue(`
				INSERT INTO task_total SELECT day, task_id, count(*), count(*) FILTER (WHERE points = 0)
				FROM unnest($1::integer[], $2::bigint[], $3::bigint[]) AS completion (day, task_id, points)
				GROUP BY 1, 2`+addTaskTotalsSQL, taskDays, taskIDs, taskPoints)
		}
	}
	return nil
}

package integrity

import (
	"context"

	"luckyday/db"
	"luckyday/internal/loyalty/report"
	"luckyday/internal/platform/journal"
)

// reportMismatchesSQL takes the keys of the entries that await the consumer. It leaves out those, and the old
// entries that the backfill has not reached.
const reportMismatchesSQL = `
	WITH ledger AS (
		SELECT made_on AS day, kind, count(*) AS entry_count, sum(hashint8extended(member, seq)) AS checksum, sum(coalesce(pending, 0)) AS pending,
			sum(greatest(amount + coalesce(pending, 0), 0)) AS added, sum(greatest(-amount - coalesce(pending, 0), 0)) AS removed
		FROM ledger_entry CROSS JOIN report_state
		LEFT JOIN (SELECT *, true FROM unnest($1::bigint[], $2::bigint[])) AS queued (member, seq, is_queued) USING (member, seq)
		WHERE CASE WHEN predates_reports THEN backfill_member IS NULL OR (member, seq) <= (backfill_member, backfill_seq) ELSE is_queued IS NULL END
		GROUP BY 1, 2
	), indexed AS (
		SELECT day, kind, count(*) AS entry_count, sum(hashint8extended(member, seq)) AS checksum
		FROM ledger_block, unnest(members, seqs, kinds) AS listed (member, seq, kind) GROUP BY 1, 2
	)
	SELECT format('%s, %s: the report has %s entries that add %s, remove %s and leave %s pending, and the ledger has %s, %s, %s and %s', 'epoch'::date + day, kind,
		coalesce(t.entry_count, 0), coalesce(t.added, 0), coalesce(t.removed, 0), coalesce(t.pending, 0),
		coalesce(l.entry_count, 0), coalesce(l.added, 0), coalesce(l.removed, 0), coalesce(l.pending, 0))
	FROM ledger l FULL JOIN ledger_total t USING (day, kind)
	WHERE (l.entry_count, l.added, l.removed, l.pending) IS DISTINCT FROM (t.entry_count, t.added, t.removed, t.pending)
	UNION ALL
	SELECT format('%s, %s: the entries that the report lists are not those of the ledger', 'epoch'::date + day, kind)
	FROM ledger l FULL JOIN indexed i USING (day, kind) WHERE (l.entry_count, l.checksum) IS DISTINCT FROM (i.entry_count, i.checksum)`

// checkReports compares the totals and the index of each day and kind with the ledger.
func checkReports(ctx context.Context, tx *db.Tx, result *CheckResult) error {
	events, err := journal.ListPendingEvents(ctx, tx, report.ConsumerName, journal.EntryAdded)
	if err != nil {
		return err
	}
	numbers, seqs := make([]int64, len(events)), make([]int64, len(events))
	for i, event := range events {
		numbers[i], seqs[i] = event.Member, event.Subject
	}
	return result.addQueryViolations(ctx, tx, reportMismatchesSQL, numbers, seqs)
}

// taskTotalMismatchesSQL takes the day of each paid completion that awaits the consumer. The backfill cannot attribute
// an old reward whose member was erased before it ran, so the old rewards of erased members may or may not be counted.
const taskTotalMismatchesSQL = `
	SELECT format('%s: the task report has %s completions that paid points, and the ledger has %s', 'epoch'::date + day, sum(counted), sum(most))
	FROM (
		SELECT day, completion_count - unpaid_count AS counted, 0 AS fewest, 0 AS most FROM task_total
		UNION ALL
		SELECT unnest($1::integer[]), 1, 0, 0
		UNION ALL
		SELECT made_on, 0, (predates_reports IS NULL OR number IS NOT NULL)::int, 1
		FROM ledger_entry CROSS JOIN report_state LEFT JOIN member ON number = ledger_entry.member
		WHERE kind IN ('DAILY_TASK', 'ONE_OFF_TASK')
			AND (predates_reports AND backfill_tasks AND (ledger_entry.member, seq) > (backfill_member, backfill_seq)) IS NOT TRUE
	) AS counts GROUP BY day HAVING sum(counted) NOT BETWEEN sum(fewest) AND sum(most) ORDER BY day`

// checkTaskTotals compares each day's task completions with the rewards in the ledger, which do not name their task.
func checkTaskTotals(ctx context.Context, tx *db.Tx, result *CheckResult) error {
	events, err := journal.ListPendingEvents(ctx, tx, report.ConsumerName, journal.TaskRewarded)
	if err != nil {
		return err
	}
	var pendingDays []int32
	for _, event := range events {
		if event.Value > 0 {
			pendingDays = append(pendingDays, int32(event.Date))
		}
	}
	return result.addQueryViolations(ctx, tx, taskTotalMismatchesSQL, pendingDays)
}

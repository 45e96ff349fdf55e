package operations_test

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
	"luckyday/internal/testutil/pgtest"
)

func TestReportsCoverTheHistoryOfRelease010(t *testing.T) {
	t.Parallel()
	databaseURL := pgtest.CreateEmptyDatabase(t)
	database := fixture.OpenDB(t, databaseURL)
	executeSQL := func(statements string) {
		_, err := database.Exec(t.Context(), statements)
		require.NoError(t, err)
	}
	// In addition, the task was renamed, and an erased member left a ledger that spans two batches of the backfill.
	executeSQL(string(readFile(t, "testdata/schema-10/database.sql")) + `;
		UPDATE public.task SET title = 'Renamed';
		INSERT INTO public.ledger_entry SELECT 99, n, 1, n, '2030-02-28 12:00Z', NULL, 21973, 'GRANT', 'UTC', '' FROM generate_series(1, 10000) AS n`)
	s := newSite(t, fixture.StartServer(t, "--database-url="+databaseURL, "--role=api"))
	const dates = `(from: "2030-02-28", to: "2030-03-04")`
	const reportQuery = `{
		pointsReport` + dates + ` { complete periods { issued spent refunded reversed outstanding } }
		taskReport` + dates + ` { tasks { completionCounts } }
	}`

	// No worker has run yet.
	s.admin.MustMutate("grantPoints", "", `memberId: "bo", amount: 7, reason: "After the upgrade", idempotencyKey: "new"`)
	// This completion has no ledger entry, so a rebuild could not derive it.
	taskID := s.admin.MustMutate("createTask", "task { id }", `title: "Freeze", kind: DAILY, gift: {freezes: 1}`).Get("task.id")
	s.admin.MustMutatef("reportTaskProgress", "", `memberId: "bo", taskId: %q, idempotencyKey: "freeze"`, taskID)
	require.False(t, s.admin.MustExecute(reportQuery).Get("pointsReport.complete").Bool())
	rejection := s.admin.Execute(`{ exportLedger` + dates + ` { filename } }`)
	require.Equal(t, "UNAVAILABLE", rejection.Code())
	require.Contains(t, rejection.Raw, `"reason":"REPORTS_INCOMPLETE"`)
	s.RequireHealthy()

	requireHistory := func() {
		t.Helper()
		workers := []*fixture.Server{s.StartInstance("--role=worker"), s.StartInstance("--role=worker")}
		fixture.WaitUntil(t, "the backfill", func() bool { return s.admin.MustExecute(reportQuery).Get("pointsReport.complete").Bool() })
		s.WaitForJournal()
		reports := s.admin.MustExecute(reportQuery)
		require.JSONEq(t, `[[10000, 0, 0, 10000, 0], [20, 0, 0, 0, 20], [160, 0, 0, 0, 180], [0, 0, 0, 0, 180], [1097, 80, 60, 0, 1257]]`,
			reports.Get("pointsReport.periods.#.@values").Raw)
		require.JSONEq(t, `[[0, 0, 0, 0, 2], [0, 0, 0, 0, 1]]`, reports.Get("taskReport.tasks.#.completionCounts").Raw)
		require.EqualValues(t, 10_021, s.admin.MustExecute(`{ ledger`+dates+` { totalCount } }`).Get("ledger.totalCount").Int())
		s.RequireHealthy()
		for _, worker := range workers {
			worker.Stop()
		}
	}
	requireHistory()

	executeSQL(`UPDATE ledger_total SET added = added + 1 WHERE kind = 'DAILY_TASK'; UPDATE ledger_block SET seqs[1] = 0 WHERE day = 21974;
		UPDATE task_total SET completion_count = completion_count + 1 WHERE unpaid_count = 0`)
	doctorOutput, err := s.RunCommand("doctor")
	require.ErrorContains(t, err, "problems found")
	require.Contains(t, doctorOutput, "2030-03-04, DAILY_TASK: the report has 2 entries that add 31, remove 0 and leave 0 pending, and the ledger has 2, 30, 0 and 0")
	require.Contains(t, doctorOutput, "2030-03-01, SIGN_IN: the entries that the report lists are not those of the ledger")
	require.Contains(t, doctorOutput, "2030-03-04: the task report has 3 completions that paid points, and the ledger has 2")

	// The second block recounts the task completions too.
	for _, block := range regexp.MustCompile("(?s)```sql\n(.*?)```").FindAllSubmatch(readFile(t, "../../docs/backups.md"), -1) {
		executeSQL(string(block[1]))
	}
	requireHistory()
}

func TestDeferredJournalEventsAreAccountedFor(t *testing.T) {
	t.Parallel()
	s := newSite(t, fixture.StartServer(t, "--role=api"))
	s.SetClock("2030-03-01T12:00:00Z")
	database := s.OpenDB()
	alterTables := func(action string) {
		for _, table := range []string{"ledger_total", "task_total", "day_chunk"} {
			_, err := database.Exec(t.Context(), `ALTER TABLE `+table+` `+action)
			require.NoError(t, err)
		}
	}
	requireFigures := func(expected string) {
		t.Helper()
		const dates = `(from: "2030-03-01", to: "2030-03-01")`
		require.Equal(t, expected, s.admin.MustExecute(`{
			pointsReport`+dates+` { complete total { issued } } taskReport`+dates+` { complete } cohort(filter: {anyOf: ["2030-03-01"]}) { count }
		}`).Get("[pointsReport.complete,taskReport.complete,pointsReport.total.issued,cohort.count]").Raw)
		s.RequireHealthy()
	}
	alterTables(`ADD CONSTRAINT injected CHECK (false)`)
	s.admin.MustMutate("signIn", "", `memberId: "ada"`)
	taskID := s.admin.MustMutate("createTask", "task { id }", `title: "Read", kind: DAILY, points: 5`).Get("task.id")
	s.admin.MustMutatef("reportTaskProgress", "", `memberId: "ada", taskId: %q, idempotencyKey: "read"`, taskID)
	s.StartInstance("--role=worker")
	s.WaitForJournal()
	requireFigures(`[false,false,0,1]`)

	s.WaitUntilIdle() // The jobs become dead letters.
	requireFigures(`[false,false,0,1]`)

	alterTables(`DROP CONSTRAINT injected`)
	for _, id := range fixture.GetStrings(s.admin.MustExecute(`{ deadLetters { nodes { id } } }`), "deadLetters.nodes.#.id") {
		s.admin.MustMutatef("replayDeadLetter", "", "deadLetterId: %q", id)
	}
	s.WaitUntilIdle()
	requireFigures(`[true,true,15,1]`)
}

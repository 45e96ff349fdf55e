package entry_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/db"
	"luckyday/e2e/fixture"
	"luckyday/internal/loyalty/cohort"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/journal"
	"luckyday/internal/platform/spreadsheet"
	"luckyday/internal/testutil/pgtest"
)

// timeWithNewActivity times run on a new activity in each iteration, excluding its creation.
func timeWithNewActivity(b *testing.B, base *activity, run func(*activity)) {
	for b.Loop() {
		b.StopTimer()
		a := createActivity(b, base.Server, 100)
		b.StartTimer()
		run(a)
	}
}

func BenchmarkImportRoster(b *testing.B) {
	for _, rowCount := range []int{100, 100_000} {
		b.Run(fmt.Sprint(rowCount), func(b *testing.B) {
			file, err := spreadsheet.BuildFile(spreadsheet.XLSX, "staff", []string{"ID", "Name", "Department", "Email"}, func(add spreadsheet.AddRowFunc) (err error) {
				for i := 0; i < rowCount && err == nil; i++ {
					err = add(fmt.Sprintf("%07d", i), fmt.Sprint("Sample ", i), fmt.Sprint("Team ", i%40), fmt.Sprintf("sample%d@example.com", i))
				}
				return err
			})
			require.NoError(b, err)
			timeWithNewActivity(b, startActivity(b, 1), func(a *activity) {
				require.EqualValues(b, rowCount, a.importRoster(string(file.Content), "").Get("data.*.activity.participantCount").Int())
			})
		})
	}
}

// BenchmarkConcurrentJoins sends each join request on a separate connection, all opened concurrently.
func BenchmarkConcurrentJoins(b *testing.B) {
	for _, guestCount := range []int{1, 10_000} {
		b.Run(fmt.Sprint(guestCount), func(b *testing.B) {
			server := fixture.StartProcess(b, "--database-url="+pgtest.CreateMigratedDatabase(b), "--sandbox")
			timeWithNewActivity(b, startActivityOn(b, server.Server, 1), func(a *activity) {
				key := a.configureJoining("capacity: 10000")
				replies := fixture.RunConcurrently(guestCount, func(i int) fixture.Reply { return joinActivity(a.NewClient(""), key, i, `name: "Sample"`) })
				require.Equal(b, guestCount, countDistinctEntries(replies), fixture.CountCodes(replies))
			})
		})
	}
}

func BenchmarkCohortToPool(b *testing.B) {
	for _, memberCount := range []int{1000, 1_000_000} {
		b.Run(fmt.Sprint(memberCount), func(b *testing.B) {
			base := startActivity(b, 1)
			const newYear = calendar.Date(21915)
			histories := make([]journal.Event, memberCount)
			for i := range histories {
				histories[i] = journal.Event{Kind: journal.DaysImported, Member: int64(i + 1), Date: newYear, Value: int64(1 + i%7)}
			}
			require.NoError(b, base.OpenDB().RunTx(b.Context(), func(tx *db.Tx) error {
				tx.Queue(`
					INSERT INTO member (id, last_marked, settled_through, days_from, era)
					SELECT 'sample-' || n, 0, 0, 0, 0 FROM generate_series(1, $1::integer) AS n`, memberCount)
				return cohort.ConsumeEvents(b.Context(), tx, histories)
			}))
			timeWithNewActivity(b, base, func(a *activity) {
				const input = `filter: {anyOf: ["2030-01-01", "2030-01-02", "2030-01-03"]}, weightByDaysSigned: true`
				require.EqualValues(b, memberCount, a.MustMutate("addParticipantsFromCohort", "added", input).Get("added").Int())
			})
		})
	}
}

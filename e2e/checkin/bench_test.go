package checkin_test

import (
	"bufio"
	"flag"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

var importRows = flag.Int("import-rows", 100_000, "number of rows that BenchmarkImportFile imports")

// BenchmarkHistoryLength alternates between members with one day of history and members with ten
// years, so that noise affects both groups equally, and reports the ratio of their median latencies.
func BenchmarkHistoryLength(b *testing.B) {
	const memberCount = 200
	// The number of days loaded with a member is highest late in a year.
	start := time.Date(2030, time.November, 1, 12, 0, 0, 0, time.UTC)
	for name, operation := range map[string]string{
		"signIn": `mutation { signIn { date member { balance streak { current } } userErrors { code } } }`,
		"streak": `{ streak { current thisMonth longest total signedInToday } }`,
	} {
		b.Run(name, func(b *testing.B) {
			server := fixture.StartServer(b)
			newTestMember(b, server).setClock("2030-11-01").updateRules(`streakRewards: [], fullMonthPoints: 0`)
			var clients [2][]*fixture.Client
			for group, dates := range [][]string{{"2030-10-31"}, listDates("2020-11-01", "2030-10-31")} {
				for range memberCount {
					clients[group] = append(clients[group], newTestMember(b, server).importDates(dates...).client)
				}
			}
			var durations [2][]time.Duration
			for i := 0; b.Loop(); i++ {
				if name == "signIn" && i%memberCount == 0 {
					server.SetClock(start.AddDate(0, 0, i/memberCount).Format(time.RFC3339))
				}
				for _, group := range []int{i % 2, 1 - i%2} {
					startedAt := time.Now()
					clients[group][i%memberCount].MustExecute(operation)
					durations[group] = append(durations[group], time.Since(startedAt))
				}
			}
			b.ReportMetric(computeMedianMicros(durations[0]), "µs/new")
			b.ReportMetric(computeMedianMicros(durations[1]), "µs/ten-years")
			b.ReportMetric(computeMedianMicros(durations[1])/computeMedianMicros(durations[0]), "ratio")
		})
	}
}

func computeMedianMicros(durations []time.Duration) float64 {
	slices.Sort(durations)
	return float64(durations[len(durations)/2]) / float64(time.Microsecond)
}

// BenchmarkImportFile imports a file sorted by date, so that each member's rows are far apart.
func BenchmarkImportFile(b *testing.B) {
	dates := listDates("2025-01-01", "2025-04-10")
	path := writeTempFile(b, "")
	file, err := os.Create(path)
	require.NoError(b, err)
	rows := bufio.NewWriter(file)
	for _, date := range dates {
		for member := range *importRows / len(dates) {
			fmt.Fprintf(rows, "sample-%d,%s\n", member, date)
		}
	}
	require.NoError(b, rows.Flush())
	require.NoError(b, file.Close())

	for b.Loop() {
		b.StopTimer()
		server := fixture.StartServer(b)
		b.StartTimer()
		require.Contains(b, mustRunCommand(b, server, "import-sign-ins", path), fmt.Sprintf("Imported %d new days", *importRows))
	}
	b.ReportMetric(float64(*importRows*b.N)/b.Elapsed().Seconds(), "rows/s")
}

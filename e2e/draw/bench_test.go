package draw_test

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
	"luckyday/internal/testutil/pgtest"
)

var entrantCount = flag.Int("entrants", 1_000_000, "number of participants in the pool of BenchmarkLargePool")

func toMilliseconds(elapsed time.Duration) float64 {
	return float64(elapsed) / float64(time.Millisecond)
}

// timeDrawToBoard measures the time from a draw request until the subscription receives its count winners.
func timeDrawToBoard(a *activity, board *boardSubscription, count int) time.Duration {
	startTime := time.Now()
	a.RequestDraw(0, fmt.Sprint("count: ", count))
	event := board.skipToEvent("DRAW_COMPLETED")
	elapsed := time.Since(startTime)
	require.EqualValues(a.t, count, event.Get("draw.winners.#").Int())
	return elapsed
}

func reportDrawLatency(b *testing.B, a *activity, board *boardSubscription, count int) {
	var latencies []time.Duration
	for b.Loop() {
		latencies = append(latencies, timeDrawToBoard(a, board, count))
	}
	slices.Sort(latencies)
	b.ReportMetric(toMilliseconds(latencies[len(latencies)/2]), "p50-ms")
	b.ReportMetric(toMilliseconds(latencies[len(latencies)*99/100]), "p99-ms")
}

func subscribeAndSkipSnapshot(a *activity) *boardSubscription {
	board := a.subscribeToBoard()
	board.requireNextEvent("SNAPSHOT")
	return board
}

// BenchmarkLargePool runs the server in a child process, so that peak-MB excludes the benchmark's memory.
func BenchmarkLargePool(b *testing.B) {
	process := fixture.StartProcess(b, "--database-url="+pgtest.CreateMigratedDatabase(b))
	a, database := createDraft(b, process.Server, "", 1_000_000), process.OpenDB()
	executeSQL(b, database, `
		WITH listed AS (UPDATE activity SET participant_count = $1, head_count = $1 RETURNING id, ticket_salt)
		INSERT INTO participant (activity_id, ticket, ref, name, weight)
		SELECT id, ticket_of(ticket_salt, id, 'E' || n), 'E' || n, 'Guest ' || n, 1 + n % 7 FROM listed, generate_series(1, $1::integer) AS n`, *entrantCount)
	board := subscribeAndSkipSnapshot(a.publish())

	firstLatency := timeDrawToBoard(a, board, 100)
	reportDrawLatency(b, a, board, 100)
	b.ReportMetric(toMilliseconds(firstLatency), "first-ms")
	startTime := time.Now()
	receipt := a.downloadReceipt().Raw
	b.ReportMetric(toMilliseconds(time.Since(startTime)), "receipt-ms")
	if status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.ID())); err == nil {
		kilobytes, err := strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]), 64)
		require.NoError(b, err)
		b.ReportMetric(kilobytes/1024, "peak-MB")
	}
	startTime = time.Now()
	_, err := a.runVerify(receipt)
	require.NoError(b, err)
	b.ReportMetric(toMilliseconds(time.Since(startTime)), "verify-ms")
}

func createThousandGuestActivity(b *testing.B, server *fixture.Server) *activity {
	return createDraft(b, server, "winsPerPerson: 1000000", 1_000_000).addGuests(1000).publish()
}

func BenchmarkDrawToBoard(b *testing.B) {
	a := createThousandGuestActivity(b, fixture.StartServer(b))
	reportDrawLatency(b, a, subscribeAndSkipSnapshot(a), 10)
}

// BenchmarkRoundTrips counts the PostgreSQL round trips per draw, including background work.
func BenchmarkRoundTrips(b *testing.B) {
	server := fixture.StartServer(b)
	server.Stop()
	databaseFlag, roundTrips := startCountingProxy(b, server.DatabaseURL)
	a := createThousandGuestActivity(b, server.StartInstance(databaseFlag))
	board := subscribeAndSkipSnapshot(a)
	before := roundTrips.Load()
	reportDrawLatency(b, a, board, 10)
	b.ReportMetric(float64(roundTrips.Load()-before)/float64(b.N), "trips/op")
}

func BenchmarkTenThousandWinners(b *testing.B) {
	a := createDraft(b, fixture.StartServer(b), `labelColumn: "Team"`, 10_000).addGuests(10_000).addGuests(10_000).publish()
	drawLatency := timeDrawToBoard(a, subscribeAndSkipSnapshot(a), 10_000)
	for b.Loop() {
		winnerCount := 0
		for after, hasNextPage := "null", true; hasNextPage; {
			page := a.queryBoard(`winners(first: 1000, after: ` + after + `) { nodes { id name label tier { id } } pageInfo { endCursor hasNextPage } }`).Get("winners")
			winnerCount += int(page.Get("nodes.#").Int())
			after, hasNextPage = page.Get("pageInfo.endCursor").Raw, page.Get("pageInfo.hasNextPage").Bool()
		}
		require.Equal(b, 10_000, winnerCount)
	}
	b.ReportMetric(toMilliseconds(drawLatency), "draw-ms")
}

func BenchmarkThousandActivities(b *testing.B) {
	server := fixture.StartServer(b)
	for range 1000 {
		createDraft(b, server, "", 1, 3, 10)
	}
	admin := server.NewAdminClient()
	for b.Loop() {
		page := admin.MustExecute(`{ activities(first: 1000) { totalCount nodes { name status headCount tiers { remaining prize { name } } } } }`)
		require.EqualValues(b, 1000, page.Get("activities.nodes.#").Int())
	}
}

// BenchmarkHundredConcurrentActivities times one draw per activity, until the last board receives its winners.
func BenchmarkHundredConcurrentActivities(b *testing.B) {
	server := fixture.StartServer(b)
	activities, boards := make([]*activity, 100), make([]*boardSubscription, 100)
	for i := range activities {
		activities[i] = createThousandGuestActivity(b, server)
		boards[i] = subscribeAndSkipSnapshot(activities[i])
	}
	for b.Loop() {
		fixture.RunConcurrently(len(activities), func(i int) time.Duration { return timeDrawToBoard(activities[i], boards[i], 10) })
	}
}

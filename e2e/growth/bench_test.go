package growth_test

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"luckyday/db"
	"luckyday/e2e/fixture"
	"luckyday/internal/loyalty/cohort"
	"luckyday/internal/platform/journal"
	"luckyday/internal/testutil/servertest"
)

// runWithMedian runs a sub-benchmark and also reports the median, which is less sensitive to noise than the mean.
func runWithMedian(b *testing.B, name string, run func()) {
	b.Run(name, func(b *testing.B) {
		var durations []time.Duration
		for b.Loop() {
			durations = append(durations, measureDuration(run))
		}
		slices.Sort(durations)
		b.ReportMetric(durations[len(durations)/2].Seconds()*1000, "median-ms")
	})
}

func measureDuration(run func()) time.Duration {
	start := time.Now()
	run()
	return time.Since(start)
}

func executeStatements(b *testing.B, database *db.DB, statements ...string) {
	for _, statement := range statements {
		_, err := database.Exec(b.Context(), statement)
		require.NoError(b, err)
	}
}

// BenchmarkCohort counts a week in which each of ten million members signs in on each day with
// probability 0.5, which is the worst case for bitmap compression.
func BenchmarkCohort(b *testing.B) {
	const memberCount = 10_000_000
	redis := servertest.StartRedis(b)
	s := newSite(b, "--redis-url="+redis.URL)
	database, random := s.OpenDB(), rand.New(rand.NewPCG(1, 2))
	expectedCount := 0
	for firstNumber := int64(1); firstNumber <= memberCount; firstNumber += 100_000 {
		events := make([]journal.Event, 100_000)
		for i := range events {
			events[i] = journal.Event{Kind: journal.DaysImported, Member: firstNumber + int64(i), Date: startDate, Value: random.Int64N(128)}
			expectedCount += int(events[i].Value / 127)
		}
		require.NoError(b, database.RunTx(b.Context(), func(tx *db.Tx) error { return cohort.ConsumeEvents(b.Context(), tx, events) }))
	}
	const week = `["2030-01-01", "2030-01-02", "2030-01-03", "2030-01-04", "2030-01-05", "2030-01-06", "2030-01-07"]`
	newCountQuery := func(admin *fixture.Client, filter string) func() {
		return func() {
			require.EqualValues(b, expectedCount, admin.MustExecute(`{ cohort(filter: {`+filter+`}) { count } }`).Get("cohort.count").Int())
		}
	}
	const allOf = "allOf: " + week
	newCountQuery(s.admin, allOf)()
	runWithMedian(b, "warm", newCountQuery(s.admin, allOf))
	runWithMedian(b, "warm at least", newCountQuery(s.admin, "atLeast: {count: 7, of: "+week+"}"))
	runWithMedian(b, "from Redis", newCountQuery(s.StartInstance(noBitmapCacheFlag).NewAdminClient(), allOf))
	runWithMedian(b, "from PostgreSQL", newCountQuery(s.StartInstance(noBitmapCacheFlag, "--redis-url=").NewAdminClient(), allOf))

	var redisBytes, databaseBytes int64
	client := redis.NewClient()
	for _, key := range client.Keys(b.Context(), "*:day:*").Val() {
		redisBytes += client.MemoryUsage(b.Context(), key).Val()
	}
	require.NoError(b, database.QueryRow(b.Context(), `SELECT sum(length(bits)) FROM day_chunk`).Scan(&databaseBytes))
	b.Logf("a day takes %.2f MB, and %.2f MB in Redis", float64(databaseBytes)/7e6, float64(redisBytes)/7e6)
}

const rankedMemberCount = 1_000_000

// newRankedSite creates a site with rankedMemberCount members who have scores.
func newRankedSite(b *testing.B, flags ...string) *site {
	s := newSite(b, flags...)
	executeStatements(b, s.OpenDB(), fmt.Sprintf(`
		INSERT INTO member (id, display_name, last_marked, settled_through, days_from, era, earned_on,
			lifetime, week_points, month_points, streak, streak_ends_at)
		SELECT 'sample-' || n, 'Sample ' || n, %[1]d, %[1]d, %[1]d, 0, %[1]d,
			1 + n * 7919 %% 50000, 1 + n %% 300, 1 + n %% 1200, 1 + n %% 400, '2030-01-03'
		FROM generate_series(1::bigint, %d) AS n`, startDate, rankedMemberCount), `VACUUM ANALYZE member`)
	return s
}

func BenchmarkLeaderboard(b *testing.B) {
	s := newRankedSite(b)
	viewer := s.NewMemberClient("sample-654321")
	for _, kind := range []string{"POINTS_EVER", "POINTS_THIS_WEEK", "STREAK"} {
		readLeaderboard := func() {
			board := viewer.MustExecute(`{ leaderboard(by: ` + kind + `) { me { rank score } entries(first: 100) { nodes { rank score displayName isMe } } } }`)
			require.Greater(b, board.Get("leaderboard.me.rank").Int(), int64(100))
			require.EqualValues(b, 100, board.Get("leaderboard.entries.nodes.#").Int())
		}
		// The first query loads every score; the first query of each later kind only sorts them.
		b.Logf("the first read of %s took %v", kind, measureDuration(readLeaderboard))
		runWithMedian(b, kind, readLeaderboard)
	}
}

func BenchmarkLedgerPage(b *testing.B) {
	s := newSite(b)
	s.signIn("ada")
	executeStatements(b, s.OpenDB(), `
		INSERT INTO ledger_entry (member, seq, amount, balance_after, created_at, made_on, kind, time_zone, note)
		SELECT member, n, 10, 10 * n, created_at, made_on, 'GRANT', time_zone, 'Sample' FROM ledger_entry, generate_series(2, 100000) AS n`,
		`UPDATE member SET ledger_length = 100000, balance = 1000000`, `ANALYZE ledger_entry`)
	ada := s.NewMemberClient("ada")
	newPageQuery := func(after any, expectedBalance int) func() {
		return func() {
			ledger := ada.MustExecute(`query($after: String) { me { ledger(first: 100, after: $after) {
				totalCount nodes { id kind amount balanceAfter note createdAt } pageInfo { hasNextPage endCursor }
			} } }`, vars{"after": after})
			require.EqualValues(b, expectedBalance, ledger.Get("me.ledger.nodes.0.balanceAfter").Int())
		}
	}
	runWithMedian(b, "first", newPageQuery(nil, 1_000_000))
	runWithMedian(b, "deep", newPageQuery(base64.RawURLEncoding.EncodeToString([]byte("201")), 2000))
}

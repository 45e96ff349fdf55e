package growth_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/db"
	"luckyday/e2e/fixture"
	"luckyday/internal/platform/journal"
	"luckyday/internal/testutil/servertest"
)

const (
	firstDayFilter = `allOf: ["2030-01-01"]`
	// noBitmapCacheFlag disables the in-process cache, so that every count reads its bitmaps from Redis.
	noBitmapCacheFlag = "--bitmap-cache-mb=0"
)

func (s *site) assertCohortCount(expected int, filter string) {
	s.t.Helper()
	require.EqualValues(s.t, expected, s.admin.MustExecute(`{ cohort(filter: {`+filter+`}) { count } }`).Get("cohort.count").Int(), filter)
}

func TestCohortCountsAndListsMembers(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.signIn("100", "101", "102", "103")
	s.setClock("2030-01-02").signIn("100", "101", "102")
	s.assertCohortCount(4, firstDayFilter)
	s.assertCohortCount(3, `allOf: ["2030-01-01", "2030-01-02"]`)
	s.assertCohortCount(4, `anyOf: ["2030-01-01", "2030-01-02"]`)
	s.assertCohortCount(1, firstDayFilter+`, noneOf: ["2030-01-02"]`)

	s.setClock("2030-01-03").signIn("103", "9000000000000000001", "auth0|x")
	s.admin.MustMutate("retroactiveSignIn", "", `memberId: "auth0|x", date: "2030-01-01"`)
	s.importDates("0b0e7a52-6f0c-4b8e-9d55-3f1f6c0a7e11", "2030-01-01", "2030-01-02")
	const query = `query($after: String) { cohort(filter: {atLeast: {count: 2, of: ["2030-01-01", "2030-01-02", "2030-01-03", "2030-01-03"]}}) {
		members(first: 4, after: $after) { totalCount nodes { id } pageInfo { hasNextPage endCursor } }
	} }`
	const resultPath = "cohort.members.[totalCount,nodes.#.id,pageInfo.hasNextPage]"
	firstPage := s.admin.MustExecute(query)
	require.JSONEq(t, `[6, ["100", "101", "102", "103"], true]`, firstPage.Get(resultPath).Raw)
	secondPage := s.admin.MustExecute(query, vars{"after": firstPage.Get("cohort.members.pageInfo.endCursor").String()})
	require.JSONEq(t, `[6, ["auth0|x", "0b0e7a52-6f0c-4b8e-9d55-3f1f6c0a7e11"], false]`, secondPage.Get(resultPath).Raw)
}

func TestHeadCountsAndRetention(t *testing.T) {
	t.Parallel()
	s := newSite(t).setClock("2030-02-04")
	s.importDates("ada", "2030-01-27", "2030-01-28", "2030-02-03")
	s.importDates("ben", "2029-06-01", "2030-01-27", "2030-01-28", "2030-01-29")
	s.importDates("cleo", "2030-01-27")
	for per, expected := range map[string]string{
		"DAY":   `[["2030-01-27", "2030-01-27", 3], ["2030-01-28", "2030-01-28", 2]]`,
		"WEEK":  `[["2030-01-21", "2030-01-27", 3], ["2030-01-28", "2030-02-03", 2]]`,
		"MONTH": `[["2030-01-01", "2030-01-31", 3]]`,
	} {
		counts := s.admin.MustExecute(`{ headCounts(from: "2030-01-27", to: "2030-01-28", per: ` + per + `) { from to count } }`)
		require.JSONEq(t, expected, counts.Get("headCounts.#.[from,to,count]").Raw)
	}
	for basis, expected := range map[string]string{
		"NEW":    `[[2, [1, 1, null], 0.5], [0, [0, 0, null], null]]`,
		"ACTIVE": `[[3, [2, 1, null], 0.6666666666666666], [2, [1, 0, null], 0.5]]`,
	} {
		table := s.admin.MustExecute(`{ retention(from: "2030-01-27", to: "2030-01-28", basis: ` + basis + `) { size returns { count rate } } }`)
		require.JSONEq(t, expected, table.Get("retention.#.[size,returns.#.count,returns.0.rate]").Raw)
	}
}

func TestInvalidCohortQueriesReportCause(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	for query, expectedMessage := range map[string]string{
		`cohort(filter: {noneOf: ["2030-01-01"]}) { count }`:                   "needs a date in allOf",
		`cohort(filter: {atLeast: {count: 2, of: ["2030-01-01"]}}) { count }`:  "atLeast.count",
		`headCounts(from: "2030-01-02", to: "2030-01-01") { count }`:           "is before from",
		`headCounts(from: "0001-01-01", to: "9999-12-31") { count }`:           "the most allowed is 1100",
		`retention(from: "2030-01-01", to: "2030-01-01", days: [0]) { size } `: "from 1 to 366",
	} {
		reply := s.admin.Execute("{" + query + "}")
		require.Equal(t, "BAD_USER_INPUT", reply.Code(), query)
		require.Contains(t, reply.Get("errors.0.message").String(), expectedMessage)
	}
	require.Equal(t, "FORBIDDEN", s.NewMemberClient("ada").Execute(`{ cohort(filter: {`+firstDayFilter+`}) { count } }`).Code())
}

func TestCohortCountIncludesUnconsumedJournalEvents(t *testing.T) {
	t.Parallel()
	// An API instance does not consume the journal, which leaves the same state as a crash after each commit.
	s := newSite(t, "--role=api")
	s.signIn("ada", "ben")
	s.importDates("cleo", "2030-01-01")
	s.assertCohortCount(3, firstDayFilter)
	s.Stop()

	s.Server = s.StartInstance("--role=all")
	s.admin = s.NewAdminClient()
	s.assertCohortCount(3, firstDayFilter)
	s.WaitForJournal()
	s.assertCohortCount(3, firstDayFilter)
}

// signInAndAssertCount signs in one more member, and requires the count expected before the journal
// is consumed, after it, and once more when the bitmap may come from Redis.
func (s *site) signInAndAssertCount(expected int) {
	s.t.Helper()
	s.signIn(fmt.Sprint("sample-", expected))
	s.assertCohortCount(expected, firstDayFilter)
	s.WaitForJournal()
	s.assertCohortCount(expected, firstDayFilter)
	s.assertCohortCount(expected, firstDayFilter)
}

// waitForCachedBitmaps repeats the cohort count until each of nodes holds a bitmap.
func (s *site) waitForCachedBitmaps(expected int, filter string, nodes ...*servertest.Redis) {
	s.t.Helper()
	for _, node := range nodes {
		client := node.NewClient()
		fixture.WaitUntil(s.t, "a bitmap to reach Redis", func() bool {
			s.assertCohortCount(expected, filter)
			return len(client.Keys(s.t.Context(), "*:day:*").Val()) > 0
		})
	}
}

func TestCohortCountSurvivesRedisFlushEvictionAndRestart(t *testing.T) {
	t.Parallel()
	redis := servertest.StartRedis(t)
	s := newSite(t, "--redis-url="+redis.URL, noBitmapCacheFlag)
	client, ctx := redis.NewClient(), t.Context()
	s.signInAndAssertCount(1)
	s.waitForCachedBitmaps(1, firstDayFilter, redis)

	require.NoError(t, client.FlushAll(ctx).Err())
	s.assertCohortCount(1, firstDayFilter)
	s.signInAndAssertCount(2)
	s.waitForCachedBitmaps(2, firstDayFilter, redis)

	// With maxmemory at 1 byte, Redis evicts every key and rejects writes.
	require.NoError(t, client.Do(ctx, "config", "set", "maxmemory-policy", "allkeys-lru", "maxmemory", "1").Err())
	fixture.WaitUntil(t, "Redis to evict every key", func() bool {
		keyCount, err := client.DBSize(ctx).Result()
		return err == nil && keyCount == 0
	})
	s.assertCohortCount(2, firstDayFilter)
	s.signInAndAssertCount(3)
	require.NoError(t, client.ConfigSet(ctx, "maxmemory", "0").Err())
	s.waitForCachedBitmaps(3, firstDayFilter, redis)

	require.NoError(t, client.Save(ctx).Err())
	s.signInAndAssertCount(4)
	redis.Kill()
	s.signInAndAssertCount(5)
	redis.Start()
	keys := redis.NewClient().Keys(ctx, "*:day:*").Val()
	require.Len(t, keys, 1, "the Redis snapshot must contain the stale bitmap")
	staleBitmap, err := redis.NewClient().Get(ctx, keys[0]).Result()
	require.NoError(t, err)
	fixture.WaitUntil(t, "the stale bitmap to be replaced", func() bool {
		s.assertCohortCount(5, firstDayFilter)
		bitmap, err := client.Get(ctx, keys[0]).Result()
		return err == nil && bitmap != staleBitmap
	})
}

func TestBitmapsAreReadFromRedisCluster(t *testing.T) {
	t.Parallel()
	nodes := servertest.StartRedisCluster(t, 3)
	s := newSite(t, "--redis-url="+nodes[0].URL, "--redis-cluster", noBitmapCacheFlag)
	// One member in each of many chunks, so that every node stores at least one bitmap.
	const chunkCount = 80
	database := s.OpenDB()
	require.NoError(t, database.RunTx(t.Context(), func(tx *db.Tx) error {
		for chunk := range int64(chunkCount) {
			journal.EmitEvents(tx, journal.Event{Kind: journal.SignedIn, Member: (chunk + 1) << 16, Date: startDate})
		}
		return nil
	}))
	s.WaitForJournal()
	s.waitForCachedBitmaps(chunkCount, firstDayFilter, nodes...)

	require.NoError(t, nodes[1].NewClient().FlushAll(t.Context()).Err())
	s.waitForCachedBitmaps(chunkCount, firstDayFilter, nodes[1])

	// With the bits column renamed and the versions still readable, a count can succeed only from Redis.
	_, err := database.Exec(t.Context(), `ALTER TABLE day_chunk RENAME bits TO hidden`)
	require.NoError(t, err)
	fixture.WaitUntil(t, "a count from Redis alone", func() bool {
		return s.admin.Execute(`{ cohort(filter: {`+firstDayFilter+`}) { count } }`).Get("data.cohort.count").Int() == chunkCount
	})
	_, err = database.Exec(t.Context(), `ALTER TABLE day_chunk RENAME hidden TO bits`)
	require.NoError(t, err)

	nodes[2].Kill()
	s.signInAndAssertCount(chunkCount + 1)
}

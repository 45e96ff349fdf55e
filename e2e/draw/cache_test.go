package draw_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"luckyday/e2e/fixture"
	"luckyday/internal/testutil/servertest"
)

func TestWinnerCacheIsNeverStale(t *testing.T) {
	t.Parallel()
	redis := servertest.StartRedis(t)
	server := fixture.StartServer(t, "--redis-url="+redis.URL)
	reader := createDraft(t, server, "", 2, 2).addGuests(9).publish()
	// The writer has no Redis connection, so it cannot invalidate the reader's cache entries.
	writer := reader.withServer(server.StartInstance("--redis-url="))
	listWinnerNames := func(arguments string) []string {
		return fixture.GetStrings(reader.client.MustExecute(`{ winners(activityId: `+reader.ID+arguments+`) { nodes { name } } }`), "winners.nodes.#.name")
	}
	assertWinnerNames := func(firstTier, secondTier []string) {
		t.Helper()
		for range 2 {
			assert.Equal(t, firstTier, listWinnerNames(", tierId: "+reader.TierIDs[0]))
			assert.Equal(t, secondTier, listWinnerNames(", tierId: "+reader.TierIDs[1]))
			assert.Equal(t, append(firstTier, secondTier...), listWinnerNames(""))
		}
	}

	firstDraw := writer.Draw(0, "")
	firstNames := fixture.GetStrings(firstDraw, "winners.#.name")
	assertWinnerNames(firstNames, []string{})
	database := server.OpenDB()
	fixture.WaitUntil(t, "a cache hit", func() bool {
		listWinnerNames("")
		executeSQL(t, database, `UPDATE winner SET name = name || '!'`)
		defer executeSQL(t, database, `UPDATE winner SET name = rtrim(name, '!')`)
		return listWinnerNames("")[0] == firstNames[0]
	})

	secondDraw := writer.Draw(1, "")
	secondNames := fixture.GetStrings(secondDraw, "winners.#.name")
	assertWinnerNames(firstNames, secondNames)
	writer.forfeitWin(firstDraw.Get("winners.0"), "")
	assertWinnerNames(firstNames[1:], secondNames)
	writer.client.MustMutatef("voidDraw", "", `drawId: %s, reason: "Wrong tier"`, secondDraw.Get("id"))
	assertWinnerNames(firstNames[1:], []string{})

	redis.Kill()
	thirdNames := fixture.GetStrings(reader.Draw(1, ""), "winners.#.name")
	assertWinnerNames(firstNames[1:], thirdNames)
	redis.Start()
	assertWinnerNames(firstNames[1:], thirdNames)
}

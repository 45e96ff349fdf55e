package growth_test

import (
	"fmt"
	"testing"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

func (s *site) setDisplayNames(ids ...string) {
	s.t.Helper()
	for _, id := range ids {
		s.admin.MustMutatef("updateProfile", "", `memberId: %q, displayName: %[1]q`, id)
	}
}

// waitForLeaderboard polls the leaderboard of kind, which is eventually consistent, until its entries
// equal expected, formatted as [[rank name score] ...].
func (s *site) waitForLeaderboard(kind, expected string) {
	s.t.Helper()
	var actual string
	defer func() { require.Equal(s.t, expected, actual, kind) }()
	fixture.WaitUntil(s.t, "the expected leaderboard entries", func() bool {
		board := s.admin.MustExecute(`{ leaderboard(by: ` + kind + `) { entries { nodes { rank displayName score } } } }`)
		actual = fmt.Sprint(board.Get("leaderboard.entries.nodes.#.[rank,displayName,score]").Value())
		return actual == expected
	})
}

func TestPointsAreRankedByWeekMonthAndLifetime(t *testing.T) {
	t.Parallel()
	s := newSite(t).setClock("2030-01-27")
	s.waitForLeaderboard("POINTS_EVER", "[]")
	s.setDisplayNames("ada", "ben", "cleo")
	s.admin.MustMutate("grantPoints", "", formatPointsInput("ada", 100))
	s.setClock("2030-01-31")
	s.admin.MustMutate("grantPoints", "", formatPointsInput("ben", 40))
	s.signIn("cleo", "ada")
	spendID := s.admin.MustMutate("spendPoints", "entry { id }", formatPointsInput("ben", 40)).Get("entry.id").String()
	s.admin.MustMutate("refundPoints", "", formatRefundInput(spendID, "k"))
	s.admin.MustMutate("spendPoints", "", formatPointsInput("ada", 110))
	s.waitForLeaderboard("POINTS_THIS_WEEK", "[[1 ben 40] [2 ada 10] [2 cleo 10]]")
	s.waitForLeaderboard("POINTS_THIS_MONTH", "[[1 ada 110] [2 ben 40] [3 cleo 10]]")

	s.setClock("2030-02-01").signIn("cleo")
	s.waitForLeaderboard("POINTS_THIS_WEEK", "[[1 ben 40] [2 cleo 20] [3 ada 10]]")
	s.waitForLeaderboard("POINTS_THIS_MONTH", "[[1 cleo 10]]")
	s.setClock("2030-02-04T00:00").waitForLeaderboard("POINTS_THIS_WEEK", "[]")
	s.waitForLeaderboard("POINTS_EVER", "[[1 ada 110] [2 ben 40] [3 cleo 20]]")
}

func TestExpiredStreakLeavesLeaderboardWithoutWrite(t *testing.T) {
	t.Parallel()
	s := newSite(t).setClock("2030-01-10")
	s.waitForLeaderboard("STREAK", "[]")
	s.setDisplayNames("ada", "ben", "cleo")
	s.admin.MustMutate("setTimeZone", "", `memberId: "cleo", timeZone: "Asia/Tokyo"`)
	s.importDates("ada", "2030-01-08", "2030-01-09")
	s.signIn("ada", "ben", "cleo")
	s.admin.MustMutate("grantFreezes", "", `memberId: "ben", count: 1, idempotencyKey: "k"`)

	s.setClock("2030-01-11T14:59").waitForLeaderboard("STREAK", "[[1 ada 3] [2 ben 1] [2 cleo 1]]")
	s.setClock("2030-01-11T15:00").waitForLeaderboard("STREAK", "[[1 ada 3] [2 ben 1]]")
	s.setClock("2030-01-12T00:00").waitForLeaderboard("STREAK", "[[1 ben 1]]")

	// The 12th and 13th are a weekend, so restWeekdays and the freeze extend ben's streak through the 14th.
	s.updateRules("restWeekdays: [SATURDAY, SUNDAY]")
	s.setClock("2030-01-14T23:59").waitForLeaderboard("STREAK", "[[1 ben 1]]")
	s.setClock("2030-01-15T00:00").waitForLeaderboard("STREAK", "[]")
}

func TestLeaderboardShowsCallerRankAndHidesMemberIDs(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	for i, amount := range []int{50, 30, 30, 30, 10} {
		s.admin.MustMutate("grantPoints", "", formatPointsInput(fmt.Sprint("secret-", i), amount))
	}
	s.admin.MustMutate("updateProfile", "", `memberId: "secret-0", email: "secret@example.com"`)
	const query = `query($after: String, $id: ID) { leaderboard(by: POINTS_EVER, memberId: $id) {
		me { rank score }
		entries(first: 2, after: $after) { totalCount nodes { rank displayName isMe } pageInfo { endCursor } }
	} }`
	const resultPath = "leaderboard.[me,entries.totalCount,entries.nodes.#.[rank,isMe]]"
	secondary := s.StartInstance()
	firstPage := secondary.NewMemberClient("secret-3").MustExecute(query)
	require.JSONEq(t, `[{"rank": 2, "score": 30}, 5, [[1, false], [2, false]]]`, firstPage.Get(resultPath).Raw)
	require.NotContains(t, firstPage.Raw, "secret")
	secondPage := secondary.NewMemberClient("secret-3").MustExecute(query, vars{"after": firstPage.Get("leaderboard.entries.pageInfo.endCursor").String()})
	require.JSONEq(t, `[{"rank": 2, "score": 30}, 5, [[2, false], [2, true]]]`, secondPage.Get(resultPath).Raw)

	require.Equal(t, "null", secondary.NewMemberClient("newcomer").MustExecute(query).Get("leaderboard.me").Raw)
	require.Equal(t, "FORBIDDEN", secondary.NewMemberClient("newcomer").Execute(query, vars{"id": "secret-0"}).Code())
	require.EqualValues(t, 5, secondary.NewAdminClient().MustExecute(query, vars{"id": "secret-4"}).Get("leaderboard.me.rank").Int())
}

func TestLeaderboardReloadsAfterGapInScoreChanges(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.setDisplayNames("ada")
	s.signIn("ada")
	s.WaitForJournal()
	s.waitForLeaderboard("POINTS_EVER", "[[1 ada 10]]")

	// Simulate a pruned score_change row: update the score and leave a gap in seq.
	emptyBitmap, err := roaring.New().ToBytes()
	require.NoError(t, err)
	_, err = s.OpenDB().Exec(t.Context(), `
		WITH missed AS (UPDATE member SET lifetime = 99) INSERT INTO score_change SELECT max(seq) + 2, $1 FROM score_change`, emptyBitmap)
	require.NoError(t, err)
	s.waitForLeaderboard("POINTS_EVER", "[[1 ada 99]]")
}

package growth_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
	"luckyday/internal/loyalty/cohort"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/journal"
)

func TestSearchFindsTheSameMembersWithAndWithoutTheIndex(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.NewMemberClient("a-1").MustMutate("updateProfile", "", `displayName: "王小明", email: "O'Hara@example.com"`)
	s.NewMemberClient("a-2").MustMutate("updateProfile", "", `displayName: "abc bcd a\\b&!", phone: "+1 202 555 0100"`)
	assertSearchResults := func(expectedIDsByText map[string][]string) {
		t.Helper()
		for text, expectedIDs := range expectedIDsByText {
			page := s.admin.MustExecute(`query($text: String!) { members(search: $text) { totalCount nodes { id } } }`, fixture.Vars{"text": text})
			assert.Equal(t, expectedIDs, fixture.GetStrings(page, "members.nodes.#.id"), text)
			assert.EqualValues(t, len(expectedIDs), page.Get("members.totalCount").Int(), text)
		}
	}
	expectedIDsByText := map[string][]string{
		"A-": {"a-1", "a-2"}, "明": {"a-1"}, "小明": {"a-1"}, "o'hara@": {"a-1"}, `a\b&!`: {"a-2"}, "555 0100": {"a-2"}, "!": {"a-2"},
		"abcd": {}, "%": {},
	}
	assertSearchResults(expectedIDsByText)

	database := s.OpenDB()
	_, err := database.Exec(t.Context(), `
		INSERT INTO member (id, last_marked, settled_through, days_from, era) SELECT 'Z' || n, 0, 0, 0, 0 FROM generate_series(1, 5000) AS n`)
	require.NoError(t, err)
	fixture.WaitUntil(t, "the members to be indexed", func() (isIndexed bool) {
		require.NoError(t, database.QueryRow(t.Context(), `SELECT is_search_indexed FROM member WHERE id = 'Z4998'`).Scan(&isIndexed))
		return isIndexed
	})
	expectedIDsByText["z4999"], expectedIDsByText["z4998"] = []string{"Z4999"}, []string{"Z4998"}
	assertSearchResults(expectedIDsByText)

	s.NewMemberClient("a-1").MustMutate("updateProfile", "", `displayName: "Renamed"`)
	assertSearchResults(map[string][]string{"小明": {}, "renamed": {"a-1"}})
}

func TestLeaderboardMemoryDoesNotDependOnMemberNumbers(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	// A table indexed by this number would take 160 GB.
	_, err := s.OpenDB().Exec(t.Context(), `SELECT setval('member_number_seq', 4000000000)`)
	require.NoError(t, err)
	s.setDisplayNames("ada")
	s.signIn("ada")

	s.waitForLeaderboard("POINTS_EVER", "[[1 ada 10]]")
}

func TestPendingEventScanSkipsRowsOfOtherDays(t *testing.T) {
	t.Parallel()
	s := newSite(t, "--role=api")
	s.signIn("ada")
	s.admin.MustMutate("grantPoints", "", formatPointsInput("ada", 5))
	s.setClock("2030-01-02").signIn("ada")
	database := s.OpenDB()
	listFirstDates := func(days journal.DayRange) (dates []calendar.Date) {
		require.NoError(t, journal.ScanPendingEvents(t.Context(), database, cohort.ConsumerName, days, func(events []journal.Event) { dates = append(dates, events[0].Date) }))
		return dates
	}

	dates := listFirstDates(journal.AllDays)
	require.Len(t, dates, 2, "the grant signs no day")
	assert.Equal(t, dates[1:], listFirstDates(journal.DayRange{First: dates[1], Last: dates[1]}))
}

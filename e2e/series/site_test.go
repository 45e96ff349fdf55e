// Package series_test checks draw series, and scheduled draws that take their pool at draw time.
package series_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/e2e/fixture"
)

const activitySelection = `id name status method maskNames boardKey participantCount claimWithinMinutes tiers { id quantity held }
	seriesPeriod { startsOn minDays drawAt poolFixedAt qualifierCount closesAt failing failure } board { commitment pendingDraws { id } }
	draws(first: 10) { nodes { count status winners { id name status replaces { id } participant { member { id } } } } }
	participants(first: 10) { nodes { weight member { id } } }`

type site struct {
	*fixture.Server
	t       *testing.T
	admin   *fixture.Client
	prizeID string
}

func startSite(t *testing.T, now string, flags ...string) *site {
	t.Parallel()
	server := fixture.StartServer(t, flags...)
	server.SetClock(now)
	admin := server.NewAdminClient()
	return &site{Server: server, t: t, admin: admin, prizeID: admin.MustMutate("createPrize", "prize { id }", `name: "Kettle"`).Get("prize.id").String()}
}

func (s *site) formatTiers(seats ...int) string {
	var tiers strings.Builder
	for i, quantity := range seats {
		fmt.Fprintf(&tiers, `{name: "Tier %d", prizeId: %q, quantity: %d}`, i, s.prizeID, quantity)
	}
	return "tiers: [" + tiers.String() + "]"
}

// createSeries returns the id of a new series with one tier for each of seats.
func (s *site) createSeries(options string, seats ...int) string {
	s.t.Helper()
	return s.admin.MustMutatef("createDrawSeries", "series { id }", `name: "Lucky", %s, %s`, options, s.formatTiers(seats...)).Get("series.id").String()
}

func (s *site) signIn(memberIDs ...string) {
	s.t.Helper()
	for _, id := range memberIDs {
		s.admin.MustMutatef("signIn", "", "memberId: %q", id)
	}
}

// listActivities returns the activitySelection of each period, oldest first.
func (s *site) listActivities(seriesID string) gjson.Result {
	s.t.Helper()
	return s.admin.MustExecute(fmt.Sprintf(`{ drawSeries(id: %q) { activities(first: 20) { nodes { %s } } } }`, seriesID, activitySelection)).
		Get("drawSeries.activities.nodes.@reverse")
}

// waitForActivity returns the activity of the period at index once isDone accepts it twice in a row. A response is not
// one snapshot: the first that isDone accepts may have read the activity before a step and its draws after it.
func (s *site) waitForActivity(seriesID string, index int, description string, isDone func(gjson.Result) bool) (a gjson.Result) {
	s.t.Helper()
	isAccepted := func() bool {
		a = s.listActivities(seriesID).Get(fmt.Sprint(index))
		return a.Exists() && isDone(a)
	}
	fixture.WaitUntil(s.t, fmt.Sprintf("period %d of series %s to be %s", index, seriesID, description), func() bool {
		wasAccepted := isAccepted()
		return wasAccepted && isAccepted()
	})
	return a
}

// waitForDraws waits until the period at index has its pool, at least drawCount draws, and none unfinished.
func (s *site) waitForDraws(seriesID string, index, drawCount int) gjson.Result {
	s.t.Helper()
	return s.waitForActivity(seriesID, index, "drawn", func(a gjson.Result) bool {
		return a.Get("seriesPeriod.poolFixedAt").Type != gjson.Null && len(a.Get(`draws.nodes.#(status=="COMPLETED")#`).Array()) >= drawCount &&
			a.Get("board.pendingDraws.#").Int() == 0
	})
}

func (s *site) waitForClosing(seriesID string, index int) gjson.Result {
	s.t.Helper()
	return s.waitForActivity(seriesID, index, "closed", func(a gjson.Result) bool { return a.Get("status").Str == "CLOSED" })
}

// queryProgress returns memberID's view of the period of seriesID at index.
func (s *site) queryProgress(memberID, seriesID string, index int) gjson.Result {
	s.t.Helper()
	activityID := s.listActivities(seriesID).Get(fmt.Sprintf("%d.id", index))
	return s.NewMemberClient(memberID).MustExecute(`{ me { drawSeries {
		status days boardUrl period { id } board { tiers { prize { name } } } entry { ticket wins { token } } } } }`).
		Get(fmt.Sprintf(`me.drawSeries.#(period.id==%q)`, activityID))
}

func (s *site) requireStatuses(seriesID string, index int, expected map[string]string) {
	s.t.Helper()
	actual := map[string]string{}
	for memberID := range expected {
		actual[memberID] = s.queryProgress(memberID, seriesID, index).Get("status").Str
	}
	require.Equal(s.t, expected, actual)
}

func getWeights(a gjson.Result) map[string]int {
	weights := map[string]int{}
	for _, participant := range a.Get("participants.nodes").Array() {
		weights[participant.Get("member.id").Str] = int(participant.Get("weight").Int())
	}
	return weights
}

// listWinners returns the wins of every draw of a, oldest first.
func listWinners(a gjson.Result) gjson.Result {
	return a.Get("draws.nodes.@reverse.#.winners|@flatten")
}

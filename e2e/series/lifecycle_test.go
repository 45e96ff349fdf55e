package series_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/e2e/fixture"
)

func TestUnclaimedSeatIsRedrawnUntilNobodyIsLeft(t *testing.T) {
	s := startSite(t, "2030-01-09T12:00:00Z")
	unclaimed := s.createSeries(`period: WEEK, claimWithinHours: 24`, 1)
	claimed := s.createSeries(`period: WEEK, claimWithinHours: 24, reviewDays: 0`, 1)
	s.signIn("ann", "bo")
	s.SetClock("2030-01-14T13:00:00Z")
	assert.Equal(t, "Lucky · 2030-01-07 – 01-13", s.waitForDraws(unclaimed, 0, 1).Get("name").Str)
	winner := listWinners(s.waitForDraws(claimed, 0, 1)).Get("0")
	s.NewMemberClient(winner.Get("participant.member.id").Str).MustMutatef("claimPrize", "", "winnerId: %q", winner.Get("id"))
	assert.Equal(t, []string{"CLAIMED"}, fixture.GetStrings(listWinners(s.waitForClosing(claimed, 0)), "#.status"))

	s.SetClock("2030-01-15T13:00:00Z")
	winners := listWinners(s.waitForDraws(unclaimed, 0, 2))
	assert.Equal(t, []string{"FORFEITED", "WON"}, fixture.GetStrings(winners, "#.status"))
	assert.Equal(t, winners.Get("0.id").Str, winners.Get("1.replaces.id").Str)
	assert.ElementsMatch(t, []string{"ann", "bo"}, fixture.GetStrings(winners, "#.participant.member.id"))

	s.SetClock("2030-01-16T13:00:00Z")
	assert.Equal(t, []string{"FORFEITED", "FORFEITED"}, fixture.GetStrings(listWinners(s.waitForClosing(unclaimed, 0)), "#.status"))
	s.RequireHealthy()
}

func TestClaimedWinCanBeForfeitedUntilTheReviewEnds(t *testing.T) {
	s := startSite(t, "2030-01-09T12:00:00Z")
	seriesID := s.createSeries(`period: WEEK`, 1)
	s.admin.MustMutatef("endDrawSeries", "", "seriesId: %q", seriesID)
	s.signIn("ann", "bo")
	claimWin := func(index int, expectedClosingTime string) (winnerID string) {
		winnerID = listWinners(s.waitForDraws(seriesID, 0, index+1)).Get(fmt.Sprintf("%d.id", index)).Str
		s.admin.MustMutatef("claimPrize", "", "winnerId: %q", winnerID)
		s.waitForActivity(seriesID, 0, "under review", func(a gjson.Result) bool { return a.Get("seriesPeriod.closesAt").Str == expectedClosingTime })
		return winnerID
	}
	s.SetClock("2030-01-14T13:00:00Z")
	firstWinnerID := claimWin(0, "2030-02-13T13:00:00Z")

	s.SetClock("2030-02-13T12:00:00Z")
	s.admin.MustMutatef("forfeitWin", "", `winnerId: %q, reason: "Scripted sign-ins"`, firstWinnerID)
	claimWin(1, "2030-03-15T12:00:00Z")

	s.SetClock("2030-03-15T12:00:00Z")
	closed := s.waitForClosing(seriesID, 0)
	assert.Equal(t, `[["FORFEITED","CLAIMED"],null]`, fmt.Sprintf("[%s,%s]", listWinners(closed).Get("#.status").Raw, closed.Get("seriesPeriod.closesAt").Raw))
	s.RequireHealthy()
}

func TestPeriodWhoseWinsArePaidClosesWithoutReview(t *testing.T) {
	s := startSite(t, "2030-01-09T12:00:00Z")
	s.admin.MustMutatef("updatePrize", "", "prizeId: %q, points: 100", s.prizeID)
	seriesID := s.createSeries(`period: WEEK`, 1)
	s.signIn("ann")
	s.SetClock("2030-01-14T13:00:00Z")

	s.admin.MustMutatef("claimPrize", "", "winnerId: %q", listWinners(s.waitForDraws(seriesID, 0, 1)).Get("0.id").Str)

	assert.Equal(t, []string{"CLAIMED"}, fixture.GetStrings(listWinners(s.waitForClosing(seriesID, 0)), "#.status"))
}

func TestFailedDrawIsReportedByEveryPeriodThatItBlocks(t *testing.T) {
	s := startSite(t, "2030-01-07T12:00:00Z")
	seriesID := s.createSeries(`period: DAY, sitOutPeriods: 1`, 1)
	s.signIn("ann")
	database := s.OpenDB()
	_, err := database.Exec(t.Context(), `ALTER TABLE winner ADD CONSTRAINT injected CHECK (false)`)
	require.NoError(t, err)
	isSeriesFailing := func() bool {
		return s.admin.MustExecute(`{ drawSeriesList { nodes { failing } } }`).Get("drawSeriesList.nodes.0.failing").Bool()
	}

	s.SetClock("2030-01-10T13:00:00Z")
	fixture.WaitUntil(t, "the failure to reach the third period", func() bool {
		fixture.ExpediteRetries(t, database)
		return s.listActivities(seriesID).Get("2.seriesPeriod.failing").Bool()
	})
	activities := s.listActivities(seriesID)
	assert.Equal(t, `["DRAW_FAILED","EARLIER_PERIOD_FAILED","EARLIER_PERIOD_FAILED",null]`, activities.Get("#.seriesPeriod.failure").Raw)
	assert.True(t, isSeriesFailing())

	_, err = database.Exec(t.Context(), `ALTER TABLE winner DROP CONSTRAINT injected`)
	require.NoError(t, err)
	s.admin.MustMutatef("retryDraw", "", "drawId: %s", activities.Get("0.board.pendingDraws.0.id"))
	s.waitForClosing(seriesID, 2)
	assert.Len(t, listWinners(s.waitForDraws(seriesID, 0, 1)).Array(), 1)
	fixture.WaitUntil(t, "every failure to be cleared", func() bool { return !isSeriesFailing() })
}

func TestGrowthStaffManageASeries(t *testing.T) {
	s := startSite(t, "2030-01-09T12:00:00Z", "--role=api")
	growth, support := s.NewAPIKeyClient("GROWTH"), s.NewAPIKeyClient("SUPPORT")
	created := growth.MustMutatef("createDrawSeries", "series { id tiers { prize { name } } activities { nodes { boardUrl } } }",
		`name: "Lucky", period: WEEK, %s`, s.formatTiers(1))
	for _, mutation := range []string{"updateDrawSeries", "pauseDrawSeries", "resumeDrawSeries", "endDrawSeries"} {
		input := "seriesId: " + created.Get("series.id").Raw
		assert.Equal(t, "FORBIDDEN", support.Mutate(mutation, "", input).Code(), mutation)
		growth.MustMutate(mutation, "", input)
	}
}

func TestChangesApplyToLaterPeriodsEvenIfTheSchedulerIsBehind(t *testing.T) {
	s := startSite(t, "2030-01-15T12:00:00Z", "--role=api")
	seriesID := s.createSeries(`period: MONTH, minDays: 31`, 1)
	mutateSeries := func(name, input string) string {
		return s.admin.Mutatef(name, "", "seriesId: %q, %s", seriesID, input).Code()
	}
	s.SetClock("2030-02-15T12:00:00Z")
	require.Empty(t, mutateSeries("updateDrawSeries", "minDays: 5, claimWithinHours: 2, "+s.formatTiers(3)))
	require.Empty(t, mutateSeries("updateDrawSeries", `name: "Luckier", method: DRAND, maskNames: false`))
	s.SetClock("2030-03-15T12:00:00Z")
	require.Empty(t, mutateSeries("pauseDrawSeries", ""))
	s.SetClock("2030-05-15T12:00:00Z")
	require.Empty(t, mutateSeries("resumeDrawSeries", ""))
	require.Empty(t, mutateSeries("endDrawSeries", ""))
	s.SetClock("2030-07-15T12:00:00Z")
	assert.Equal(t, "SERIES_ENDED", mutateSeries("resumeDrawSeries", ""))
	assert.Equal(t, "SERIES_ENDED", mutateSeries("updateDrawSeries", "minDays: 2"))

	s.StartInstance("--role=worker")
	assert.Equal(t, "0", s.waitForClosing(seriesID, 3).Get("seriesPeriod.qualifierCount").Raw, "an open period outlives its series")
	assert.JSONEq(t, `[
		["Lucky · 2030-01", 31, 1, 10080, "SERVER_SEED", true], ["Lucky · 2030-02", 28, 1, 10080, "SERVER_SEED", true],
		["Luckier · 2030-03", 5, 3, 120, "DRAND", false], ["Luckier · 2030-05", 5, 3, 120, "DRAND", false]
	]`, s.listActivities(seriesID).Get("#.[name,seriesPeriod.minDays,tiers.0.quantity,claimWithinMinutes,method,maskNames]").Raw)
}

func TestAdminChangesAPeriodsActivity(t *testing.T) {
	s := startSite(t, "2030-01-09T12:00:00Z")
	closed, edited := s.createSeries(`period: WEEK`, 1), s.createSeries(`period: WEEK`, 1)
	s.signIn("ann", "bo", "cy")
	s.admin.MustMutatef("closeActivity", "", "activityId: %s", s.listActivities(closed).Get("0.id"))
	s.requireStatuses(closed, 0, map[string]string{"ann": "CANCELLED"})

	a := s.listActivities(edited).Get("0")
	s.admin.MustMutatef("updateTier", "", "tierId: %s, quantity: 3", a.Get("tiers.0.id"))
	s.admin.MustMutatef("addParticipants", "", `activityId: %s, participants: [{ref: "E1", name: "Ann", memberId: "ann"}]`, a.Get("id"))
	s.admin.MustMutatef("drawPrize", "", `tierId: %s, count: 1, idempotencyKey: "early"`, a.Get("tiers.0.id"))
	s.SetClock("2030-01-14T13:00:00Z")
	a = s.waitForDraws(edited, 0, 2)
	assert.Equal(t, map[string]int{"ann": 1, "bo": 1, "cy": 1}, getWeights(a))
	assert.Equal(t, []string{"2", "1"}, fixture.GetStrings(a, "draws.nodes.#.count"))

	s.admin.MustMutatef("forfeitWin", "", `winnerId: %s, reason: "A mistake", keepEligible: true`, listWinners(a).Get("0.id"))
	assert.Equal(t, "ann", listWinners(s.waitForDraws(edited, 0, 3)).Get("3.participant.member.id").Str)

	activities := s.listActivities(closed)
	assert.Equal(t, []string{"CLOSED", "RUNNING"}, fixture.GetStrings(activities, "#.status"))
	assert.Zero(t, activities.Get("0.participantCount").Int())
	s.RequireHealthy()

	_, err := s.OpenDB().Exec(t.Context(), `UPDATE draw_series SET next_starts_on = next_starts_on - 7, status = 'PAUSED'`)
	require.NoError(t, err)
	report, err := s.RunCommand("doctor")
	require.Error(t, err)
	assert.Contains(t, report, "and the next starts on day")
}

func TestInvalidSeriesIsRejected(t *testing.T) {
	s := startSite(t, "2030-01-09T12:00:00Z")
	tiers := s.formatTiers(1)
	for input, expectedField := range map[string]string{
		`period: WEEK, minDays: 8, ` + tiers:         "minDays",
		`period: MONTH, minDays: 0, ` + tiers:        "minDays",
		`period: DAY, method: MANUAL, ` + tiers:      "method",
		`period: DAY, drawDelayHours: 0, ` + tiers:   "drawDelayHours",
		`period: DAY, claimWithinHours: 0, ` + tiers: "claimWithinHours",
		`period: DAY, sitOutPeriods: -1, ` + tiers:   "sitOutPeriods",
		`period: DAY, reviewDays: 366, ` + tiers:     "reviewDays",
		`period: DAY, tiers: []`:                     "tiers",
		`period: DAY, ` + s.formatTiers(0):           "tiers.0.quantity",
		`period: DAY, tiers: [{name: "A", prizeId: 1, quantity: 1, restriction: {column: "Team", values: ["A"]}}]`: "tiers.0",
	} {
		assert.Regexp(t, "^"+expectedField+": ", s.admin.RequireUserError(s.admin.Mutate("createDrawSeries", "", `name: "Lucky", `+input), "INVALID_INPUT"))
	}
	assert.Zero(t, s.admin.MustExecute(`{ drawSeriesList { totalCount } }`).Get("drawSeriesList.totalCount").Int())
	s.admin.RequireUserError(s.admin.Mutate("pauseDrawSeries", "", "seriesId: 1"), "NOT_FOUND")

	seriesID := s.createSeries(`period: DAY`, 1)
	s.prizeID = s.admin.MustMutate("createPrize", "prize { id }", `name: "Mug"`).Get("prize.id").String()
	s.admin.MustMutatef("updateDrawSeries", "", "seriesId: %q, %s", seriesID, s.formatTiers(1))
	assert.NotEmpty(t, s.admin.Mutatef("deletePrize", "", "prizeId: %q", s.prizeID).Code(), "later periods need the prize")
}

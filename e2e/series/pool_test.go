package series_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/e2e/fixture"
)

func TestPoolHasEverybodyWhoSawThemselvesQualify(t *testing.T) {
	// No worker runs before the draw time, so the journal is still unconsumed.
	s := startSite(t, "2030-01-29T20:00:00Z", "--role=api")
	s.admin.MustMutate("updateRules", "", `dayStartHour: 4, retroactiveWindowDays: 30, retroactivePrices: [0]`)
	weighted := s.createSeries(`period: MONTH, minDays: 2, weightByDaysSigned: true`, 1, 9)
	strict := s.createSeries(`period: MONTH, minDays: 2, makeUpsCount: false`, 1)
	opened := s.listActivities(weighted).Get("0")
	assert.Equal(t, "Lucky · 2030-01", opened.Get("name").Str)
	assert.Len(t, opened.Get("board.commitment").Str, 64)
	assert.Equal(t, "2030-02-01T17:00:00Z", opened.Get("seriesPeriod.drawAt").Str)

	s.admin.MustMutate("setTimeZone", "", `memberId: "west", timeZone: "Etc/GMT+12"`)
	s.signIn("daily", "west", "late", "make-up", "suspended", "reinstated", "short")
	s.requireStatuses(weighted, 0, map[string]string{"daily": "IN_PROGRESS", "stranger": "IN_PROGRESS"})
	s.SetClock("2030-01-30T20:00:00Z")
	s.signIn("daily", "suspended", "reinstated")
	s.admin.MustMutate("suspendMember", "", `memberId: "suspended", reason: "Scripted"`)
	s.admin.MustMutate("suspendMember", "", `memberId: "reinstated", reason: "Scripted"`)
	s.SetClock("2030-01-31T20:00:00Z")
	s.signIn("daily")
	s.requireStatuses(strict, 0, map[string]string{"stranger": "MISSED", "short": "IN_PROGRESS"})

	// It is 03:59 on February 1 in the last zone, which is still January 31 there.
	s.SetClock("2030-02-01T15:59:00Z")
	s.signIn("west", "short")
	s.admin.MustMutate("signIn", "", `memberId: "late", occurredAt: "2030-01-31T10:00:00Z"`)
	s.NewMemberClient("make-up").MustMutate("retroactiveSignIn", "", `date: "2030-01-30"`)
	s.admin.MustMutate("reinstateMember", "", `memberId: "reinstated", reason: "Appeal upheld"`)
	s.requireStatuses(weighted, 0, map[string]string{
		"daily": "QUALIFIED", "west": "QUALIFIED", "late": "QUALIFIED", "make-up": "QUALIFIED", "reinstated": "QUALIFIED",
		"suspended": "EXCLUDED", "short": "MISSED",
	})
	s.requireStatuses(strict, 0, map[string]string{"make-up": "MISSED"})

	s.SetClock("2030-02-01T17:00:00Z")
	s.requireStatuses(weighted, 0, map[string]string{"daily": "DRAWING"})
	s.StartInstance("--role=worker")
	drawn := s.waitForDraws(weighted, 0, 2)
	assert.Equal(t, map[string]int{"daily": 3, "west": 2, "late": 2, "make-up": 2, "reinstated": 2}, getWeights(drawn))
	assert.Equal(t, []string{"1", "4"}, fixture.GetStrings(drawn, "tiers.#.held"), "the first tier is filled first")
	assert.Equal(t, map[string]int{"daily": 1, "west": 1, "late": 1, "reinstated": 1}, getWeights(s.waitForDraws(strict, 0, 1)))
	s.requireStatuses(weighted, 0, map[string]string{"west": "ENTERED", "short": "MISSED"})

	// This member has neither a name nor a contact.
	s.WaitUntilIdle()
	progress := s.queryProgress("make-up", weighted, 0)
	inbox := s.NewMemberClient("make-up").MustExecute(`{ me { inbox { messages { nodes { url } } } } }`)
	assert.Contains(t, inbox.Get("me.inbox.messages.nodes.0.url").Str, "/claim/"+progress.Get("entry.wins.0.token").Str)
	boardKey := drawn.Get("boardKey").Str
	assert.Contains(t, progress.Get("boardUrl").Str, "/board/"+boardKey)
	board := s.NewClient("").MustExecute(fmt.Sprintf(`{ board(key: %q) { sampleNames winners { nodes { name fullLabel } } } }`, boardKey))
	assert.Regexp(t, `^M\*\*\* \d\*\*\*$`, board.Get("board.winners.nodes.0.name").Str)
	_, receipt := fixture.Download(t, s.URL+"/receipts/"+boardKey)
	assert.Contains(t, string(receipt), progress.Get("entry.ticket").Str)
	assert.NotContains(t, board.Raw+string(receipt), "make-up")
	s.RequireHealthy()
}

func TestPeriodsAreDrawnOnceAfterDowntime(t *testing.T) {
	s := startSite(t, "2030-01-07T12:00:00Z", "--role=api")
	seriesID := s.createSeries(`period: DAY, sitOutPeriods: 1`, 1)
	for _, day := range []string{"07", "08", "09"} {
		s.SetClock("2030-01-" + day + "T12:00:00Z")
		s.signIn("ann", "bo")
	}
	s.SetClock("2030-01-12T12:00:00Z")
	s.StartInstance("--role=worker")
	s.StartInstance("--role=worker")

	var winnerIDs []string
	for index, expectedPoolSize := range []int{2, 1, 1} {
		a := s.waitForDraws(seriesID, index, 1)
		assert.EqualValues(t, expectedPoolSize, a.Get("participantCount").Int())
		winnerIDs = append(winnerIDs, fixture.GetStrings(listWinners(a), "#.participant.member.id")...)
	}
	require.Len(t, winnerIDs, 3)
	assert.NotEqual(t, winnerIDs[0], winnerIDs[1])
	assert.Equal(t, winnerIDs[0], winnerIDs[2])

	empty := s.waitForClosing(seriesID, 3)
	assert.Equal(t, "0", empty.Get("seriesPeriod.qualifierCount").Raw)
	assert.Empty(t, empty.Get("draws.nodes").Array())
	s.requireStatuses(seriesID, 3, map[string]string{winnerIDs[2]: "SITTING_OUT", winnerIDs[1]: "MISSED"})
	activities := s.listActivities(seriesID)
	assert.Equal(t, []string{"2030-01-07", "2030-01-08", "2030-01-09", "2030-01-10", "2030-01-11", "2030-01-12"},
		fixture.GetStrings(activities, "#.seriesPeriod.startsOn"))
	assert.Equal(t, "null", activities.Get("4.seriesPeriod.poolFixedAt").Raw, "January 11 is due at 13:00")
	s.RequireHealthy()
}

// lockFirstPeriodSQL blocks the transaction that fixes the pool, after it has inserted the participants.
const lockFirstPeriodSQL = `SELECT FROM draw_series_period ORDER BY starts_on LIMIT 1 FOR UPDATE`

func TestInterruptedPoolIsFixedAgainAndBlocksNoSignIn(t *testing.T) {
	s := startSite(t, "2030-01-07T12:00:00Z", "--role=api")
	seriesID := s.createSeries(`period: DAY`, 1)
	s.signIn("ann", "bo")
	s.SetClock("2030-01-09T12:00:00Z")
	lock := s.LockRows(lockFirstPeriodSQL)
	worker := s.StartInstance("--role=worker")
	lock.WaitForBlockedSession()
	s.signIn("ann")
	_, err := s.OpenDB().Exec(t.Context(), `
		SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`)
	require.NoError(t, err)
	lock.Release()
	failed := s.waitForActivity(seriesID, 0, "failing", func(a gjson.Result) bool { return a.Get("seriesPeriod.failing").Bool() })
	assert.Zero(t, failed.Get("participantCount").Int())
	worker.Stop()

	_, err = s.OpenDB().Exec(t.Context(), `UPDATE draw_series_period SET retry_at = now() WHERE retry_at IS NOT NULL`)
	require.NoError(t, err)
	s.StartInstance("--role=worker")
	drawn := s.waitForDraws(seriesID, 0, 1)
	assert.Equal(t, map[string]int{"ann": 1, "bo": 1}, getWeights(drawn))
	assert.Len(t, listWinners(drawn).Array(), 1)
	assert.False(t, drawn.Get("seriesPeriod.failing").Bool())
}

func TestPoolIncludesArchivedDays(t *testing.T) {
	s := startSite(t, "2030-12-31T12:00:00Z", "--role=api")
	seriesID := s.createSeries(`period: MONTH`, 1)
	s.admin.MustMutatef("endDrawSeries", "", "seriesId: %q", seriesID)
	s.signIn("ann")
	s.SetClock("2032-01-01T12:00:00Z")
	s.signIn("ann")
	assert.EqualValues(t, 1, s.queryProgress("ann", seriesID, 0).Get("days").Int())
	s.StartInstance("--role=worker")
	assert.Equal(t, map[string]int{"ann": 1}, getWeights(s.waitForDraws(seriesID, 0, 1)))
}

func TestScheduledDrawTakesItsPoolAtDrawTime(t *testing.T) {
	s := startSite(t, "2030-01-07T12:00:00Z")
	campaignID := s.admin.MustMutate("createCampaign", "campaign { id }",
		`title: "Week", startsOn: "2030-01-07", endsOn: "2030-01-13", condition: IN_TOTAL, days: 2, gift: {points: 5}`).Get("campaign.id")
	const schedule = `scheduledFor: "2030-01-10T00:00:00Z", `
	const cohortSource = `poolSource: {cohort: {anyOf: ["2030-01-07", "2030-01-08"]}, weightByDaysSigned: true}`
	fromCohort := s.admin.CreateActivity(fixture.ActivityOptions{Seats: []int{1}}).Publish()
	fromCampaign := s.admin.CreateActivity(fixture.ActivityOptions{Seats: []int{1}}).Publish()
	oversized := s.admin.CreateActivity(fixture.ActivityOptions{Seats: []int{5}}).Publish()
	empty := s.admin.CreateActivity(fixture.ActivityOptions{Seats: []int{5}}).Publish()

	for input, expectedCode := range map[string]string{
		cohortSource:                                "INVALID_INPUT",
		schedule + `poolSource: {}`:                 "INVALID_INPUT",
		schedule + `poolSource: {cohort: {}}`:       "BAD_USER_INPUT",
		schedule + `poolSource: {campaignId: 9999}`: "NOT_FOUND",
	} {
		assert.Equal(t, expectedCode, s.admin.Mutate("drawPrize", "", fromCohort.FormatDrawInput(0, input)).Code(), input)
	}
	assert.Equal(t, "FORBIDDEN", s.NewAPIKeyClient("HOST").Mutate("drawPrize", "", fromCohort.FormatDrawInput(0, schedule+cohortSource)).Code())

	cohortDrawID := fromCohort.RequestDraw(0, schedule+cohortSource)
	oversizedDrawID := oversized.RequestDraw(0, schedule+"count: 5, "+cohortSource)
	emptyDrawID := empty.RequestDraw(0, schedule+`poolSource: {cohort: {anyOf: ["2030-01-09"]}}`)
	campaignDrawID := fromCampaign.RequestDraw(0, fmt.Sprintf(`%s poolSource: {campaignId: %q}`, schedule, campaignID))
	s.signIn("ann")
	s.SetClock("2030-01-08T12:00:00Z")
	s.signIn("ann", "bo")
	s.SetClock("2030-01-10T00:00:00Z")
	assert.EqualValues(t, 2, fromCohort.WaitForDraw(cohortDrawID, "status", "COMPLETED").Get("poolSize").Int())
	assert.Equal(t, map[string]int{"ann": 2, "bo": 1}, getWeights(fromCohort.Query(activitySelection)))
	fromCampaign.WaitForDraw(campaignDrawID, "status", "COMPLETED")
	assert.Equal(t, map[string]int{"ann": 1}, getWeights(fromCampaign.Query(activitySelection)))
	assert.Len(t, oversized.WaitForDraw(oversizedDrawID, "status", "COMPLETED").Get("winners").Array(), 2)
	assert.JSONEq(t, `[{"held": 2, "remaining": 3}]`, oversized.Query("tiers { held remaining }").Get("tiers").Raw)
	empty.WaitForDraw(emptyDrawID, "status", "CANCELLED")
	s.RequireHealthy()
}

func TestQualifierTakesBackARefThatWasLinkedToAnotherMember(t *testing.T) {
	s := startSite(t, "2030-01-07T12:00:00Z")
	seriesID := s.createSeries(`period: DAY`, 1)
	s.signIn("ann")
	activityID := s.listActivities(seriesID).Get("0.id")
	s.admin.MustMutatef("addParticipantsFromCohort", "", `activityId: %s, filter: {anyOf: ["2030-01-07"]}`, activityID)
	s.admin.MustMutatef("addParticipants", "", `activityId: %s, participants: [{ref: "member:1", name: "Bo", memberId: "bo"}]`, activityID)
	s.admin.MustMutate("suspendMember", "", `memberId: "bo", reason: "Scripted"`)
	s.SetClock("2030-01-08T13:00:00Z")
	drawn := s.waitForDraws(seriesID, 0, 1)
	assert.Equal(t, map[string]int{"ann": 1}, getWeights(drawn))
	assert.EqualValues(t, 1, drawn.Get("seriesPeriod.qualifierCount").Int())
	s.RequireHealthy()
}

package checkin_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

// reportSignIn sends a sign-in that occurred at dateTime in UTC, such as "2030-01-31 23:59".
func (m *testMember) reportSignIn(expectedCode, dateTime string) *testMember {
	m.t.Helper()
	return m.requireCode(expectedCode, "signIn", `occurredAt: "%s:00Z"`, strings.Replace(dateTime, " ", "T", 1))
}

func TestLateSignInScenarios(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	for name, runScenario := range map[string]func(*testMember){
		"joins two runs and pays their reward once": func(m *testMember) {
			m.signInOnDates("2030-03-01", "2030-03-03").reportSignIn("", "2030-03-02 23:59").
				reportSignIn("ALREADY_SIGNED_IN", "2030-03-02 23:59").reportSignIn("ALREADY_SIGNED_IN", "2030-03-02 08:00").
				assertFields(fieldValues{"month": "SSS", "current": 3, "balance": 50})
		},
		"is accepted for exactly 72 hours": func(m *testMember) {
			m.setClock("2030-03-04 12:00").reportSignIn("DATE_OUTSIDE_WINDOW", "2030-03-01 11:59").reportSignIn("", "2030-03-01 12:00").
				assertFields(fieldValues{"month": "S..o", "current": 0})
		},
		"tolerates clock skew within the day": func(m *testMember) {
			m.server.SetClock("2030-03-01T23:59:45Z")
			m.reportSignIn("DATE_NOT_IN_PAST", "2030-03-02 00:00")
			m.server.SetClock("2030-03-01T23:58:45Z")
			m.reportSignIn("", "2030-03-01 23:59").setClock("2030-03-02 12:00").reportSignIn("DATE_NOT_IN_PAST", "2030-03-02 12:01").
				assertFields(fieldValues{"month": "So"})
		},
		"returns a freeze beyond the maximum": func(m *testMember) {
			m.signInOnDates("2030-03-01").grantFreezes(2).setClock("2030-03-03").grantFreezes(1).reportSignIn("", "2030-03-02 10:00").
				assertFields(fieldValues{"month": "SSo", "freezes": 3})
		},
		"moves the returned freeze to the next missed day": func(m *testMember) {
			m.signInOnDates("2030-03-01").grantFreezes(1).signInOnDates("2030-03-04").assertFields(fieldValues{"month": "SF.S"}).
				reportSignIn("", "2030-03-02 10:00").assertFields(fieldValues{"month": "SSFS", "current": 3, "freezes": 0, "balance": 50})
		},
		"uses no freeze on a day that ended before its grant": func(m *testMember) {
			m.setClock("2030-03-03").grantFreezes(1).setClock("2030-03-04 09:00").reportSignIn("", "2030-03-01 10:00").
				assertFields(fieldValues{"month": "S..o", "freezes": 1}).
				reportSignIn("", "2030-03-02 10:00").assertFields(fieldValues{"month": "SSFo", "freezes": 0, "current": 2})
		},
		"signs a rest day, and spans the rest days after it": func(m *testMember) {
			m.updateRules(`restWeekdays: [SATURDAY, SUNDAY]`).setClock("2030-03-04 09:00").reportSignIn("", "2030-03-01 10:00").
				reportSignIn("", "2030-03-03 10:00").assertFields(fieldValues{"month": "SZSo", "current": 2, "freezes": 0})
		},
		"leaves a made-up or imported day": func(m *testMember) {
			m.setClock("2030-03-03").adjustPoints(20).buyMakeUp("2030-03-01").importDates("2030-03-02").
				reportSignIn("ALREADY_SIGNED_IN", "2030-03-01 10:00").reportSignIn("ALREADY_SIGNED_IN", "2030-03-02 10:00").
				assertFields(fieldValues{"month": "RIo", "balance": 0})
		},
		"completes the previous month": func(m *testMember) {
			m.setClock("2030-04-01").importDates(listDates("2030-03-01", "2030-03-30")...).signIn().reportSignIn("", "2030-03-31 10:00").
				assertFields(fieldValues{"month": "S", "current": 32, "balance": 320})
		},
		"pays and dates by the rules of its instant": func(m *testMember) {
			m.setClock("2030-03-02 12:00").updateRules(`signInPoints: 7`).setClock("2030-03-03 12:00").updateRules(`signInPoints: 1000, dayStartHour: 6`).
				reportSignIn("", "2030-03-02 01:00").assertFields(fieldValues{"month": ".So", "balance": 10}).
				reportSignIn("", "2030-03-03 01:00").assertFields(fieldValues{"month": ".SS", "balance": 17})
		},
		"pays no step of the daily cycle twice": func(m *testMember) {
			m.updateRules(`dailyRewards: [5, 10, 50], streakRewards: []`).signInOnDates("2030-03-01").setClock("2030-03-03").
				reportSignIn("", "2030-03-02 10:00").assertFields(fieldValues{"balance": 15}).
				grantFreezes(1).signInOnDates("2030-03-04", "2030-03-05").assertFields(fieldValues{"month": "SSFSS", "balance": 70}).
				reportSignIn("", "2030-03-03 10:00").assertFields(fieldValues{"month": "SSSSS", "balance": 80})
		},
		"uses the zone of its instant": func(m *testMember) {
			m.setClock("2030-03-01 01:00").signInFromZone("Asia/Tokyo").setClock("2030-03-04 12:00").mustMutate("setTimeZone", `timeZone: "America/New_York"`).
				reportSignIn("", "2030-03-02 16:00").assertFields(fieldValues{"month": "S.So"})
		},
		"does not revert a later zone change": func(m *testMember) {
			m.signInOnDates("2030-03-01").setClock("2030-03-04 12:00").mustMutate("setTimeZone", `timeZone: "America/New_York"`).
				mustMutate("signIn", `occurredAt: "2030-03-02T16:00:00Z", timeZone: "Asia/Tokyo"`).
				assertFields(fieldValues{"month": "S.So", "timeZone": "America/New_York"})
		},
		"does not replace the zone of a later sign-in": func(m *testMember) {
			m.setClock("2030-03-04 12:00").signInFromZone("America/New_York").
				mustMutate("signIn", `occurredAt: "2030-03-01T16:00:00Z", timeZone: "Asia/Tokyo"`).
				requireCode("ALREADY_SIGNED_IN", "signIn", `occurredAt: "2030-03-01T16:00:00Z", timeZone: "Asia/Tokyo"`).
				assertFields(fieldValues{"month": ".S.S", "timeZone": "America/New_York"})
		},
		"applies its zone from its instant on": func(m *testMember) {
			m.signInOnDates("2030-03-01").setClock("2030-03-04 12:00").mustMutate("signIn", `occurredAt: "2030-03-02T16:00:00Z", timeZone: "Asia/Tokyo"`).
				reportSignIn("ALREADY_SIGNED_IN", "2030-03-02 17:00").assertFields(fieldValues{"month": "S.So", "timeZone": "Asia/Tokyo"})
		},
		"signs a date that has not begun after a move west": func(m *testMember) {
			m.setClock("2030-03-01 01:00").signInFromZone("Asia/Seoul").setClock("2030-03-01 20:00").mustMutate("setTimeZone", `timeZone: "America/Los_Angeles"`).
				reportSignIn("", "2030-03-01 16:00").assertFields(fieldValues{"month": "SS", "today": "2030-03-02"})
		},
		"gains no earlier day from a move west": func(m *testMember) {
			m.setClock("2030-03-01 16:00").signInFromZone("Asia/Seoul").mustMutate("setTimeZone", `timeZone: "America/Los_Angeles"`).
				setClock("2030-03-01 20:00").reportSignIn("ALREADY_SIGNED_IN", "2030-03-01 18:00")
		},
	} {
		t.Run(name, func(t *testing.T) {
			runScenario(newTestMember(t, server).setClock("2030-02-01").updateRules(defaultRules))
		})
	}
}

func TestLateSignInCountsInItsOwnPeriod(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	m := newTestMember(t, server).setClock("2030-03-30").updateRules(`pointsExpireAfterDays: 10`)
	m.admin.MustMutate("createCampaign", "", `title: "Weekend", startsOn: "2030-03-30", endsOn: "2030-03-31", gift: {points: 70}`)
	m.signIn().signInOnDates("2030-04-01") // A Monday.
	const input = `occurredAt: "2030-03-31T10:00:00Z"`
	require.Equal(t, "FORBIDDEN", m.client.Mutate("signIn", "", input).Code())

	payload := server.NewAPIKeyClient("CHECK_INS").MustMutatef("signIn", "date gifts { campaign { title } } entries { kind createdAt }", "memberId: %q, %s", m.id, input)

	require.JSONEq(t, `["2030-03-31", ["Weekend"], ["SIGN_IN", "CAMPAIGN_GIFT"], "2030-03-31T10:00:00Z"]`,
		payload.Get("[date,gifts.#.campaign.title,entries.#.kind,entries.0.createdAt]").Raw)
	state := m.client.MustExecute(`{
		me { expiringPoints { amount expiresOn } }
		week: leaderboard(by: POINTS_THIS_WEEK) { me { score } }
		month: leaderboard(by: POINTS_THIS_MONTH) { me { score } }
		ever: leaderboard(by: POINTS_EVER) { me { score } }
	}`)
	require.JSONEq(t, `[10, 10, 100, {"amount": 80, "expiresOn": "2030-04-10"}]`, state.Get("[week.me.score,month.me.score,ever.me.score,me.expiringPoints.1]").Raw)
	require.EqualValues(t, 1, m.admin.MustExecute(`{ cohort(filter: {allOf: ["2030-03-31"]}) { count } }`).Get("cohort.count").Int())
	server.RequireHealthy()

	_, err := server.OpenDB().Exec(t.Context(), `UPDATE ledger_entry SET kind = 'STREAK_REWARD', note = '3-day streak'`)
	require.NoError(t, err)
	report, err := server.RunCommand("doctor")
	require.Error(t, err)
	require.Contains(t, report, `the reward "3-day streak" was paid 3 times in 2030-03`)
}

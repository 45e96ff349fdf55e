// Package checkin_test tests sign-ins, streaks, make-ups, freezes and history imports.
package checkin_test

import (
	"crypto/rand"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/e2e/fixture"
)

type vars = fixture.Vars

const defaultRules = `timeZone: "UTC", dayStartHour: 0, restWeekdays: [], signInPoints: 10, dailyRewards: [],
	streakRewards: [{days: 3, points: 20}, {days: 7, points: 50}, {days: 15, points: 100}], rewardScope: MONTH,
	fullMonthPoints: 300, retroactivePrices: [20, 40, 80], retroactiveWindowDays: 0,
	maxFreezes: 2, freezePrice: 100, freezeEveryDays: 0, restDaysPerYear: 14`

const memberStateQuery = `{
	me { today timeZone balance lifetimePoints restDaysRemaining }
	streak {
		current thisMonth longest total signedInToday freezes nextDayStartsAt endsAt todayPays cycleDay
		nextReward { days points daysToGo date }
	}
	calendar { retroactiveRemaining retroactivePrice days { status } }
}`

var statusSymbols = map[string]string{
	"SIGNED": "S", "RETROACTIVE": "R", "IMPORTED": "I", "FROZEN": "F", "REST": "Z", "MISSED": ".", "OPEN": "o", "FUTURE": "",
}

// testMember is one member of a sandbox. Its methods return the receiver, so that steps can be chained.
type testMember struct {
	t      testing.TB
	id     string
	server *fixture.Server
	client *fixture.Client
	admin  *fixture.Client
}

func newTestMember(t testing.TB, server *fixture.Server) *testMember {
	id := "sample-" + rand.Text()[:8]
	return &testMember{t: t, id: id, server: server, client: server.NewMemberClient(id), admin: server.NewAdminClient()}
}

// setClock freezes the sandbox clock at dateTime in UTC: "2030-01-31 23:59", or "2030-01-31" for noon.
func (m *testMember) setClock(dateTime string) *testMember {
	if len(dateTime) == len(time.DateOnly) {
		dateTime += " 12:00"
	}
	m.server.SetClock(strings.Replace(dateTime, " ", "T", 1) + ":00Z")
	return m
}

func (m *testMember) updateRules(input string) *testMember {
	m.t.Helper()
	m.admin.MustMutate("updateRules", "", input)
	return m
}

func (m *testMember) mustMutate(name, inputFormat string, args ...any) *testMember {
	m.t.Helper()
	return m.requireCode("", name, inputFormat, args...)
}

// requireCode sends the mutation name as an admin, with the member's ID added to its input, and
// requires expectedCode. An empty expectedCode requires success.
func (m *testMember) requireCode(expectedCode, name, inputFormat string, args ...any) *testMember {
	m.t.Helper()
	reply := m.admin.Mutatef(name, "", "memberId: %q, %s", m.id, fmt.Sprintf(inputFormat, args...))
	require.Equal(m.t, expectedCode, reply.Code(), "%s: %s", name, reply.Raw)
	return m
}

func (m *testMember) signIn() *testMember { return m.mustMutate("signIn", "") }

func (m *testMember) signInFromZone(zone string) *testMember {
	return m.mustMutate("signIn", "timeZone: %q", zone)
}

func (m *testMember) signInOnDates(dates ...string) *testMember {
	for _, date := range dates {
		m.setClock(date).signIn()
	}
	return m
}

func (m *testMember) buyMakeUp(date string) *testMember {
	return m.mustMutate("retroactiveSignIn", "date: %q", date)
}

func (m *testMember) adjustPoints(amount int) *testMember {
	return m.mustMutate("adjustPoints", `amount: %d, reason: "Sample", idempotencyKey: %q`, amount, rand.Text())
}

func (m *testMember) grantFreezes(count int) *testMember {
	return m.mustMutate("grantFreezes", `count: %d, idempotencyKey: %q`, count, rand.Text())
}

const importMutation = `mutation($members: [MemberHistoryInput!]!) {
	importSignIns(input: {members: $members}) { imported userErrors { code field message } }
}`

func (m *testMember) importDates(dates ...string) *testMember {
	m.t.Helper()
	m.admin.MustExecute(importMutation, vars{"members": []vars{{"memberId": m.id, "dates": dates}}})
	return m
}

// fieldValues maps a path under any root field of memberStateQuery to its value. The key "month" is
// the calendar up to today, with one of statusSymbols for each day.
type fieldValues map[string]any

func (m *testMember) assertFields(expected fieldValues) *testMember {
	m.t.Helper()
	state := m.client.MustExecute(memberStateQuery)
	for name, expectedValue := range expected {
		actual := gjson.Get(state.Raw, "*."+name).String()
		if name == "month" {
			actual = formatMonth(state.Get("calendar.days"))
		}
		assert.Equal(m.t, fmt.Sprint(expectedValue), actual, "%s on %s", name, state.Get("me.today"))
	}
	return m
}

func formatMonth(days gjson.Result) string {
	var month strings.Builder
	for _, status := range days.Get("#.status").Array() {
		month.WriteString(statusSymbols[status.String()])
	}
	return month.String()
}

// listDates returns the dates in the inclusive range [from, to].
func listDates(from, to string) []string {
	var dates []string
	day, _ := time.Parse(time.DateOnly, from)
	for ; day.Format(time.DateOnly) <= to; day = day.AddDate(0, 0, 1) {
		dates = append(dates, day.Format(time.DateOnly))
	}
	return dates
}

// runScenarios runs scenarios sequentially on one server, each with a new member and defaultRules.
func runScenarios(t *testing.T, scenarios map[string]func(*testMember)) {
	t.Parallel()
	server := fixture.StartServer(t)
	for name, runScenario := range scenarios {
		t.Run(name, func(t *testing.T) { runScenario(newTestMember(t, server).updateRules(defaultRules)) })
	}
}

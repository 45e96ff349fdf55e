package checkin_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

func TestMutationPayloadsMatchQueryResults(t *testing.T) {
	t.Parallel()
	m := newTestMember(t, fixture.StartServer(t)).updateRules(`retroactiveWindowDays: 9`).signInOnDates("2030-01-29", "2030-01-30").setClock("2030-02-01")
	const streak, calendar, entry = `streak { id current }`, `{ id days { status } }`, `{ id kind amount balanceAfter date createdAt }`

	signedIn := m.client.MustMutate("signIn", "date member { "+streak+" calendar "+calendar+" }", "")
	queried := m.client.MustExecute(`{ ` + streak + ` calendar ` + calendar + ` }`)
	require.Equal(t, "2030-02-01", signedIn.Get("date").String())
	require.JSONEq(t, queried.Raw, signedIn.Get("member").Raw)

	makeUp := m.client.MustMutate("retroactiveSignIn", "calendar "+calendar+" entries "+entry, `date: "2030-01-31"`)
	queried = m.client.MustExecute(`{ calendar(month: "2030-01") ` + calendar + ` me { ledger(first: 2) { nodes ` + entry + ` } } }`)
	require.JSONEq(t, queried.Get("calendar").Raw, makeUp.Get("calendar").Raw)
	require.JSONEq(t, queried.Get("me.ledger.nodes|@reverse").Raw, makeUp.Get("entries").Raw)
	require.JSONEq(t, `[["RETROACTIVE_SIGN_IN", -20, "2030-01-31"], ["STREAK_REWARD", 20, "2030-01-31"]]`, makeUp.Get("entries.#.[kind,amount,date]").Raw)

	rejected := m.client.Mutate("signIn", "date entries { id } member { balance }", "")
	m.client.RequireUserError(rejected, "ALREADY_SIGNED_IN")
	require.JSONEq(t, `{"date": null, "entries": [], "member": {"balance": 30}}`, rejected.Payload().Get("{date,entries,member}").Raw)
}

func TestCalendarDaysReportMakeUpAvailabilityAndReward(t *testing.T) {
	t.Parallel()
	m := newTestMember(t, fixture.StartServer(t)).updateRules(`retroactiveWindowDays: 4`).signInOnDates("2030-03-02", "2030-03-04").setClock("2030-03-06")
	m.mustMutate("bookRestDays", `from: "2030-03-07", to: "2030-03-07"`)

	days := m.client.MustExecute(`{ calendar { days { retroactiveAvailable retroactiveRefusal retroactiveEarns restDay } } }`).Get("calendar.days.#.@values").Array()

	for i, expected := range []string{
		`[false, "DATE_OUTSIDE_WINDOW", null, false]`, `[false, "ALREADY_SIGNED_IN", null, false]`, `[true, null, 20, false]`,
		`[false, "ALREADY_SIGNED_IN", null, false]`, `[true, null, 0, false]`, `[false, "DATE_NOT_IN_PAST", null, false]`,
		`[false, "DATE_NOT_IN_PAST", null, true]`,
	} {
		require.JSONEq(t, expected, days[i].Raw, "March %d", i+1)
	}
}

func TestTenYearsOfHistoryAreQueryable(t *testing.T) {
	t.Parallel()
	m := newTestMember(t, fixture.StartServer(t)).setClock("2030-01-01").importDates(listDates("2020-01-01", "2029-12-31")...).signIn().signInOnDates("2033-05-05")

	history := m.client.MustExecute(`{
		signInCount(from: "2023-12-31", to: "2025-01-01")
		calendar(month: "2020-02") { signedDays }
		calendarYear(year: 2030) { signedDays months { signedDays } }
		streak { longest total }
	}`)

	require.JSONEq(t, `[368, 29, 1, [1,0,0,0,0,0,0,0,0,0,0,0], 3654, 3655]`,
		history.Get(`[signInCount,calendar.signedDays,calendarYear.signedDays,calendarYear.months.#.signedDays,streak.longest,streak.total]`).Raw)
	require.Equal(t, "BAD_USER_INPUT", m.client.Execute(`{ signInCount(from: "2030-01-02", to: "2030-01-01") }`).Code())
	require.Equal(t, "BAD_USER_INPUT", m.client.Execute(`{ calendarYear(year: 2000000000) { id } }`).Code())
}

func TestSignInIsPushedToSubscriberOnAnotherInstance(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	m := newTestMember(t, server)
	subscription := server.StartInstance().NewMemberClient(m.id).Subscribe(`subscription { memberUpdates { balance streak { signedInToday } } }`)
	require.JSONEq(t, `{"balance": 0, "streak": {"signedInToday": false}}`, subscription.ReadData().Get("memberUpdates").Raw)

	m.signIn()

	require.JSONEq(t, `{"balance": 10, "streak": {"signedInToday": true}}`, subscription.ReadData().Get("memberUpdates").Raw)
}

func TestMemberCannotAccessAnotherMember(t *testing.T) {
	t.Parallel()
	client := fixture.StartServer(t).NewMemberClient("sample-self")
	for _, operation := range []string{
		`{ streak(memberId: "other") { id } }`, `{ calendar(memberId: "other") { id } }`, `{ calendarYear(memberId: "other") { id } }`,
		`{ signInCount(from: "2030-01-01", to: "2030-01-01", memberId: "other") }`,
		`mutation { signIn(input: {memberId: "other"}) { date } }`,
		`mutation { updateProfile(input: {memberId: "other"}) { member { id } } }`,
	} {
		require.Equal(t, "FORBIDDEN", client.Execute(operation).Code(), operation)
	}
}

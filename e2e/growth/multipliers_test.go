package growth_test

import (
	"crypto/rand"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

// doubleWeekendInput covers Saturday, 5 January 2030, and Sunday.
const doubleWeekendInput = `title: "Double weekend", percent: 200, startsOn: "2030-01-05", endsOn: "2030-01-06"`

func (s *site) createMultiplier(input string) string {
	s.t.Helper()
	return s.admin.MustMutate("createMultiplier", "multiplier { id }", input).Get("multiplier.id").String()
}

// mutateAndListEntries sends mutation as an admin, and returns its entries as a JSON array of [kind, amount, multiplierPercent].
func (s *site) mutateAndListEntries(mutation, input string) string {
	s.t.Helper()
	return s.admin.MustMutate(mutation, "entries { kind amount multiplierPercent }", input).Get("entries.#.[kind,amount,multiplierPercent]").Raw
}

func TestMultiplierOnSignIns(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.updateRules(`signInPoints: 5, streakRewards: [{days: 2, points: 20}]`)
	s.createMultiplier(doubleWeekendInput)
	s.createMultiplier(`title: "Half more", percent: 150, startsOn: "2030-01-06", endsOn: "2030-01-07"`)
	s.createMultiplier(`title: "Tasks only", percent: 900, startsOn: "2030-01-04", endsOn: "2030-01-04", appliesToSignIns: false`)

	require.Equal(t, `[[5,0,null],[10,0,200],[10,0,200],[8,0,150],[5,0,null]]`, s.admin.MustExecute(
		`{ rewardPreview(month: "2030-01") { points bonusPoints multiplierPercent } }`).Get("rewardPreview.[3,4,5,6,7].#.[points,bonusPoints,multiplierPercent]").Raw)

	s.setClock("2030-01-04")
	require.Equal(t, `[["SIGN_IN",5,null]]`, s.mutateAndListEntries("signIn", `memberId: "ada"`))

	// It is already Saturday for a member in Auckland. Moving west again does not reopen that date.
	require.Equal(t, `[["SIGN_IN",10,200]]`, s.mutateAndListEntries("signIn", `memberId: "kiwi", timeZone: "Pacific/Auckland"`))
	s.admin.MustMutate("setTimeZone", "", `memberId: "kiwi", timeZone: "America/Los_Angeles"`)
	s.setClock("2030-01-05T20:00").admin.RequireUserError(s.admin.Mutate("signIn", "", `memberId: "kiwi"`), "ALREADY_SIGNED_IN")

	s.assertFields("ada", "streak { todayPays } multipliers { title } calendar { multipliedDays { date percent } }", `{
		"streak": {"todayPays": 30}, "multipliers": [{"title": "Double weekend"}, {"title": "Half more"}],
		"calendar": {"multipliedDays": [{"date": "2030-01-05", "percent": 200}, {"date": "2030-01-06", "percent": 200}, {"date": "2030-01-07", "percent": 150}]}}`)
	require.Equal(t, `[["SIGN_IN",10,200],["STREAK_REWARD",20,null]]`, s.mutateAndListEntries("signIn", `memberId: "ada"`))

	s.setClock("2030-01-07")
	require.Equal(t, `[["SIGN_IN",8,150]]`, s.mutateAndListEntries("signIn", `memberId: "ada"`))
	require.Equal(t, `[]`, s.mutateAndListEntries("retroactiveSignIn", `memberId: "ada", date: "2030-01-06"`))
	s.assertFields("ada", "balance ledger(first: 1) { nodes { note multiplierPercent } } calendar { multipliedDays { date } }",
		`{"balance": 43, "ledger": {"nodes": [{"note": "Half more", "multiplierPercent": 150}]}, "calendar": {"multipliedDays": [{"date": "2030-01-07"}]}}`)
	s.RequireHealthy()
}

func TestEditedMultiplierPaysLateSignInsAsOfTheirInstant(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	id := s.setClock("2030-01-05T08:00").createMultiplier(doubleWeekendInput)
	s.setClock("2030-01-05T12:00").signIn("early")
	s.admin.MustMutatef("updateMultiplier", "", `multiplierId: %q, percent: 300`, id)
	s.signIn("later")
	s.setClock("2030-01-05T16:00").admin.MustMutatef("updateMultiplier", "", `multiplierId: %q, cancelled: true`, id)
	s.assertFields("early", "balance multipliers { id }", `{"balance": 20, "multipliers": []}`)
	s.assertFields("later", "balance", `{"balance": 30}`)

	// A new instance loads the revisions from the database.
	s.setClock("2030-01-08T06:00").admin = s.StartInstance().NewAdminClient()
	for hour, expected := range map[string]string{"07": `10,null`, "09": `20,200`, "13": `30,300`, "17": `10,null`} {
		require.Equal(t, `[["SIGN_IN",`+expected+`]]`,
			s.mutateAndListEntries("signIn", fmt.Sprintf(`memberId: "at-%s", occurredAt: "2030-01-05T%[1]s:00:00Z"`, hour)), "hour %s", hour)
	}

	s.admin.MustMutatef("updateMultiplier", "", `multiplierId: %q, title: "Ended"`, id)
	s.requireFieldError("INVALID_INPUT", "endsOn", "updateMultiplier", fmt.Sprintf(`multiplierId: %q, endsOn: "2030-01-07"`, id))
	s.requireFieldError("NOT_FOUND", "multiplierId", "updateMultiplier", `multiplierId: "999"`)
	const futureDates = `startsOn: "2030-02-01", endsOn: "2030-02-02"`
	for input, expectedField := range map[string]string{
		`title: " ", percent: 200, ` + futureDates:                                                 "title",
		`title: "X", percent: 100, ` + futureDates:                                                 "percent",
		`title: "X", percent: 10001, ` + futureDates:                                               "percent",
		`title: "X", percent: 200, appliesToSignIns: false, appliesToTasks: false, ` + futureDates: "appliesToSignIns",
		`title: "X", percent: 200, startsOn: "2030-02-02", endsOn: "2030-02-01"`:                   "endsOn",
		doubleWeekendInput: "endsOn",
	} {
		s.requireFieldError("INVALID_INPUT", expectedField, "createMultiplier", input)
	}
	codeCounts := fixture.CountCodes(fixture.RunConcurrently(101, func(int) fixture.Reply {
		return s.admin.Mutate("createMultiplier", "", `title: "X", percent: 200, `+futureDates)
	}))
	require.Equal(t, map[string]int{"": 100, "INVALID_INPUT": 1}, codeCounts)
}

func TestMultiplierOnTasks(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.createMultiplier(doubleWeekendInput)
	createTask := func(input string) string {
		return s.admin.MustMutate("createTask", "task { id }", input).Get("task.id").String()
	}
	dailyID := createTask(`title: "Read", kind: DAILY, points: 15, target: 2`)
	oneOffID := createTask(`title: "Review", kind: ONE_OFF, points: 50, payout: ON_CLAIM`)
	reportProgress := func(taskID, memberID string, count int) {
		s.admin.MustMutatef("reportTaskProgress", "", `taskId: %q, memberId: %q, count: %d, idempotencyKey: %q`, taskID, memberID, count, rand.Text())
	}
	claimReward := func(memberID string) string {
		return s.admin.MustMutatef("claimTaskReward", "entry { amount multiplierPercent }", `taskId: %q, memberId: %q`, oneOffID, memberID).Get("entry.[amount,multiplierPercent]").Raw
	}

	s.setClock("2030-01-04")
	reportProgress(oneOffID, "friday", 1)
	// Before a first sign-in, zone changes relabel the day. Its task keeps the multiplier of the date on which it began.
	reportProgress(dailyID, "traveller", 1)
	s.admin.MustMutate("setTimeZone", "", `memberId: "traveller", timeZone: "Pacific/Auckland"`)
	reportProgress(dailyID, "traveller", 1)
	s.admin.MustMutate("setTimeZone", "", `memberId: "traveller", timeZone: "UTC"`)

	s.setClock("2030-01-05")
	reportProgress(dailyID, "traveller", 2)
	s.admin.MustMutate("setTimeZone", "", `memberId: "traveller", timeZone: "Pacific/Auckland"`)
	reportProgress(dailyID, "traveller", 2)
	require.Equal(t, []string{"DAILY_TASK 30", "DAILY_TASK 15"}, s.listLedgerEntries("traveller", ""))

	s.assertFields("friday", "tasks { pays multiplierPercent }", `{"tasks": [{"pays": 30, "multiplierPercent": 200}, {"pays": 50, "multiplierPercent": null}]}`)
	reportProgress(oneOffID, "friday", 1)
	require.Equal(t, `[50,null]`, claimReward("friday"))
	reportProgress(oneOffID, "saturday", 1)

	s.setClock("2030-02-01").assertFields("saturday", "tasks { pays }", `{"tasks": [{"pays": 15}, {"pays": 100}]}`)
	require.Equal(t, `[100,200]`, claimReward("saturday"))
	s.RequireHealthy()
}

package gifts_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

const awardsSelection = `awards { nodes { prizeName status source { kind title } } }`

func TestEveryRewardPaysAGift(t *testing.T) {
	s := startSite(t)
	mugID := s.createPrize("Mug")
	s.admin.MustMutatef("updateRules", "", `streakRewards: [{days: 31, gift: {points: 5, freezes: 9, prizeId: %q}}], fullMonthGift: {prizeId: %[1]q}`, mugID)
	s.admin.MustMutatef("createCampaign", "", `title: "Last day", startsOn: "2030-01-31", endsOn: "2030-01-31", gift: {points: 100, prizeId: %q}`, mugID)
	taskID := s.admin.MustMutatef("createTask", "task { id }", `title: "Review", kind: ONE_OFF, gift: {prizeId: %q}`, mugID).Get("task.id")
	var dates string
	for day := 1; day <= 30; day++ {
		dates += fmt.Sprintf(`"2030-01-%02d" `, day)
	}
	s.SetClock("2030-01-31T12:00:00Z")
	s.admin.MustMutatef("importSignIns", "", `members: [{memberId: "ada", dates: [%s]}]`, dates)

	payload := s.NewMemberClient("ada").MustMutate("signIn", "freezesEarned entries { amount } awards { id }", "")
	require.Equal(t, `[2,[10,5,100],3]`, payload.Get("[freezesEarned,entries.#.amount,awards.#]").Raw)
	for _, key := range []string{"first", "first", "second"} {
		s.admin.MustMutatef("reportTaskProgress", "", `taskId: %q, memberId: "ada", idempotencyKey: %q`, taskID, key)
	}
	s.assertFields("ada", "lifetimePoints "+awardsSelection, `{"lifetimePoints": 115, "awards": {"nodes": [
		{"prizeName": "Mug", "status": "UNCLAIMED", "source": {"kind": "TASK", "title": "Review"}},
		{"prizeName": "Mug", "status": "UNCLAIMED", "source": {"kind": "CAMPAIGN", "title": "Last day"}},
		{"prizeName": "Mug", "status": "UNCLAIMED", "source": {"kind": "FULL_MONTH", "title": "2030-01"}},
		{"prizeName": "Mug", "status": "UNCLAIMED", "source": {"kind": "STREAK_REWARD", "title": "31-day streak"}}]}}`)
	s.RequireHealthy()
}

func TestFieldsThatNameOnlyPointsKeepTheOtherParts(t *testing.T) {
	s := startSite(t)
	mugID := s.createPrize("Mug")
	const giftSelection = "{ points freezes prize { name } }"
	s.admin.MustMutatef("updateRules", "", `streakRewards: [{days: 3, gift: {points: 5, prizeId: %q}}], fullMonthGift: {points: 7, freezes: 1}`, mugID)
	rules := s.admin.MustMutate("updateRules", "rules { fullMonthPoints fullMonthGift "+giftSelection+" streakRewards { points gift "+giftSelection+" } }",
		`streakRewards: [{days: 3, points: 6}], fullMonthPoints: 8`)
	require.JSONEq(t, `{"fullMonthPoints": 8, "fullMonthGift": {"points": 8, "freezes": 1, "prize": null},
		"streakRewards": [{"points": 6, "gift": {"points": 6, "freezes": 0, "prize": {"name": "Mug"}}}]}`, rules.Get("rules").Raw)

	s.admin.RequireUserError(s.admin.Mutatef("deletePrize", "", "prizeId: %q", mugID), "PRIZE_IN_USE")
	s.admin.MustMutate("updateRules", "", `streakRewards: [{days: 3, gift: {points: 6}}]`)
	s.admin.MustMutatef("deletePrize", "", "prizeId: %q", mugID)

	taskID := s.admin.MustMutate("createTask", "task { id }", `title: "Read", kind: DAILY, points: 3, gift: {freezes: 1}`).Get("task.id")
	task := s.admin.MustMutatef("updateTask", "task { points gift "+giftSelection+" }", `taskId: %q, points: 4`, taskID)
	require.JSONEq(t, `{"points": 4, "gift": {"points": 4, "freezes": 1, "prize": null}}`, task.Get("task").Raw)

	pointsPrizeID := s.admin.MustMutate("createPrize", "prize { id }", `name: "1,000 points", points: 1000`).Get("prize.id").String()
	for _, test := range []struct{ mutation, input, expectedCode, expectedField string }{
		{"updateRules", `streakRewards: [{days: 2, points: 1}, {days: 3, gift: {prizeId: "999"}}]`, "NOT_FOUND", "streakRewards.1.gift.prizeId"},
		{"updateRules", `streakRewards: [{days: 2, points: 1, gift: {points: 2}}]`, "INVALID_INPUT", "streakRewards.0.points"},
		{"updateRules", `fullMonthGift: {freezes: -1}`, "INVALID_INPUT", "fullMonthGift.freezes"},
		{"updateRules", `fullMonthGift: {spins: 1}`, "INVALID_INPUT", "fullMonthGift.wheelId"},
		{"updateRules", `fullMonthGift: {prizeId: ` + pointsPrizeID + `}`, "INVALID_INPUT", "fullMonthGift.prizeId"},
		{"createTask", `title: "Read", kind: DAILY`, "INVALID_INPUT", "points"},
		{"createTask", `title: "Read", kind: DAILY, gift: {wheelId: "1"}`, "INVALID_INPUT", "gift.spins"},
		{"createPrize", `name: "Debt", points: -1`, "INVALID_INPUT", "points"},
	} {
		require.Regexp(t, "^"+test.expectedField+":", s.admin.RequireUserError(s.admin.Mutate(test.mutation, "", test.input), test.expectedCode))
	}
}

func TestUndoingFutureDatesCancelsTheirAwards(t *testing.T) {
	s := startSite(t)
	s.admin.MustMutate("updateRules", "", "rewardScope: UNBROKEN")
	s.rewardFirstSignIn(s.createPrize("Mug"))
	s.SetClock("2030-01-20T12:00:00Z")
	awardID := s.signIn("ada").Get("0.id")
	s.SetClock("2030-01-01T12:00:00Z")
	s.admin.MustMutate("undoFutureDates", "", "")
	s.admin.RequireUserError(s.admin.Mutatef("handOverAward", "", "awardId: %q", awardID), "CLAIM_CLOSED")
	s.signIn("ada")
	require.Equal(t, `[["UNCLAIMED",null],["CANCELLED",null]]`, s.queryCodes("ada"))
	require.EqualValues(t, 1, s.admin.MustExecute(`{ handOvers { totalCount } }`).Get("handOvers.totalCount").Int())
}

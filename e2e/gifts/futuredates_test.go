package gifts_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestGiftsOfUndoneDaysArePaidOnce(t *testing.T) {
	s := startSite(t)
	wheelID := s.admin.MustMutate("createWheel", "wheel { id }",
		`name: "Lucky", price: 5, slices: [{label: "Point", weight: 1, gift: {points: 1}}, {label: "Thanks", weight: 1, fallback: true}]`).Get("wheel.id")
	stepPrizeID, streakPrizeID := s.createPrize("Voucher", "STEP-1", "STEP-2", "STEP-3"), s.createPrize("Coupon", "STREAK-1", "STREAK-2")
	// The reward for 2 days has neither a ledger entry nor an award.
	s.admin.MustMutatef("updateRules", "", `rewardScope: UNBROKEN, maxFreezes: 20, freezeEveryDays: 2, streakRewards: [
		{days: 1, gift: {points: 7, prizeId: %q}}, {days: 2, gift: {freezes: 2, spins: 10, wheelId: %q}}]`, streakPrizeID, wheelID)
	s.admin.MustMutatef("createCampaign", "", `title: "January", startsOn: "2030-01-01", endsOn: "2030-01-31", condition: IN_TOTAL, steps: [
		{days: 1, gift: {freezes: 4, spins: 1, wheelId: %[1]q, prizeId: %[2]q}}, {days: 2, gift: {spins: 2, wheelId: %[1]q}}, {days: 3, gift: {prizeId: %[2]q}}]`,
		wheelID, stepPrizeID)
	s.admin.MustMutate("grantFreezes", "", `memberId: "ada", count: 1, idempotencyKey: "own"`)
	signInOnDays := func(days ...int) {
		for _, day := range days {
			s.SetClock(fmt.Sprintf("2030-01-%02dT12:00:00Z", day))
			s.signIn("ada")
		}
	}
	assertHoldings := func(balance, freezeCount, spinCount int) {
		t.Helper()
		s.assertFields("ada", "balance streak { freezes } wheels { freeSpins }",
			fmt.Sprintf(`{"balance": %d, "streak": {"freezes": %d}, "wheels": [{"freeSpins": %d}]}`, balance, freezeCount, spinCount))
	}
	const firstCodes = `["ISSUED","STEP-1"],["ISSUED","STREAK-1"]]`

	signInOnDays(20, 21)
	assertHoldings(27, 8, 13)
	s.SetClock("2030-01-01T12:00:00Z")
	s.admin.MustMutate("undoFutureDates", "", "")
	assertHoldings(0, 1, 0)

	signInOnDays(1, 2)
	assertHoldings(27, 8, 13)
	require.Equal(t, `[`+firstCodes, s.queryCodes("ada"))
	signInOnDays(3)
	require.Equal(t, `[["ISSUED","STEP-2"],`+firstCodes, s.queryCodes("ada"), "a code that was kept replaces one prize only")
	s.WaitForJournal()
	s.RequireHealthy()
}

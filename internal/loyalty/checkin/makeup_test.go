package checkin

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/points"
	"luckyday/internal/loyalty/rules"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
)

func TestMakeUpChecks(t *testing.T) {
	weekWindow := rules.Change{RetroactiveWindowDays: new(7)}
	noMakeUps := rules.Change{RetroactivePrices: []int64{}}
	// Today is March 4, and only March 2 is signed. With a balance of 0, a row also checks that its
	// code takes precedence over INSUFFICIENT_POINTS.
	for _, test := range []struct {
		name         string
		rules        rules.Change
		date         calendar.Date
		balance      int64
		expectedCode apperror.Code
	}{
		{name: "first day of the month", date: march1, balance: 20},
		{name: "today", date: march1 + 3, expectedCode: DateNotInPast},
		{name: "previous month", date: march1 - 1, expectedCode: DateOutsideWindow},
		{name: "first day of a 7-day window", rules: weekWindow, date: march1 - 4, balance: 20},
		{name: "day before a 7-day window", rules: weekWindow, date: march1 - 5, expectedCode: DateOutsideWindow},
		{name: "signed day precedes the limit", rules: noMakeUps, date: march1 + 1, expectedCode: AlreadySignedIn},
		{name: "limit of 0", rules: noMakeUps, date: march1, expectedCode: RetroactiveLimitReached},
		{name: "balance below the price", date: march1, balance: 19, expectedCode: points.InsufficientPoints},
	} {
		t.Run(test.name, func(t *testing.T) {
			m, _ := playDays(t, test.rules, march1, ".S..")
			m.Balance = test.balance
			_, err := makeUpDay(member.NewDetached(m), test.date, nil)
			assertCode(t, test.expectedCode, err)
		})
	}
}

func TestMakeUpPricesCountPurchasesInCurrentMonth(t *testing.T) {
	m, _ := playDays(t, rules.Change{RetroactiveWindowDays: new(365)}, march1, ".")
	m.Balance = 1000
	// The dates are in February and not adjacent, so they earn no reward.
	for i, expectedPrice := range []int64{20, 40, 80} {
		day, err := makeUpDay(member.NewDetached(m), february1+calendar.Date(2*i), nil)
		require.NoError(t, err)
		require.Equal(t, -expectedPrice, sumAmounts(day))
	}
	_, err := makeUpDay(member.NewDetached(m), march1-1, nil)
	assertCode(t, RetroactiveLimitReached, err)

	m.AdvanceToTime(rules.Versions{{Rules: *m.Rules}}, (march1.Month() + 1).FirstDate().Time())
	require.Equal(t, []int64{20, 40, 80}, getRemainingPrices(m), "prices in April")
}

func TestMakeUpAndRepairRewards(t *testing.T) {
	const firstPrice = 20
	// Each row signs the first '.' of days.
	for _, test := range []struct {
		name           string
		days           string
		expectedReward int64
	}{
		{name: "no daily points", days: ".S", expectedReward: 0},
		{name: "joined run reaches 3 days", days: "S.S", expectedReward: 20},
		{name: "joined run reaches 7 days", days: "SSS.SSS", expectedReward: 50},
		{name: "month completed", days: "." + strings.Repeat("S", 27), expectedReward: 300},
		{name: "15 days and month completed", days: strings.Repeat("S", 14) + "." + strings.Repeat("S", 13), expectedReward: 400},
	} {
		t.Run(test.name, func(t *testing.T) {
			m, _ := playDays(t, rules.Change{}, february1, test.days)
			m.Balance = firstPrice
			date := february1 + calendar.Date(strings.Index(test.days, "."))
			require.Equal(t, &test.expectedReward, Day{Date: date, member: m, windowStart: getWindowStart(m)}.RetroactiveEarns(), "preview")

			makeUp, err := makeUpDay(member.NewDetached(m.Clone()), date, nil)
			require.NoError(t, err)
			require.Equal(t, test.expectedReward-firstPrice, sumAmounts(makeUp), "make-up")

			repair, err := repairDay(member.NewDetached(m), date, "outage")
			require.NoError(t, err)
			require.Equal(t, test.expectedReward, sumAmounts(repair), "repair")
			require.Len(t, getRemainingPrices(m), 3, "make-ups remaining after a repair")
		})
	}
}

func TestRepairWindowIs365Days(t *testing.T) {
	m, _ := playDays(t, rules.Change{}, march1, ".")
	_, err := repairDay(member.NewDetached(m), march1-366, "outage")
	assertCode(t, DateOutsideWindow, err)
	_, err = repairDay(member.NewDetached(m), march1-365, "outage")
	require.NoError(t, err)
}

package checkin

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/internal/loyalty/rules"
)

func TestFullMonthReward(t *testing.T) {
	for _, test := range []struct {
		name               string
		rules              rules.Change
		days               string
		expectedLastPoints int64
	}{
		{name: "every day signed", days: strings.Repeat("S", 28), expectedLastPoints: 310},
		{name: "one day missed", days: "." + strings.Repeat("S", 27), expectedLastPoints: 10},
		{name: "one day frozen", rules: rules.Change{FreezeEveryDays: new(1)}, days: "S." + strings.Repeat("S", 26), expectedLastPoints: 10},
	} {
		t.Run(test.name, func(t *testing.T) {
			_, paidPoints := playDays(t, test.rules, february1, test.days)
			require.Equal(t, test.expectedLastPoints, paidPoints[len(paidPoints)-1])
		})
	}
}

func TestStreakEarnsFreezes(t *testing.T) {
	for _, test := range []struct {
		name            string
		days            string
		expectedFreezes int
	}{
		{name: "before the interval", days: "SS", expectedFreezes: 0},
		{name: "one interval", days: "SSS", expectedFreezes: 1},
		{name: "two intervals", days: "SSSSSS", expectedFreezes: 2},
		{name: "capped at maxFreezes", days: "SSSSSSSSS", expectedFreezes: 2},
		{name: "broken streak", days: "SS.SS", expectedFreezes: 0},
	} {
		t.Run(test.name, func(t *testing.T) {
			m, _ := playDays(t, rules.Change{FreezeEveryDays: new(3)}, march1, test.days)
			require.Equal(t, test.expectedFreezes, m.Freezes)
		})
	}
}

func TestFindNextReward(t *testing.T) {
	for _, test := range []struct {
		name             string
		days             string
		expectedDays     int
		expectedDaysToGo int
	}{
		{name: "no streak", days: ".", expectedDays: 3, expectedDaysToGo: 3},
		{name: "streak of two", days: "SS", expectedDays: 3, expectedDaysToGo: 1},
		{name: "paid reward is skipped", days: "SSS.S", expectedDays: 7, expectedDaysToGo: 6},
		{name: "too few days left in the month", days: strings.Repeat(".", 27), expectedDays: 3, expectedDaysToGo: 5},
	} {
		t.Run(test.name, func(t *testing.T) {
			m, _ := playDays(t, rules.Change{}, february1, test.days)
			reward := FindNextReward(m)
			require.NotNil(t, reward)
			require.Equal(t, test.expectedDays, reward.Days)
			require.Equal(t, test.expectedDaysToGo, reward.DaysToGo)
		})
	}
}

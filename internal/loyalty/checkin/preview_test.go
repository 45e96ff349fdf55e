package checkin

import (
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/internal/loyalty/rules"
)

func TestPreviewMonthPaysDailyStreakAndFullMonthRewards(t *testing.T) {
	siteRules, err := rules.NewDefaultRules().ApplyChange(rules.Change{
		TimeZone: new("Pacific/Auckland"), DayStartHour: new(4), DailyRewards: []int64{1, 2, 7},
	})
	require.NoError(t, err)

	days := PreviewMonth(siteRules, nil, february1.Month())

	require.Len(t, days, 28)
	require.Equal(t, PreviewDay{Date: february1, Points: 1}, days[0])
	require.Equal(t, PreviewDay{Date: february1 + 2, Points: 27, BonusPoints: 20}, days[2])
	require.Equal(t, PreviewDay{Date: march1 - 1, Points: 301, BonusPoints: 300}, days[27])
}

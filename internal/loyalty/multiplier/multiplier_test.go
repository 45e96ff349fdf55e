package multiplier

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"luckyday/internal/loyalty/rules"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/optional"
)

var saturday = calendar.NewDate(2030, time.January, 5)

func TestMultiplyRoundsHalfUp(t *testing.T) {
	for _, test := range []struct {
		amount   int64
		percent  *int
		expected int64
	}{
		{amount: 7, expected: 7},
		{amount: 0, percent: new(200), expected: 0},
		{amount: 5, percent: new(150), expected: 8},
		{amount: 1, percent: new(149), expected: 1},
		{amount: rules.MaxAmount, percent: new(maxPercent), expected: 100 * rules.MaxAmount},
	} {
		require.Equal(t, test.expected, Multiply(test.amount, test.percent), "amount %d", test.amount)
	}
}

func TestFindRateSelectsHighestMultiplier(t *testing.T) {
	schedule := Schedule{
		{Title: "Weekend", Terms: Terms{Percent: 200, StartsOn: saturday, EndsOn: saturday + 1, AppliesToSignIns: true, AppliesToTasks: true}},
		{Title: "Sunday tasks", Terms: Terms{Percent: 300, StartsOn: saturday + 1, EndsOn: saturday + 1, AppliesToTasks: true}},
		{Title: "Week", Terms: Terms{Percent: 150, StartsOn: saturday, EndsOn: saturday + 6, AppliesToSignIns: true}},
		{Title: "Cancelled", Terms: Terms{Percent: 900, StartsOn: saturday, EndsOn: saturday + 9, AppliesToSignIns: true, Cancelled: true}},
	}
	for dayOffset, expectedTitles := range map[calendar.Date][2]string{
		-1: {"", ""}, 0: {"Weekend", "Weekend"}, 1: {"Weekend", "Sunday tasks"}, 6: {"Week", ""}, 7: {"", ""},
	} {
		date := saturday + dayOffset
		require.Equal(t, expectedTitles, [2]string{schedule.FindRate(SignIns, date).Title, schedule.FindRate(Tasks, date).Title}, date)
	}
}

func TestFindPastRateUsesTermsOfInstant(t *testing.T) {
	getInstant := func(hour int) time.Time { return saturday.Time().Add(time.Duration(hour) * time.Hour) }
	m := &Multiplier{}
	revise := func(hour, percent int, isCancelled bool) {
		previous := m.Terms
		m.Terms = Terms{Percent: percent, StartsOn: saturday, EndsOn: saturday, AppliesToSignIns: true, Cancelled: isCancelled}
		m.addRevision(previous, getInstant(hour))
	}
	revise(8, 200, false)
	revise(12, 300, false)
	revise(16, 300, true)

	for hour, expectedPercent := range map[int]int{7: 0, 8: 200, 11: 200, 12: 300, 16: 0} {
		rate := Schedule{m}.FindPastRate(SignIns, saturday, getInstant(hour), getInstant(30))
		require.Equal(t, expectedPercent, optional.GetOrDefault(rate.Percent, 0), "hour %d", hour)
	}

	revise(16+72, 300, false)
	require.Len(t, m.Revisions, 2, "revisions older than rules.MaxReportAge are dropped")
}

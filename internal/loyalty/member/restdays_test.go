package member

import (
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/internal/loyalty/rules"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
)

func TestBookRestDays(t *testing.T) {
	for _, test := range []struct {
		name  string
		rules rules.Change
		// from and to are offsets from today.
		from, to          calendar.Date
		expectedCode      apperror.Code
		expectedRemaining int
	}{
		{name: "tomorrow", from: 1, to: 1, expectedRemaining: 13},
		{name: "whole allowance", from: 1, to: 14, expectedRemaining: 0},
		{name: "over the allowance", from: 1, to: 15, expectedCode: RestDayLimitReached, expectedRemaining: 14},
		{name: "rest weekdays use no allowance", rules: weekendsOff, from: 1, to: 7, expectedRemaining: 9},
		{name: "today", from: 0, to: 1, expectedCode: DateNotInFuture, expectedRemaining: 14},
		{name: "365 days ahead uses the next year's allowance", from: 365, to: 365, expectedRemaining: 14},
		{name: "366 days ahead", from: 366, to: 366, expectedCode: apperror.InvalidInput, expectedRemaining: 14},
		{name: "reversed range", from: 2, to: 1, expectedCode: apperror.InvalidInput, expectedRemaining: 14},
	} {
		t.Run(test.name, func(t *testing.T) {
			s := newScenario(t, test.rules)
			// The second call checks that booking is idempotent.
			for range 2 {
				assertCode(t, test.expectedCode, s.BookRestDays(s.Today+test.from, s.Today+test.to))
				require.Equal(t, test.expectedRemaining, s.RestDaysRemaining(nil))
			}
		})
	}
}

func TestBookedRestDaysPreserveStreakUnlessCancelled(t *testing.T) {
	s := newScenario(t, rules.Change{})
	s.AddFreezes(1, "test")
	require.NoError(t, s.BookRestDays(firstDate+2, firstDate+3))
	require.NoError(t, s.CancelRestDays(firstDate+2, firstDate+2))
	require.Equal(t, 13, s.RestDaysRemaining(nil))
	s.playDays("SS..S")
	require.Equal(t, "SSFZS", s.formatDays())
	require.Equal(t, 3, s.Streak().Current())
}

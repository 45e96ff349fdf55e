package member

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"luckyday/internal/loyalty/rules"
)

var weekendsOff = rules.Change{RestWeekdays: []rules.Weekday{"SATURDAY", "SUNDAY"}}

func TestStreakSettlement(t *testing.T) {
	for _, test := range []struct {
		name            string
		rules           rules.Change
		freezes         int
		actions         string
		expectedDays    string
		expectedStreak  int
		expectedFreezes int
	}{
		{name: "streak lasts through the next day", actions: "SS.", expectedDays: "SS.", expectedStreak: 2},
		{name: "missed day ends the streak", actions: "SS..", expectedDays: "SS..", expectedStreak: 0},
		{name: "sign-in after a missed day starts a new streak", actions: "SS.S", expectedDays: "SS.S", expectedStreak: 1},
		{name: "freeze bridges a day without counting", freezes: 2, actions: "SS.S", expectedDays: "SSFS", expectedStreak: 3, expectedFreezes: 1},
		{name: "two freezes do not cover three days", freezes: 2, actions: "S...S", expectedDays: "SFF.S", expectedStreak: 1},
		{name: "no freeze is used without a streak", freezes: 2, actions: "..S", expectedDays: "..S", expectedStreak: 1, expectedFreezes: 2},
		{name: "rest weekdays use no freeze", rules: weekendsOff, freezes: 1, actions: "S..S", expectedDays: "SZZS", expectedStreak: 2, expectedFreezes: 1},
		{name: "sign-in on a rest weekday counts", rules: weekendsOff, actions: "SS.S", expectedDays: "SSZS", expectedStreak: 3},
	} {
		t.Run(test.name, func(t *testing.T) {
			s := newScenario(t, test.rules)
			s.AddFreezes(test.freezes, "test")
			s.playDays(test.actions)
			require.Equal(t, test.expectedDays, s.formatDays())
			require.Equal(t, test.expectedStreak, s.Streak().Current())
			require.Equal(t, test.expectedFreezes, s.Freezes)
		})
	}
}

func TestAbsenceIsSettledInOneCall(t *testing.T) {
	s := newScenario(t, weekendsOff)
	s.AddFreezes(2, "test")
	s.signToday()
	s.advanceTo(7, 12)
	require.Equal(t, "SZZFF..", s.formatDays())
	require.Zero(t, s.Streak().Current())
}

func TestFreezeDoesNotCoverDayThatEndedBeforeGrant(t *testing.T) {
	s := newScenario(t, rules.Change{})
	s.playDays("S..")
	s.AddFreezes(1, "test")
	s.advanceTo(4, 12)
	require.Equal(t, "S...", s.formatDays())
	require.Equal(t, 1, s.Freezes)
}

func TestStreakDeadline(t *testing.T) {
	for _, test := range []struct {
		name     string
		rules    rules.Change
		freezes  int
		actions  string
		expected time.Time
	}{
		{name: "no streak", actions: "."},
		{name: "end of the next day", actions: "S", expected: newMarchTime(3, 0)},
		{name: "each freeze adds a day", freezes: 2, actions: "S", expected: newMarchTime(5, 0)},
		{name: "each rest day adds a day", rules: weekendsOff, actions: "S", expected: newMarchTime(5, 0)},
		{name: "day ends at dayStartHour", rules: rules.Change{DayStartHour: new(4)}, actions: "S", expected: newMarchTime(3, 4)},
	} {
		t.Run(test.name, func(t *testing.T) {
			s := newScenario(t, test.rules)
			s.AddFreezes(test.freezes, "test")
			s.playDays(test.actions)
			require.Equal(t, test.expected, s.GetStreakDeadline().UTC())
		})
	}
}

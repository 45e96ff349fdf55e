package member

import (
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/internal/loyalty/rules"
	"luckyday/internal/platform/apperror"
)

// The offsets from UTC in March are +9, -10 and +13 hours.
const seoul, honolulu, auckland = "Asia/Seoul", "Pacific/Honolulu", "Pacific/Auckland"

func TestSetTimeZone(t *testing.T) {
	// Each member is in fromZone at 12:00 UTC on March 1, and changes to toZone at day and hour, in UTC.
	for _, test := range []struct {
		name             string
		fromZone, toZone string
		hasSignedIn      bool
		day, hour        int
		expectedDays     string
	}{
		{name: "westward change keeps the last marked day", fromZone: auckland, hasSignedIn: true, toZone: honolulu, day: 1, hour: 13, expectedDays: ".S"},
		{name: "eastward change makes the ended day a rest day", fromZone: honolulu, hasSignedIn: true, toZone: auckland, day: 2, hour: 12, expectedDays: "SZ."},
		{name: "change within the same date marks nothing", fromZone: honolulu, hasSignedIn: true, toZone: seoul, day: 2, hour: 12, expectedDays: "S."},
		{name: "change before any marked day marks nothing", fromZone: honolulu, toZone: auckland, day: 2, hour: 12, expectedDays: "..."},
	} {
		t.Run(test.name, func(t *testing.T) {
			s := newScenario(t, rules.Change{})
			require.NoError(t, s.setZone(test.fromZone))
			if test.hasSignedIn {
				s.signToday()
			}
			s.advanceTo(test.day, test.hour)
			require.NoError(t, s.setZone(test.toZone))
			require.Equal(t, test.expectedDays, s.formatDays())
		})
	}
}

func TestWestwardChangeReopensUnendedDay(t *testing.T) {
	// The member signs March 1 in Auckland. March 2 ends there at 11:00 UTC, and in Honolulu 23 hours later.
	for _, test := range []struct {
		name        string
		freezeCount int
		isRestDay   bool
	}{
		{name: "ended streak"},
		{name: "frozen day", freezeCount: 1},
		{name: "rest day", freezeCount: 1, isRestDay: true},
	} {
		t.Run(test.name, func(t *testing.T) {
			s := newScenario(t, rules.Change{})
			s.advanceTo(1, 1)
			require.NoError(t, s.setZone(auckland))
			s.signToday()
			s.AddFreezes(test.freezeCount, "test")
			if test.isRestDay {
				require.NoError(t, s.BookRestDays(firstDate+1, firstDate+1))
			}
			s.advanceTo(2, 12)

			require.NoError(t, s.setZone(honolulu))

			require.Equal(t, "S.", s.formatDays())
			require.Equal(t, 1, s.Streak().Current())
			require.Equal(t, test.freezeCount, s.Freezes)
			require.True(t, s.History.HasConsistentTotals())
			for _, note := range s.notes {
				require.NotContains(t, EndOfDayKinds, note.Kind)
			}
			s.advanceTo(3, 12)
			require.Equal(t, test.freezeCount > 0, s.Streak().Current() == 1, "streak alive after the day ends in Honolulu")
		})
	}
}

func TestZoneChangeBeforeFirstMarkRelabelsToday(t *testing.T) {
	s := newScenario(t, rules.Change{})
	require.NoError(t, s.setZone(auckland))
	require.Equal(t, firstDate+1, s.Today)
	require.Equal(t, firstDate, s.GetFirstDateOfToday())

	require.NoError(t, s.setZone(honolulu))
	s.advanceTo(2, 12)
	require.Equal(t, firstDate+1, s.GetFirstDateOfToday(), "March 2 is a new day after the change back")
}

func TestZoneChangeLimit(t *testing.T) {
	s := newScenario(t, rules.Change{})
	s.signToday()
	// At 12:00 UTC, Honolulu and Seoul have the same date and Auckland has the next.
	for _, step := range []struct {
		name         string
		day          int
		zone         string
		expectedCode apperror.Code
	}{
		{name: "first change of date", day: 2, zone: auckland},
		{name: "second change of date", day: 5, zone: honolulu},
		{name: "third change of date", day: 6, zone: auckland, expectedCode: TimeZoneChangeLimit},
		{name: "change within the same date", day: 6, zone: seoul},
		{name: "29 days after the first", day: 31, zone: auckland, expectedCode: TimeZoneChangeLimit},
		{name: "30 days after the first", day: 32, zone: auckland},
	} {
		t.Run(step.name, func(t *testing.T) {
			s.advanceTo(step.day, 12)
			assertCode(t, step.expectedCode, s.setZone(step.zone))
			require.Equal(t, step.expectedCode == "", s.TimeZone() == step.zone, "zone applied")
		})
	}
}

func TestRulesChangeKeepsPreviousDeadline(t *testing.T) {
	// The change to Seoul moves the end of March 2 from 24:00 to 15:00 UTC.
	for _, test := range []struct {
		name           string
		day, hour      int
		expectedDays   string
		expectedStreak int
	}{
		{name: "sign-in before the new deadline", day: 2, hour: 14, expectedDays: "SS", expectedStreak: 2},
		{name: "sign-in between the deadlines", day: 2, hour: 23, expectedDays: "SZS", expectedStreak: 2},
		{name: "sign-in after the previous deadline", day: 3, hour: 1, expectedDays: "S.S", expectedStreak: 1},
	} {
		t.Run(test.name, func(t *testing.T) {
			s := newScenario(t, rules.Change{})
			s.signToday()
			s.addRulesVersion(rules.Change{TimeZone: new(seoul)})
			s.advanceTo(test.day, test.hour)
			s.signToday()
			require.Equal(t, test.expectedDays, s.formatDays())
			require.Equal(t, test.expectedStreak, s.Streak().Current())
		})
	}
}

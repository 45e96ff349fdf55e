package member

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"luckyday/internal/loyalty/rules"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
)

// firstDate, a Friday, is the date of the first character of every day pattern in these tests.
var firstDate = calendar.NewDate(2030, time.March, 1)

// scenario is a member and the rules versions under which it is advanced.
type scenario struct {
	*LockedMember
	t        *testing.T
	versions rules.Versions
}

// newScenario returns a new member at noon UTC on firstDate, under the default rules with change applied.
func newScenario(t *testing.T, change rules.Change) *scenario {
	t.Helper()
	initialRules, err := rules.NewDefaultRules().ApplyChange(change)
	require.NoError(t, err)
	s := &scenario{LockedMember: NewDetached(newEmptyMember("ada")), t: t, versions: rules.Versions{{Rules: initialRules}}}
	s.advanceTo(1, 12)
	return s
}

// newMarchTime returns the given hour, in UTC, of a day of March 2030.
func newMarchTime(day, hour int) time.Time {
	return time.Date(2030, time.March, day, hour, 0, 0, 0, time.UTC)
}

func (s *scenario) advanceTo(day, hour int) { s.AdvanceToTime(s.versions, newMarchTime(day, hour)) }

func (s *scenario) signToday() { s.SignDay(s.Today, calendar.Signed) }

// playDays advances one day per character of pattern and signs in on each 'S'.
func (s *scenario) playDays(pattern string) {
	for i, action := range pattern {
		s.advanceTo(i+1, 12)
		if action == 'S' {
			s.signToday()
		}
	}
}

func (s *scenario) setZone(name string) error {
	s.t.Helper()
	zone, err := calendar.LoadZone(name)
	require.NoError(s.t, err)
	return s.SetTimeZone(zone)
}

// addRulesVersion starts a rules version at the member's current time.
func (s *scenario) addRulesVersion(change rules.Change) {
	s.t.Helper()
	nextRules, err := s.versions.Current().ApplyChange(change)
	require.NoError(s.t, err)
	s.versions = append(s.versions, rules.Version{Rules: nextRules, BeganAt: s.Now})
}

// formatDays returns the marks from firstDate to Today in the notation of docs/check-ins.md.
func (s *scenario) formatDays() string {
	const lettersByMark = ".SRIFZ"
	var pattern strings.Builder
	for date := firstDate; date <= s.Today; date++ {
		pattern.WriteByte(lettersByMark[s.History.Days.GetMark(date)])
	}
	return pattern.String()
}

// assertCode asserts that err has expectedCode, or is nil if expectedCode is empty.
func assertCode(t *testing.T, expectedCode apperror.Code, err error) {
	t.Helper()
	if expectedCode == "" {
		require.NoError(t, err)
		return
	}
	require.True(t, apperror.HasCode(err, expectedCode), "expected code %s, got error %v", expectedCode, err)
}

func TestAddFreezesIsCappedAtMaxFreezes(t *testing.T) {
	s := newScenario(t, rules.Change{})
	require.Equal(t, 1, s.AddFreezes(1, "test"))
	require.Equal(t, 1, s.AddFreezes(5, "test"))
	require.Equal(t, 0, s.AddFreezes(1, "test"))
	require.Equal(t, 2, s.Freezes)
}

func TestImportDatesSkipsSignedDaysAndJoinsRuns(t *testing.T) {
	s := newScenario(t, rules.Change{})
	s.playDays("S..S")
	dates := []calendar.Date{firstDate + 2, firstDate, firstDate + 1, firstDate + 2}
	require.Equal(t, 2, s.ImportDates(dates))
	require.Equal(t, "SIIS", s.formatDays())
	require.Equal(t, 4, s.Streak().Current())
	require.Zero(t, s.ImportDates(dates), "days added by a repeated import")
}

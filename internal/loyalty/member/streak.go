package member

import (
	"time"

	"luckyday/internal/platform/calendar"
)

// Streak is the GraphQL view of a member's runs of consecutive days.
type Streak struct{ *Member }

// Streak returns the streak view of m.
func (m *Member) Streak() *Streak { return &Streak{m} }

// Current is the length of the run that reaches today or yesterday.
func (s *Streak) Current() int { return s.History.GetCurrentStreak(s.Today) }

// ThisMonth is the part of Current that falls in the current month.
func (s *Streak) ThisMonth() int {
	length, _ := s.History.Days.MeasureRun(max(s.History.LastDate, s.Today-1), s.Today.Month().FirstDate(), -1)
	return length
}

// Longest is the length of the longest run ever.
func (s *Streak) Longest() int { return s.History.LongestRunLength }

// Total is the number of signed days.
func (s *Streak) Total() int { return s.History.SignedDayCount }

// SignedInToday reports whether today is signed.
func (s *Streak) SignedInToday() bool { return s.HasSigned(s.Today) }

// NextDayStartsAt is when today ends.
func (s *Streak) NextDayStartsAt() time.Time { return s.Clock().GetDayStart(s.Today + 1) }

// EndsAt is the result of GetStreakDeadline, or nil if there is no streak.
func (s *Streak) EndsAt() *time.Time {
	if s.Current() == 0 {
		return nil
	}
	return new(s.GetStreakDeadline())
}

// HasSigned reports whether date is signed. date must not be before History.LoadedFrom.
func (m *Member) HasSigned(date calendar.Date) bool { return m.History.Days.GetMark(date).IsSigned() }

// SignDay sets mark on date, which must be unsigned and not before History.LoadedFrom.
func (m *LockedMember) SignDay(date calendar.Date, mark calendar.Mark) {
	m.History = m.prepareHistoryForSigning(date)
	m.History.MarkDay(date, mark)
}

// PreviewRun returns the run that signing date would produce within [from, to], without modifying m.
func (m *Member) PreviewRun(date, from, to calendar.Date) calendar.RunMerge {
	history := m.prepareHistoryForSigning(date)
	return history.PreviewMerge(date, from, to)
}

func (m *Member) prepareHistoryForSigning(date calendar.Date) calendar.History {
	history := m.History
	if restDays := m.listUnevaluatedRestDays(date); restDays != nil {
		history.Days = history.Days.Clone()
		for _, restDay := range restDays {
			history.MarkDay(restDay, calendar.Rest)
		}
	}
	return history
}

// listUnevaluatedRestDays returns the rest weekdays later than after and before the member's first
// marked day. They were not evaluated when they ended, so signing an earlier day must mark them.
func (m *Member) listUnevaluatedRestDays(after calendar.Date) []calendar.Date {
	if len(m.Rules.RestWeekdays) == 0 {
		return nil
	}
	var restDays []calendar.Date
	for date, until := after+1, min(m.History.Days.FindFirstDate(), m.Today); date < until; date++ {
		if m.Rules.IsRestWeekday(date) {
			restDays = append(restDays, date)
		}
	}
	return restDays
}

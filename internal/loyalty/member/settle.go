package member

import (
	"slices"
	"time"

	"luckyday/internal/loyalty/rules"
	"luckyday/internal/platform/calendar"
)

func newEmptyMember(id string) *Member {
	return &Member{ID: id, History: calendar.NewHistory(), settledThrough: calendar.MinDate}
}

// AdvanceToTime applies, in order, every rules version and every day that ended between the
// member's last write and now. It runs before every write, so a freeze never covers a day that
// ended before the freeze was granted.
func (m *Member) AdvanceToTime(versions rules.Versions, now time.Time) {
	if m.History.IsEmpty() && len(m.schedule.RestDays) == 0 {
		m.rulesVersion, m.settledThrough = len(versions)-1, calendar.MinDate
	}
	m.Rules = &versions[m.rulesVersion].Rules
	for m.rulesVersion+1 < len(versions) {
		m.rulesVersion++
		// BeganAt can be later than now only in a sandbox whose clock was set back.
		m.settleEndedDays(slices.MinFunc([]time.Time{versions[m.rulesVersion].BeganAt, now}, time.Time.Compare))
		m.applyRules(&versions[m.rulesVersion].Rules)
	}
	m.settleEndedDays(now)
}

// settleEndedDays sets Now and Today, and evaluates each unmarked day after settledThrough that has ended.
func (m *Member) settleEndedDays(now time.Time) {
	m.Now = now.Truncate(time.Microsecond) // The precision of timestamptz.
	m.Today = m.computeToday(m.Clock())
	if m.settledThrough != calendar.MinDate {
		for date := max(m.settledThrough, m.History.LastDate) + 1; date < m.Today && m.needsEvaluation(date); date++ {
			m.evaluateDay(date)
		}
	}
	// settledThrough can decrease after a westward zone change, so that a reopened day is evaluated again.
	m.settledThrough = m.Today - 1
}

// computeToday returns the date of m.Now on clock, but never a date before the last marked day, so
// that no day can be signed twice.
func (m *Member) computeToday(clock calendar.Clock) calendar.Date {
	return max(clock.GetDate(m.Now), m.History.LastDate)
}

// needsEvaluation reports whether evaluateDay could affect date or any later day. Stopping early
// keeps the cost of a long absence low.
func (m *Member) needsEvaluation(date calendar.Date) bool {
	booked := m.schedule.RestDays
	return m.History.GetCurrentStreak(date) > 0 || len(m.Rules.RestWeekdays) > 0 || len(booked) > 0 && date <= booked[len(booked)-1]
}

// evaluateDay settles an unmarked date that has ended. The first matching case applies.
func (m *Member) evaluateDay(date calendar.Date) {
	streak := m.History.GetCurrentStreak(date)
	switch {
	case m.IsRestDay(date):
		m.History.MarkDay(date, calendar.Rest)
	case streak == 0:
	case m.Now.Before(m.schedule.GraceUntil):
		m.History.MarkDay(date, calendar.Rest)
		m.addEndOfDayNote(date, DayExcused, "A change of the rules ended this day early.")
	case m.Clock().IsDateSkipped(date):
		m.History.MarkDay(date, calendar.Rest)
		m.addEndOfDayNote(date, DayExcused, "This date did not exist in the member's zone.")
	case m.Freezes > 0:
		m.useFreeze(date)
	default:
		m.addEndOfDayNote(date, StreakEnded, "A %d-day streak ended: this day passed with no sign-in, no rest day and no freeze available.", streak)
	}
}

func (m *Member) useFreeze(date calendar.Date) {
	m.Freezes--
	m.addEndOfDayNote(date, FreezeUsed, "A freeze kept a %d-day streak alive; %d left.", m.History.GetRunLength(date-1), m.Freezes)
	m.History.MarkDay(date, calendar.Frozen)
}

// GetStreakDeadline returns when the current streak resets to 0 without another sign-in, accounting
// for freezes and rest days. It returns the zero time if there is no streak.
func (m *Member) GetStreakDeadline() time.Time {
	if m.History.GetCurrentStreak(m.Today) == 0 {
		return time.Time{}
	}
	date := m.History.LastDate + 1
	for freezes := m.Freezes; ; date++ {
		if m.IsRestDay(date) {
			continue
		}
		if freezes--; freezes < 0 {
			return slices.MaxFunc([]time.Time{m.Clock().GetDayStart(date + 1), m.schedule.GraceUntil}, time.Time.Compare)
		}
	}
}

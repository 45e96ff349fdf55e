package member

import (
	"slices"

	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/journal"
)

// User error codes for booking and cancelling rest days.
const (
	DateNotInFuture     apperror.Code = "DATE_NOT_IN_FUTURE"
	RestDayLimitReached apperror.Code = "REST_DAY_LIMIT_REACHED"
)

// MaxDaysAhead is the maximum number of days between today and a booked rest day.
const MaxDaysAhead = 365

// IsRestDay reports whether date is a booked rest day or falls on one of Rules.RestWeekdays.
func (m *Member) IsRestDay(date calendar.Date) bool {
	_, isBooked := slices.BinarySearch(m.schedule.RestDays, date)
	return isBooked || m.Rules.IsRestWeekday(date)
}

// RestDays returns the booked rest days on or after Today, in ascending order.
func (m *Member) RestDays() []calendar.Date {
	todayIndex, _ := slices.BinarySearch(m.schedule.RestDays, m.Today)
	return m.schedule.RestDays[todayIndex:]
}

// RestDaysRemaining returns the unused rest day allowance of year, or of the current year if it is nil.
func (m *Member) RestDaysRemaining(year *int) int {
	if year == nil {
		year = new(m.Today.Year())
	}
	return max(0, m.Rules.RestDaysPerYear-countInYear(m.schedule.RestDays, *year))
}

// BookRestDays books the inclusive range [from, to]. Dates that are already rest days consume no
// allowance, so the call is idempotent.
func (m *LockedMember) BookRestDays(from, to calendar.Date) error {
	if err := m.checkRestRange(from, to); err != nil {
		return err
	}
	var added []calendar.Date
	for date := from; date <= to; date++ {
		if !m.IsRestDay(date) {
			added = append(added, date)
		}
	}
	for year := from.Year(); year <= to.Year(); year++ {
		if required, remaining := countInYear(added, year), m.RestDaysRemaining(&year); required > remaining {
			return apperror.NewUserError(RestDayLimitReached, "REST_DAY_LIMIT_REACHED",
				"This pause needs {needed} of the rest days of {year}, and {remaining} can still be booked.", required, year, remaining).WithFieldPath("to")
		}
	}
	// Prune earlier years except their last two days: a westward zone change can make those current
	// again, although never bookable.
	firstRetainedIndex, _ := slices.BinarySearch(m.schedule.RestDays, calendar.GetYearStart(m.Today.Year())-2)
	m.setRestDays(slices.Concat(m.schedule.RestDays[firstRetainedIndex:], added), len(added) > 0, RestBooked, from, to)
	return nil
}

// CancelRestDays cancels the bookings in the inclusive range [from, to] and restores their allowance.
func (m *LockedMember) CancelRestDays(from, to calendar.Date) error {
	if err := m.checkRestRange(from, to); err != nil {
		return err
	}
	retained := slices.DeleteFunc(slices.Clone(m.schedule.RestDays), func(date calendar.Date) bool { return from <= date && date <= to })
	m.setRestDays(retained, len(retained) < len(m.schedule.RestDays), RestCancelled, from, to)
	return nil
}

func (m *Member) checkRestRange(from, to calendar.Date) error {
	switch {
	case to < from:
		return apperror.NewInvalidInputError("to", "END_BEFORE_START", "to must not be before from.")
	case from <= m.Today:
		return apperror.NewUserError(DateNotInFuture, "REST_DAY_NOT_IN_FUTURE",
			"Rest days are booked and cancelled ahead: {earliest} is the first that can be.", m.Today+1).WithFieldPath("from")
	case to > m.Today+MaxDaysAhead:
		return apperror.NewInvalidInputError("to", "REST_DAY_TOO_FAR_AHEAD",
			"Rest days reach at most {maxDays} days ahead, to {latest}.", MaxDaysAhead, m.Today+MaxDaysAhead)
	}
	return nil
}

func (m *LockedMember) setRestDays(days []calendar.Date, hasChanged bool, kind NoteKind, from, to calendar.Date) {
	if hasChanged {
		slices.Sort(days)
		m.schedule.RestDays = days
		m.AddNote(kind, from, "From %s to %s.", from, to)
		m.EmitEvent(journal.Event{Kind: journal.StreakAdjusted})
	}
}

func countInYear(dates []calendar.Date, year int) int {
	startIndex, _ := slices.BinarySearch(dates, calendar.GetYearStart(year))
	endIndex, _ := slices.BinarySearch(dates, calendar.GetYearStart(year+1))
	return endIndex - startIndex
}

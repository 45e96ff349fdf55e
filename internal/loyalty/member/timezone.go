package member

import (
	"slices"
	"time"

	"luckyday/internal/loyalty/rules"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/journal"
)

// TimeZoneChangeLimit is the user error code for a zone change that exceeds maxZoneChanges.
const TimeZoneChangeLimit apperror.Code = "TIME_ZONE_CHANGE_LIMIT"

// At most maxZoneChanges zone changes in any zoneChangeWindow may alter a member's Today.
const (
	maxZoneChanges   = 2
	zoneChangeWindow = 30 * 24 * time.Hour
)

// relabeledDay is one day of a member that zone changes have dated From at the earliest, and To now.
type relabeledDay struct {
	From calendar.Date `json:"from"`
	To   calendar.Date `json:"to"`
}

// GetFirstDateOfToday returns the earliest date that the current day has had. Zone changes are
// unlimited until a day is marked, so until then they relabel the current day and start no new one.
func (m *Member) GetFirstDateOfToday() calendar.Date {
	if day := m.schedule.RelabeledDay; day.To == m.Today {
		return day.From
	}
	return m.Today
}

// SetTimeZone sets the member's time zone with immediate effect. It returns TimeZoneChangeLimit if
// the change would alter Today and the limit is reached.
func (m *LockedMember) SetTimeZone(zone *time.Location) error {
	previousZone := m.TimeZone()
	if previousZone == zone.String() {
		m.customZone = zone
		return nil
	}
	clockDate := m.Rules.GetClock(zone).GetDate(m.Now)
	switch today := max(clockDate, m.History.FindLastFinalDate(clockDate)); {
	case today == m.Today:
	case m.History.IsEmpty():
		m.schedule.RelabeledDay = relabeledDay{From: min(m.GetFirstDateOfToday(), today), To: today}
	default:
		recentChanges := slices.DeleteFunc(slices.Clone(m.schedule.ZoneChanges), func(changedAt time.Time) bool { return m.Now.Sub(changedAt) >= zoneChangeWindow })
		if len(recentChanges) >= maxZoneChanges {
			return apperror.NewUserError(TimeZoneChangeLimit, "TIME_ZONE_CHANGE_LIMIT",
				"Only {max} zone changes in 30 days may alter the date. The next is possible at {nextChangeAt}.", maxZoneChanges, recentChanges[0].Add(zoneChangeWindow).UTC().Format(time.RFC3339)).WithFieldPath("timeZone")
		}
		m.schedule.ZoneChanges = slices.Concat(recentChanges, []time.Time{m.Now})
	}
	previousCustomZone := m.customZone
	m.customZone = zone
	// Before the first sign-in no note is needed: that sign-in's timeline entry shows the zone.
	if !m.History.IsEmpty() {
		m.AddNote(ZoneChanged, m.Today, "From %s to %s.", previousZone, zone)
	}
	// The zone moves the streak's deadline, and the instants at which points expire or become available.
	if !m.History.IsEmpty() || m.LedgerLength > 0 {
		m.EmitEvent(journal.Event{Kind: journal.StreakAdjusted})
	}
	m.applyClockChange("A move east ended or skipped this day.")
	// A new member's first zone is not a move: it also applies to the sign-ins that are yet to be reported.
	if previousCustomZone != nil || !m.History.IsEmpty() {
		m.recordClockChange(previousCustomZone)
	}
	return nil
}

// applyRules switches to nextRules like a zone change, except that it does not count toward
// maxZoneChanges and the deadline of the next sign-in never moves earlier.
func (m *Member) applyRules(nextRules *rules.Rules) {
	dueDate := max(m.Today, m.History.LastDate+1)
	deadline := m.Clock().GetDayStart(dueDate + 1)
	m.Rules = nextRules
	if m.History.GetCurrentStreak(m.Today) > 0 && m.Clock().GetDayStart(dueDate+1).Before(deadline) && deadline.After(m.schedule.GraceUntil) {
		m.schedule.GraceUntil = deadline
	}
	m.applyClockChange("A change of the rules ended or skipped this day.")
	if m.Today > m.Clock().GetDate(m.Now) {
		m.recordClockChange(m.customZone)
	}
}

// applyClockChange recomputes Today after the zone or start hour changed. It reopens the dates that
// have not ended on the new clock, and marks the unmarked dates that the change skips as rest days.
func (m *Member) applyClockChange(noteDetail string) {
	if m.Clock().GetDate(m.Now) < m.Today {
		m.reopenUnendedDays()
	}
	m.skipToDate(m.computeToday(m.Clock()), noteDetail)
}

// skipToDate sets Today, and marks the unmarked dates that this skips as rest days.
func (m *Member) skipToDate(today calendar.Date, noteDetail string) {
	for date := max(m.Today, m.History.LastDate+1); date < today && !m.History.IsEmpty(); date++ {
		m.History.MarkDay(date, calendar.Rest)
		m.addNote(DayExcused, date, "%s", noteDetail)
	}
	m.Today, m.settledThrough = today, today-1
}

// reopenUnendedDays reverts the evaluation of the days that have not ended on the member's clock. The
// freezes that they used are returned even beyond Rules.MaxFreezes, because the member had paid for them.
func (m *Member) reopenUnendedDays() {
	m.Freezes += m.History.ReopenDays(m.Clock().GetDate(m.Now))
	m.retractEndOfDayNotes(m.computeToday(m.Clock()))
}

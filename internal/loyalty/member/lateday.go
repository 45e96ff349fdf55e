package member

import (
	"slices"

	"luckyday/internal/platform/calendar"
)

// maxLateDays is the number of days before Today that a late sign-in can affect: rules.MaxReportAge,
// and a day for changes of the clock.
const maxLateDays = 4

// freezeGain is a number of freezes gained on Date, which cannot cover an earlier day.
type freezeGain struct {
	Date  calendar.Date `json:"date"`
	Count int           `json:"count"`
}

// recordFreezeGain records the gain only if it follows a missed day that a late sign-in could bring
// into a streak, so that a member with an unbroken streak stores nothing.
func (m *LockedMember) recordFreezeGain(count int) {
	gain := freezeGain{Date: m.Today, Count: count}
	if m.Occurrence != nil {
		gain.Date = m.Occurrence.Date
	}
	if _, isUnbroken := m.History.Days.MeasureRun(m.Today-maxLateDays, gain.Date-1, 1); isUnbroken {
		return
	}
	gains := slices.Clone(m.schedule.FreezeGains)
	if index := slices.IndexFunc(gains, func(g freezeGain) bool { return g.Date == gain.Date }); index >= 0 {
		gains[index].Count += count
	} else {
		gains = append(gains, gain)
	}
	m.schedule.FreezeGains = gains
}

// PrepareLateDay must precede the signing of m.Occurrence.Date. It returns the freeze that covered the
// date, even beyond Rules.MaxFreezes, because the member had paid for it.
func (m *LockedMember) PrepareLateDay() {
	date := m.Occurrence.Date
	if date < m.Today {
		m.AddNote(SignInReportedLate, date, "")
	}
	if m.History.Days.GetMark(date) == calendar.Frozen {
		m.Freezes++
		m.AddNote(FreezeReturned, date, "The day was signed after all; %d held.", m.Freezes)
	}
	// After a move west, the date may not have begun in the current zone.
	if date > m.Today {
		m.skipToDate(date, "A sign-in from a zone further east ended this day.")
	}
}

// FindUnmarkedDate returns the first unmarked date that is not before date.
func (m *Member) FindUnmarkedDate(date calendar.Date) calendar.Date {
	for m.History.Days.GetMark(date) != calendar.Unmarked {
		date++
	}
	return date
}

// FindFreezableDay returns the missed day that ends the run of date, if the member holds a freeze that
// they already had on that day.
func (m *Member) FindFreezableDay(date calendar.Date) (_ calendar.Date, isFound bool) {
	date = m.FindUnmarkedDate(date)
	availableCount := m.Freezes
	for _, gain := range m.schedule.FreezeGains {
		if gain.Date > date {
			availableCount -= gain.Count
		}
	}
	return date, date < m.Today && availableCount > 0
}

// FreezeDay uses a freeze on date, which FindFreezableDay returned.
func (m *LockedMember) FreezeDay(date calendar.Date) { m.useFreeze(date) }

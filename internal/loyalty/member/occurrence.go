package member

import (
	"slices"
	"time"

	"luckyday/internal/loyalty/rules"
	"luckyday/internal/platform/calendar"
)

// maxClockChanges bounds schedule.ClockChanges, because zone changes that keep the date are unlimited.
const maxClockChanges = 16

// Occurrence is a member's clock and rules at the past instant At.
type Occurrence struct {
	At       time.Time
	Date     calendar.Date
	TimeZone string
	Rules    *rules.Rules
}

// clockChange is a change of a member's clock within the last rules.MaxReportAge.
type clockChange struct {
	At time.Time `json:"at"`
	// PreviousZone is empty if the member had no zone of their own.
	PreviousZone string `json:"previousZone,omitempty"`
	// MinDate is set if the change left Today ahead of the clock's date.
	MinDate calendar.Date `json:"minDate,omitempty"`
}

// recordClockChange must be called after Today has been recomputed.
func (m *Member) recordClockChange(previousZone *time.Location) {
	change := clockChange{At: m.Now}
	if previousZone != nil {
		change.PreviousZone = previousZone.String()
	}
	if m.Today > m.Clock().GetDate(m.Now) {
		change.MinDate = m.Today
	}
	changes := m.schedule.ClockChanges
	m.schedule.ClockChanges = slices.Concat(changes[max(0, len(changes)+1-maxClockChanges):], []clockChange{change})
}

// findClockChangeAfter returns the index of the first change later than instant, or -1.
func (m *Member) findClockChangeAfter(instant time.Time) int {
	return slices.IndexFunc(m.schedule.ClockChanges, func(c clockChange) bool { return c.At.After(instant) && !c.At.After(m.Now) })
}

// isZoneSuperseded reports whether the member's own zone is more recent than a report of zone at
// instant: it has been changed since, or a later day has been signed in it.
func (m *Member) isZoneSuperseded(zone *time.Location, instant time.Time) bool {
	date := max(m.Rules.GetClock(zone).GetDate(instant), m.Clock().GetDate(instant))
	return m.findClockChangeAfter(instant) >= 0 || m.customZone != nil && m.History.Days.CountSigned(date+1, m.Today) > 0
}

// SetTimeZoneSince is SetTimeZone for a zone in which the member was at the past instant. It does
// nothing if that zone is superseded.
func (m *LockedMember) SetTimeZoneSince(zone *time.Location, instant time.Time) error {
	if m.isZoneSuperseded(zone, instant) {
		return nil
	}
	err := m.SetTimeZone(zone)
	if index := m.findClockChangeAfter(instant); index >= 0 {
		change := &m.schedule.ClockChanges[index]
		change.At, change.MinDate = instant, 0
	}
	return err
}

// Backdate sets m.Occurrence to instant, which is at most rules.MaxReportAge before m.Now. A non-nil
// reportedZone that is superseded takes precedence over the zone that was stored then.
func (m *LockedMember) Backdate(instant time.Time, reportedZone *time.Location) {
	zone := m.customZone
	if reportedZone != nil && m.isZoneSuperseded(reportedZone, instant) {
		zone = reportedZone
	} else if index := m.findClockChangeAfter(instant); index >= 0 {
		zone, _ = calendar.LoadZone(m.schedule.ClockChanges[index].PreviousZone) // An empty name yields nil.
	}
	pastRules := m.work.store.rules.GetRulesAt(m.Settings, instant, m.Now)
	clock := pastRules.GetClock(zone)
	date := clock.GetDate(instant)
	for _, change := range m.schedule.ClockChanges {
		if !change.At.After(instant) {
			date = max(date, change.MinDate)
		}
	}
	m.Occurrence = &Occurrence{At: instant, Date: date, TimeZone: clock.Zone.String(), Rules: pastRules}
}

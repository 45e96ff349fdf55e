package multiplier

import (
	"time"

	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/settings"
)

// Target is what a multiplier can apply to.
type Target int

// Target values.
const (
	SignIns Target = iota
	Tasks
)

// Schedule holds the multipliers that have not ended or ended recently, ordered by StartsOn.
type Schedule []*Multiplier

// Rate is the multiplier that applies to one payment. Percent is nil if none does.
type Rate struct {
	Title   string
	Percent *int
}

// GetSchedule returns the Schedule in snapshot, which is nil for a member that exists only in memory.
func GetSchedule(snapshot *settings.Snapshot) Schedule {
	if snapshot == nil {
		return nil
	}
	return settings.FindPart[Schedule](snapshot)
}

// FindRate returns the highest multiplier of target on date. Of equal ones, it returns the first.
func (s Schedule) FindRate(target Target, date calendar.Date) Rate {
	return s.FindPastRate(target, date, time.Time{}, time.Time{})
}

// FindPastRate is FindRate under the terms that were in effect at instant, which is at most
// rules.MaxReportAge before now.
func (s Schedule) FindPastRate(target Target, date calendar.Date, instant, now time.Time) (highest Rate) {
	for _, m := range s {
		terms := m.getTermsAt(instant, now)
		if terms.appliesTo(target, date) && (highest.Percent == nil || terms.Percent > *highest.Percent) {
			highest = Rate{Title: m.Title, Percent: &terms.Percent}
		}
	}
	return highest
}

// ListOpen returns the multipliers that are running on today, or start later.
func (s Schedule) ListOpen(today calendar.Date) (open []Multiplier) {
	for _, m := range s {
		if !m.Cancelled && m.EndsOn >= today {
			open = append(open, *m)
		}
	}
	return open
}

func (t *Terms) appliesTo(target Target, date calendar.Date) bool {
	return !t.Cancelled && t.StartsOn <= date && date <= t.EndsOn && (target == SignIns && t.AppliesToSignIns || target == Tasks && t.AppliesToTasks)
}

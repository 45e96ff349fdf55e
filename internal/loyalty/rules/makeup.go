package rules

import "luckyday/internal/platform/calendar"

// GetMakeUpWindowStart returns the earliest date that can be made up on today.
func (r *Rules) GetMakeUpWindowStart(today calendar.Date) calendar.Date {
	if r.RetroactiveWindowDays > 0 {
		return today - calendar.Date(r.RetroactiveWindowDays)
	}
	return today.Month().FirstDate()
}

package cohort

import "luckyday/internal/platform/calendar"

// DateRange is an inclusive range of dates.
type DateRange struct{ From, To calendar.Date }

// Validate returns a BAD_USER_INPUT error unless r has 1 to MaxDates dates.
func (r DateRange) Validate() error { return checkRange(r.From, r.To, MaxDates) }

// ListDates returns the dates of r in ascending order.
func (r DateRange) ListDates() []calendar.Date { return listDateRange(r.From, r.To) }

// SplitByPeriod returns the intersections of r with consecutive periods.
func (r DateRange) SplitByPeriod(per Period) (parts []DateRange) {
	for date := r.From; date <= r.To; date = parts[len(parts)-1].To + 1 {
		_, lastDate := per.GetBounds(date)
		parts = append(parts, DateRange{From: date, To: min(r.To, lastDate)})
	}
	return parts
}

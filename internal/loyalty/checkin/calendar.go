package checkin

import (
	"strconv"

	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
)

// Status is the state of a day in a Calendar.
type Status string

// Status values of unmarked days. The status of a marked day is the name of its calendar.Mark.
const (
	Missed Status = "MISSED"
	Open   Status = "OPEN"
	Future Status = "FUTURE"
)

// Calendar is one month of Member, whose History must be loaded for that month.
type Calendar struct {
	Member *member.Member
	Month  calendar.Month
}

// ID is stable for each member and month, so that clients can cache by it.
func (c *Calendar) ID() string { return c.Member.ID + ":" + c.Month.String() }

// Days returns the days of the month, in ascending order.
func (c *Calendar) Days() []Day {
	first, windowStart := c.Month.FirstDate(), getWindowStart(c.Member)
	days := make([]Day, c.Month.LastDate()-first+1)
	for i := range days {
		days[i] = Day{member: c.Member, Date: first + calendar.Date(i), windowStart: windowStart}
	}
	return days
}

// SignedDays counts the month's signed days.
func (c *Calendar) SignedDays() int {
	return c.Member.History.Days.CountSigned(c.Month.FirstDate(), c.Month.LastDate())
}

// RetroactiveRemaining is the number of make-ups that can still be bought in the current month.
func (c *Calendar) RetroactiveRemaining() int { return len(getRemainingPrices(c.Member)) }

// RetroactivePrice is the price of the next make-up, or nil if the monthly limit is reached.
func (c *Calendar) RetroactivePrice() *int64 {
	if prices := getRemainingPrices(c.Member); len(prices) > 0 {
		return new(prices[0])
	}
	return nil
}

// Day is one date of a Calendar.
type Day struct {
	Date        calendar.Date
	member      *member.Member
	windowStart calendar.Date
}

// Status is the day's mark or, for an unmarked day, its position relative to today.
func (d Day) Status() Status {
	switch mark := d.member.History.Days.GetMark(d.Date); {
	case mark != calendar.Unmarked:
		return Status(mark.String())
	case d.Date < d.member.Today:
		return Missed
	case d.Date == d.member.Today:
		return Open
	}
	return Future
}

// RestDay reports whether the day needs, or needed, no sign-in.
func (d Day) RestDay() bool {
	return d.member.History.Days.GetMark(d.Date) == calendar.Rest || d.Date >= d.member.Today && d.member.IsRestDay(d.Date)
}

// RetroactiveAvailable reports whether a make-up of the day would succeed now.
func (d Day) RetroactiveAvailable() bool {
	return getMakeUpErrorCode(d.member, d.Date, d.windowStart) == ""
}

// RetroactiveRefusal is the user error code that a make-up of the day would return now, or nil.
func (d Day) RetroactiveRefusal() *apperror.Code {
	if code := getMakeUpErrorCode(d.member, d.Date, d.windowStart); code != "" {
		return new(code)
	}
	return nil
}

// RetroactiveEarns is the reward in points for a make-up of the day, or nil unless the day is
// unsigned and inside the make-up window.
func (d Day) RetroactiveEarns() *int64 {
	if getMissedDayErrorCode(d.member, d.Date, d.windowStart) != "" {
		return nil
	}
	return new(computeRewards(d.member, d.Date).sumPoints())
}

// Year is one year of Member, whose History must be loaded for that year.
type Year struct {
	Member *member.Member
	Year   int
}

// ID is stable for each member and year, so that clients can cache by it.
func (y *Year) ID() string { return y.Member.ID + ":" + strconv.Itoa(y.Year) }

// Months returns the calendars of January to December.
func (y *Year) Months() []Calendar {
	var months []Calendar
	for month := calendar.GetYearStart(y.Year).Month(); month < calendar.GetYearStart(y.Year+1).Month(); month++ {
		months = append(months, Calendar{Member: y.Member, Month: month})
	}
	return months
}

// SignedDays counts the year's signed days.
func (y *Year) SignedDays() int {
	return y.Member.History.Days.CountSigned(calendar.GetYearStart(y.Year), calendar.GetYearStart(y.Year+1)-1)
}

package checkin

import (
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/multiplier"
	"luckyday/internal/loyalty/points"
	"luckyday/internal/platform/calendar"
)

// findTodayRate returns the multiplier of a sign-in on m.Today.
func findTodayRate(m *member.Member) multiplier.Rate {
	return multiplier.GetSchedule(m.Settings).FindRate(multiplier.SignIns, m.Today)
}

// findLateRate returns the multiplier that a sign-in at m.Occurrence would have had.
func findLateRate(m *member.LockedMember) multiplier.Rate {
	return multiplier.GetSchedule(m.Settings).FindPastRate(multiplier.SignIns, m.Occurrence.Date, m.Occurrence.At, m.Now)
}

// newDailyPosting returns the posting of dailyPoints, multiplied by rate, for a sign-in on date.
func newDailyPosting(date *calendar.Date, dailyPoints int64, rate multiplier.Rate) points.Posting {
	return points.Posting{
		Kind: points.SignIn, Amount: multiplier.Multiply(dailyPoints, rate.Percent), Date: date, Note: rate.Title, MultiplierPercent: rate.Percent,
	}
}

// MultipliedDay is a date whose sign-in pays Percent percent of the daily points.
type MultipliedDay struct {
	Date    calendar.Date
	Percent int
}

// MultipliedDays omits past days, because a make-up pays no daily points.
func (c *Calendar) MultipliedDays() (days []MultipliedDay) {
	schedule := multiplier.GetSchedule(c.Member.Settings)
	if len(schedule) == 0 {
		return nil
	}
	for date, lastDate := max(c.Month.FirstDate(), c.Member.Today), c.Month.LastDate(); date <= lastDate; date++ {
		if percent := schedule.FindRate(multiplier.SignIns, date).Percent; percent != nil {
			days = append(days, MultipliedDay{Date: date, Percent: *percent})
		}
	}
	return days
}

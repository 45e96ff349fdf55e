package checkin

import (
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/rules"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/settings"
)

// PreviewDay is what one sign-in of a simulated month pays.
type PreviewDay struct {
	Date calendar.Date
	// Points includes BonusPoints, which are the streak and full-month rewards.
	Points, BonusPoints int64
	MultiplierPercent   *int
}

// PreviewMonth signs a new in-memory member in on every day of month under siteRules and the multipliers
// of snapshot, with the same code as a real sign-in, and returns what each day pays.
func PreviewMonth(siteRules rules.Rules, snapshot *settings.Snapshot, month calendar.Month) []PreviewDay {
	m := &member.Member{History: calendar.NewHistory(), Settings: snapshot}
	versions := rules.Versions{{Rules: siteRules}}
	var days []PreviewDay
	for date := month.FirstDate(); date <= month.LastDate(); date++ {
		m.AdvanceToTime(versions, siteRules.GetClock(nil).GetDayStart(date))
		day := PreviewDay{
			Date: m.Today, Points: PreviewTodayPoints(m), BonusPoints: computeRewards(m, m.Today).sumPoints(), MultiplierPercent: findTodayRate(m).Percent,
		}
		// signIn fails only for a date that the time zone skips, which repeats the next one.
		if _, err := signIn(member.NewDetached(m)); err == nil {
			days = append(days, day)
		}
	}
	return days
}

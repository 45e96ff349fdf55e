package campaign

import (
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/calendar"
)

// IsReachable reports whether m can still meet the condition for Days.
func (c *Campaign) IsReachable(m *member.Member) bool {
	return c.isReachable(c.Days, m, getNextOpenDate(m))
}

// getNextOpenDate returns the first date on which m can sign in.
func getNextOpenDate(m *member.Member) calendar.Date {
	if m.HasSigned(m.Today) {
		return m.Today + 1
	}
	return m.Today
}

// isReachable reports whether m would meet the condition for requiredDays by signing in on every day from
// nextOpenDate and, if MakeUpsCount, by buying the make-ups that the rules allow. The balance is ignored,
// since it can grow.
func (c *Campaign) isReachable(requiredDays int, m *member.Member, nextOpenDate calendar.Date) bool {
	isCounted := func(date calendar.Date) bool {
		return date >= nextOpenDate || c.isCountedMark(m.History.Days.GetMark(date))
	}
	if isMet := c.isConditionMet(requiredDays, c.EndsOn, isCounted); isMet || !c.MakeUpsCount {
		return isMet
	}
	if c.Condition != InARow {
		quota := newMakeUpQuota(m)
		return c.isConditionMet(requiredDays, c.EndsOn, func(date calendar.Date) bool { return isCounted(date) || quota.tryConsume(date) })
	}
	// Each possible run gets the whole quota.
	for start := c.StartsOn; start+calendar.Date(requiredDays)-1 <= c.EndsOn; start++ {
		quota, date := newMakeUpQuota(m), start
		for int(date-start) < requiredDays && (isCounted(date) || quota.tryConsume(date)) {
			date++
		}
		if int(date-start) == requiredDays {
			return true
		}
	}
	return false
}

// makeUpQuota simulates a member's future make-ups, each bought as early as the monthly limit allows.
type makeUpQuota struct {
	member       *member.Member
	purchaseDate calendar.Date
	usedCount    int
}

func newMakeUpQuota(m *member.Member) makeUpQuota {
	return makeUpQuota{member: m, purchaseDate: m.Today, usedCount: m.Usage.CountMakeUps(m.Today.Month())}
}

// tryConsume reports whether the past date can be made up, and if so counts it. Dates must be
// ascending, which is the order in which they leave the make-up window.
func (q *makeUpQuota) tryConsume(date calendar.Date) bool {
	monthlyLimit := len(q.member.Rules.RetroactivePrices)
	if monthlyLimit == 0 {
		return false
	}
	if q.usedCount >= monthlyLimit {
		q.purchaseDate, q.usedCount = (q.purchaseDate.Month() + 1).FirstDate(), 0
	}
	if date < q.member.Rules.GetMakeUpWindowStart(q.purchaseDate) {
		return false
	}
	q.usedCount++
	return true
}

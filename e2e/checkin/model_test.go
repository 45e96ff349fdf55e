package checkin_test

import (
	"maps"
	"slices"
	"time"
)

// referenceModel is a naive implementation of the sign-in rules: it stores every day in a map, closes
// each day as the clock advances, and recomputes every value. It shares no code with the product.
type referenceModel struct {
	rules modelRules
	now   time.Time
	zone  *time.Location
	today epochDay

	// marks holds the statusSymbols letter of each signed, frozen or rest day.
	marks            map[epochDay]byte
	bookedRestDays   map[epochDay]bool
	freezes, balance int
	zoneChangeTimes  []time.Time
	makeUpsByMonth   map[string]int
	paidRewards      map[[2]any]bool
}

type modelRules struct {
	DayStartHour, WindowDays, FreezeEvery int
	Unbroken, RestOnSundays               bool
}

var (
	modelPrices        = []int{5, 10, 15, 60}
	modelStreakRewards = map[int]int{2: 3, 4: 11, 9: 40, 40: 170}
	modelDailyRewards  = []int{4, 0, 9}
)

const modelFullMonthPoints, modelMaxFreezes, modelRestDays = 1000, 3, 6

// epochDay is a date as the number of days since 1970-01-01.
type epochDay int

func (d epochDay) toTime() time.Time   { return time.Unix(int64(d)*86400, 0).UTC() }
func (d epochDay) String() string      { return d.toTime().Format(time.DateOnly) }
func (d epochDay) formatMonth() string { return d.toTime().Format("2006-01") }

func newReferenceModel(rules modelRules, now time.Time) *referenceModel {
	m := &referenceModel{
		rules: rules, now: now, zone: time.UTC,
		marks: map[epochDay]byte{}, bookedRestDays: map[epochDay]bool{}, makeUpsByMonth: map[string]int{}, paidRewards: map[[2]any]bool{},
	}
	m.today = m.computeToday(m.zone)
	return m
}

func (m *referenceModel) computeClockDate(zone *time.Location) epochDay {
	localTime := m.now.In(zone)
	today := epochDay(time.Date(localTime.Year(), localTime.Month(), localTime.Day(), 0, 0, 0, 0, time.UTC).Unix() / 86400)
	if localTime.Hour() < m.rules.DayStartHour {
		today--
	}
	return today
}

func (m *referenceModel) computeToday(zone *time.Location) epochDay {
	today := m.computeClockDate(zone)
	for marked := range m.marks {
		today = max(today, marked)
	}
	return today
}

func (m *referenceModel) isSigned(d epochDay) bool {
	return m.marks[d] == 'S' || m.marks[d] == 'R' || m.marks[d] == 'I'
}

func (m *referenceModel) isRestWeekday(d epochDay) bool {
	return m.rules.RestOnSundays && d.toTime().Weekday() == time.Sunday
}

// measureStreak counts the signed days in the streak that contains d. A non-empty month restricts
// the streak to that month.
func (m *referenceModel) measureStreak(d epochDay, month string) int {
	isInStreak := func(d epochDay) bool { return m.marks[d] != 0 && (month == "" || d.formatMonth() == month) }
	if !isInStreak(d) {
		return 0
	}
	for isInStreak(d - 1) {
		d--
	}
	length := 0
	for ; isInStreak(d); d++ {
		if m.isSigned(d) {
			length++
		}
	}
	return length
}

func (m *referenceModel) measureCurrentStreak(month string) int {
	return max(m.measureStreak(m.today, month), m.measureStreak(m.today-1, month))
}

func (m *referenceModel) advanceClock(duration time.Duration) {
	m.now = m.now.Add(duration)
	for today := m.computeToday(m.zone); m.today < today; m.today++ {
		switch {
		case m.marks[m.today] != 0 || len(m.marks) == 0:
		case m.bookedRestDays[m.today] || m.isRestWeekday(m.today):
			m.marks[m.today] = 'Z'
		case m.freezes > 0 && m.measureStreak(m.today-1, "") > 0:
			m.marks[m.today] = 'F'
			m.freezes--
		}
	}
}

func (m *referenceModel) changeTimeZone(zone *time.Location) string {
	reopened := *m
	reopened.marks = maps.Clone(m.marks)
	for d := m.today; d >= m.computeClockDate(zone) && !m.isSigned(d); d-- {
		if m.marks[d] != 0 && m.marks[d-1] == 0 {
			break
		}
		if m.marks[d] == 'F' {
			reopened.freezes++
		}
		delete(reopened.marks, d)
	}
	today := reopened.computeToday(zone)
	if today != m.today && len(m.marks) > 0 {
		if n := len(m.zoneChangeTimes); n >= 2 && m.now.Sub(m.zoneChangeTimes[n-2]) < 30*24*time.Hour {
			return "TIME_ZONE_CHANGE_LIMIT"
		}
		m.marks, m.freezes = reopened.marks, reopened.freezes
		m.zoneChangeTimes = append(m.zoneChangeTimes, m.now)
		for d := m.today; d < today; d++ {
			if m.marks[d] == 0 {
				m.marks[d] = 'Z'
			}
		}
	}
	m.zone, m.today = zone, today
	return ""
}

func (m *referenceModel) signIn() string {
	if m.isSigned(m.today) {
		return "ALREADY_SIGNED_IN"
	}
	m.balance += modelDailyRewards[m.measureCurrentStreak("")%len(modelDailyRewards)]
	m.markSigned(m.today, 'S')
	return ""
}

func (m *referenceModel) buyMakeUp(d epochDay) string {
	makeUpCount := m.makeUpsByMonth[m.today.formatMonth()]
	switch {
	case d >= m.today:
		return "DATE_NOT_IN_PAST"
	case m.rules.WindowDays == 0 && d.formatMonth() != m.today.formatMonth(), m.rules.WindowDays > 0 && int(m.today-d) > m.rules.WindowDays:
		return "DATE_OUTSIDE_WINDOW"
	case m.isSigned(d):
		return "ALREADY_SIGNED_IN"
	case makeUpCount == len(modelPrices):
		return "RETROACTIVE_LIMIT_REACHED"
	case m.balance < modelPrices[makeUpCount]:
		return "INSUFFICIENT_POINTS"
	}
	m.makeUpsByMonth[m.today.formatMonth()]++
	m.balance -= modelPrices[makeUpCount]
	m.markSigned(d, 'R')
	return ""
}

func (m *referenceModel) markSigned(d epochDay, mark byte) {
	m.excuseSundaysAfter(d)
	scope := d.formatMonth()
	if m.rules.Unbroken {
		scope = ""
	}
	longestPart := max(m.measureStreak(d-1, scope), m.measureStreak(d+1, scope))
	parts := []int{m.measureStreak(d, "")}
	if m.marks[d] == 0 {
		parts = []int{m.measureStreak(d-1, ""), m.measureStreak(d+1, "")}
	}
	m.marks[d] = mark

	for days, points := range modelStreakRewards {
		if key := [2]any{scope, days}; longestPart < days && m.measureStreak(d, scope) >= days && !m.paidRewards[key] {
			m.paidRewards[key] = true
			m.balance += points
		}
	}
	if !slices.ContainsFunc(d.listDaysOfMonth(), func(other epochDay) bool { return !m.isSigned(other) }) {
		m.balance += modelFullMonthPoints
	}
	if every := m.rules.FreezeEvery; every > 0 {
		earned := m.measureStreak(d, "") / every
		for _, part := range parts {
			earned -= part / every
		}
		m.grantFreezes(earned)
	}
}

func (m *referenceModel) importDays(from, to epochDay) {
	m.excuseSundaysAfter(from)
	for d := from; d <= to; d++ {
		if !m.isSigned(d) {
			m.marks[d] = 'I'
		}
	}
}

func (m *referenceModel) excuseSundaysAfter(d epochDay) {
	first := slices.Min(append(slices.Collect(maps.Keys(m.marks)), m.today))
	for d++; d < first; d++ {
		if m.isRestWeekday(d) {
			m.marks[d] = 'Z'
		}
	}
}

func (m *referenceModel) grantFreezes(count int) {
	m.freezes = max(m.freezes, min(m.freezes+count, modelMaxFreezes))
}

func (m *referenceModel) bookRestDay(d epochDay) string {
	if m.bookedRestDays[d] || m.isRestWeekday(d) {
		return ""
	}
	usedCount := 0
	for other := range m.bookedRestDays {
		if other.toTime().Year() == d.toTime().Year() {
			usedCount++
		}
	}
	if usedCount == modelRestDays {
		return "REST_DAY_LIMIT_REACHED"
	}
	m.bookedRestDays[d] = true
	return ""
}

func (m *referenceModel) computeFields() fieldValues {
	longest, total, streak := 0, 0, 0
	for _, d := range slices.Sorted(maps.Keys(m.marks)) {
		if m.marks[d-1] == 0 {
			streak = 0
		}
		if m.isSigned(d) {
			streak, total = streak+1, total+1
		}
		longest = max(longest, streak)
	}
	month := ""
	for _, d := range m.today.listDaysOfMonth() {
		switch {
		case m.marks[d] != 0:
			month += string(m.marks[d])
		case d < m.today:
			month += "."
		case d == m.today:
			month += "o"
		}
	}
	return fieldValues{
		"today": m.today, "month": month, "balance": m.balance, "freezes": m.freezes, "longest": longest, "total": total,
		"current": m.measureCurrentStreak(""), "thisMonth": m.measureCurrentStreak(m.today.formatMonth()), "signedInToday": m.isSigned(m.today),
		"retroactiveRemaining": len(modelPrices) - m.makeUpsByMonth[m.today.formatMonth()],
	}
}

func (d epochDay) listDaysOfMonth() []epochDay {
	var days []epochDay
	for other := d - epochDay(d.toTime().Day()-1); other.formatMonth() == d.formatMonth(); other++ {
		days = append(days, other)
	}
	return days
}

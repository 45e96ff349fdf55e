package checkin

import (
	"context"
	"slices"
	"time"

	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/rules"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/journal"
)

// maxClockSkew is how far the clock of the backend that reports a sign-in may be ahead.
const maxClockSkew = 30 * time.Second

// SignInAt signs the day on which occurredAt fell for the member, and pays under the rules of that
// instant. A non-nil timeZone is the member's zone at occurredAt.
func (p *Processor) SignInAt(ctx context.Context, memberID string, timeZone *string, occurredAt time.Time) (SignInOutcome, error) {
	zone, occurredAt := loadDeviceZone(timeZone), occurredAt.Truncate(time.Microsecond)
	command := p.newSignInCommand(memberID, func(m *member.LockedMember) (*signedDay, error) {
		instant, err := checkOccurredAt(m.Member, occurredAt)
		if err != nil {
			return nil, err
		}
		m.Backdate(instant, zone)
		return signInLate(m)
	})
	if zone != nil {
		command.Prepare = func(m *member.LockedMember) {
			if instant, err := checkOccurredAt(m.Member, occurredAt); err == nil {
				_ = m.SetTimeZoneSince(zone, instant) // After TimeZoneChangeLimit, the current zone applies.
			}
		}
	}
	return command.Execute(ctx, p.executor)
}

// checkOccurredAt returns occurredAt, or m.Now if that is earlier by at most maxClockSkew. Skew across
// the start of a day is rejected, because a retry of the report would sign a second day.
func checkOccurredAt(m *member.Member, occurredAt time.Time) (time.Time, error) {
	switch age := m.Now.Sub(occurredAt); {
	case age > rules.MaxReportAge:
		return occurredAt, apperror.NewUserError(DateOutsideWindow, "SIGN_IN_TOO_OLD",
			"occurredAt must be within the last {maxHours} hours.", int(rules.MaxReportAge.Hours())).WithFieldPath("occurredAt")
	case age >= 0:
		return occurredAt, nil
	case age < -maxClockSkew || m.Clock().GetDate(occurredAt) > m.Today:
		return occurredAt, apperror.NewUserError(DateNotInPast, "SIGN_IN_IN_FUTURE", "occurredAt must not be in the future.").WithFieldPath("occurredAt")
	}
	return m.Now, nil
}

// signInLate signs m.Occurrence.Date. If missed days follow its run, they use freezes as they would
// have, and the runs that this joins are rewarded too.
func signInLate(m *member.LockedMember) (*signedDay, error) {
	day := &signedDay{date: m.Occurrence.Date}
	if m.HasSigned(day.date) {
		return nil, newAlreadySignedInError(day.date)
	}
	m.PrepareLateDay()
	currentRules, previousHistory := m.Rules, m.Clone().History
	m.Rules = m.Occurrence.Rules
	defer func() { m.Rules = currentRules }()

	earned := computeRewards(m.Member, day.date)
	m.SignDay(day.date, calendar.Signed)
	day.applyRewards(m, &day.date, earned)
	for {
		missedDate, isFound := m.FindFreezableDay(day.date)
		if !isFound {
			break
		}
		earned = computeRunRewards(m.Member, missedDate, calendar.Frozen)
		m.FreezeDay(missedDate)
		day.applyRewards(m, &missedDate, earned)
	}
	m.EmitEvent(journal.Event{Kind: journal.SignedIn, Date: day.date, Value: int64(m.History.GetCurrentStreak(m.Today))})

	if amount := getLateDailyPoints(m.Member, &previousHistory, day.date); amount > 0 {
		day.postings = slices.Insert(day.postings, 0, newDailyPosting(&day.date, amount, findLateRate(m)))
	} else {
		m.AddSignInNote()
	}
	return day, nil
}

// getLateDailyPoints returns the daily points for date, which m has signed and previous has not. A later
// day may already have been paid date's step of Rules.DailyRewards, so the result is at most what date
// adds to the total of its run.
func getLateDailyPoints(m *member.Member, previous *calendar.History, date calendar.Date) int64 {
	cycle := m.Rules.DailyRewards
	if len(cycle) == 0 {
		return m.Rules.SignInPoints
	}
	getStepPoints := func(history *calendar.History, date calendar.Date) int64 {
		return cycle[(history.GetRunLength(date)-1)%len(cycle)]
	}
	var laterDifference int64
	for laterDate, mark := range m.History.Days.IterateMarks(date+1, m.Today) {
		if mark == calendar.Signed {
			laterDifference += getStepPoints(&m.History, laterDate) - getStepPoints(previous, laterDate)
		}
	}
	return max(0, getStepPoints(&m.History, date)+min(0, laterDifference))
}

package webhook

import (
	"context"
	"fmt"
	"slices"
	"time"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/points"
	"luckyday/internal/messaging/notification"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/journal"
)

// timedTypes are the event types that the passing of time causes. PointsChanged is one for an
// expiry, and for pending points that become available.
var timedTypes = []Type{StreakAtRisk, StreakEnded, PointsExpiring, PointsChanged}

// memberTimer is one row of member_timer. Its dates are those of the events already sent.
type memberTimer struct {
	Member int64
	// DueAt is nil if only a write to the member can lead to another event.
	DueAt         *time.Time
	AtRiskDate    calendar.Date
	EndedThrough  calendar.Date
	ExpiringDates []calendar.Date
}

func loadTimers(ctx context.Context, q db.Querier, numbers []int64) (map[int64]*memberTimer, error) {
	timers, err := db.QueryRowsByKey(ctx, q, func(t *memberTimer) int64 { return t.Member },
		`SELECT member, due_at, at_risk_date, ended_through, expiring_dates FROM member_timer WHERE member = ANY ($1)`, numbers)
	if err != nil {
		return nil, fmt.Errorf("load %d member timers: %w", len(numbers), err)
	}
	return timers, nil
}

// queueTimers passes the rows as JSON, because unnest would flatten an array of ExpiringDates.
func queueTimers(tx *db.Tx, timers []*memberTimer) {
	if len(timers) > 0 {
		tx.Queue(`
			INSERT INTO member_timer (member, due_at, at_risk_date, ended_through, expiring_dates)
			SELECT * FROM json_to_recordset($1)
				AS timer ("Member" bigint, "DueAt" timestamptz, "AtRiskDate" integer, "EndedThrough" integer, "ExpiringDates" integer[])
			ON CONFLICT (member) DO UPDATE SET (due_at, at_risk_date, ended_through, expiring_dates) =
				(excluded.due_at, excluded.at_risk_date, excluded.ended_through, excluded.expiring_dates)`, timers)
	}
}

func deleteErasedTimers(tx *db.Tx, events []journal.Event) {
	var numbers []int64
	for _, event := range events {
		if event.Kind == journal.MemberErased {
			numbers = append(numbers, event.Member)
		}
	}
	if numbers != nil {
		tx.Queue(lockTimersSQL)
		tx.Queue(`DELETE FROM member_timer WHERE member = ANY ($1)`, numbers)
	}
}

func (t *memberTimer) isEqual(other *memberTimer) bool {
	hasSameDueAt := t.DueAt == other.DueAt || t.DueAt != nil && other.DueAt != nil && t.DueAt.Equal(*other.DueAt)
	return hasSameDueAt && t.AtRiskDate == other.AtRiskDate && t.EndedThrough == other.EndedThrough && slices.Equal(t.ExpiringDates, other.ExpiringDates)
}

// timerUpdate computes a member's due events and next timer, in memory.
type timerUpdate struct {
	memberTimer
	member *member.Member
	// events have their calendar time in OccurredAt.
	events []Delivery
}

func (u *timerUpdate) scheduleAt(instant time.Time) {
	if !instant.IsZero() && (u.DueAt == nil || instant.Before(*u.DueAt)) {
		u.DueAt = &instant
	}
}

func (u *timerUpdate) addEvent(eventType Type, at time.Time, date calendar.Date, value int64, deadline time.Time) {
	u.events = append(u.events, Delivery{Type: eventType, OccurredAt: at, Member: u.Member, Date: date, Value: value, Subject: deadline.Unix()})
}

func (u *timerUpdate) checkStreakAtRisk(siteSettings *notification.Settings) {
	m := u.member
	if riskStart := siteSettings.GetStreakRiskStart(m); riskStart.After(m.Now) {
		u.scheduleAt(riskStart)
	} else if siteSettings.IsStreakAtRisk(m) && u.AtRiskDate != m.Today && !m.Suspended {
		u.AtRiskDate = m.Today
		u.addEvent(StreakAtRisk, m.Now, m.Today, int64(m.Streak().Current()), m.GetStreakDeadline())
	}
}

func (u *timerUpdate) checkStreakEnded(endings []member.StreakEnding) {
	m := u.member
	if m.History.IsEmpty() {
		return
	}
	for _, ending := range endings {
		if ending.Date > u.EndedThrough && !m.Suspended {
			u.EndedThrough = ending.Date
			u.addEvent(StreakEnded, ending.At, ending.Date, int64(m.History.GetRunLength(ending.Date-1)), ending.At)
		}
	}
	// A move west reopens at most two days, which must not end twice. Anything more is a clock that was set back.
	if u.EndedThrough < m.Today || u.EndedThrough > m.Today+1 {
		u.EndedThrough = m.Today - 1
	}
	u.scheduleAt(m.GetStreakDeadline())
}

func (u *timerUpdate) checkExpiringPoints(noticeDays int) {
	m := u.member
	u.ExpiringDates = slices.DeleteFunc(slices.Clone(u.ExpiringDates), func(date calendar.Date) bool { return date < m.Today-2 })
	if pending := points.ListPendingPoints(m); len(pending) > 0 {
		u.scheduleAt(m.Clock().GetDayStart(pending[0].AvailableOn)) // They may expire soon afterwards.
	}
	for _, lot := range points.ListExpiringLots(m) {
		if noticeDate := lot.LastDay + 1 - calendar.Date(noticeDays); noticeDate > m.Today {
			u.scheduleAt(m.Clock().GetDayStart(noticeDate))
			return
		}
		if !slices.Contains(u.ExpiringDates, lot.LastDay) {
			u.ExpiringDates = append(u.ExpiringDates, lot.LastDay)
			u.addEvent(PointsExpiring, m.Now, lot.LastDay, lot.Amount, m.Clock().GetDayStart(lot.LastDay+1))
		}
	}
}

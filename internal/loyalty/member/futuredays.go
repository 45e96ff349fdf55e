package member

import (
	"slices"
	"time"

	"luckyday/db"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/journal"
)

// UnmarkFutureDays reverts the days that a wrong clock marked: the signed days after latestDate, and
// the frozen and rest days that have not ended. It returns their freezes and recomputes Today.
// DeleteFutureRows must follow in the same transaction.
func (m *LockedMember) UnmarkFutureDays(latestDate calendar.Date) error {
	if err := m.RestoreHistory(); err != nil {
		return err
	}
	days, clockDate := m.History.Days, m.Clock().GetDate(m.Now)
	lastRetainedDate, signedCount, frozenCount := m.History.LastDate, 0, 0
	for ; lastRetainedDate >= clockDate && (lastRetainedDate > latestDate || !m.HasSigned(lastRetainedDate)); lastRetainedDate-- {
		if mark := days.GetMark(lastRetainedDate); mark.IsSigned() {
			signedCount++
			m.EmitEvent(journal.Event{Kind: journal.DayRevoked, Date: lastRetainedDate})
		} else if mark == calendar.Frozen {
			frozenCount++
		}
	}
	m.History.Days = days.CopyRange(calendar.MinDate, lastRetainedDate)
	m.History.RecomputeTotals()
	m.Freezes += frozenCount
	m.Today = m.computeToday(m.Clock())
	m.settledThrough = m.Today - 1

	m.Usage.removeMakeUpsAfter(latestDate.Month())
	m.schedule.ZoneChanges = slices.DeleteFunc(m.schedule.ZoneChanges, func(changedAt time.Time) bool { return changedAt.After(m.Now) })
	m.retractEndOfDayNotes(m.Today)
	m.AddNote(FutureDatesUndone, m.Today, "Signed days removed: %d. Freezes returned: %d.", signedCount, frozenCount)
	m.EmitEvent(journal.Event{Kind: journal.StreakAdjusted})
	return nil
}

// DeleteFutureRows deletes the rows that UnmarkFutureDays made obsolete for the saved members in numbers.
func DeleteFutureRows(tx *db.Tx, numbers []int64, latestDate calendar.Date) {
	tx.Queue(`DELETE FROM member_note WHERE member = ANY ($1) AND date > $2 AND kind = ANY ($3)`,
		numbers, latestDate, []NoteKind{SignedIn, DayMadeUp, DayRepaired})
	// These years were archived too early, and are in the member row again.
	tx.Queue(`
		DELETE FROM member_year USING member
		WHERE number = ANY ($1) AND member_year.member = number AND make_date(year, 1, 1) - 'epoch'::date >= days_from`, numbers)
}

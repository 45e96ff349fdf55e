package points

import (
	"context"
	"time"

	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/calendar"
)

// FindNextScheduledChange returns the first instant later than since at which an expiry or a release
// changes m's balance, or the zero time. If it is not after m.Now, its entry has not been written.
func FindNextScheduledChange(m *member.Member, since time.Time) time.Time {
	sinceDate, nextDate := m.Clock().GetDate(since), noExpiry
	includeDate := func(date calendar.Date) {
		if date > sinceDate {
			nextDate = min(nextDate, date)
		}
	}
	for _, lot := range decodeMemberLots(m) {
		includeDate(lot.LastDay + 1)
	}
	for _, lot := range m.PendingLots {
		includeDate(lot.AvailableOn)
		includeDate(lot.LastDay + 1)
	}
	if nextDate == noExpiry {
		return time.Time{}
	}
	return m.Clock().GetDayStart(nextDate)
}

// WriteScheduledEntries writes the entries of m's expiries and releases that are due.
func (l *Ledger) WriteScheduledEntries(ctx context.Context, m *member.Member) error {
	_, err := l.writeDueEntries(ctx, m)
	return err
}

package points

import (
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/calendar"
)

// IsSettled reports whether m's ledger has an entry for every expiry and release that is due by m.Today.
func IsSettled(m *member.Member) bool {
	due, _ := splitDueLots(m)
	expired, _ := decodeMemberLots(m).splitExpired(m.Today)
	return len(due) == 0 && len(expired) == 0
}

// Settle appends the EXPIRY and PENDING_RELEASE entries that are due by m.Today.
func Settle(m *member.LockedMember) { m.Lots = settleLots(m).encode() }

// settleLots appends the due entries in chronological order. It returns the lots of the resulting
// balance, which the caller must encode into m.Lots.
func settleLots(m *member.LockedMember) lotQueue {
	lots := decodeMemberLots(m.Member)
	due, pending := splitDueLots(m.Member)
	for _, lot := range due {
		lots = expireLots(m, lots, lot.AvailableOn).add(Lot{Amount: lot.Amount, LastDay: lot.LastDay})
		entry := appendBackdatedEntry(m, Posting{Kind: PendingRelease, Amount: lot.Amount, Date: &lot.AvailableOn}, lot.AvailableOn)
		entry.PendingAmount, entry.AvailableOn = -lot.Amount, &lot.AvailableOn
		entry.setLastDay(lot.LastDay)
	}
	m.PendingLots = pending
	return expireLots(m, lots, m.Today)
}

// expireLots appends an EXPIRY entry for each of lots whose LastDay is before date, and returns the others.
func expireLots(m *member.LockedMember, lots lotQueue, date calendar.Date) lotQueue {
	expired, unexpired := lots.splitExpired(date)
	for _, lot := range expired {
		appendBackdatedEntry(m, Posting{Kind: Expiry, Amount: -lot.Amount, Date: &lot.LastDay}, lot.LastDay+1)
	}
	return unexpired
}

// appendBackdatedEntry dates the entry at the start of date, so that its content does not depend on
// when it is written.
func appendBackdatedEntry(m *member.LockedMember, p Posting, date calendar.Date) *Entry {
	entry := appendEntry(m, p)
	entry.MadeOn, entry.CreatedAt = date, m.Clock().GetDayStart(date)
	return entry
}

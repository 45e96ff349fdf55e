package points

import (
	"context"

	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/journal"
)

// User error codes for reversals.
const (
	NotReversible   apperror.Code = "NOT_REVERSIBLE"
	AlreadyReversed apperror.Code = "ALREADY_REVERSED"
)

// Reverse takes back all or part of the points that request.EntryID earned, once per idempotency key.
func (l *Ledger) Reverse(ctx context.Context, request UndoRequest) (Outcome, error) {
	return l.executeUndo(ctx, Reversal, request, reverseEntry)
}

// reverseEntry covers the amount with, in order: the entry's pending points, its expired points, the
// balance's points with the same last day, and those that expire first. The rest is the shortfall.
func reverseEntry(m *member.LockedMember, ref Ref, request UndoRequest) (*Entry, error) {
	target, err := getUndoTarget(m, ref)
	switch {
	case err != nil:
		return nil, err
	case target.GetEarnedAmount() == 0:
		return nil, apperror.NewUserError(NotReversible, "NOT_REVERSIBLE",
			"Only earned points can be reversed, and this {kind} entry earned none.", target.Kind).WithFieldPath("entryId")
	case target.remainder == 0:
		return nil, apperror.NewUserError(AlreadyReversed, "ALREADY_REVERSED", "All of this entry was reversed before.").WithFieldPath("entryId")
	}
	amount, err := target.recordUndo(m, request.Amount)
	if err != nil {
		return nil, err
	}
	lots := settleLots(m)
	lastDay, expiredLots, err := traceExpiry(m, target.Entry, lots)
	if err != nil {
		return nil, err
	}

	var pendingAmount int64
	if target.AvailableOn != nil {
		pendingAmount = takePendingPoints(m, *target.AvailableOn, lastDay, amount)
	}
	expiredAmount := min(amount-pendingAmount, expiredLots.sumAmounts())
	expiredLots, _ = expiredLots.takeEarliest(expiredAmount)
	takenAmount := min(amount-pendingAmount-expiredAmount, m.Balance)
	m.Lots = lots.removePreferring(lastDay, takenAmount).encode()
	subtractEarnedPoints(m, target.Entry, amount)
	m.EmitEvent(journal.Event{Kind: journal.MemberChanged}) // Leaderboards reload the member of any event.

	entry := appendRequestedEntry(m, Posting{Kind: Reversal, Amount: -takenAmount, Note: request.Reason})
	entry.OriginalSeq, entry.PendingAmount, entry.Shortfall = target.Seq, -pendingAmount, amount-pendingAmount-expiredAmount-takenAmount
	entry.ExpiredAmount, entry.expiredLots = expiredAmount, expiredLots.encode()
	entry.setLastDay(lastDay)
	if pendingAmount > 0 {
		entry.AvailableOn = target.AvailableOn
	}
	return entry, nil
}

// subtractEarnedPoints lowers the lifetime total by amount, and the totals of the week and the month
// if original was earned in them. The totals of earlier periods are not stored.
func subtractEarnedPoints(m *member.LockedMember, original *Entry, amount int64) {
	m.Lifetime -= amount
	earnedOn := m.Rules.GetClock(nil).GetDate(original.CreatedAt)
	// A change of the site's time zone can move earnedOn into a period that did not count it.
	if earnedOn.GetWeekStart() == m.EarnedOn.GetWeekStart() {
		m.WeekPoints = max(0, m.WeekPoints-amount)
	}
	if earnedOn.Month() == m.EarnedOn.Month() {
		m.MonthPoints = max(0, m.MonthPoints-amount)
	}
}

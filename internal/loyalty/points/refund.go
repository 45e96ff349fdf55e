package points

import (
	"cmp"
	"context"
	"fmt"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/apperror"
)

// User error codes for refunds.
const (
	NotRefundable   apperror.Code = "NOT_REFUNDABLE"
	AlreadyRefunded apperror.Code = "ALREADY_REFUNDED"
)

// spendRow records the lots that a refundable entry consumed.
type spendRow struct {
	Ref
	Lots []byte
}

// listUnrefundedLots returns the part of s.Lots that has not been given back. target is the entry of s.
func (s *spendRow) listUnrefundedLots(target undoTarget) lotQueue {
	unrefunded, _ := decodeLots(s.Lots, -target.Amount).takeEarliest(target.remainder)
	return unrefunded
}

var spendTable = &member.Table[Ref, *spendRow]{
	Load: func(ctx context.Context, q db.Querier, refs []Ref) (map[Ref]*spendRow, error) {
		numbers, seqs := SplitRefs(refs)
		rows, err := db.QueryRowsByKey(ctx, q, func(s *spendRow) Ref { return s.Ref }, `SELECT member, seq, lots FROM spend `+JoinRefsSQL, numbers, seqs)
		if err != nil {
			return nil, fmt.Errorf("load %d spends: %w", len(refs), err)
		}
		return rows, nil
	},
	Save: db.NewBulkInsert("spend", "",
		db.NewColumn("member", "bigint", func(s *spendRow) int64 { return s.Member }),
		db.NewColumn("seq", "bigint", func(s *spendRow) int64 { return s.Seq }),
		db.NewColumn("lots", "bytea", func(s *spendRow) []byte { return append([]byte{}, s.Lots...) }),
	).Queue,
}

// NewRefundCommand returns a command that refunds the rest of the entry ref, whose kind is in refundKinds, unless
// nothing is left of it or its member is erased.
func NewRefundCommand(ref Ref, note string) member.Command[*Entry] {
	return member.Command[*Entry]{MemberNumber: ref.Member, Decide: func(m *member.LockedMember) (*Entry, error) {
		target, spend, err := getRefundTarget(m, ref)
		if err != nil || spend == nil || target.remainder == 0 {
			return nil, err
		}
		return refundEntry(m, target, spend, UndoRequest{Reason: note})
	}}
}

// RefundSpend refunds all or part of the SPEND entry request.EntryID, once per idempotency key.
func (l *Ledger) RefundSpend(ctx context.Context, request UndoRequest) (Outcome, error) {
	return l.executeUndo(ctx, Refund, request, refundSpend)
}

func refundSpend(m *member.LockedMember, ref Ref, request UndoRequest) (*Entry, error) {
	target, spend, err := getRefundTarget(m, ref)
	switch {
	case err != nil:
		return nil, err
	case target.Kind != Spend:
		return nil, apperror.NewUserError(NotRefundable, "NOT_REFUNDABLE",
			"Only a SPEND can be refunded, and this entry's kind is {kind}.", target.Kind).WithFieldPath("entryId")
	case spend == nil || target.remainder == 0:
		return nil, apperror.NewUserError(AlreadyRefunded, "ALREADY_REFUNDED", "This spend was refunded before.").WithFieldPath("entryId")
	}
	return refundEntry(m, target, spend, request)
}

// getRefundTarget requests its rows together, so that one round loads them.
func getRefundTarget(m *member.LockedMember, ref Ref) (undoTarget, *spendRow, error) {
	target, targetErr := getUndoTarget(m, ref)
	spend, spendErr := spendTable.Get(m, ref)
	return target, spend, cmp.Or(spendErr, targetErr)
}

// refundEntry gives back the spent points that expire last, so that the member holds what a smaller
// spend would have left. Points whose last day has passed last through m.Today.
func refundEntry(m *member.LockedMember, target undoTarget, spend *spendRow, request UndoRequest) (*Entry, error) {
	amount, err := target.recordUndo(m, request.Amount)
	if err != nil {
		return nil, err
	}
	lots := settleLots(m)
	if amount > MaxBalance-m.Balance-sumPendingLots(m.Member) {
		return nil, errOverflow
	}
	_, refunded := spend.listUnrefundedLots(target).takeEarliest(target.remainder - amount)
	for _, lot := range refunded {
		lots = lots.add(Lot{Amount: lot.Amount, LastDay: max(lot.LastDay, m.Today)})
	}
	m.Lots = lots.encode()
	extended, _ := refunded.splitExpired(m.Today)
	entry := appendRequestedEntry(m, Posting{Kind: refundKinds[target.Kind], Amount: amount, Note: request.Reason})
	entry.OriginalSeq, entry.expiredLots = target.Seq, extended.encode()
	return entry, nil
}

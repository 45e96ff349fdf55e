package points

import (
	"context"
	"errors"
	"fmt"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/idempotency"
	"luckyday/internal/platform/optional"
)

// AmountTooLarge is the user error code for undoing more of an entry than is left.
const AmountTooLarge apperror.Code = "AMOUNT_TOO_LARGE"

var errEntryNotFound = apperror.NewNotFoundError("entryId", "ledger entry")

// UndoRequest is an idempotent refund or reversal of one entry. Its JSON is hashed into stored
// idempotency keys: keep the tags and the field order.
type UndoRequest struct {
	EntryID        string `json:"EntryID"`
	Reason         string `json:"Reason"`
	IdempotencyKey string `json:"IdempotencyKey"`
	// Amount is all that is left of the entry if nil.
	Amount *int64 `json:"Amount,omitempty"`
}

// UndoState is how much of an entry has been undone.
type UndoState struct {
	Ref
	// Amount is the sum of the entry's refunds or reversals.
	Amount int64
	// IsVoided is set if a CORRECTION entry has undone the whole entry.
	IsVoided bool
}

// GetRemainder returns the part of e that can still be undone.
func (s *UndoState) GetRemainder(e *Entry) int64 {
	if s.IsVoided {
		return 0
	}
	return max(e.GetEarnedAmount(), -e.Amount) - s.Amount
}

var undoTable = &member.Table[Ref, *UndoState]{
	Load: LoadUndoStates,
	Save: db.NewBulkInsert("undone_entry", "ON CONFLICT (member, seq) DO UPDATE SET amount = excluded.amount",
		db.NewColumn("member", "bigint", func(s *UndoState) int64 { return s.Member }),
		db.NewColumn("seq", "bigint", func(s *UndoState) int64 { return s.Seq }),
		db.NewColumn("amount", "bigint", func(s *UndoState) int64 { return s.Amount }),
	).Queue,
}

// LoadUndoStates returns the state of each of refs.
func LoadUndoStates(ctx context.Context, q db.Querier, refs []Ref) (map[Ref]*UndoState, error) {
	numbers, seqs := SplitRefs(refs)
	states, err := db.QueryRowsByKey(ctx, q, func(s *UndoState) Ref { return s.Ref }, `
		SELECT r.member, r.seq, coalesce((SELECT amount FROM undone_entry WHERE member = r.member AND seq = r.seq), 0),
			(SELECT true FROM voided_entry WHERE member = r.member AND seq = r.seq) IS NOT NULL
		FROM unnest($1::bigint[], $2::bigint[]) AS r (member, seq)`, numbers, seqs)
	if err != nil {
		return nil, fmt.Errorf("load undone amounts of %d ledger entries: %w", len(refs), err)
	}
	return states, nil
}

// undoTarget is an entry and the part of it that can still be undone.
type undoTarget struct {
	*Entry
	remainder, undoneAmount int64
}

func getUndoTarget(m *member.LockedMember, ref Ref) (undoTarget, error) {
	entry, entryErr := entryTable.Get(m, ref)
	state, stateErr := undoTable.Get(m, ref)
	if err := errors.Join(entryErr, stateErr); err != nil {
		return undoTarget{}, err
	}
	if entry == nil {
		return undoTarget{}, errEntryNotFound
	}
	return undoTarget{Entry: entry, remainder: state.GetRemainder(entry), undoneAmount: state.Amount}, nil
}

// recordUndo adds requestedAmount, or the whole remainder if it is nil, to the undone part of the entry,
// and returns that amount.
func (t undoTarget) recordUndo(m *member.LockedMember, requestedAmount *int64) (int64, error) {
	amount := optional.GetOrDefault(requestedAmount, t.remainder)
	if amount > t.remainder {
		return 0, apperror.NewUserError(AmountTooLarge, "AMOUNT_EXCEEDS_REMAINDER",
			"amount is {amount}, and only {remainder} points of this entry are left.", amount, t.remainder).WithFieldPath("amount")
	}
	undoTable.Put(m, t.Ref(), &UndoState{Ref: t.Ref(), Amount: t.undoneAmount + amount})
	return amount, nil
}

// executeUndo calls undo for request.EntryID, once per kind and idempotency key.
func (l *Ledger) executeUndo(ctx context.Context, kind Kind, request UndoRequest, undo func(*member.LockedMember, Ref, UndoRequest) (*Entry, error)) (Outcome, error) {
	if request.Amount != nil && *request.Amount <= 0 {
		return Outcome{}, errAmountNotPositive
	}
	if err := apperror.CheckName("reason", request.Reason); err != nil {
		return Outcome{}, err
	}
	key, err := idempotency.NewKey(string(kind), request.IdempotencyKey, request)
	if err != nil {
		return Outcome{}, err
	}
	ref := ParseEntryID(request.EntryID)
	if ref.Member == 0 {
		return Outcome{}, errEntryNotFound
	}
	outcome, err := member.Command[*Entry]{MemberNumber: ref.Member, Decide: func(m *member.LockedMember) (*Entry, error) {
		return PostOnce(m, key, func() (*Entry, error) { return undo(m, ref, request) })
	}}.Execute(ctx, l.executor)
	if err == nil && outcome.Member == nil {
		err = errEntryNotFound
	}
	return outcome, err
}

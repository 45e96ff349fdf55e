package gift

import (
	"context"

	"luckyday/db"
	"luckyday/internal/access/auth"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/journal"
	"luckyday/internal/prizes/award"
)

// NotCancellable is the user error code for cancelling an award that the member has received.
const NotCancellable apperror.Code = "NOT_CANCELLABLE"

var errAwardNotFound = apperror.NewNotFoundError("awardId", "award")

// storedAwardTable locks the awards that it reads, because fillPendingAwards does not lock their members.
var storedAwardTable = &member.Table[AwardRef, *Award]{
	Load: func(ctx context.Context, q db.Querier, refs []AwardRef) (map[AwardRef]*Award, error) {
		return loadAwards(ctx, q, refs, `ORDER BY a.id FOR NO KEY UPDATE OF a`)
	},
	Save: saveAwards,
}

// CancelAward cancels m's award with seq. It returns a NotCancellable user error if the award was handed
// over or has a code. Cancelling again has no effect. The gift's other parts are the caller's to take back.
func CancelAward(m *member.LockedMember, seq int64) (*Award, error) {
	return updateAward(m, seq, func(a *Award) error {
		switch a.Status() {
		case Issued:
			return apperror.NewUserError(NotCancellable, "AWARD_CODE_ISSUED", "The member has been shown this prize's code, so it cannot be taken back.")
		case HandedOver:
			return apperror.NewUserError(NotCancellable, "AWARD_HANDED_OVER", "This prize has been handed over, so it cannot be taken back.")
		case Cancelled:
		default:
			a.CancelledAt = new(m.Now)
			m.EmitEvent(journal.Event{Kind: journal.AwardCancelled, Subject: seq})
		}
		return nil
	})
}

// Claim claims the goods of award id, or updates their delivery details. A nil delivery keeps the stored ones.
func (s *Store) Claim(ctx context.Context, caller auth.Caller, id string, delivery *award.Delivery) (*Award, error) {
	if delivery != nil {
		if err := delivery.Validate(); err != nil {
			return nil, err
		}
	}
	isPermitted := func(m *member.LockedMember) bool { return caller.HasAnyRole(auth.RoleAdmin) || caller.MemberID == m.ID }
	return s.updateGoods(ctx, id, isPermitted, func(m *member.LockedMember, a *Award) error {
		if a.isUnrecorded {
			return apperror.NewUserError(award.ClaimClosed, "AWARD_UNRECORDED", "This prize was given before hand-overs were recorded, so only staff can reopen it.")
		}
		return a.Claim(delivery, m.Now)
	})
}

// SetHandedOver records the hand-over of the goods of award id, or restores the state before it. An
// Unrecorded award that was not handed over becomes Unclaimed.
func (s *Store) SetHandedOver(ctx context.Context, id string, isHandedOver bool) (*Award, error) {
	return s.updateGoods(ctx, id, func(*member.LockedMember) bool { return true }, func(m *member.LockedMember, a *Award) error {
		a.isUnrecorded = false
		if isHandedOver {
			a.HandOver(m.Now)
		} else {
			a.UndoHandOver()
		}
		return nil
	})
}

// updateGoods executes update on an award of goods. If isPermitted is false for its holder, the award is
// reported as not found.
func (s *Store) updateGoods(ctx context.Context, id string, isPermitted func(*member.LockedMember) bool, update func(*member.LockedMember, *Award) error) (*Award, error) {
	ref := ParseAwardID(id)
	if ref.Member == 0 {
		return nil, errAwardNotFound
	}
	outcome, err := member.Command[*Award]{MemberNumber: ref.Member, Decide: func(m *member.LockedMember) (*Award, error) {
		if !isPermitted(m) {
			return nil, errAwardNotFound
		}
		return updateAward(m, ref.Seq, func(a *Award) error {
			switch a.Status() {
			case Cancelled:
				return apperror.NewUserError(award.ClaimClosed, "AWARD_CANCELLED", "This award was cancelled.")
			case Pending, Issued:
				return apperror.NewUserError(award.ClaimClosed, "AWARD_IS_CODE", "This prize is a code, so there is nothing to deliver.")
			default:
			}
			wasClaimed := a.ClaimedAt != nil
			err := update(m, a)
			if !wasClaimed && a.ClaimedAt != nil {
				m.EmitEvent(journal.Event{Kind: journal.AwardClaimed, Subject: a.Seq})
			}
			return err
		})
	}}.Execute(ctx, s.executor)
	if err == nil && outcome.Result == nil {
		return nil, errAwardNotFound
	}
	return outcome.Result, err
}

// updateAward applies update to a copy of m's award with seq, and stores the copy.
func updateAward(m *member.LockedMember, seq int64, update func(*Award) error) (*Award, error) {
	stored, err := storedAwardTable.Get(m, AwardRef{m.Number, seq})
	if err != nil {
		return nil, err
	}
	if stored == nil {
		return nil, errAwardNotFound
	}
	updated := *stored
	if err := update(&updated); err != nil {
		return nil, err
	}
	storedAwardTable.Put(m, updated.AwardRef, &updated)
	return &updated, nil
}

// saveAwards queues one statement for each award, because a batch rarely updates more than a few.
func saveAwards(tx *db.Tx, awards []*Award) {
	for _, a := range awards {
		tx.Queue(`
			UPDATE award SET cancelled_at = $3, delivery = $4, claimed_at = $5, handed_over_at = $6, claimed_by_hand_over = $7, is_unrecorded = $8
			WHERE member = $1 AND seq = $2`, a.Member, a.Seq, a.CancelledAt, a.Delivery, a.ClaimedAt, a.HandedOverAt, a.IsClaimedByHandOver, a.isUnrecorded)
	}
}

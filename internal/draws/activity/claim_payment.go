package activity

import (
	"context"
	"fmt"

	"luckyday/db"
	"luckyday/internal/loyalty/gift"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/points"
)

// payPrize pays the points and the code of the prize of claim, if it has any and the winner is a member,
// unless the win predates such prizes. That hands the prize over. The activity must be locked.
func (s *ClaimStore) payPrize(ctx context.Context, tx *db.Tx, a *Activity, claim *Claim) error {
	if claim.Rehearsal || claim.IsPaid || claim.HandedOverAt != nil {
		return nil
	}
	var memberNumber *int64
	var payable gift.Gift
	var isPayable bool
	if err := tx.QueryRow(ctx, `
		SELECT member_number, points, code_pool.prize_id, is_payable
		FROM winner JOIN participant ON participant.id = participant_id, prize LEFT JOIN code_pool ON prize_id = prize.id
		WHERE winner.id = $1 AND prize.id = $2`, claim.ID, claim.PrizeID).Scan(&memberNumber, &payable.Points, &payable.PrizeID, &isPayable); err != nil {
		return fmt.Errorf("load the prize of win %d: %w", claim.ID, err)
	}
	if !isPayable || memberNumber == nil || payable.IsEmpty() {
		return nil
	}
	payment := gift.Payment{Gift: payable, LedgerKind: points.DrawPrize, Source: gift.Source{Kind: gift.SourceDraw, ID: claim.ID, Title: claim.ActivityName}}
	outcomes, err := member.ExecuteInTx(ctx, s.members, tx, member.Command[gift.Receipt]{
		MemberNumber: *memberNumber, SharedRows: gift.LockCodes(payable),
		Decide: func(m *member.LockedMember) (gift.Receipt, error) { return gift.Pay(m, payment) },
	})
	if err == nil && outcomes[0].Member != nil {
		claim.MarkPaid(a.Now)
	}
	return err
}

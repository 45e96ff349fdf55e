// Package award records the fulfilment of a won prize: its delivery details and its hand-over. It owns the
// claim table. Callers serialize the writes to one award; for a draw, the activity's lock does so.
package award

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
)

// ClaimClosed is the user error code for a claim that can no longer be made or changed.
const ClaimClosed apperror.Code = "CLAIM_CLOSED"

// ErrPaid rejects undoing the hand-over of a paid win, or releasing its seat: nothing can take its payment back.
var ErrPaid = apperror.NewUserError(ClaimClosed, "WIN_PAID", "This prize has been paid to the winner's account, so the win is final.")

// Award is the fulfilment state of one prize. Its zero value is an unclaimed prize.
type Award struct {
	Delivery     *Delivery  `json:"delivery"`
	ClaimedAt    *time.Time `json:"claimedAt"`
	HandedOverAt *time.Time `json:"handedOverAt"`
	// IsClaimedByHandOver is true if the prize was unclaimed until its hand-over.
	IsClaimedByHandOver bool `json:"-"`
	// IsPaid is true once a win's points or code went to its winner. Its hand-over is then final.
	IsPaid bool `json:"-"`
}

// Claim claims the prize, unless it was handed over in person. A nil delivery keeps the stored details.
func (a *Award) Claim(delivery *Delivery, now time.Time) error {
	if a.HandedOverAt != nil && !a.IsPaid {
		return apperror.NewUserError(ClaimClosed, "ALREADY_HANDED_OVER", "This prize has been handed over already.")
	}
	a.Delivery, a.ClaimedAt = cmp.Or(delivery, a.Delivery), cmp.Or(a.ClaimedAt, &now)
	return nil
}

// HandOver records the hand-over, which also claims the prize. A repeated hand-over keeps the first time.
func (a *Award) HandOver(now time.Time) {
	if a.ClaimedAt == nil {
		a.ClaimedAt, a.IsClaimedByHandOver = &now, true
	}
	a.HandedOverAt = cmp.Or(a.HandedOverAt, &now)
}

// MarkPaid records that the prize was paid to a member's account, which claims it and hands it over.
func (a *Award) MarkPaid(now time.Time) {
	a.ClaimedAt, a.HandedOverAt, a.IsPaid = cmp.Or(a.ClaimedAt, &now), &now, true
}

// UndoHandOver restores the state before HandOver. It is idempotent.
func (a *Award) UndoHandOver() {
	if a.HandedOverAt = nil; a.IsClaimedByHandOver {
		*a = Award{}
	}
}

// Save queues the write of the award of winnerID. An unclaimed prize has no row.
func (a *Award) Save(tx *db.Tx, winnerID int64) {
	if a.ClaimedAt == nil {
		tx.Queue(`DELETE FROM claim WHERE winner_id = $1`, winnerID)
		return
	}
	tx.Queue(`
		INSERT INTO claim (winner_id, delivery, claimed_at, handed_over_at, claimed_by_hand_over, paid) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (winner_id) DO UPDATE SET delivery = $2, handed_over_at = $4, paid = $6`,
		winnerID, a.Delivery, a.ClaimedAt, a.HandedOverAt, a.IsClaimedByHandOver, a.IsPaid)
}

// CheckNotHandedOver returns a ClaimClosed user error if the prize of any of winnerIDs was handed over.
// Releasing such a win's seat would award its prize twice.
func CheckNotHandedOver(ctx context.Context, tx *db.Tx, winnerIDs []int64) error {
	var count, paidCount int
	err := tx.QueryRow(ctx, `SELECT count(handed_over_at), count(*) FILTER (WHERE paid) FROM claim WHERE winner_id = ANY ($1)`, winnerIDs).Scan(&count, &paidCount)
	switch {
	case err != nil:
		return fmt.Errorf("count handed-over prizes: %w", err)
	case paidCount > 0 && len(winnerIDs) == 1:
		return ErrPaid
	case paidCount > 0:
		return apperror.NewUserError(ClaimClosed, "DRAW_PAID",
			"This draw's prizes have been paid to the accounts of {count} of its winners, so it cannot be voided. Forfeit the other wins instead.", paidCount)
	case count == 0:
		return nil
	case len(winnerIDs) == 1:
		return apperror.NewUserError(ClaimClosed, "SEAT_HANDED_OVER",
			"This prize has been handed over. An admin has to take that back before its seat can be freed.")
	}
	return apperror.NewUserError(ClaimClosed, "DRAW_HANDED_OVER",
		"This draw's prizes have been handed over to {count} of its winners. Take that back before voiding it.", count)
}

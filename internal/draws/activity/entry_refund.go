package activity

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/points"
	"luckyday/internal/platform/sampling"
)

// refundBatchSize bounds the number of members in memory during a refund.
const refundBatchSize = 5000

// refundablePurchase is a row of entry_purchase that may need a refund.
type refundablePurchase struct {
	points.Ref
	Ticket      []byte
	ChainLength int
}

// refundUndrawn refunds the purchases that were in the pool of no unvoided random draw: there was none,
// the purchase came after it, or the participant was excluded, absent or outside the tier's restriction.
func (s *EntrySales) refundUndrawn(ctx context.Context, tx *db.Tx, a *Activity) error {
	purchases, err := listUndrawnPurchases(ctx, tx, a.ID)
	if err != nil {
		return err
	}
	for chunk := range slices.Chunk(purchases, refundBatchSize) {
		refunds := make([]member.Command[*points.Entry], len(chunk))
		for i, purchase := range chunk {
			refunds[i] = points.NewRefundCommand(purchase.Ref, a.Name)
		}
		if _, err := member.ExecuteInTx(ctx, s.members, tx, refunds...); err != nil {
			return err
		}
	}
	return nil
}

// listUndrawnPurchases returns the purchases to refund, sorted by member number, which is the lock order.
func listUndrawnPurchases(ctx context.Context, tx *db.Tx, activityID int64) ([]refundablePurchase, error) {
	purchases, err := db.QueryRows(ctx, tx, pgx.RowToStructByPos[refundablePurchase], `
		SELECT member_number, ledger_seq, ticket, chain_length FROM entry_purchase WHERE activity_id = $1
		ORDER BY member_number, ledger_seq DESC`, activityID)
	if err != nil || len(purchases) == 0 {
		return nil, wrapError(err, "list purchases of activity %d", activityID)
	}
	lastPositionByPool, err := db.QueryMap[string, int](ctx, tx, `
		SELECT r.body ->> 'pool', max(r.position) FROM draw d JOIN draw_record r ON r.hash = d.manifest_hash
		WHERE d.activity_id = $1 AND d.status <> 'VOIDED' AND d.method <> 'MANUAL' GROUP BY 1`, activityID)
	if err != nil {
		return nil, fmt.Errorf("list drawn pools of activity %d: %w", activityID, err)
	}
	for hash, position := range lastPositionByPool {
		var encoded []byte
		if err := tx.QueryRow(ctx, `SELECT entries FROM draw_pool WHERE activity_id = $1 AND hash = $2`, activityID, hash).Scan(&encoded); err != nil {
			return nil, fmt.Errorf("read pool %s: %w", hash, err)
		}
		pool := sampling.DecodePool(encoded)
		purchases = slices.DeleteFunc(purchases, func(p refundablePurchase) bool {
			_, inPool := pool.FindTicket(sampling.Ticket(p.Ticket))
			return inPool && p.ChainLength < position
		})
	}
	return purchases, nil
}

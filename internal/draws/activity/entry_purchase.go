package activity

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/points"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/idempotency"
)

// The user error codes of a purchase.
const (
	EntriesNotForSale apperror.Code = "ENTRIES_NOT_FOR_SALE"
	EntryLimitReached apperror.Code = "ENTRY_LIMIT_REACHED"
)

var errNotForSale = apperror.NewUserError(EntriesNotForSale, "ENTRIES_NOT_FOR_SALE", "This activity sells no entries now.")

// EntryOrder is the input of EntrySales.Buy. IdempotencyKey is scoped to the member.
// Its JSON is hashed into stored idempotency keys: keep the tags and the field order.
type EntryOrder struct {
	ActivityID int64 `json:"ActivityID"`
	Count      int   `json:"Count"`
	// Price is the unit price that the buyer expects. If nil, any price is accepted.
	Price          *int64 `json:"Price"`
	IdempotencyKey string `json:"IdempotencyKey"`
}

// PurchaseResult is the state after an order. Offer is nil if the order is a retry and the offer was deleted
// since.
type PurchaseResult struct {
	Entry *Entry
	Offer *EntryOffer
	Buyer *member.Member
}

// Buy debits the points and increments the member's weight, in one transaction.
func (s *EntrySales) Buy(ctx context.Context, memberID string, order EntryOrder) (PurchaseResult, error) {
	if order.Count < 1 {
		return PurchaseResult{}, apperror.NewInvalidInputError("count", "NOT_POSITIVE", "count must be 1 or more.")
	}
	activityExists := false
	result, err := runWithLock(ctx, s.store, byActivityID, order.ActivityID, func(tx *db.Tx, a *Activity) (result PurchaseResult, err error) {
		activityExists = true
		offers, err := LoadEntryOffers(ctx, tx, []int64{a.ID})
		if err != nil {
			return result, err
		}
		result.Offer = offers[a.ID]
		participantID, err := idempotency.ExecuteOnce(ctx, tx, string(points.DrawEntry)+":"+memberID, order.IdempotencyKey, order,
			func() (participantID int64, err error) {
				result.Buyer, participantID, err = s.executeOrder(ctx, tx, a, result.Offer, memberID, order)
				return participantID, err
			})
		if err == nil && result.Buyer == nil {
			result.Buyer, err = s.loadPreviousBuyer(ctx, tx, a, memberID)
		}
		if err != nil {
			return result, err
		}
		entries, err := LoadEntries(ctx, tx, []int64{participantID})
		result.Entry = entries[participantID]
		return result, err
	})
	if !activityExists && apperror.HasCode(err, apperror.NotFound) {
		return result, errNotForSale // Do not disclose to members which activities exist.
	}
	return result, err
}

// loadPreviousBuyer loads the member whose order is retried, or returns member.ErrErased.
func (s *EntrySales) loadPreviousBuyer(ctx context.Context, tx *db.Tx, a *Activity, memberID string) (*member.Member, error) {
	number, purchasedCount, err := countPurchasesByID(ctx, tx, a, memberID)
	if err != nil {
		return nil, err
	}
	members, err := s.members.GetByNumbers(ctx, tx, []int64{number})
	if err == nil && (purchasedCount == 0 || members[number] == nil) {
		err = member.ErrErased
	}
	return members[number], err
}

// countPurchasesByID returns the number of member memberID, or 0, and the entries that it has bought in a.
func countPurchasesByID(ctx context.Context, tx *db.Tx, a *Activity, memberID string) (number int64, purchasedCount int, err error) {
	numbers, err := member.GetNumbers(ctx, tx, []string{memberID})
	if err != nil {
		return 0, 0, err
	}
	purchasedCounts, err := CountPurchasedEntries(ctx, tx, numbers[memberID], []int64{a.ID})
	return numbers[memberID], purchasedCounts[a.ID], err
}

func (s *EntrySales) executeOrder(ctx context.Context, tx *db.Tx, a *Activity, offer *EntryOffer, memberID string, order EntryOrder) (buyer *member.Member, participantID int64, err error) {
	_, purchasedCount, err := countPurchasesByID(ctx, tx, a, memberID)
	switch {
	case err != nil:
		return nil, 0, err
	case offer == nil || a.Status != ActivityRunning:
		return nil, 0, errNotForSale
	case order.Price != nil && *order.Price != offer.Price:
		return nil, 0, apperror.NewUserError(EntriesNotForSale, "ENTRY_PRICE_CHANGED",
			"An entry now costs {price} points, not {expectedPrice}.", offer.Price, *order.Price).WithFieldPath("price")
	case order.Count > offer.MaxPerMember-purchasedCount:
		return nil, 0, apperror.NewUserError(EntryLimitReached, "ENTRY_LIMIT_REACHED",
			"One member may buy {max} entries, and {boughtCount} are bought already.", offer.MaxPerMember, purchasedCount).WithFieldPath("count")
	}
	payments, err := member.ExecuteInTx(ctx, s.members, tx, member.Command[*points.Entry]{MemberID: memberID, Decide: func(m *member.LockedMember) (*points.Entry, error) {
		m.MarkEarning()
		return points.Post(m, points.Posting{Kind: points.DrawEntry, Amount: -offer.Price * int64(order.Count), Note: a.Name})
	}})
	if err != nil {
		return nil, 0, err
	}
	buyer = payments[0].Member
	if participantID, err = s.addBuyerWeight(ctx, tx, a, buyer, order.Count); err != nil {
		return nil, 0, err
	}
	tx.Queue(`
		INSERT INTO entry_purchase (member_number, ledger_seq, count, activity_id, ticket, chain_length)
		SELECT $1, $2, $3, a.id, p.ticket, a.chain_length`+entryTables+`WHERE p.id = $4`, buyer.Number, payments[0].Result.Seq, order.Count, participantID)
	return buyer, participantID, nil
}

// addBuyerWeight adds count purchased entries to the buyer's participant, which it creates if necessary. It
// rejects a buyer who can no longer be drawn.
func (s *EntrySales) addBuyerWeight(ctx context.Context, tx *db.Tx, a *Activity, buyer *member.Member, count int) (participantID int64, err error) {
	var isIneligible bool
	err = tx.QueryRow(ctx, `
		SELECT id, excluded OR forfeited OR `+buildHeldSeatsSQL(`0`)+` >= $3 AND bonus_tier_ids @> $4
		FROM participant WHERE member_number = $1 AND activity_id = $2`,
		buyer.Number, a.ID, a.WinsPerPerson, a.listUnfilledBonusTierIDs()).Scan(&participantID, &isIneligible)
	switch {
	case db.IsNoRows(err):
		return s.participants.insertBuyer(ctx, tx, a, buyer, count)
	case err != nil:
		return 0, fmt.Errorf("find participant of member %d: %w", buyer.Number, err)
	case isIneligible:
		return 0, apperror.NewUserError(NotEligible, "BUYER_NOT_ELIGIBLE",
			"This member can no longer be drawn in this activity, so entries would be of no use.")
	}
	s.participants.addPurchasedWeight(ctx, tx, a, participantID, count)
	return participantID, nil
}

// CountPurchasedEntries returns the number of entries that a member has bought in each of activityIDs.
func CountPurchasedEntries(ctx context.Context, q db.Querier, number int64, activityIDs []int64) (map[int64]int, error) {
	counts, err := db.QueryMap[int64, int](ctx, q,
		`SELECT activity_id, sum(count) FROM entry_purchase WHERE member_number = $1 AND activity_id = ANY ($2) GROUP BY 1`, number, activityIDs)
	return counts, wrapError(err, "count purchased entries of member %d", number)
}

// Purchase is one order in a personal data export.
type Purchase struct {
	ActivityID int64 `json:"activityId"`
	Count      int   `json:"count"`
}

// ExportPurchases returns all of a member's purchases, oldest first.
func ExportPurchases(ctx context.Context, q db.Querier, number int64) ([]Purchase, error) {
	purchases, err := db.QueryRows(ctx, q, pgx.RowToStructByPos[Purchase], `SELECT activity_id, count FROM entry_purchase WHERE member_number = $1 ORDER BY ledger_seq`, number)
	return purchases, wrapError(err, "list purchases of member %d", number)
}

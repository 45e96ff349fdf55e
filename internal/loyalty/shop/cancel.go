package shop

import (
	"context"

	"luckyday/internal/loyalty/gift"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/points"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/journal"
	"luckyday/internal/platform/optional"
)

// CancelOrder takes back the gift of order id, and returns its price, its stock and its share of the member's
// limit. reason is the note of the ledger entries, by default the item's name. Cancelling again has no effect.
func (s *Store) CancelOrder(ctx context.Context, id string, reason *string) (member.Outcome[*Order], error) {
	if reason != nil {
		if err := apperror.CheckName("reason", *reason); err != nil {
			return member.Outcome[*Order]{}, err
		}
	}
	ref := points.ParseEntryID(id)
	orders, err := LoadOrders(ctx, s.db, []points.Ref{ref})
	if err != nil {
		return member.Outcome[*Order]{}, err
	}
	if orders[ref] == nil {
		return member.Outcome[*Order]{}, apperror.NewNotFoundError("orderId", "order")
	}
	outcome, err := member.Command[*Order]{
		MemberNumber: ref.Member,
		SharedRows:   []member.SharedRow{itemTable.Lock(orders[ref].ItemID)},
		Decide: func(m *member.LockedMember) (*Order, error) {
			order, err := orderTable.Get(m, ref)
			if err != nil || order.CancelledAt != nil {
				return order, err
			}
			return cancelOrder(m, *order, optional.GetOrDefault(reason, order.ItemName))
		},
	}.Execute(ctx, s.executor)
	if err == nil && outcome.Member == nil {
		err = apperror.NewUserError(gift.NotCancellable, "ORDER_MEMBER_ERASED", "The member who placed this order was erased.")
	}
	return outcome, err
}

func cancelOrder(m *member.LockedMember, order Order, note string) (*Order, error) {
	item, err := itemTable.Get(m, order.ItemID)
	if err != nil {
		return nil, err
	}
	// The refund comes first, so that it can cover the gift's points.
	if _, err := points.NewRefundCommand(order.GetRef(), note).Decide(m); err != nil {
		return nil, err
	}
	if err := takeBackGift(m, &order, note); err != nil {
		return nil, err
	}
	order.CancelledAt = new(m.Now)
	orderTable.Put(m, order.GetRef(), &order)
	addSoldCount(m, *item, -1)
	m.EmitEvent(journal.Event{Kind: journal.OrderCancelled, Subject: order.Seq})
	return &order, nil
}

// takeBackGift returns a NotCancellable user error unless m still holds all of the order's gift: a full refund
// for a gift that was partly used would pay it twice.
func takeBackGift(m *member.LockedMember, order *Order, note string) error {
	if order.AwardSeq != nil {
		if _, err := gift.CancelAward(m, *order.AwardSeq); err != nil {
			return err
		}
	}
	if order.Gift.WheelID != nil {
		delta, err := gift.AddFreeSpins(m, *order.Gift.WheelID, -order.Gift.Spins)
		if err != nil {
			return err
		}
		if delta != -order.Gift.Spins {
			return apperror.NewUserError(gift.NotCancellable, "ORDER_SPINS_USED", "The member has used free spins that this order gave.")
		}
	}
	if m.Freezes < order.Gift.Freezes {
		return apperror.NewUserError(gift.NotCancellable, "ORDER_FREEZES_USED", "The member has used freezes that this order gave.")
	}
	m.RemoveFreezes(order.Gift.Freezes, order.ItemName)
	if order.GiftEntrySeq == nil {
		return nil
	}
	err := points.TakeBackUnearned(m, *order.GiftEntrySeq, note)
	if apperror.HasCode(err, points.InsufficientPoints) {
		return apperror.NewUserError(gift.NotCancellable, "ORDER_POINTS_USED",
			"This order gave {count} points, which the member's balance and the refund no longer cover.", order.Gift.Points)
	}
	return err
}

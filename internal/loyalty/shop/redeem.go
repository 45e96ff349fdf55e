package shop

import (
	"cmp"
	"context"
	"errors"

	"luckyday/internal/loyalty/gift"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/points"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/idempotency"
	"luckyday/internal/platform/journal"
	"luckyday/internal/platform/optional"
)

// User error codes for Redeem.
const (
	NotOnSale    apperror.Code = "NOT_ON_SALE"
	LimitReached apperror.Code = "LIMIT_REACHED"
)

// Redemption is a member's request to buy one item.
type Redemption struct {
	ItemID         int64
	MemberID       string
	IdempotencyKey string
	// ExpectedPrice is the price that the buyer saw. If it is nil, any price is accepted.
	ExpectedPrice *int64
}

// Purchase is the result of a Redemption. Award is nil if the gift has no prize.
type Purchase struct {
	Order *Order
	Award *gift.Award
}

// mispredictedError rejects a command that has locked or prefetched the rows of an outdated item.
type mispredictedError struct{ item *Item }

func (*mispredictedError) Error() string { return "the item's prize or limit has changed" }

// Redeem takes the price and the stock and gives the gift, once per member and idempotency key.
func (s *Store) Redeem(ctx context.Context, r Redemption) (member.Outcome[Purchase], error) {
	// ExpectedPrice is not part of the input, so a retry from a page with a newer price is still a retry.
	key, err := idempotency.NewKey("redeem:"+r.MemberID, r.IdempotencyKey, r.ItemID)
	if err != nil {
		return member.Outcome[Purchase]{}, err
	}
	// A command names its rows before it can read the item, so it is repeated if they have changed.
	predicted := &Item{}
	if lastSeen, exists := s.lastSeenItems.Load(r.ItemID); exists {
		predicted = lastSeen.(*Item)
	}
	for {
		outcome, err := r.newCommand(key, predicted).Execute(ctx, s.executor)
		mispredicted, isMispredicted := errors.AsType[*mispredictedError](err)
		if !isMispredicted {
			return outcome, err
		}
		predicted = mispredicted.item
		s.lastSeenItems.Store(r.ItemID, predicted)
	}
}

func (r Redemption) newCommand(key idempotency.Key, predicted *Item) member.Command[Purchase] {
	return member.Command[Purchase]{
		MemberID:   r.MemberID,
		SharedRows: append([]member.SharedRow{itemTable.Lock(r.ItemID)}, gift.LockCodes(predicted.Gift)...),
		Prefetch: func(m *member.LockedMember) {
			member.PrefetchKey(m, key)
			gift.PrefetchRows(m, predicted.Gift)
			if predicted.Gift.WheelID != nil {
				wheelLastDateTable.Prefetch(m, *predicted.Gift.WheelID)
			}
			if predicted.LimitPerMember != nil {
				usageTable.Prefetch(m, newUsageKey(m.Member, predicted))
			}
		},
		Decide: func(m *member.LockedMember) (Purchase, error) {
			item, err := itemTable.Get(m, r.ItemID)
			switch {
			case err != nil:
				return Purchase{}, err
			case item == nil:
				return Purchase{}, errItemNotFound
			case !item.needsSameRows(predicted):
				return Purchase{}, &mispredictedError{item}
			}
			seq, err := member.DecideOnce(m, key, func() (int64, error) {
				orderCount, err := getOrderCount(m, item)
				if err := cmp.Or(err, checkSpinsUsable(m, item), r.checkOrder(m.Member, item, orderCount)); err != nil {
					return 0, err
				}
				return placeOrder(m, item, orderCount)
			})
			if err != nil {
				return Purchase{}, err
			}
			return getPurchase(m, seq)
		},
	}
}

// needsSameRows reports whether an order of i reads the rows that one of other does.
func (i *Item) needsSameRows(other *Item) bool {
	return optional.GetOrDefault(i.Gift.PrizeID, 0) == optional.GetOrDefault(other.Gift.PrizeID, 0) &&
		optional.GetOrDefault(i.Gift.WheelID, 0) == optional.GetOrDefault(other.Gift.WheelID, 0) &&
		(i.LimitPerMember == nil || other.LimitPerMember != nil && i.LimitPeriod == other.LimitPeriod)
}

// getOrderCount returns the number of m's orders that count toward the limit of item, or 0 if it has none.
func getOrderCount(m *member.LockedMember, item *Item) (int, error) {
	if item.LimitPerMember == nil {
		return 0, nil
	}
	return usageTable.Get(m, newUsageKey(m.Member, item))
}

func newNotOnSaleError(today calendar.Date) error {
	return apperror.NewUserError(NotOnSale, "ITEM_NOT_ON_SALE", "The item is not on sale on the member's today, {today}.", today).WithFieldPath("itemId")
}

func (r Redemption) checkOrder(m *member.Member, item *Item, orderCount int) error {
	switch {
	case !item.isOnSale(m.Today):
		return newNotOnSaleError(m.Today)
	case item.LimitPerMember != nil && orderCount >= *item.LimitPerMember:
		return apperror.NewUserError(LimitReached, "ITEM_LIMIT_REACHED", "The member has reached this item's limit of {max}.", *item.LimitPerMember)
	case item.Stock != nil && item.SoldCount >= *item.Stock:
		return apperror.NewUserError(gift.SoldOut, "ITEM_SOLD_OUT", "This item is sold out.")
	}
	return points.CheckPrice(item.Price, r.ExpectedPrice)
}

// placeOrder returns the new order's Seq. It takes the price first, so that the gift's points cannot pay for it.
func placeOrder(m *member.LockedMember, item *Item, orderCount int) (int64, error) {
	entry, err := points.Post(m, points.Posting{Kind: points.ShopOrder, Amount: -item.Price, Note: item.Name})
	if err != nil {
		return 0, err
	}
	receipt, err := gift.Pay(m, gift.Payment{
		Gift: item.Gift, Source: gift.Source{Kind: gift.SourceShop, ID: item.ID, Title: item.Name}, Mode: gift.AllOrNothing, LedgerKind: points.ShopGift,
	})
	if err != nil {
		return 0, err
	}
	order := &Order{
		MemberNumber: m.Number, Seq: entry.Seq, ItemID: item.ID, ItemName: item.Name, Price: item.Price, Gift: item.Gift,
		OrderedOn: m.Today, OrderedAt: m.Now,
	}
	if receipt.Entry != nil {
		order.GiftEntrySeq = &receipt.Entry.Seq
	}
	if receipt.Award != nil {
		order.AwardSeq = &receipt.Award.Seq
	}
	orderTable.Put(m, order.GetRef(), order)
	addSoldCount(m, *item, 1)
	if item.LimitPerMember != nil {
		usageTable.Put(m, newUsageKey(m.Member, item), orderCount+1)
	}
	m.EmitEventIfSubscribed(journal.Event{Kind: journal.OrderCreated, Subject: order.Seq})
	return order.Seq, nil
}

func getPurchase(m *member.LockedMember, seq int64) (purchase Purchase, err error) {
	if purchase.Order, err = orderTable.Get(m, points.Ref{Member: m.Number, Seq: seq}); err == nil && purchase.Order.AwardSeq != nil {
		purchase.Award, err = gift.GetAward(m, *purchase.Order.AwardSeq)
	}
	return purchase, err
}

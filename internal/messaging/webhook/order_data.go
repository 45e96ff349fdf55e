package webhook

import (
	"context"

	"luckyday/db"
	"luckyday/internal/loyalty/points"
	"luckyday/internal/loyalty/shop"
)

type orderData struct {
	MemberID string  `json:"memberId"`
	OrderID  string  `json:"orderId"`
	ItemID   int64   `json:"itemId,string"`
	ItemName string  `json:"itemName"`
	Price    int64   `json:"price"`
	AwardID  *string `json:"awardId,omitempty"`
}

func loadOrders(ctx context.Context, q db.Querier, deliveries []*Delivery) (map[points.Ref]*shop.Order, error) {
	refs := listEntryRefs(deliveries, OrderCreated, OrderCancelled)
	if refs == nil {
		return nil, nil
	}
	return shop.LoadOrders(ctx, q, refs)
}

func newOrderData(memberID string, o *shop.Order) *orderData {
	if o == nil {
		return nil
	}
	return &orderData{MemberID: memberID, OrderID: o.ID(), ItemID: o.ItemID, ItemName: o.ItemName, Price: o.Price, AwardID: o.AwardID()}
}

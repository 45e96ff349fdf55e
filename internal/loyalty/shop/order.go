package shop

import (
	"context"
	"fmt"
	"time"

	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"

	"luckyday/db"
	"luckyday/internal/loyalty/gift"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/points"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/pagination"
)

// Order is one purchase. ItemName, Price and Gift are the item's at OrderedAt.
type Order struct {
	bun.BaseModel `bun:"table:shop_order" json:"-"`

	// Position sorts the orders of all members. It is 0 in an order that has not been loaded from its row.
	Position     int64 `bun:"id" json:"-"`
	MemberNumber int64 `bun:"member" json:"-"`
	// Seq is the ledger entry of the price.
	Seq          int64     `json:"-"`
	ItemID       int64     `json:"itemId,string"`
	ItemName     string    `json:"itemName"`
	Price        int64     `json:"price"`
	Gift         gift.Gift `bun:"embed:gift_" json:"gift"`
	GiftEntrySeq *int64    `json:"-"`
	AwardSeq     *int64    `json:"-"`
	// OrderedOn is the member's date under which the order counts toward Item.LimitPerMember.
	OrderedOn   calendar.Date `json:"-"`
	OrderedAt   time.Time     `json:"orderedAt"`
	CancelledAt *time.Time    `json:"cancelledAt"`
}

// OrderPage is a page of orders.
type OrderPage = pagination.Page[*Order]

// GetRef returns the order's primary key, which is that of the ledger entry of its price.
func (o *Order) GetRef() points.Ref { return points.Ref{Member: o.MemberNumber, Seq: o.Seq} }

// ID is the ID of the ledger entry of the price.
func (o *Order) ID() string { return (&points.Entry{Member: o.MemberNumber, Seq: o.Seq}).ID() }

// AwardID is nil if the gift has no prize.
func (o *Order) AwardID() *string {
	if o.AwardSeq == nil {
		return nil
	}
	return new(gift.AwardRef{Member: o.MemberNumber, Seq: *o.AwardSeq}.ID())
}

var orderTable = &member.Table[points.Ref, *Order]{
	Load: LoadOrders,
	Save: db.NewBulkInsert("shop_order", "ON CONFLICT (member, seq) DO UPDATE SET cancelled_at = excluded.cancelled_at",
		db.NewColumn("member", "bigint", func(o *Order) int64 { return o.MemberNumber }),
		db.NewColumn("seq", "bigint", func(o *Order) int64 { return o.Seq }),
		db.NewColumn("item_id", "bigint", func(o *Order) int64 { return o.ItemID }),
		db.NewColumn("item_name", "text", func(o *Order) string { return o.ItemName }),
		db.NewColumn("price", "bigint", func(o *Order) int64 { return o.Price }),
		db.NewColumn("gift_points", "bigint", func(o *Order) int64 { return o.Gift.Points }),
		db.NewColumn("gift_freezes", "integer", func(o *Order) int32 { return int32(o.Gift.Freezes) }),
		db.NewColumn("gift_prize_id", "bigint", func(o *Order) *int64 { return o.Gift.PrizeID }),
		db.NewColumn("gift_spins", "integer", func(o *Order) int32 { return int32(o.Gift.Spins) }),
		db.NewColumn("gift_wheel_id", "bigint", func(o *Order) *int64 { return o.Gift.WheelID }),
		db.NewColumn("gift_entry_seq", "bigint", func(o *Order) *int64 { return o.GiftEntrySeq }),
		db.NewColumn("award_seq", "bigint", func(o *Order) *int64 { return o.AwardSeq }),
		db.NewColumn("ordered_on", "integer", func(o *Order) int32 { return int32(o.OrderedOn) }),
		db.NewColumn("ordered_at", "timestamptz", func(o *Order) time.Time { return o.OrderedAt }),
		db.NewColumn("cancelled_at", "timestamptz", func(o *Order) *time.Time { return o.CancelledAt }),
	).Queue,
}

// LoadOrders returns the orders that exist among refs.
func LoadOrders(ctx context.Context, q db.Querier, refs []points.Ref) (map[points.Ref]*Order, error) {
	numbers, seqs := points.SplitRefs(refs)
	var orders []*Order
	if err := q.NewSelect().Model(&orders).
		Where("(member, seq) IN (SELECT * FROM unnest(?::bigint[], ?::bigint[]))", pgdialect.Array(numbers), pgdialect.Array(seqs)).Scan(ctx); err != nil {
		return nil, fmt.Errorf("load %d shop orders: %w", len(refs), err)
	}
	return db.IndexRows(orders, (*Order).GetRef), nil
}

// OrderFilter restricts a list of orders. A nil field matches every order.
type OrderFilter struct {
	ItemID   *int64
	MemberID *string
}

// ListOrders returns a page of the orders that match filter, newest first.
func (s *Store) ListOrders(ctx context.Context, filter OrderFilter, request pagination.Request) (*OrderPage, error) {
	return pagination.NewListByDescendingID(func(order *Order) int64 { return order.Position }, func() *bun.SelectQuery {
		query := s.db.NewSelect().Model((*Order)(nil))
		if filter.ItemID != nil {
			query.Where("item_id = ?", *filter.ItemID)
		}
		if filter.MemberID != nil {
			query.Where("member = (SELECT m.number FROM member m WHERE m.id = ?)", *filter.MemberID)
		}
		return query
	}).FetchPage(ctx, request)
}

// ExportMember returns a member's orders, oldest first. Erasure keeps them, like the ledger's amounts: they
// identify nobody once the member's row is deleted.
func ExportMember(ctx context.Context, q db.Querier, number int64) ([]*Order, error) {
	orders := []*Order{}
	if err := q.NewSelect().Model(&orders).Where("member = ?", number).Order("seq").Scan(ctx); err != nil {
		return nil, fmt.Errorf("export shop orders of member %d: %w", number, err)
	}
	return orders, nil
}

// Package shop sells gifts for points. It owns the items and their orders.
package shop

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/uptrace/bun"

	"luckyday/db"
	"luckyday/internal/loyalty/gift"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/rules"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/pagination"
)

// Item is a gift on sale at Price.
type Item struct {
	bun.BaseModel `bun:"table:shop_item"`

	ID                int64 `bun:",pk,autoincrement"`
	Name, Description string
	Price             int64
	Gift              gift.Gift `bun:"embed:gift_"`
	// Stock includes SoldCount, so an edit cannot race with an order over what remains.
	Stock *int
	// SoldCount is the number of orders that are not cancelled.
	SoldCount        int
	LimitPerMember   *int
	LimitPeriod      LimitPeriod
	StartsOn, EndsOn *calendar.Date
	Paused           bool
}

// ItemPage is a page of items.
type ItemPage = pagination.Page[*Item]

// RemainingStock is nil if the stock is unlimited.
func (i *Item) RemainingStock() *int {
	if i.Stock == nil {
		return nil
	}
	return new(*i.Stock - i.SoldCount)
}

// CountAvailable returns how many more orders the stock and codes allow, or nil if neither limits them.
// codes is nil unless the item's prize is a prize of codes.
func (i *Item) CountAvailable(codes *gift.CodePool) *int {
	remainingStock := i.RemainingStock()
	if codes == nil || remainingStock != nil && *remainingStock < codes.RemainingCount() {
		return remainingStock
	}
	return new(codes.RemainingCount())
}

func (i *Item) startsAfter(date calendar.Date) bool { return i.StartsOn != nil && date < *i.StartsOn }

func (i *Item) isOnSale(date calendar.Date) bool {
	return !i.Paused && !i.startsAfter(date) && (i.EndsOn == nil || date <= *i.EndsOn)
}

// checkFields trims Name and validates every field except Gift.
func (i *Item) checkFields() error {
	i.Name = strings.TrimSpace(i.Name)
	validationErrs := []error{apperror.CheckName("name", i.Name), apperror.CheckText("description", i.Description, apperror.MaxTextLength)}
	if i.Price < 0 || i.Price > rules.MaxAmount {
		validationErrs = append(validationErrs, apperror.NewRangeError("price", 0, rules.MaxAmount))
	}
	if i.Stock != nil && *i.Stock < 0 {
		validationErrs = append(validationErrs, apperror.NewRangeError("stock", 0, math.MaxInt32))
	} else if i.Stock != nil && *i.Stock < i.SoldCount {
		validationErrs = append(validationErrs, apperror.NewInvalidInputError("stock", "STOCK_BELOW_SOLD",
			"stock includes what was sold, so it must be at least {soldCount}.", i.SoldCount))
	}
	if i.LimitPerMember != nil && *i.LimitPerMember < 1 {
		validationErrs = append(validationErrs, apperror.NewInvalidInputError("limitPerMember", "NOT_POSITIVE", "limitPerMember must be 1 or more."))
	}
	if i.EndsOn != nil && i.startsAfter(*i.EndsOn) {
		validationErrs = append(validationErrs, apperror.NewInvalidInputError("endsOn", "END_BEFORE_START", "endsOn ({end}) is before startsOn ({start}).", i.EndsOn, i.StartsOn))
	}
	return errors.Join(validationErrs...)
}

func queryItems(ctx context.Context, q db.Querier, clauses string, args ...any) ([]*Item, error) {
	items, err := db.QueryRows(ctx, q, func(row pgx.CollectableRow) (*Item, error) {
		i := &Item{}
		return i, row.Scan(&i.ID, &i.Name, &i.Description, &i.Price, &i.Gift.Points, &i.Gift.Freezes, &i.Gift.PrizeID, &i.Gift.Spins, &i.Gift.WheelID,
			&i.Stock, &i.SoldCount, &i.LimitPerMember, &i.LimitPeriod, &i.StartsOn, &i.EndsOn, &i.Paused)
	}, `
		SELECT id, name, description, price, gift_points, gift_freezes, gift_prize_id, gift_spins, gift_wheel_id,
			stock, sold_count, limit_per_member, limit_period, starts_on, ends_on, paused
		FROM shop_item `+clauses, args...)
	if err != nil {
		return nil, fmt.Errorf("query shop items: %w", err)
	}
	return items, nil
}

// itemTable is shared between members: a command must list the items that it reads in its SharedRows.
var itemTable = &member.Table[int64, *Item]{
	Load: lockItems,
	Save: db.NewBulkUpdate("shop_item",
		db.NewColumn("id", "bigint", func(i *Item) int64 { return i.ID }),
		db.NewColumn("sold_count", "integer", func(i *Item) int32 { return int32(i.SoldCount) }),
	).Queue,
}

func lockItems(ctx context.Context, q db.Querier, ids []int64) (map[int64]*Item, error) {
	items, err := queryItems(ctx, q, `WHERE id = ANY ($1) ORDER BY id FOR NO KEY UPDATE`, ids)
	return db.IndexRows(items, func(i *Item) int64 { return i.ID }), err
}

// addSoldCount puts a copy of item, whose SoldCount is changed by delta.
func addSoldCount(m *member.LockedMember, item Item, delta int) {
	item.SoldCount += delta
	itemTable.Put(m, item.ID, &item)
}

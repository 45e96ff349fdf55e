package shop

import (
	"context"
	"strconv"

	"luckyday/db"
	"luckyday/internal/loyalty/gift"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/optional"
	"luckyday/internal/platform/pagination"
)

// OfferStatus is whether a member can order an item, regardless of their balance and suspension.
type OfferStatus string

// OfferStatus values.
const (
	StatusAvailable          OfferStatus = "AVAILABLE"
	StatusUpcoming           OfferStatus = "UPCOMING"
	StatusLimitReached       OfferStatus = "LIMIT_REACHED"
	StatusSoldOut            OfferStatus = "SOLD_OUT"
	StatusFreezeLimitReached OfferStatus = "FREEZE_LIMIT_REACHED"
)

// Offer is an item that is listed for one member.
type Offer struct {
	Item *Item

	member *member.Member
}

// OfferPage is a page of offers.
type OfferPage = pagination.Page[*Offer]

// ID uses the member id, because a member without a row has no number.
func (o *Offer) ID() string { return strconv.FormatInt(o.Item.ID, 10) + ":" + o.member.ID }

// GetUsageKey returns the key of the orders that count toward the member's limit today.
func (o *Offer) GetUsageKey() UsageKey { return newUsageKey(o.member, o.Item) }

// GetStatus returns the offer's status. Each of remainingForMember and availableCount is nil if it is unlimited.
func (o *Offer) GetStatus(remainingForMember, availableCount *int) OfferStatus {
	switch {
	case o.Item.startsAfter(o.member.Today):
		return StatusUpcoming
	case optional.GetOrDefault(availableCount, 1) == 0:
		return StatusSoldOut
	case optional.GetOrDefault(remainingForMember, 1) == 0:
		return StatusLimitReached
	case gift.CheckFreezeLimit(o.member, o.Item.Gift.Freezes) != nil:
		return StatusFreezeLimitReached
	}
	return StatusAvailable
}

// ListOffers returns a page of the items that are neither paused nor ended on m.Today, oldest first. It
// omits those that checkSpinsUsable rejects.
func (s *Store) ListOffers(ctx context.Context, m *member.Member, request pagination.Request) (*OfferPage, error) {
	const whereSQL = `WHERE NOT paused AND (ends_on IS NULL OR ends_on >= $1)
		AND NOT EXISTS (SELECT FROM wheel WHERE wheel.id = gift_wheel_id AND ` + wheelLastDateSQL + ` < $1)`
	return pagination.List[*Offer, int64]{
		Fetch: func(ctx context.Context, after *int64, limit int) ([]*Offer, error) {
			items, err := queryItems(ctx, s.db, whereSQL+` AND id > $2 ORDER BY id LIMIT $3`, int32(m.Today), optional.GetOrDefault(after, 0), limit)
			offers := make([]*Offer, len(items))
			for i, item := range items {
				offers[i] = &Offer{Item: item, member: m}
			}
			return offers, err
		},
		GetKey: func(offer *Offer) int64 { return offer.Item.ID },
		Count:  db.NewCountQuery(s.db, `SELECT count(*) FROM shop_item `+whereSQL, int32(m.Today)),
	}.FetchPage(ctx, request)
}

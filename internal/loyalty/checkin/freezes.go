package checkin

import (
	"context"
	"fmt"

	"luckyday/internal/loyalty/gift"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/points"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/idempotency"
)

// FreezesNotForSale is the user error code for BuyFreeze while freezes have no price.
const FreezesNotForSale apperror.Code = "FREEZES_NOT_FOR_SALE"

// GrantFreezes adds up to count freezes, capped at Rules.MaxFreezes, once per idempotency key. Its
// result is the number added.
func (p *Processor) GrantFreezes(ctx context.Context, memberID string, count int, clientKey string) (member.Outcome[int], error) {
	if count < 1 {
		return member.Outcome[int]{}, apperror.NewInvalidInputError("count", "NOT_POSITIVE", "count must be at least 1, not {value}.", count)
	}
	key, err := idempotency.NewKey("grantFreezes", clientKey, []any{memberID, count})
	if err != nil {
		return member.Outcome[int]{}, err
	}
	return member.Command[int]{MemberID: memberID, Decide: func(m *member.LockedMember) (int, error) {
		reason := "Granted by an admin"
		if m.APIKeyID != 0 {
			reason = fmt.Sprintf("Granted with API key %d", m.APIKeyID)
		}
		return member.DecideOnce(m, key, func() (int, error) { return m.AddFreezes(count, reason), nil })
	}}.Execute(ctx, p.executor)
}

// BuyFreeze exchanges Rules.FreezePrice points for one freeze, once per member and idempotency key.
// If expectedPrice is nil, any price is accepted.
func (p *Processor) BuyFreeze(ctx context.Context, memberID, clientKey string, expectedPrice *int64) (*member.Member, error) {
	// expectedPrice is not part of the input, so a retry from a page with a newer price is still a retry.
	key, err := idempotency.NewKey("buyFreeze:"+memberID, clientKey, nil)
	if err != nil {
		return nil, err
	}
	return p.executor.UpdateMember(ctx, memberID, func(m *member.LockedMember) error {
		_, err := member.DecideOnce(m, key, func() (int64, error) { return m.Rules.FreezePrice, buyFreeze(m, expectedPrice) })
		return err
	})
}

func buyFreeze(m *member.LockedMember, expectedPrice *int64) error {
	price := m.Rules.FreezePrice
	if price == 0 {
		return apperror.NewUserError(FreezesNotForSale, "FREEZES_NOT_FOR_SALE", "Freezes cannot be bought here.")
	}
	if err := gift.CheckFreezeLimit(m.Member, 1); err != nil {
		return err
	}
	m.AddFreezes(1, "Bought")
	if err := points.CheckPrice(price, expectedPrice); err != nil {
		return err
	}
	_, err := points.Post(m, points.Posting{Kind: points.FreezePurchase, Amount: -price})
	return err
}

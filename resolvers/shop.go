package resolvers

import (
	"context"

	"luckyday/graph/generated"
	"luckyday/graph/loader"
	"luckyday/graph/model"
	"luckyday/internal/access/auth"
	"luckyday/internal/loyalty/gift"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/shop"
	"luckyday/internal/platform/idempotency"
	"luckyday/internal/platform/optional"
	"luckyday/internal/platform/pagination"
)

type (
	shopItemResolver  struct{ *Resolver }
	shopOfferResolver struct{ *Resolver }
	shopOrderResolver struct{ *Resolver }
)

func (r *Resolver) ShopItem() generated.ShopItemResolver   { return shopItemResolver{r} }
func (r *Resolver) ShopOffer() generated.ShopOfferResolver { return shopOfferResolver{r} }
func (r *Resolver) ShopOrder() generated.ShopOrderResolver { return shopOrderResolver{r} }

func (r queryResolver) ShopItem(ctx context.Context, id string) (*shop.Item, error) {
	return r.Shop.GetItem(ctx, parseRowID(id))
}

func (r queryResolver) ShopItems(ctx context.Context, first int, after *string) (*shop.ItemPage, error) {
	return r.Shop.ListItems(ctx, pagination.Request{First: first, After: after})
}

func (r queryResolver) ShopOffers(ctx context.Context, memberID *string, first int, after *string) (*shop.OfferPage, error) {
	id, err := auth.ResolveMemberID(ctx, memberID)
	if err != nil {
		return nil, err
	}
	m, err := r.MemberStore.Get(ctx, id)
	if err != nil {
		return nil, err
	}
	return r.Shop.ListOffers(ctx, m, pagination.Request{First: first, After: after})
}

func (r queryResolver) ShopOrders(ctx context.Context, itemID, memberID *string, first int, after *string) (*shop.OrderPage, error) {
	filter := shop.OrderFilter{MemberID: memberID}
	if itemID != nil {
		filter.ItemID = new(parseRowID(*itemID))
	}
	return r.Shop.ListOrders(ctx, filter, pagination.Request{First: first, After: after})
}

func (r shopItemResolver) AvailableCount(ctx context.Context, item *shop.Item) (*int, error) {
	if item.Gift.PrizeID == nil {
		return item.CountAvailable(nil), nil
	}
	codes, err := r.loadCodePool(ctx, *item.Gift.PrizeID)
	return item.CountAvailable(codes), err
}

func (r shopOfferResolver) RemainingForMember(ctx context.Context, offer *shop.Offer) (*int, error) {
	if offer.Item.LimitPerMember == nil {
		return nil, nil
	}
	orderCount, err := loader.Load(ctx, "shop usage", offer.GetUsageKey(), func(ctx context.Context, keys []shop.UsageKey) (map[shop.UsageKey]int, error) {
		return shop.CountOrders(ctx, r.DB, keys)
	})
	return new(max(0, *offer.Item.LimitPerMember-orderCount)), err
}

func (r shopOfferResolver) Status(ctx context.Context, offer *shop.Offer) (shop.OfferStatus, error) {
	remainingForMember, err := r.RemainingForMember(ctx, offer)
	if err != nil {
		return "", err
	}
	availableCount, err := r.ShopItem().AvailableCount(ctx, offer.Item)
	return offer.GetStatus(remainingForMember, availableCount), err
}

func (r shopOrderResolver) Member(ctx context.Context, order *shop.Order) (*member.Member, error) {
	return r.loadMemberByNumber(ctx, order.MemberNumber)
}

func (r shopOrderResolver) AwardStatus(ctx context.Context, order *shop.Order) (*gift.AwardStatus, error) {
	if order.AwardSeq == nil {
		return nil, nil
	}
	award, err := r.loadAward(ctx, gift.AwardRef{Member: order.MemberNumber, Seq: *order.AwardSeq})
	if award == nil {
		return nil, err
	}
	return new(award.Status()), nil
}

func (r mutationResolver) CreateShopItem(ctx context.Context, input model.CreateShopItemInput) (*model.ShopItemPayload, error) {
	return newShopItemPayload(r.Shop.CreateItem(ctx, shop.Item{
		Name: input.Name, Description: input.Description, Price: input.Price, Gift: *input.Gift, Stock: input.Stock,
		LimitPerMember: input.LimitPerMember, LimitPeriod: input.LimitPeriod, StartsOn: input.StartsOn, EndsOn: input.EndsOn, Paused: input.Paused,
	}, idempotency.Request{Key: input.IdempotencyKey, Input: input}))
}

func (r mutationResolver) UpdateShopItem(ctx context.Context, input model.UpdateShopItemInput) (*model.ShopItemPayload, error) {
	return newShopItemPayload(r.Shop.UpdateItem(ctx, parseRowID(input.ItemID), func(item *shop.Item) {
		optional.Assign(&item.Name, input.Name)
		optional.Assign(&item.Description, input.Description)
		optional.Assign(&item.Price, input.Price)
		optional.Assign(&item.Gift, input.Gift)
		optional.Assign(&item.LimitPeriod, input.LimitPeriod)
		optional.Assign(&item.Paused, input.Paused)
		assignIfSet(&item.Stock, input.Stock)
		assignIfSet(&item.LimitPerMember, input.LimitPerMember)
		assignIfSet(&item.StartsOn, input.StartsOn)
		assignIfSet(&item.EndsOn, input.EndsOn)
	}))
}

func newShopItemPayload(item *shop.Item, err error) (*model.ShopItemPayload, error) {
	userErrors, err := splitUserErrors(err)
	return &model.ShopItemPayload{Item: item, UserErrors: userErrors}, err
}

func (r mutationResolver) Redeem(ctx context.Context, input model.RedeemInput) (*model.RedeemPayload, error) {
	id, err := auth.ResolveMemberID(ctx, input.MemberID)
	if err != nil {
		return nil, err
	}
	outcome, err := r.Shop.Redeem(ctx, shop.Redemption{
		ItemID: parseRowID(input.ItemID), MemberID: id, IdempotencyKey: input.IdempotencyKey, ExpectedPrice: input.Price,
	})
	payload := &model.RedeemPayload{}
	if err == nil {
		payload.Order, payload.Award, payload.Member = outcome.Result.Order, outcome.Result.Award, outcome.Member
	}
	payload.UserErrors, err = splitUserErrors(err)
	return payload, err
}

func (r mutationResolver) CancelShopOrder(ctx context.Context, input model.CancelShopOrderInput) (*model.CancelShopOrderPayload, error) {
	outcome, err := r.Shop.CancelOrder(ctx, input.OrderID, input.Reason)
	payload := &model.CancelShopOrderPayload{}
	if err == nil {
		payload.Order, payload.Member = outcome.Result, outcome.Member
	}
	payload.UserErrors, err = splitUserErrors(err)
	return payload, err
}

package resolvers

import (
	"context"
	"strconv"

	"luckyday/db"
	"luckyday/graph/generated"
	"luckyday/graph/model"
	"luckyday/internal/access/auth"
	"luckyday/internal/draws/activity"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/pagination"
)

type (
	entryResolver      struct{ *Resolver }
	entryOfferResolver struct{ *Resolver }
)

func (r *Resolver) Entry() generated.EntryResolver           { return entryResolver{r} }
func (r *Resolver) EntryOffer() generated.EntryOfferResolver { return entryOfferResolver{r} }

func (r memberResolver) Entries(ctx context.Context, m *member.Member, first int, after *string) (*activity.EntryPage, error) {
	return activity.ListMemberEntries(ctx, r.DB, m.Number, pagination.Request{First: first, After: after})
}

func (r entryResolver) Wins(ctx context.Context, e *activity.Entry) (wins []activity.Claim, err error) {
	if !e.EverWon {
		return nil, nil
	}
	claims, err := loadByID(ctx, r.DB, "claims of participant", e.ID, activity.LoadClaimsByParticipant)
	for _, win := range claims {
		wins = append(wins, *win)
	}
	return wins, err
}

func (r queryResolver) EntryOffers(ctx context.Context, first int, after *string) (*activity.EntryOfferPage, error) {
	return r.EntrySales.ListOffers(ctx, pagination.Request{First: first, After: after})
}

func (r activityResolver) EntryOffer(ctx context.Context, a *activity.Activity) (*activity.EntryOffer, error) {
	return loadByID(ctx, r.DB, "entry offer", a.ID, activity.LoadEntryOffers)
}

func (r entryOfferResolver) Tiers(ctx context.Context, offer *activity.EntryOffer) (tiers []activity.Tier, err error) {
	a, err := loadByID(ctx, r.DB, "activity of offer", offer.ID, activity.LoadActivities)
	if err != nil {
		return nil, err
	}
	for _, tier := range a.Tiers {
		tiers = append(tiers, *tier)
	}
	return tiers, nil
}

func (r entryOfferResolver) Bought(ctx context.Context, offer *activity.EntryOffer, memberID *string) (int, error) {
	m, err := r.loadRequestedMember(ctx, memberID)
	if err != nil {
		return 0, err
	}
	return loadByID(ctx, r.DB, "entries bought by "+strconv.FormatInt(m.Number, 10), offer.ID,
		func(ctx context.Context, q db.Querier, activityIDs []int64) (map[int64]int, error) {
			return activity.CountPurchasedEntries(ctx, q, m.Number, activityIDs)
		})
}

func (r mutationResolver) SetEntryPrice(ctx context.Context, input model.SetEntryPriceInput) (*model.ActivityPayload, error) {
	return newActivityPayload(r.EntrySales.SetPrice(ctx, parseRowID(input.ActivityID), input.Price, input.MaxPerMember))
}

func (r mutationResolver) BuyEntries(ctx context.Context, input model.BuyEntriesInput) (*model.BuyEntriesPayload, error) {
	memberID, err := auth.ResolveMemberID(ctx, input.MemberID)
	if err != nil {
		return nil, err
	}
	order := activity.EntryOrder{ActivityID: parseRowID(input.ActivityID), Count: input.Count, Price: input.Price, IdempotencyKey: input.IdempotencyKey}
	result, err := r.EntrySales.Buy(ctx, memberID, order)
	userErrors, err := splitUserErrors(err)
	if len(userErrors) > 0 {
		result.Buyer, err = r.MemberStore.Get(ctx, memberID)
	}
	return &model.BuyEntriesPayload{Entry: result.Entry, Offer: result.Offer, Member: result.Buyer, UserErrors: userErrors}, err
}

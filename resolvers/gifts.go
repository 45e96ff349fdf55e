package resolvers

import (
	"context"

	"luckyday/graph/generated"
	"luckyday/graph/loader"
	"luckyday/graph/model"
	"luckyday/internal/access/auth"
	"luckyday/internal/admin/handover"
	"luckyday/internal/draws/activity"
	"luckyday/internal/loyalty/gift"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/pagination"
	"luckyday/internal/platform/spreadsheet"
	"luckyday/internal/prizes/catalog"
)

type (
	giftResolver     struct{ *Resolver }
	awardResolver    struct{ *Resolver }
	handOverResolver struct{ *Resolver }
)

func (r *Resolver) Gift() generated.GiftResolver         { return giftResolver{r} }
func (r *Resolver) Award() generated.AwardResolver       { return awardResolver{r} }
func (r *Resolver) HandOver() generated.HandOverResolver { return handOverResolver{r} }

func (r *Resolver) loadGiftPrize(ctx context.Context, id int64) (*catalog.Prize, error) {
	return r.loaders.giftPrizes.Load(ctx, id, func(ctx context.Context, ids []int64) (map[int64]*catalog.Prize, error) {
		return catalog.Load(ctx, r.DB, ids)
	})
}

// loadAward batches the lookups of one request.
func (r *Resolver) loadAward(ctx context.Context, ref gift.AwardRef) (*gift.Award, error) {
	return loader.Load(ctx, "award", ref, func(ctx context.Context, refs []gift.AwardRef) (map[gift.AwardRef]*gift.Award, error) {
		return gift.LoadAwards(ctx, r.DB.WithIndexScans(), refs)
	})
}

func (r *Resolver) loadCodePool(ctx context.Context, prizeID int64) (*gift.CodePool, error) {
	return loadByID(ctx, r.DB, "code pool", prizeID, gift.LoadCodePools)
}

func (r giftResolver) Prize(ctx context.Context, g *gift.Gift) (*catalog.Prize, error) {
	if g.PrizeID == nil {
		return nil, nil
	}
	return r.loadGiftPrize(ctx, *g.PrizeID)
}

func (r prizeResolver) Kind(ctx context.Context, p *catalog.Prize) (model.PrizeKind, error) {
	pool, err := r.loadCodePool(ctx, p.ID)
	if pool == nil {
		return model.PrizeKindGoods, err
	}
	return model.PrizeKindCodes, nil
}

func (r prizeResolver) RemainingCodeCount(ctx context.Context, p *catalog.Prize) (*int, error) {
	pool, err := r.loadCodePool(ctx, p.ID)
	if pool == nil {
		return nil, err
	}
	return new(pool.RemainingCount()), nil
}

func (r prizeResolver) CodeCount(ctx context.Context, p *catalog.Prize) (*int, error) {
	pool, err := r.loadCodePool(ctx, p.ID)
	if pool == nil {
		return nil, err
	}
	return &pool.AddedCount, nil
}

func (r prizeResolver) HeldCodeCount(ctx context.Context, p *catalog.Prize) (int, error) {
	return loadByID(ctx, r.DB, "held code count", p.ID, gift.CountHeldCodes)
}

func (r prizeResolver) PendingAwardCount(ctx context.Context, p *catalog.Prize) (int, error) {
	return loadByID(ctx, r.DB, "pending award count", p.ID, gift.CountPendingAwards)
}

func (r prizeResolver) UnclaimedAwardCount(ctx context.Context, p *catalog.Prize) (int, error) {
	return loadByID(ctx, r.DB, "unclaimed award count", p.ID, gift.CountUnclaimedAwards)
}

func (r mutationResolver) AddPrizeCodes(ctx context.Context, input model.AddPrizeCodesInput) (*model.AddPrizeCodesPayload, error) {
	prizeID := parseRowID(input.PrizeID)
	list, err := readCodeList(input)
	if err == nil {
		err = r.GiftStore.AddCodes(ctx, prizeID, list, input.ConvertUnclaimed, input.IdempotencyKey)
	}
	if err != nil {
		userErrors, err := splitUserErrors(err)
		return &model.AddPrizeCodesPayload{UserErrors: userErrors}, err
	}
	prize, err := r.loadPrize(ctx, prizeID)
	return &model.AddPrizeCodesPayload{Prize: prize, AddedCount: len(list.Codes)}, err
}

func (r mutationResolver) ReleaseHeldCodes(ctx context.Context, input model.ReleaseHeldCodesInput) (*model.UpdatePrizePayload, error) {
	prize, err := r.loadPrize(ctx, parseRowID(input.PrizeID))
	if err == nil && prize == nil {
		err = apperror.NewNotFoundError("prizeId", "prize")
	}
	if err == nil {
		err = r.GiftStore.ReleaseHeldCodes(ctx, prize.ID, input.DiscardCount)
	}
	if err != nil {
		userErrors, err := splitUserErrors(err)
		return &model.UpdatePrizePayload{UserErrors: userErrors}, err
	}
	return &model.UpdatePrizePayload{Prize: prize}, nil
}

func readCodeList(input model.AddPrizeCodesInput) (gift.CodeList, error) {
	switch {
	case (input.Codes == nil) == (input.File == nil):
		return gift.CodeList{}, apperror.NewInvalidInputError("codes", "CODES_OR_FILE_REQUIRED", "Give either codes or file.")
	case input.File != nil:
		return gift.ReadCodes(input.File.File, input.Encoding, input.Sheet)
	}
	return gift.CodeList{Codes: input.Codes}, nil
}

func (r memberResolver) Awards(ctx context.Context, m *member.Member, first int, after *string) (*gift.AwardPage, error) {
	return r.GiftStore.ListAwards(ctx, m.Number, pagination.Request{First: first, After: after})
}

func (r awardResolver) Member(ctx context.Context, a *gift.Award) (*member.Member, error) {
	return r.loadMemberByNumber(ctx, a.Member)
}

func (r awardResolver) Prize(ctx context.Context, a *gift.Award) (*catalog.Prize, error) {
	return r.loadGiftPrize(ctx, a.PrizeID)
}

// Code checks the holder, because @member admits any member who reaches the award.
func (r awardResolver) Code(ctx context.Context, a *gift.Award) (*string, error) {
	if a.CodeNumber == nil {
		return nil, nil
	}
	var err error
	issued := a.GetNewCode()
	if issued == nil {
		issued, err = r.loaders.awardCodes.Load(ctx, a.AwardRef, r.GiftStore.LoadCodes)
	}
	if caller := auth.GetCaller(ctx); issued == nil || !caller.HasAnyRole(auth.RoleAdmin) && caller.MemberID != issued.HolderID {
		return nil, err
	}
	return &issued.Code, nil
}

func (r mutationResolver) ClaimAward(ctx context.Context, input model.ClaimAwardInput) (*model.AwardPayload, error) {
	return newAwardPayload(r.GiftStore.Claim(ctx, auth.GetCaller(ctx), input.AwardID, input.Delivery))
}

func (r mutationResolver) HandOverAward(ctx context.Context, input model.HandOverAwardInput) (*model.AwardPayload, error) {
	return newAwardPayload(r.GiftStore.SetHandedOver(ctx, input.AwardID, input.HandedOver))
}

func newAwardPayload(a *gift.Award, err error) (*model.AwardPayload, error) {
	userErrors, err := splitUserErrors(err)
	return &model.AwardPayload{Award: a, UserErrors: userErrors}, err
}

func (r queryResolver) HandOvers(ctx context.Context, search string, status handover.Filter, first int, after *string) (*handover.Page, error) {
	return handover.List(ctx, r.DB, handover.Query{Search: search, Filter: status}, pagination.Request{First: first, After: after})
}

func (r queryResolver) ExportHandOvers(ctx context.Context, search string, status handover.Filter, format spreadsheet.Format) (*spreadsheet.File, error) {
	currentRules, err := r.Rules(ctx)
	if err != nil {
		return nil, err
	}
	return handover.Export(ctx, r.DB, handover.Query{Search: search, Filter: status}, format, currentRules.GetClock(nil).Zone)
}

func (r handOverResolver) Claim(ctx context.Context, item *handover.Item) (*activity.Claim, error) {
	return loadByID(ctx, r.DB, "claim", item.WinnerID, activity.LoadClaims)
}

func (r handOverResolver) Award(ctx context.Context, item *handover.Item) (*gift.Award, error) {
	return r.loadAward(ctx, item.AwardRef)
}

package resolvers

import (
	"context"

	"luckyday/graph/generated"
	"luckyday/graph/loader"
	"luckyday/graph/model"
	"luckyday/internal/loyalty/campaign"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/idempotency"
	"luckyday/internal/platform/optional"
	"luckyday/internal/platform/pagination"
	"luckyday/internal/platform/spreadsheet"
)

type (
	campaignResolver     struct{ *Resolver }
	campaignGiftResolver struct{ *Resolver }
	campaignStepResolver struct{ *Resolver }
)

func (r *Resolver) Campaign() generated.CampaignResolver         { return campaignResolver{r} }
func (r *Resolver) CampaignGift() generated.CampaignGiftResolver { return campaignGiftResolver{r} }
func (r *Resolver) CampaignStep() generated.CampaignStepResolver { return campaignStepResolver{r} }

func (r queryResolver) Campaign(ctx context.Context, id string) (*campaign.Campaign, error) {
	return r.Resolver.Campaigns.Get(ctx, parseRowID(id))
}

func (r queryResolver) Campaigns(ctx context.Context, first int, after *string) (*campaign.Page, error) {
	return r.Resolver.Campaigns.List(ctx, pagination.Request{First: first, After: after})
}

func (r queryResolver) ImmediateQualifierCount(ctx context.Context, startsOn, endsOn calendar.Date, condition campaign.Condition, days *int, makeUpsCount bool) (int, error) {
	return r.Resolver.Campaigns.CountImmediateQualifiers(ctx, campaign.Campaign{
		StartsOn: startsOn, EndsOn: endsOn, Condition: condition, Days: optional.GetOrDefault(days, 0), MakeUpsCount: makeUpsCount,
	})
}

func (r mutationResolver) CreateCampaign(ctx context.Context, input model.CreateCampaignInput) (*model.CampaignPayload, error) {
	draft := campaign.Campaign{
		Title: input.Title, Description: input.Description, StartsOn: input.StartsOn, EndsOn: input.EndsOn,
		Condition: input.Condition, MakeUpsCount: input.MakeUpsCount,
	}
	optional.Assign(&draft.Days, input.Days)
	optional.Assign(&draft.Gift, input.Gift)
	steps := make([]campaign.Step, len(input.Steps))
	for i, step := range input.Steps {
		steps[i].Days, steps[i].Gift = step.Days, *step.Gift
	}
	return newCampaignPayload(r.Campaigns.Create(ctx, draft, steps, idempotency.Request{Key: input.IdempotencyKey, Input: input}))
}

func (r mutationResolver) UpdateCampaign(ctx context.Context, input model.UpdateCampaignInput) (*model.CampaignPayload, error) {
	return newCampaignPayload(r.Campaigns.UpdateText(ctx, parseRowID(input.CampaignID), input.Title, input.Description))
}

func (r mutationResolver) CancelCampaign(ctx context.Context, input model.CancelCampaignInput) (*model.CampaignPayload, error) {
	return newCampaignPayload(r.Campaigns.Cancel(ctx, parseRowID(input.CampaignID)))
}

func newCampaignPayload(c *campaign.Campaign, err error) (*model.CampaignPayload, error) {
	userErrors, err := splitUserErrors(err)
	return &model.CampaignPayload{Campaign: c, UserErrors: userErrors}, err
}

func (r campaignResolver) QualifierCount(ctx context.Context, c *campaign.Campaign) (int, error) {
	return loader.Load(ctx, "qualifier count", c.ID, r.Campaigns.CountQualifiers)
}

func (r campaignStepResolver) QualifierCount(ctx context.Context, step *campaign.Step) (int, error) {
	if step.IsLast() {
		return campaignResolver(r).QualifierCount(ctx, step.Campaign)
	}
	return loader.Load(ctx, "step qualifier count", step.StepKey, r.Campaigns.CountStepQualifiers)
}

func (r campaignResolver) Qualifiers(ctx context.Context, c *campaign.Campaign, first int, after *string) (*campaign.GiftPage, error) {
	return r.Campaigns.ListQualifiers(ctx, c, pagination.Request{First: first, After: after})
}

func (r campaignResolver) QualifiersExport(ctx context.Context, c *campaign.Campaign, format spreadsheet.Format) (*spreadsheet.File, error) {
	return r.Campaigns.ExportQualifiers(ctx, c, format)
}

func (r campaignGiftResolver) Member(ctx context.Context, gift *campaign.Gift) (*member.Member, error) {
	return r.loadMemberByNumber(ctx, gift.MemberNumber)
}

func (r memberResolver) Campaigns(ctx context.Context, m *member.Member) (_ []campaign.Progress, err error) {
	var paidSteps []campaign.StepKey
	if r.Resolver.Campaigns.NeedsQualifications(m) {
		if paidSteps, err = r.loaders.qualifications.Load(ctx, m, r.Resolver.Campaigns.LoadQualifications); err != nil {
			return nil, err
		}
	}
	return r.Resolver.Campaigns.ListProgress(ctx, m, paidSteps)
}

func (r memberResolver) Gifts(ctx context.Context, m *member.Member, first int, after *string) (*campaign.GiftPage, error) {
	gifts, err := loadByID(ctx, r.DB, "gifts", m.Number, r.Resolver.Campaigns.LoadGifts)
	if err != nil {
		return nil, err
	}
	return campaign.PaginateGifts(ctx, gifts, pagination.Request{First: first, After: after})
}

package resolvers

import (
	"context"

	"luckyday/graph/generated"
	"luckyday/graph/model"
	"luckyday/internal/draws/activity"
	"luckyday/internal/draws/tierlist"
	"luckyday/internal/messaging/notification"
	"luckyday/internal/platform/pagination"
	"luckyday/internal/platform/picture"
	"luckyday/internal/prizes/catalog"
)

type (
	activityResolver struct{ *Resolver }
	tierResolver     struct{ *Resolver }
)

func (r *Resolver) Activity() generated.ActivityResolver { return activityResolver{r} }
func (r *Resolver) Tier() generated.TierResolver         { return tierResolver{r} }

func (r queryResolver) Activity(ctx context.Context, id string) (*activity.Activity, error) {
	return r.ActivityStore.Get(ctx, parseRowID(id))
}

func (r queryResolver) Activities(ctx context.Context, search string, status *activity.ActivityStatus, first int, after *string) (*activity.ActivityPage, error) {
	return r.ActivityStore.List(ctx, search, status, pagination.Request{First: first, After: after})
}

func newActivityPayload(a *activity.Activity, err error) (*model.ActivityPayload, error) {
	userErrors, err := splitUserErrors(err)
	return &model.ActivityPayload{Activity: a, UserErrors: userErrors}, err
}

func (r mutationResolver) CreateActivity(ctx context.Context, input activity.NewActivity) (*model.ActivityPayload, error) {
	return newActivityPayload(r.ActivityStore.Create(ctx, input))
}

func (r mutationResolver) UpdateActivity(ctx context.Context, input activity.ActivityChange) (*model.ActivityPayload, error) {
	return newActivityPayload(r.ActivityStore.Update(ctx, input))
}

func (r mutationResolver) PublishActivity(ctx context.Context, input model.PublishActivityInput) (*model.ActivityPayload, error) {
	return newActivityPayload(r.ActivityLifecycle.Publish(ctx, parseRowID(input.ActivityID)))
}

func (r mutationResolver) CloseActivity(ctx context.Context, input model.CloseActivityInput) (*model.ActivityPayload, error) {
	return newActivityPayload(r.ActivityLifecycle.Close(ctx, parseRowID(input.ActivityID)))
}

func (r mutationResolver) DeleteActivity(ctx context.Context, input model.DeleteActivityInput) (*model.DeleteActivityPayload, error) {
	if err := r.ActivityLifecycle.Delete(ctx, parseRowID(input.ActivityID), notification.DeleteForWins); err != nil {
		userErrors, err := splitUserErrors(err)
		return &model.DeleteActivityPayload{UserErrors: userErrors}, err
	}
	return &model.DeleteActivityPayload{DeletedActivityID: &input.ActivityID}, nil
}

func (r mutationResolver) CopyActivity(ctx context.Context, input activity.CopyRequest) (*model.ActivityPayload, error) {
	return newActivityPayload(r.Registrar.CopyActivity(ctx, input))
}

func (r mutationResolver) RotateBoardKey(ctx context.Context, input model.RotateBoardKeyInput) (*model.ActivityPayload, error) {
	return newActivityPayload(r.ActivityStore.RotateBoardKey(ctx, parseRowID(input.ActivityID), input.IdempotencyKey))
}

func (r mutationResolver) AddTier(ctx context.Context, input activity.TierRequest) (*model.TierPayload, error) {
	a, tier, err := r.ActivityStore.AddTier(ctx, input)
	userErrors, err := splitUserErrors(err)
	return &model.TierPayload{Activity: a, Tier: tier, UserErrors: userErrors}, err
}

func (r mutationResolver) UpdateTier(ctx context.Context, input activity.TierChange) (*model.TierPayload, error) {
	a, err := r.ActivityStore.UpdateTier(ctx, input)
	if err == nil {
		return &model.TierPayload{Activity: a, Tier: a.Tier(input.TierID)}, nil
	}
	userErrors, err := splitUserErrors(err)
	return &model.TierPayload{UserErrors: userErrors}, err
}

func (r mutationResolver) ReorderTiers(ctx context.Context, input activity.TierOrder) (*model.ActivityPayload, error) {
	return newActivityPayload(r.ActivityStore.ReorderTiers(ctx, input))
}

func (r mutationResolver) ImportTiers(ctx context.Context, input model.ImportTiersInput) (*model.ImportTiersPayload, error) {
	payload := &model.ImportTiersPayload{}
	list, err := tierlist.Read(input.File.File, tierlist.Options{Encoding: input.Encoding, Sheet: input.Sheet, MaxRows: activity.MaxTiers})
	if err == nil {
		payload.IgnoredColumns = list.IgnoredColumns
		payload.Activity, payload.Tiers, err = r.ActivityStore.ImportTiers(ctx, parseRowID(input.ActivityID), list.Rows, input.DryRun)
	}
	payload.UserErrors, err = splitUserErrors(err)
	return payload, err
}

func (r mutationResolver) RemoveTier(ctx context.Context, input model.RemoveTierInput) (*model.ActivityPayload, error) {
	return newActivityPayload(r.ActivityStore.RemoveTier(ctx, parseRowID(input.TierID)))
}

func (r activityResolver) BoardURL(_ context.Context, a *activity.Activity) (string, error) {
	return r.PublicURL + "/board/" + a.BoardKey, nil
}

func (r activityResolver) Logo(ctx context.Context, a *activity.Activity) (*picture.Picture, error) {
	return r.loadPicture(ctx, a.LogoID)
}

func (r activityResolver) Background(ctx context.Context, a *activity.Activity) (*picture.Picture, error) {
	return r.loadPicture(ctx, a.BackgroundID)
}

func (r tierResolver) Prize(ctx context.Context, tier *activity.Tier) (*catalog.Prize, error) {
	return r.loadPrize(ctx, tier.PrizeID)
}

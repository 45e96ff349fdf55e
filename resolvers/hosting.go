package resolvers

import (
	"context"

	"luckyday/graph/model"
	"luckyday/internal/access/auth"
	"luckyday/internal/draws/activity"
	"luckyday/internal/platform/pubsub"
)

func (r subscriptionResolver) ActivityUpdates(ctx context.Context, id string) (<-chan *activity.Activity, error) {
	activityID := parseRowID(id)
	return pubsub.FollowLatestValue(ctx, activity.NewInvitationTopic(activityID), func(ctx context.Context) (*activity.Activity, error) {
		return r.ActivityStore.Get(ctx, activityID)
	}), nil
}

func (r mutationResolver) VoidLastDraw(ctx context.Context, input model.VoidDrawInput) (*model.DrawPrizePayload, error) {
	return newDrawPayload(r.Forfeits.VoidLastDraw(ctx, parseRowID(input.DrawID), input.Reason))
}

func (r mutationResolver) AddSurpriseTier(ctx context.Context, input activity.SurpriseRequest) (*model.AddSurpriseTierPayload, error) {
	_, tier, err := r.ActivityStore.AddSurpriseTier(ctx, input)
	userErrors, err := splitUserErrors(err)
	return &model.AddSurpriseTierPayload{Tier: tier, UserErrors: userErrors}, err
}

func (r activityResolver) CallerCanVoid(ctx context.Context, _ *activity.Activity) (bool, error) {
	return auth.GetCaller(ctx).CanVoidLastDraw(), nil
}

func (r activityResolver) CallerCanAddSurprise(ctx context.Context, _ *activity.Activity) (bool, error) {
	return auth.GetCaller(ctx).CanAddSurprise(), nil
}

// FullName checks the pairing itself, because any board key leads to a Winner.
func (r winnerResolver) FullName(ctx context.Context, winner *activity.Winner) (*string, error) {
	if !auth.GetCaller(ctx).CanReachActivity(winner.ActivityID) {
		return nil, nil
	}
	return &winner.Name, nil
}

package resolvers

import (
	"context"

	"luckyday/graph/model"
)

func (r queryResolver) Site(ctx context.Context) (*model.Site, error) {
	snapshot, err := r.Settings.GetCurrentSnapshot(ctx, r.DB)
	if err != nil {
		return nil, err
	}
	return &model.Site{Sandbox: r.Settings.Site.Sandbox, Now: snapshot.Now(), PublicURL: r.PublicURL, Branding: new(r.BrandingStore.GetFrom(snapshot))}, nil
}

func (r mutationResolver) SetClock(ctx context.Context, input model.SetClockInput) (*model.SetClockPayload, error) {
	now, err := r.Settings.SetClock(ctx, input.Now)
	userErrors, err := splitUserErrors(err)
	return &model.SetClockPayload{Now: now, UserErrors: userErrors}, err
}

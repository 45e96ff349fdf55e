package resolvers

import (
	"context"

	"luckyday/graph/generated"
	"luckyday/graph/model"
	"luckyday/internal/platform/branding"
	"luckyday/internal/platform/picture"
)

type brandingResolver struct{ *Resolver }

func (r *Resolver) Branding() generated.BrandingResolver { return brandingResolver{r} }

func (r brandingResolver) Logo(ctx context.Context, b *branding.Branding) (*picture.Picture, error) {
	return r.loadPicture(ctx, b.LogoID)
}

func (r queryResolver) PreviewPalette(_ context.Context, color string) (*branding.Palette, error) {
	return branding.NewPalette(color), nil
}

func (r mutationResolver) UpdateBranding(ctx context.Context, input model.UpdateBrandingInput) (*model.UpdateBrandingPayload, error) {
	updated, err := r.BrandingStore.Update(ctx, func(b *branding.Branding) {
		assignIfSet(&b.Name, input.Name)
		assignIfSet(&b.LogoID, input.LogoID)
		assignIfSet(&b.Color, input.Color)
	})
	userErrors, err := splitUserErrors(err)
	return &model.UpdateBrandingPayload{Branding: updated, UserErrors: userErrors}, err
}

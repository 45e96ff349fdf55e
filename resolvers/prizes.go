package resolvers

import (
	"context"

	"luckyday/graph/generated"
	"luckyday/graph/loader"
	"luckyday/graph/model"
	"luckyday/internal/platform/idempotency"
	"luckyday/internal/platform/optional"
	"luckyday/internal/platform/pagination"
	"luckyday/internal/platform/picture"
	"luckyday/internal/prizes/catalog"
)

type (
	prizeResolver   struct{ *Resolver }
	pictureResolver struct{ *Resolver }
)

func (r *Resolver) Prize() generated.PrizeResolver     { return prizeResolver{r} }
func (r *Resolver) Picture() generated.PictureResolver { return pictureResolver{r} }

func (r *Resolver) loadPrize(ctx context.Context, id int64) (*catalog.Prize, error) {
	return loader.Load(ctx, "prize", id, func(ctx context.Context, ids []int64) (map[int64]*catalog.Prize, error) {
		return catalog.Load(ctx, r.DB, ids)
	})
}

func (r *Resolver) loadPicture(ctx context.Context, id *string) (*picture.Picture, error) {
	if id == nil {
		return nil, nil
	}
	return loader.Load(ctx, "picture", *id, func(ctx context.Context, ids []string) (map[string]*picture.Picture, error) {
		return picture.LoadByIDs(ctx, r.DB, ids)
	})
}

func (r prizeResolver) Picture(ctx context.Context, p *catalog.Prize) (*picture.Picture, error) {
	return r.loadPicture(ctx, p.PictureID)
}

func (r pictureResolver) URL(_ context.Context, p *picture.Picture) (string, error) {
	return r.PublicURL + p.Path(), nil
}

func (r queryResolver) Prize(ctx context.Context, id string) (*catalog.Prize, error) {
	return r.loadPrize(ctx, parseRowID(id))
}

func (r queryResolver) Prizes(ctx context.Context, search string, first int, after *string) (*catalog.Page, error) {
	return r.PrizeCatalog.List(ctx, search, pagination.Request{First: first, After: after})
}

func (r mutationResolver) UploadPicture(ctx context.Context, input model.UploadPictureInput) (*model.UploadPicturePayload, error) {
	saved, err := picture.Save(ctx, r.DB, input.File.File)
	userErrors, err := splitUserErrors(err)
	return &model.UploadPicturePayload{Picture: saved, UserErrors: userErrors}, err
}

func (r mutationResolver) CreatePrize(ctx context.Context, input model.CreatePrizeInput) (*model.CreatePrizePayload, error) {
	created, err := r.PrizeCatalog.Create(ctx, catalog.Prize{
		Name: input.Name, Description: input.Description, Price: input.Price, PictureID: input.PictureID, Points: optional.GetOrDefault(input.Points, 0),
	}, idempotency.Request{Key: input.IdempotencyKey, Input: input})
	userErrors, err := splitUserErrors(err)
	return &model.CreatePrizePayload{Prize: created, UserErrors: userErrors}, err
}

func (r mutationResolver) UpdatePrize(ctx context.Context, input model.UpdatePrizeInput) (*model.UpdatePrizePayload, error) {
	updated, err := r.PrizeCatalog.Update(ctx, parseRowID(input.PrizeID), func(p *catalog.Prize) {
		optional.Assign(&p.Name, input.Name)
		optional.Assign(&p.Description, input.Description)
		optional.Assign(&p.Points, input.Points)
		if input.Price.IsSet() {
			p.Price = input.Price.Value()
		}
		if input.PictureID.IsSet() {
			p.PictureID = input.PictureID.Value()
		}
	})
	userErrors, err := splitUserErrors(err)
	return &model.UpdatePrizePayload{Prize: updated, UserErrors: userErrors}, err
}

func (r mutationResolver) DeletePrize(ctx context.Context, input model.DeletePrizeInput) (*model.DeletePrizePayload, error) {
	if err := r.PrizeCatalog.Delete(ctx, parseRowID(input.PrizeID)); err != nil {
		userErrors, err := splitUserErrors(err)
		return &model.DeletePrizePayload{UserErrors: userErrors}, err
	}
	return &model.DeletePrizePayload{DeletedID: &input.PrizeID}, nil
}

package resolvers

import (
	"context"

	"luckyday/graph/model"
	"luckyday/internal/admin/privacy"
)

func (r queryResolver) ExportPersonalData(ctx context.Context, input privacy.Subject) (*privacy.Export, error) {
	return r.Privacy.Export(ctx, input)
}

func (r queryResolver) PreviewPersonalData(ctx context.Context, input privacy.Subject) (*privacy.Preview, error) {
	return r.Privacy.Preview(ctx, input)
}

func (r mutationResolver) ErasePersonalData(ctx context.Context, input privacy.Subject) (*model.ErasePersonalDataPayload, error) {
	counts, err := r.Privacy.Erase(ctx, input)
	userErrors, err := splitUserErrors(err)
	return &model.ErasePersonalDataPayload{Erased: counts, UserErrors: userErrors}, err
}

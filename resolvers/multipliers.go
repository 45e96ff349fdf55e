package resolvers

import (
	"context"

	"luckyday/graph/model"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/multiplier"
	"luckyday/internal/platform/idempotency"
	"luckyday/internal/platform/optional"
	"luckyday/internal/platform/pagination"
)

func (r queryResolver) Multipliers(ctx context.Context, first int, after *string) (*multiplier.Page, error) {
	return r.MultiplierStore.List(ctx, pagination.Request{First: first, After: after})
}

func (memberResolver) Multipliers(_ context.Context, m *member.Member) ([]multiplier.Multiplier, error) {
	return multiplier.GetSchedule(m.Settings).ListOpen(m.Today), nil
}

func (r mutationResolver) CreateMultiplier(ctx context.Context, input model.CreateMultiplierInput) (*model.MultiplierPayload, error) {
	return newMultiplierPayload(r.MultiplierStore.Create(ctx, input.Title, multiplier.Terms{
		Percent: input.Percent, StartsOn: input.StartsOn, EndsOn: input.EndsOn, AppliesToSignIns: input.AppliesToSignIns, AppliesToTasks: input.AppliesToTasks,
	}, idempotency.Request{Key: input.IdempotencyKey, Input: input}))
}

func (r mutationResolver) UpdateMultiplier(ctx context.Context, input model.UpdateMultiplierInput) (*model.MultiplierPayload, error) {
	return newMultiplierPayload(r.MultiplierStore.Update(ctx, parseRowID(input.MultiplierID), func(m *multiplier.Multiplier) {
		optional.Assign(&m.Title, input.Title)
		optional.Assign(&m.Percent, input.Percent)
		optional.Assign(&m.StartsOn, input.StartsOn)
		optional.Assign(&m.EndsOn, input.EndsOn)
		optional.Assign(&m.AppliesToSignIns, input.AppliesToSignIns)
		optional.Assign(&m.AppliesToTasks, input.AppliesToTasks)
		optional.Assign(&m.Cancelled, input.Cancelled)
	}))
}

func newMultiplierPayload(m *multiplier.Multiplier, err error) (*model.MultiplierPayload, error) {
	userErrors, err := splitUserErrors(err)
	return &model.MultiplierPayload{Multiplier: m, UserErrors: userErrors}, err
}

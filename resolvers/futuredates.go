package resolvers

import (
	"context"

	"luckyday/graph/model"
	"luckyday/internal/loyalty/futuredate"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/pagination"
)

func (r *Resolver) newFutureDateRepairer() futuredate.Repairer {
	return futuredate.Repairer{DB: r.DB, Settings: r.Settings, Members: r.MemberStore}
}

func (r queryResolver) FutureDatedMembers(ctx context.Context, first int, after *string) (*member.Page, error) {
	return r.newFutureDateRepairer().ListMembers(ctx, pagination.Request{First: first, After: after})
}

func (r mutationResolver) UndoFutureDates(ctx context.Context, input model.UndoFutureDatesInput) (*model.UndoFutureDatesPayload, error) {
	memberCount, err := r.newFutureDateRepairer().UndoRecords(ctx, input.MemberID)
	userErrors, err := splitUserErrors(err)
	return &model.UndoFutureDatesPayload{MemberCount: memberCount, UserErrors: userErrors}, err
}

package resolvers

import (
	"context"

	"luckyday/graph/generated"
	"luckyday/graph/loader"
	"luckyday/graph/model"
	"luckyday/internal/access/auth"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/points"
	"luckyday/internal/platform/pagination"
)

type ledgerEntryResolver struct{ *Resolver }

func (r *Resolver) LedgerEntry() generated.LedgerEntryResolver { return ledgerEntryResolver{r} }

func (r ledgerEntryResolver) APIKey(ctx context.Context, entry *points.Entry) (*auth.Key, error) {
	if entry.APIKeyID == nil {
		return nil, nil
	}
	return loader.Load(ctx, "API key", *entry.APIKeyID, r.Keys.GetByIDs)
}

func (r ledgerEntryResolver) ReversibleAmount(ctx context.Context, entry *points.Entry) (int64, error) {
	if entry.GetEarnedAmount() == 0 {
		return 0, nil
	}
	return r.loadRemainder(ctx, entry)
}

func (r ledgerEntryResolver) RefundableAmount(ctx context.Context, entry *points.Entry) (int64, error) {
	if entry.Kind != points.Spend {
		return 0, nil
	}
	return r.loadRemainder(ctx, entry)
}

func (r ledgerEntryResolver) loadRemainder(ctx context.Context, entry *points.Entry) (int64, error) {
	state, err := loader.Load(ctx, "undo state", entry.Ref(), func(ctx context.Context, refs []points.Ref) (map[points.Ref]*points.UndoState, error) {
		return points.LoadUndoStates(ctx, r.DB, refs)
	})
	if err != nil {
		return 0, err
	}
	return state.GetRemainder(entry), nil
}

func (memberResolver) PendingPoints(_ context.Context, m *member.Member) ([]points.PendingPoints, error) {
	return points.ListPendingPoints(m), nil
}

func (memberResolver) Balance(_ context.Context, m *member.Member) (int64, error) {
	return points.GetBalance(m), nil
}

func (memberResolver) ExpiringPoints(_ context.Context, m *member.Member) ([]points.Lot, error) {
	return points.ListExpiringLots(m), nil
}

func (memberResolver) NextExpiry(_ context.Context, m *member.Member) (*points.Lot, error) {
	if expiring := points.ListExpiringLots(m); len(expiring) > 0 {
		return &expiring[0], nil
	}
	return nil, nil
}

func (r memberResolver) Ledger(ctx context.Context, m *member.Member, first int, after *string, filter *points.Filter) (*points.EntryPage, error) {
	if filter == nil {
		filter = &points.Filter{}
	}
	return r.Points.ListEntries(ctx, m, *filter, pagination.Request{First: first, After: after})
}

func (r mutationResolver) AdjustPoints(ctx context.Context, input points.Request) (*model.MemberPayload, error) {
	return r.resolveMemberMutation(ctx, &input.MemberID, func(string) (*member.Member, error) {
		outcome, err := r.Points.Adjust(ctx, input)
		return outcome.Member, err
	})
}

func (r mutationResolver) GrantPoints(ctx context.Context, input points.GrantRequest) (*model.PointsPayload, error) {
	return newPointsPayload(r.Points.Grant(ctx, input))
}

func (r mutationResolver) SpendPoints(ctx context.Context, input points.Request) (*model.PointsPayload, error) {
	return newPointsPayload(r.Points.Spend(ctx, input))
}

func (r mutationResolver) RefundPoints(ctx context.Context, input points.UndoRequest) (*model.PointsPayload, error) {
	return newPointsPayload(r.Points.RefundSpend(ctx, input))
}

func (r mutationResolver) ReversePoints(ctx context.Context, input points.UndoRequest) (*model.ReversePointsPayload, error) {
	outcome, err := newPointsPayload(r.Points.Reverse(ctx, input))
	payload := &model.ReversePointsPayload{Entry: outcome.Entry, Member: outcome.Member, UserErrors: outcome.UserErrors}
	if payload.Entry != nil {
		payload.Shortfall = &payload.Entry.Shortfall
	}
	return payload, err
}

func newPointsPayload(outcome points.Outcome, err error) (*model.PointsPayload, error) {
	userErrors, err := splitUserErrors(err)
	if len(userErrors) > 0 {
		outcome.Member = nil
	}
	return &model.PointsPayload{Entry: outcome.Result, Member: outcome.Member, UserErrors: userErrors}, err
}

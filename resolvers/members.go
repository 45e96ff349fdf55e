package resolvers

import (
	"context"

	"luckyday/graph/generated"
	"luckyday/graph/loader"
	"luckyday/graph/model"
	"luckyday/internal/access/auth"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/pagination"
)

type memberResolver struct{ *Resolver }

func (r *Resolver) Member() generated.MemberResolver { return memberResolver{r} }

// loadRequestedMember authorizes and loads the member that memberID identifies, or the caller if it is
// nil. The root fields of one query share the result, so they also see the same current time.
func (r *Resolver) loadRequestedMember(ctx context.Context, memberID *string) (*member.Member, error) {
	type memberKey string
	id, err := auth.ResolveMemberID(ctx, memberID)
	if err != nil {
		return nil, err
	}
	return loader.LoadOnce(ctx, memberKey(id), func() (*member.Member, error) { return r.MemberStore.Get(ctx, id) })
}

// loadMemberByNumber loads the member of a list node through the batching loader. It returns nil for
// an erased member.
func (r *Resolver) loadMemberByNumber(ctx context.Context, number int64) (*member.Member, error) {
	return loader.Load(ctx, "member", number, func(ctx context.Context, numbers []int64) (map[int64]*member.Member, error) {
		return r.MemberStore.GetByNumbers(ctx, r.DB, numbers)
	})
}

// resolveMemberMutation authorizes memberID, calls mutate with the resolved ID and builds the payload.
// After a user error, the payload contains the member's current state.
func (r *Resolver) resolveMemberMutation(ctx context.Context, memberID *string, mutate func(id string) (*member.Member, error)) (*model.MemberPayload, error) {
	id, err := auth.ResolveMemberID(ctx, memberID)
	if err != nil {
		return nil, err
	}
	m, err := mutate(id)
	userErrors, err := splitUserErrors(err)
	if err == nil && m == nil {
		m, err = r.MemberStore.Get(ctx, id)
	}
	return &model.MemberPayload{Member: m, UserErrors: userErrors}, err
}

func (r queryResolver) Me(ctx context.Context) (*member.Member, error) {
	m, err := r.loadRequestedMember(ctx, nil)
	if err != nil {
		return nil, err
	}
	return r.MemberExecutor.RefreshProfile(ctx, m), nil
}

func (r queryResolver) Member(ctx context.Context, id string) (*member.Member, error) {
	m, err := r.loadRequestedMember(ctx, &id)
	if err != nil || m.Number == 0 {
		return nil, err
	}
	return m, nil
}

func (r queryResolver) Members(ctx context.Context, search string, suspendedOnly bool, first int, after *string) (*member.Page, error) {
	request := pagination.Request{First: first, After: after}
	if suspendedOnly {
		return r.MemberStore.SearchSuspended(ctx, search, request)
	}
	return r.MemberStore.Search(ctx, search, request)
}

func (r mutationResolver) UpdateProfile(ctx context.Context, input member.ProfileChange) (*model.MemberPayload, error) {
	return r.resolveMemberMutation(ctx, input.MemberID, func(id string) (*member.Member, error) {
		return r.MemberExecutor.UpdateProfile(ctx, id, input)
	})
}

func (memberResolver) DisplayName(_ context.Context, m *member.Member) (*string, error) {
	return nilIfEmpty(m.DisplayName), nil
}

func (memberResolver) Email(_ context.Context, m *member.Member) (*string, error) {
	return nilIfEmpty(m.Email), nil
}

func (memberResolver) Phone(_ context.Context, m *member.Member) (*string, error) {
	return nilIfEmpty(m.Phone), nil
}

func (memberResolver) Language(_ context.Context, m *member.Member) (*string, error) {
	return nilIfEmpty(m.Language), nil
}

func nilIfEmpty(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

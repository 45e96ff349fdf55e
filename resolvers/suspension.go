package resolvers

import (
	"context"

	"luckyday/graph/model"
	"luckyday/internal/admin/suspension"
	"luckyday/internal/loyalty/member"
)

func (r mutationResolver) SuspendMember(ctx context.Context, input suspension.Request) (*model.MemberPayload, error) {
	return r.setSuspended(ctx, input, true)
}

func (r mutationResolver) ReinstateMember(ctx context.Context, input suspension.Request) (*model.MemberPayload, error) {
	return r.setSuspended(ctx, input, false)
}

func (r *Resolver) setSuspended(ctx context.Context, request suspension.Request, isSuspended bool) (*model.MemberPayload, error) {
	processor := suspension.Processor{DB: r.DB, Members: r.MemberStore, Campaigns: r.Campaigns, Activities: r.ActivityStore, Participants: r.ParticipantStore}
	return r.resolveMemberMutation(ctx, &request.MemberID, func(string) (*member.Member, error) {
		return processor.SetSuspended(ctx, request, isSuspended)
	})
}

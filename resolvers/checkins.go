package resolvers

import (
	"context"

	"luckyday/graph/model"
	"luckyday/internal/access/auth"
	"luckyday/internal/loyalty/checkin"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/rules"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
)

func (r mutationResolver) SignIn(ctx context.Context, input model.SignInInput) (*model.SignInPayload, error) {
	if input.OccurredAt != nil && !auth.GetCaller(ctx).HasAnyRole(auth.RoleCheckIns) {
		return nil, apperror.New(apperror.Forbidden, "Only an admin or a CHECK_INS key may give occurredAt.")
	}
	return r.resolveSignIn(ctx, input.MemberID, func(id string) (checkin.SignInOutcome, error) {
		if input.OccurredAt != nil {
			return r.CheckIns.SignInAt(ctx, id, input.TimeZone, *input.OccurredAt)
		}
		return r.CheckIns.SignIn(ctx, id, input.TimeZone)
	})
}

func (r mutationResolver) RetroactiveSignIn(ctx context.Context, input model.RetroactiveSignInInput) (*model.SignInPayload, error) {
	return r.resolveSignIn(ctx, input.MemberID, func(id string) (checkin.SignInOutcome, error) {
		return r.CheckIns.MakeUpDay(ctx, id, input.Date, input.Price)
	})
}

func (r mutationResolver) RepairDay(ctx context.Context, input model.RepairDayInput) (*model.SignInPayload, error) {
	return r.resolveSignIn(ctx, &input.MemberID, func(id string) (checkin.SignInOutcome, error) {
		return r.CheckIns.RepairDay(ctx, id, input.Date, input.Reason)
	})
}

// resolveSignIn authorizes memberID, calls signIn with the resolved ID and builds the payload. If
// signIn returns a user error and no member, the payload contains the member's current state.
func (r mutationResolver) resolveSignIn(ctx context.Context, memberID *string, signIn func(id string) (checkin.SignInOutcome, error)) (*model.SignInPayload, error) {
	id, err := auth.ResolveMemberID(ctx, memberID)
	if err != nil {
		return nil, err
	}
	outcome, err := signIn(id)
	userErrors, err := splitUserErrors(err)
	if err == nil && outcome.Member == nil {
		outcome.Member, err = r.MemberStore.Get(ctx, id)
	}
	if err != nil {
		return nil, err
	}
	result := outcome.Result
	payload := &model.SignInPayload{
		Entries: dereferenceAll(result.Entries), Gifts: dereferenceAll(result.Gifts), Steps: result.Steps, Awards: dereferenceAll(result.Awards),
		FreezesEarned: result.FreezeCount, Member: outcome.Member,
		Calendar: &checkin.Calendar{Member: outcome.Member, Month: outcome.Member.Today.Month()}, UserErrors: userErrors,
	}
	if len(userErrors) == 0 {
		payload.Date, payload.Calendar.Month = &result.Date, result.Date.Month()
	}
	return payload, nil
}

func (r mutationResolver) SetTimeZone(ctx context.Context, input model.SetTimeZoneInput) (*model.MemberPayload, error) {
	return r.resolveMemberMutation(ctx, input.MemberID, func(id string) (*member.Member, error) {
		return r.CheckIns.SetTimeZone(ctx, id, input.TimeZone)
	})
}

func (r mutationResolver) BuyFreeze(ctx context.Context, input model.BuyFreezeInput) (*model.MemberPayload, error) {
	return r.resolveMemberMutation(ctx, input.MemberID, func(id string) (*member.Member, error) {
		return r.CheckIns.BuyFreeze(ctx, id, input.IdempotencyKey, input.Price)
	})
}

func (r mutationResolver) GrantFreezes(ctx context.Context, input model.GrantFreezesInput) (*model.MemberPayload, error) {
	var outcome member.Outcome[int]
	payload, err := r.resolveMemberMutation(ctx, &input.MemberID, func(id string) (_ *member.Member, err error) {
		outcome, err = r.CheckIns.GrantFreezes(ctx, id, input.Count, input.IdempotencyKey)
		return outcome.Member, err
	})
	if err == nil && len(payload.UserErrors) == 0 {
		payload.FreezesGranted = &outcome.Result
	}
	return payload, err
}

func (r mutationResolver) BookRestDays(ctx context.Context, input model.RestDaysInput) (*model.MemberPayload, error) {
	return r.resolveMemberMutation(ctx, input.MemberID, func(id string) (*member.Member, error) {
		return r.CheckIns.BookRestDays(ctx, id, input.From, input.To)
	})
}

func (r mutationResolver) CancelRestDays(ctx context.Context, input model.RestDaysInput) (*model.MemberPayload, error) {
	return r.resolveMemberMutation(ctx, input.MemberID, func(id string) (*member.Member, error) {
		return r.CheckIns.CancelRestDays(ctx, id, input.From, input.To)
	})
}

func (r mutationResolver) ImportSignIns(ctx context.Context, input model.ImportSignInsInput) (*model.ImportSignInsPayload, error) {
	imported, err := r.CheckIns.ImportHistories(ctx, input.Members)
	userErrors, err := splitUserErrors(err)
	return &model.ImportSignInsPayload{Imported: imported, UserErrors: userErrors}, err
}

func (r queryResolver) Rules(ctx context.Context) (*rules.Rules, error) {
	snapshot, err := r.Settings.GetCurrentSnapshot(ctx, r.DB)
	if err != nil {
		return nil, err
	}
	return r.RulesStore.GetVersions(snapshot).Current(), nil
}

func (r queryResolver) RewardPreview(ctx context.Context, month calendar.Month, change rules.Change) ([]checkin.PreviewDay, error) {
	snapshot, err := r.Settings.GetCurrentSnapshot(ctx, r.DB)
	if err != nil {
		return nil, err
	}
	changedRules, err := r.RulesStore.GetVersions(snapshot).Current().ApplyChange(change)
	if err != nil {
		return nil, err
	}
	return checkin.PreviewMonth(changedRules, snapshot, month), nil
}

func (r mutationResolver) UpdateRules(ctx context.Context, input rules.Change) (*model.UpdateRulesPayload, error) {
	updated, err := r.RulesStore.Update(ctx, r.DB, input)
	userErrors, err := splitUserErrors(err)
	return &model.UpdateRulesPayload{Rules: updated, UserErrors: userErrors}, err
}

func dereferenceAll[T any](pointers []*T) []T {
	elements := make([]T, len(pointers))
	for i, pointer := range pointers {
		elements[i] = *pointer
	}
	return elements
}

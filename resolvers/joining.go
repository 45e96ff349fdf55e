package resolvers

import (
	"cmp"
	"context"
	"time"

	"luckyday/graph/generated"
	"luckyday/graph/model"
	"luckyday/internal/access/auth"
	"luckyday/internal/draws/activity"
	"luckyday/internal/draws/registration"
	"luckyday/internal/platform/optional"
)

type (
	joiningResolver    struct{ *Resolver }
	invitationResolver struct{ *Resolver }
)

func (r *Resolver) Joining() generated.JoiningResolver       { return joiningResolver{r} }
func (r *Resolver) Invitation() generated.InvitationResolver { return invitationResolver{r} }

func (r queryResolver) Invitation(ctx context.Context, joinKey string, includeReplaced bool) (*registration.Invitation, error) {
	return r.Registrar.LoadInvitation(ctx, joinKey, includeReplaced)
}

func (r invitationResolver) Entry(ctx context.Context, invitation *registration.Invitation, deviceKey *string) (*activity.Entry, error) {
	return r.Registrar.LoadHeldEntry(ctx, invitation.ActivityID, optional.GetOrDefault(deviceKey, ""), auth.GetCaller(ctx).MemberID)
}

func (r mutationResolver) JoinActivity(ctx context.Context, input registration.Request) (*model.JoinActivityPayload, error) {
	var e *activity.Entry
	err := r.MemberExecutor.WithClaimedName(ctx, func(displayName string) (err error) {
		input.Name = cmp.Or(input.Name, displayName)
		e, err = r.Registrar.Join(ctx, auth.GetCaller(ctx).MemberID, input)
		return err
	})
	userErrors, err := splitUserErrors(err)
	return &model.JoinActivityPayload{Entry: e, UserErrors: userErrors}, err
}

func (r mutationResolver) ConfigureJoining(ctx context.Context, input registration.SettingsChange) (*model.ActivityPayload, error) {
	return newActivityPayload(r.Registrar.Configure(ctx, input))
}

func (r mutationResolver) LockJoining(ctx context.Context, input model.LockJoiningInput) (*model.ActivityPayload, error) {
	return newActivityPayload(r.Registrar.SetLocked(ctx, parseRowID(input.ActivityID), input.Locked))
}

func (r mutationResolver) RotateJoinKey(ctx context.Context, input model.RotateJoinKeyInput) (*model.ActivityPayload, error) {
	return newActivityPayload(r.Registrar.RotateKey(ctx, parseRowID(input.ActivityID), input.IdempotencyKey))
}

func (r mutationResolver) ReleaseEntry(ctx context.Context, input model.ReleaseEntryInput) (*model.ActivityPayload, error) {
	return newActivityPayload(r.Registrar.ReleaseEntry(ctx, parseRowID(input.ActivityID), parseRowID(input.ParticipantID)))
}

func (r mutationResolver) SetPresence(ctx context.Context, input model.SetPresenceInput) (*model.SetPresencePayload, error) {
	ids := parseRowIDs(input.ParticipantIds)
	a, err := r.ParticipantStore.SetPresence(ctx, parseRowID(input.ActivityID), ids, input.Present)
	payload, err := r.buildParticipantsPayload(ctx, a, ids, err)
	return (*model.SetPresencePayload)(payload), err
}

func (r activityResolver) Joining(ctx context.Context, a *activity.Activity) (*registration.Settings, error) {
	return loadByID(ctx, r.DB, "joining", a.ID, registration.LoadSettings)
}

func (r participantResolver) JoinedAt(ctx context.Context, participant *activity.Participant) (*time.Time, error) {
	return loadByID(ctx, r.DB, "joined at", participant.ID, registration.LoadJoinTimes)
}

func (r joiningResolver) URL(_ context.Context, settings *registration.Settings) (string, error) {
	return r.PublicURL + settings.Path(), nil
}

func (r joiningResolver) JoinedCount(ctx context.Context, settings *registration.Settings) (int, error) {
	return loadByID(ctx, r.DB, "joined count", settings.ActivityID, registration.CountJoined)
}

package resolvers

import (
	"context"
	"strings"

	"luckyday/graph/generated"
	"luckyday/graph/loader"
	"luckyday/graph/model"
	"luckyday/internal/access/auth"
	"luckyday/internal/draws/activity"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/optional"
	"luckyday/internal/platform/pagination"
)

type participantResolver struct{ *Resolver }

func (r *Resolver) Participant() generated.ParticipantResolver { return participantResolver{r} }

func (r activityResolver) Participants(ctx context.Context, a *activity.Activity, search string, status *activity.ParticipantStatus,
	present *bool, first int, after *string,
) (*activity.ParticipantPage, error) {
	filter := activity.ParticipantFilter{Search: search, SearchPrivateFields: auth.GetCaller(ctx).HasAnyRole(auth.RoleReader), Status: status, Present: present}
	return r.ParticipantStore.List(ctx, a, filter, pagination.Request{First: first, After: after})
}

func (r activityResolver) ColumnValues(ctx context.Context, a *activity.Activity, column, search string) ([]string, error) {
	return r.ParticipantStore.ListColumnValues(ctx, a, column, search)
}

func (r mutationResolver) AddParticipants(ctx context.Context, input model.AddParticipantsInput) (*model.ActivityPayload, error) {
	entrants := make([]activity.Entrant, len(input.Participants))
	for i, participant := range input.Participants {
		entrant := activity.Entrant{Ref: participant.Ref, Name: participant.Name, MemberID: participant.MemberID, Present: participant.Present}
		entrant.Weight, entrant.KeepWeight = optional.GetOrDefault(participant.Weight, 1), participant.Weight == nil
		optional.Assign(&entrant.Email, participant.Email)
		optional.Assign(&entrant.Phone, participant.Phone)
		entrant.Attributes = make(map[string]string, len(participant.Columns))
		for _, column := range participant.Columns {
			entrant.Attributes[strings.TrimSpace(column.Name)] = strings.TrimSpace(column.Value)
		}
		entrants[i] = entrant
	}
	return newActivityPayload(r.ParticipantStore.Add(ctx, parseRowID(input.ActivityID), entrants, activity.UpsertOptions{RejectUpdates: input.OnlyNew}))
}

func (r mutationResolver) UpdateParticipant(ctx context.Context, input activity.ParticipantChange) (*model.ParticipantsPayload, error) {
	a, err := r.ParticipantStore.Update(ctx, input)
	return r.buildParticipantsPayload(ctx, a, []int64{input.ParticipantID}, err)
}

func (r mutationResolver) RemoveParticipants(ctx context.Context, input activity.ParticipantSelection) (*model.ActivityPayload, error) {
	return newActivityPayload(r.ParticipantStore.Remove(ctx, input.ActivityID, input.ParticipantIDs))
}

func (r mutationResolver) ExcludeParticipants(ctx context.Context, input activity.ParticipantSelection) (*model.ParticipantsPayload, error) {
	a, err := r.ParticipantStore.Exclude(ctx, input.ActivityID, input.ParticipantIDs)
	return r.buildParticipantsPayload(ctx, a, input.ParticipantIDs, err)
}

func (r mutationResolver) ReinstateParticipants(ctx context.Context, input activity.ParticipantSelection) (*model.ParticipantsPayload, error) {
	a, err := r.ParticipantStore.Reinstate(ctx, input.ActivityID, input.ParticipantIDs)
	return r.buildParticipantsPayload(ctx, a, input.ParticipantIDs, err)
}

func (r *Resolver) buildParticipantsPayload(ctx context.Context, a *activity.Activity, ids []int64, err error) (*model.ParticipantsPayload, error) {
	if err != nil {
		userErrors, err := splitUserErrors(err)
		return &model.ParticipantsPayload{UserErrors: userErrors}, err
	}
	payload := &model.ParticipantsPayload{Activity: a}
	participants, err := activity.LoadParticipants(ctx, r.DB, ids)
	for _, id := range ids {
		if participant := participants[id]; participant != nil {
			payload.Participants = append(payload.Participants, *participant)
		}
	}
	return payload, err
}

func (r participantResolver) Member(ctx context.Context, participant *activity.Participant) (*member.Member, error) {
	if participant.MemberNumber == nil {
		return nil, nil
	}
	return r.loadMemberByNumber(ctx, *participant.MemberNumber)
}

func (r *Resolver) loadParticipant(ctx context.Context, id int64) (*activity.Participant, error) {
	return loader.Load(ctx, "participant", id, func(ctx context.Context, ids []int64) (map[int64]*activity.Participant, error) {
		return activity.LoadParticipants(ctx, r.DB, ids)
	})
}

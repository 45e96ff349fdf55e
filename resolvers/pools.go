package resolvers

import (
	"context"

	"luckyday/graph/model"
	"luckyday/internal/draws/activity"
)

func (r mutationResolver) AddParticipantsFromDirectory(ctx context.Context, input model.AddParticipantsFromDirectoryInput) (*model.AddedParticipantsPayload, error) {
	return newAddedParticipantsPayload(r.ParticipantImporter.AddPeople(ctx, parseRowID(input.ActivityID), parseRowIDs(input.PersonIds)))
}

func (r mutationResolver) AddParticipantsFromCohort(ctx context.Context, input model.AddParticipantsFromCohortInput) (*model.AddedParticipantsPayload, error) {
	return newAddedParticipantsPayload(r.ParticipantImporter.AddCohort(ctx, parseRowID(input.ActivityID), *input.Filter, input.WeightByDaysSigned))
}

func (r mutationResolver) AddParticipantsFromCampaign(ctx context.Context, input model.AddParticipantsFromCampaignInput) (*model.AddedParticipantsPayload, error) {
	return newAddedParticipantsPayload(r.ParticipantImporter.AddQualifiers(ctx, parseRowID(input.ActivityID), parseRowID(input.CampaignID), input.WeightByDaysSigned))
}

func parseRowIDs(ids []string) []int64 {
	numbers := make([]int64, len(ids))
	for i, id := range ids {
		numbers[i] = parseRowID(id)
	}
	return numbers
}

func newAddedParticipantsPayload(result activity.ImportResult, err error) (*model.AddedParticipantsPayload, error) {
	if err != nil {
		userErrors, err := splitUserErrors(err)
		return &model.AddedParticipantsPayload{UserErrors: userErrors}, err
	}
	return &model.AddedParticipantsPayload{Activity: result.Activity, Added: result.AddedCount, Updated: result.UpdatedCount, Unchanged: result.UnchangedCount}, nil
}

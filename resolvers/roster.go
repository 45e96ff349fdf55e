package resolvers

import (
	"context"

	"luckyday/graph/model"
	"luckyday/internal/draws/activity"
	"luckyday/internal/draws/roster"
	"luckyday/internal/platform/optional"
)

func (r mutationResolver) PreviewRoster(ctx context.Context, input model.PreviewRosterInput) (*model.PreviewRosterPayload, error) {
	var changes *activity.RosterChanges
	preview, err := activity.ReadRoster(input.File.File, roster.Options{
		Encoding: input.Encoding, Sheet: input.Sheet, HeaderRow: input.HeaderRow, Columns: input.Columns, IncludeHiddenRows: input.IncludeHiddenRows,
	})
	if err == nil && preview.ProblemCount == 0 && input.ActivityID != nil {
		changes, err = r.ParticipantImporter.CompareRoster(ctx, parseRowID(*input.ActivityID), preview)
	}
	userErrors, err := splitUserErrors(err)
	return &model.PreviewRosterPayload{Preview: preview, Changes: changes, UserErrors: userErrors}, err
}

func (r mutationResolver) ImportParticipants(ctx context.Context, input model.ImportParticipantsInput) (*model.ActivityPayload, error) {
	file, err := activity.ReadRoster(input.File.File, roster.Options{
		Encoding: input.Encoding, Sheet: input.Sheet, HeaderRow: input.HeaderRow, Columns: input.Columns, IncludeHiddenRows: input.IncludeHiddenRows,
	})
	if err != nil {
		return newActivityPayload(nil, err)
	}
	updated, counts, err := r.ParticipantImporter.AddRoster(ctx, parseRowID(input.ActivityID), file, activity.RosterChoices{
		AllowRename: input.Rename, Matches: input.Matches, AcceptOtherMatches: input.AcceptOtherMatches,
		Missing: optional.GetOrDefault(input.Missing, activity.KeepMissing), Revision: input.Revision,
	})
	if err != nil {
		return newActivityPayload(nil, err)
	}
	return &model.ActivityPayload{Activity: updated, RosterCounts: &counts}, nil
}

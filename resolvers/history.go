package resolvers

import (
	"context"

	"luckyday/graph/model"
	"luckyday/internal/loyalty/history"
)

func (r mutationResolver) ImportSignInFile(ctx context.Context, input model.ImportSignInFileInput) (*model.ImportSignInFilePayload, error) {
	summary, err := r.HistoryImporter.ImportSignIns(ctx, input.File.File, history.Options{
		FileOptions: history.FileOptions{Encoding: input.Encoding, Sheet: input.Sheet, IncludeHiddenRows: input.IncludeHiddenRows},
		DryRun:      input.DryRun, DateOrder: input.DateOrder, TimeZone: input.TimeZone,
		DateColumn: input.DateColumn, StatusColumn: input.StatusColumn, ImportAllRows: input.ImportAllRows,
	}, func(history.SignInSummary) {})
	if err != nil {
		userErrors, err := splitUserErrors(err)
		return &model.ImportSignInFilePayload{UserErrors: userErrors}, err
	}
	return &model.ImportSignInFilePayload{Summary: &summary}, nil
}

func (r mutationResolver) ImportBalanceFile(ctx context.Context, input model.ImportBalanceFileInput) (*model.ImportBalanceFilePayload, error) {
	options := history.FileOptions{Encoding: input.Encoding, Sheet: input.Sheet, IncludeHiddenRows: input.IncludeHiddenRows}
	summary, err := r.HistoryImporter.ImportBalances(ctx, input.File.File, options, input.DryRun)
	if err != nil {
		userErrors, err := splitUserErrors(err)
		return &model.ImportBalanceFilePayload{UserErrors: userErrors}, err
	}
	return &model.ImportBalanceFilePayload{Summary: &summary}, nil
}

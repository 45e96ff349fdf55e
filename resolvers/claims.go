package resolvers

import (
	"context"

	"luckyday/graph/generated"
	"luckyday/graph/model"
	"luckyday/internal/access/auth"
	"luckyday/internal/draws/activity"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/pagination"
	"luckyday/internal/platform/spreadsheet"
	"luckyday/internal/prizes/catalog"
)

type claimResolver struct{ *Resolver }

func (r *Resolver) Claim() generated.ClaimResolver { return claimResolver{r} }

func (r queryResolver) Claim(ctx context.Context, token string) (*activity.Claim, error) {
	return activity.LoadClaimByToken(ctx, r.DB, token)
}

func (r queryResolver) Claims(ctx context.Context, activityID, search string, status *activity.ClaimStatus, first int, after *string) (*activity.ClaimPage, error) {
	return activity.ListClaims(ctx, r.DB, parseRowID(activityID), search, status, pagination.Request{First: first, After: after})
}

func (r queryResolver) ExportWinners(ctx context.Context, activityID string, format spreadsheet.Format, includeForfeited bool, timeZone string) (*spreadsheet.File, error) {
	// A browser can report an unusable zone, such as Etc/Unknown. The file's header names the zone used.
	if _, zoneErr := calendar.LoadZone(timeZone); zoneErr != nil {
		currentRules, err := r.Rules(ctx)
		if err != nil {
			return nil, err
		}
		timeZone = currentRules.TimeZone
	}
	return r.ClaimStore.ExportWinners(ctx, activity.WinnerExport{ActivityID: parseRowID(activityID), Format: format, IncludeForfeited: includeForfeited, TimeZone: timeZone})
}

func (r mutationResolver) ClaimPrize(ctx context.Context, input activity.ClaimRequest) (*model.ClaimPayload, error) {
	return newClaimPayload(r.ClaimStore.Claim(ctx, auth.GetCaller(ctx), input))
}

func (r mutationResolver) HandOverPrize(ctx context.Context, input model.HandOverPrizeInput) (*model.ClaimPayload, error) {
	return newClaimPayload(r.ClaimStore.SetHandedOver(ctx, parseRowID(input.WinnerID), input.HandedOver))
}

func (r mutationResolver) SetClaimDeadline(ctx context.Context, input model.SetClaimDeadlineInput) (*model.ActivityPayload, error) {
	return newActivityPayload(r.Forfeits.SetClaimDeadline(ctx, parseRowID(input.ActivityID), input.ClaimWithinMinutes))
}

func newClaimPayload(c *activity.Claim, err error) (*model.ClaimPayload, error) {
	userErrors, err := splitUserErrors(err)
	return &model.ClaimPayload{Claim: c, UserErrors: userErrors}, err
}

func (r activityResolver) ClaimWithinMinutes(ctx context.Context, a *activity.Activity) (*int, error) {
	return loadByID(ctx, r.DB, "claim deadline", a.ID, activity.LoadClaimDeadlines)
}

func (r winnerResolver) Claim(ctx context.Context, winner *activity.Winner) (*activity.Claim, error) {
	return loadByID(ctx, r.DB, "claim", winner.ID, activity.LoadClaims)
}

func (r memberResolver) Wins(ctx context.Context, m *member.Member, first int, after *string) (*activity.ClaimPage, error) {
	request := pagination.Request{First: first, After: after}
	hasWins, err := r.loaders.hasWins.Load(ctx, m.Number, func(ctx context.Context, numbers []int64) (map[int64]bool, error) {
		return activity.FindMembersWithWins(ctx, r.DB, numbers)
	})
	if err != nil {
		return nil, err
	}
	if !hasWins {
		return pagination.NewEmptyList[*activity.Claim, int64]().FetchPage(ctx, request)
	}
	return activity.ListMemberClaims(ctx, r.DB, m.Number, request)
}

func (r claimResolver) Winner(ctx context.Context, c *activity.Claim) (*activity.Winner, error) {
	return r.loadWinner(ctx, &c.ID)
}

func (r claimResolver) Prize(ctx context.Context, c *activity.Claim) (*catalog.Prize, error) {
	return r.loadPrize(ctx, c.PrizeID)
}

func (r claimResolver) URL(_ context.Context, c *activity.Claim) (string, error) {
	return r.PublicURL + c.Path(), nil
}

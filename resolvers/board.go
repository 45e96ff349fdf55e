package resolvers

import (
	"context"

	"luckyday/graph/generated"
	"luckyday/graph/loader"
	"luckyday/graph/model"
	"luckyday/internal/draws/activity"
	"luckyday/internal/platform/pagination"
	"luckyday/internal/platform/picture"
	"luckyday/internal/platform/pubsub"
)

type (
	boardResolver     struct{ *Resolver }
	amendmentResolver struct{ *Resolver }
	drawEventResolver struct{ *Resolver }
)

func (r *Resolver) Board() generated.BoardResolver         { return boardResolver{r} }
func (r *Resolver) Amendment() generated.AmendmentResolver { return amendmentResolver{r} }
func (r *Resolver) DrawEvent() generated.DrawEventResolver { return drawEventResolver{r} }

func (r queryResolver) Board(ctx context.Context, key string) (*activity.Board, error) {
	return r.BoardStore.Get(ctx, key)
}

func (r subscriptionResolver) DrawResults(ctx context.Context, boardKey string) (<-chan *activity.BoardEvent, error) {
	feed, err := r.BoardStore.OpenEventLog(ctx, boardKey)
	if err != nil {
		return nil, err
	}
	return pubsub.FollowEventLog(ctx, feed), nil
}

func (r mutationResolver) SetStage(ctx context.Context, input activity.StageChange) (*model.BoardPayload, error) {
	board, err := r.BoardStore.SetStage(ctx, input)
	userErrors, err := splitUserErrors(err)
	return &model.BoardPayload{Board: board, UserErrors: userErrors}, err
}

func (r boardResolver) Logo(ctx context.Context, board *activity.Board) (*picture.Picture, error) {
	return r.loadPicture(ctx, board.LogoID)
}

func (r boardResolver) Background(ctx context.Context, board *activity.Board) (*picture.Picture, error) {
	return r.loadPicture(ctx, board.BackgroundID)
}

func (r boardResolver) Winners(ctx context.Context, board *activity.Board, tierID *string, first int, after *string) (*activity.WinnerPage, error) {
	return r.BoardStore.ListWinners(ctx, board.Activity, parseOptionalRowID(tierID), pagination.Request{First: first, After: after})
}

func (r boardResolver) EligibleCount(ctx context.Context, board *activity.Board) (int, error) {
	return r.BoardStore.CountEligible(ctx, board)
}

func (r boardResolver) SampleNames(ctx context.Context, board *activity.Board) ([]string, error) {
	return r.BoardStore.SampleNames(ctx, board)
}

func (r boardResolver) Amendments(ctx context.Context, board *activity.Board, first int, after *string) (*activity.AmendmentPage, error) {
	return r.BoardStore.ListAmendments(ctx, board.Activity, pagination.Request{First: first, After: after})
}

func (r boardResolver) ReceiptURL(_ context.Context, board *activity.Board) (string, error) {
	return r.PublicURL + board.ReceiptPath(), nil
}

func (r drawEventResolver) Amendments(ctx context.Context, event *activity.BoardEvent, first int, after *string) (*activity.AmendmentPage, error) {
	return r.BoardStore.ListEventAmendments(ctx, event, pagination.Request{First: first, After: after})
}

func (r amendmentResolver) Winner(ctx context.Context, amendment *activity.Amendment) (*activity.Winner, error) {
	return r.loadWinner(ctx, amendment.WinnerID)
}

func (r amendmentResolver) Draw(ctx context.Context, amendment *activity.Amendment) (*activity.Draw, error) {
	if amendment.DrawID == nil {
		return nil, nil
	}
	return loader.Load(ctx, "draw", *amendment.DrawID, func(ctx context.Context, ids []int64) (map[int64]*activity.Draw, error) {
		return activity.LoadDraws(ctx, r.DB, ids)
	})
}

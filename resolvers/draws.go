package resolvers

import (
	"context"

	"luckyday/graph/generated"
	"luckyday/graph/loader"
	"luckyday/graph/model"
	"luckyday/internal/access/auth"
	"luckyday/internal/draws/activity"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/pagination"
)

type (
	drawResolver   struct{ *Resolver }
	winnerResolver struct{ *Resolver }
)

func (r *Resolver) Draw() generated.DrawResolver     { return drawResolver{r} }
func (r *Resolver) Winner() generated.WinnerResolver { return winnerResolver{r} }

func (r queryResolver) Draw(ctx context.Context, id string) (*activity.Draw, error) {
	draws, err := activity.LoadDraws(ctx, r.DB, []int64{parseRowID(id)})
	if draw := draws[parseRowID(id)]; draw != nil && auth.GetCaller(ctx).CanReachActivity(draw.ActivityID) {
		return draw, err
	}
	return nil, err
}

func (r queryResolver) Winners(ctx context.Context, activityID string, tierID *string, first int, after *string) (*activity.WinnerPage, error) {
	a, err := r.ActivityStore.Get(ctx, parseRowID(activityID))
	if err != nil {
		return nil, err
	}
	if a == nil {
		return nil, apperror.New(apperror.NotFound, "There is no such activity.")
	}
	return r.BoardStore.ListWinners(ctx, a, parseOptionalRowID(tierID), pagination.Request{First: first, After: after})
}

func (r activityResolver) Draws(ctx context.Context, a *activity.Activity, tierID *string, status *activity.DrawStatus, first int, after *string) (*activity.DrawPage, error) {
	return r.ActivityStore.ListDraws(ctx, a, parseOptionalRowID(tierID), status, pagination.Request{First: first, After: after})
}

func parseOptionalRowID(id *string) *int64 {
	if id == nil {
		return nil
	}
	return new(parseRowID(*id))
}

func newDrawPayload(draw *activity.Draw, err error) (*model.DrawPrizePayload, error) {
	userErrors, err := splitUserErrors(err)
	return &model.DrawPrizePayload{Draw: draw, UserErrors: userErrors}, err
}

func (r mutationResolver) DrawPrize(ctx context.Context, input activity.DrawRequest) (*model.DrawPrizePayload, error) {
	return newDrawPayload(r.DrawQueue.Request(ctx, input))
}

func (r mutationResolver) RedrawWin(ctx context.Context, input activity.RedrawRequest) (*model.DrawPrizePayload, error) {
	return newDrawPayload(r.DrawQueue.Redraw(ctx, input))
}

func (r mutationResolver) VoidDraw(ctx context.Context, input model.VoidDrawInput) (*model.DrawPrizePayload, error) {
	return newDrawPayload(r.Forfeits.VoidDraw(ctx, parseRowID(input.DrawID), input.Reason))
}

func (r mutationResolver) CancelDraw(ctx context.Context, input model.CancelDrawInput) (*model.DrawPrizePayload, error) {
	return newDrawPayload(r.DrawQueue.Cancel(ctx, parseRowID(input.DrawID)))
}

func (r mutationResolver) RetryDraw(ctx context.Context, input model.RetryDrawInput) (*model.DrawPrizePayload, error) {
	return newDrawPayload(r.DrawQueue.Retry(ctx, parseRowID(input.DrawID)))
}

func (r mutationResolver) ForfeitWin(ctx context.Context, input model.ForfeitWinInput) (*model.ForfeitWinPayload, error) {
	winner, err := r.Forfeits.ForfeitWin(ctx, parseRowID(input.WinnerID), input.Reason, input.KeepEligible)
	userErrors, err := splitUserErrors(err)
	return &model.ForfeitWinPayload{Winner: winner, UserErrors: userErrors}, err
}

func (r drawResolver) Winners(ctx context.Context, draw *activity.Draw) (_ []activity.Winner, err error) {
	winners := draw.Winners
	if winners == nil && draw.CompletedAt != nil {
		winners, err = loader.Load(ctx, "winners of draw", draw.ID, func(ctx context.Context, ids []int64) (map[int64][]*activity.Winner, error) {
			return activity.LoadWinnersByDraw(ctx, r.DB, ids)
		})
	}
	winnerValues := make([]activity.Winner, len(winners))
	for i, winner := range winners {
		winnerValues[i] = *winner
	}
	return winnerValues, err
}

func (r winnerResolver) Replaces(ctx context.Context, winner *activity.Winner) (*activity.Winner, error) {
	return r.loadWinner(ctx, winner.ReplacesID)
}

func (r winnerResolver) Participant(ctx context.Context, winner *activity.Winner) (*activity.Participant, error) {
	return r.loadParticipant(ctx, winner.ParticipantID)
}

func (r *Resolver) loadWinner(ctx context.Context, id *int64) (*activity.Winner, error) {
	if id == nil {
		return nil, nil
	}
	return loader.Load(ctx, "winner", *id, func(ctx context.Context, ids []int64) (map[int64]*activity.Winner, error) {
		return activity.LoadWinners(ctx, r.DB, ids)
	})
}

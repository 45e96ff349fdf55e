package resolvers

import (
	"context"

	"luckyday/graph/generated"
	"luckyday/graph/loader"
	"luckyday/graph/model"
	"luckyday/internal/admin/deadletter"
	"luckyday/internal/platform/outbox"
	"luckyday/internal/platform/pagination"
)

type deadLetterResolver struct{ *Resolver }

func (r *Resolver) DeadLetter() generated.DeadLetterResolver { return deadLetterResolver{r} }

func (r deadLetterResolver) Subject(ctx context.Context, deadLetter *outbox.DeadLetter) (*deadletter.Subject, error) {
	return loader.Load(ctx, "dead letter subject", deadLetter.ID, func(ctx context.Context, ids []int64) (map[int64]*deadletter.Subject, error) {
		return deadletter.LoadSubjects(ctx, r.DB, ids)
	})
}

func (r queryResolver) DeadLetters(ctx context.Context, includeReplayed bool, first int, after *string) (*outbox.DeadLetterPage, error) {
	return r.Outbox.ListDeadLetters(ctx, includeReplayed, pagination.Request{First: first, After: after})
}

func (r queryResolver) DeadLetter(ctx context.Context, id string) (*outbox.DeadLetter, error) {
	return r.Outbox.GetDeadLetter(ctx, parseRowID(id))
}

func (r mutationResolver) ReplayDeadLetter(ctx context.Context, input model.DeadLetterInput) (*model.ReplayDeadLetterPayload, error) {
	replay, err := r.Outbox.ReplayDeadLetter(ctx, parseRowID(input.DeadLetterID))
	userErrors, err := splitUserErrors(err)
	return &model.ReplayDeadLetterPayload{DeadLetter: replay.DeadLetter, Queued: replay.IsQueued, UserErrors: userErrors}, err
}

func (r mutationResolver) ReplayDeadLetters(ctx context.Context, input model.ReplayDeadLettersInput) (*model.ReplayDeadLettersPayload, error) {
	ids := make([]int64, len(input.DeadLetterIds))
	for i, id := range input.DeadLetterIds {
		ids[i] = parseRowID(id)
	}
	counts, err := r.Outbox.ReplayDeadLetters(ctx, ids)
	userErrors, err := splitUserErrors(err)
	return &model.ReplayDeadLettersPayload{
		QueuedCount: counts.Queued, ObsoleteCount: counts.Obsolete, RefusedCount: counts.Rejected, UserErrors: userErrors,
	}, err
}

func (r mutationResolver) DiscardDeadLetter(ctx context.Context, input model.DeadLetterInput) (*model.DiscardDeadLetterPayload, error) {
	if err := r.Outbox.DiscardDeadLetter(ctx, parseRowID(input.DeadLetterID)); err != nil {
		userErrors, err := splitUserErrors(err)
		return &model.DiscardDeadLetterPayload{UserErrors: userErrors}, err
	}
	return &model.DiscardDeadLetterPayload{DeletedID: &input.DeadLetterID}, nil
}

package resolvers

import (
	"context"

	"luckyday/graph/generated"
	"luckyday/graph/model"
	"luckyday/internal/access/auth"
)

type callerResolver struct{ *Resolver }

func (r *Resolver) Caller() generated.CallerResolver { return callerResolver{r} }

func (r callerResolver) ForbiddenFields(ctx context.Context, _ *model.Caller) ([]string, error) {
	return r.ListForbiddenFields(auth.GetCaller(ctx)), nil
}

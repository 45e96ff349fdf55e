package resolvers

import (
	"context"

	"luckyday/graph/model"
	"luckyday/internal/access/audit"
	"luckyday/internal/access/auth"
	"luckyday/internal/platform/idempotency"
	"luckyday/internal/platform/pagination"
)

func (r queryResolver) Caller(ctx context.Context) (*model.Caller, error) {
	caller := auth.GetCaller(ctx)
	result := &model.Caller{Scopes: caller.ListScopes()}
	if caller.MemberID != "" {
		result.MemberID = &caller.MemberID
	}
	return result, nil
}

func (r queryResolver) APIKeys(ctx context.Context, first int, after *string) (*auth.KeyPage, error) {
	return r.Keys.List(ctx, pagination.Request{First: first, After: after})
}

func (r queryResolver) AuditLog(ctx context.Context, mutation, memberID, actor *string, first int, after *string) (*audit.Page, error) {
	return r.Audit.List(ctx, audit.Filter{Mutation: mutation, MemberID: memberID, Actor: actor}, pagination.Request{First: first, After: after})
}

func (r mutationResolver) CreateAPIKey(ctx context.Context, input model.CreateAPIKeyInput) (*model.CreateAPIKeyPayload, error) {
	key, secret, err := r.Keys.Create(ctx, auth.Key{Name: input.Name, Scopes: input.Scopes, ExpiresAt: input.ExpiresAt, Pairing: input.Pairing},
		idempotency.Request{Key: input.IdempotencyKey, Input: input})
	userErrors, err := splitUserErrors(err)
	return &model.CreateAPIKeyPayload{APIKey: key, Secret: secret, UserErrors: userErrors}, err
}

func (r mutationResolver) RevokeAPIKey(ctx context.Context, input model.RevokeAPIKeyInput) (*model.RevokeAPIKeyPayload, error) {
	key, err := r.Keys.Revoke(ctx, parseRowID(input.APIKeyID))
	userErrors, err := splitUserErrors(err)
	return &model.RevokeAPIKeyPayload{APIKey: key, UserErrors: userErrors}, err
}

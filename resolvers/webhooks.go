package resolvers

import (
	"context"

	"luckyday/graph/generated"
	"luckyday/graph/loader"
	"luckyday/graph/model"
	"luckyday/internal/messaging/notification"
	"luckyday/internal/messaging/webhook"
	"luckyday/internal/platform/idempotency"
	"luckyday/internal/platform/pagination"
)

type (
	webhookResolver         struct{ *Resolver }
	webhookDeliveryResolver struct{ *Resolver }
)

func (r *Resolver) Webhook() generated.WebhookResolver { return webhookResolver{r} }
func (r *Resolver) WebhookDelivery() generated.WebhookDeliveryResolver {
	return webhookDeliveryResolver{r}
}

func (r queryResolver) Webhooks(ctx context.Context) ([]webhook.Webhook, error) {
	return r.WebhookStore.List(ctx, r.DB)
}

func (r queryResolver) Webhook(ctx context.Context, id string) (*webhook.Webhook, error) {
	return r.WebhookStore.Get(ctx, parseRowID(id))
}

func (r webhookResolver) Deliveries(ctx context.Context, w *webhook.Webhook, state *notification.State, first int, after *string) (*webhook.DeliveryPage, error) {
	return r.WebhookStore.ListDeliveries(ctx, w.ID, state, pagination.Request{First: first, After: after})
}

func (r webhookDeliveryResolver) Body(ctx context.Context, delivery *webhook.Delivery) (string, error) {
	body, err := loader.Load(ctx, "webhook body", delivery, r.WebhookStore.BuildBodies)
	return string(body), err
}

func (r mutationResolver) CreateWebhook(ctx context.Context, input model.CreateWebhookInput) (*model.WebhookSecretPayload, error) {
	return newWebhookSecretPayload(r.WebhookStore.Create(ctx, input.URL, input.Description, input.Events,
		idempotency.Request{Key: input.IdempotencyKey, Input: input}))
}

func (r mutationResolver) RotateWebhookSecret(ctx context.Context, input model.WebhookInput) (*model.WebhookSecretPayload, error) {
	return newWebhookSecretPayload(r.WebhookStore.RotateSecret(ctx, parseRowID(input.WebhookID),
		idempotency.Request{Key: input.IdempotencyKey, Input: input}))
}

func newWebhookSecretPayload(w *webhook.Webhook, secret *string, err error) (*model.WebhookSecretPayload, error) {
	if err != nil {
		userErrors, err := splitUserErrors(err)
		return &model.WebhookSecretPayload{UserErrors: userErrors}, err
	}
	return &model.WebhookSecretPayload{Webhook: w, Secret: secret}, nil
}

func (r mutationResolver) UpdateWebhook(ctx context.Context, input webhook.Change) (*model.WebhookPayload, error) {
	w, err := r.WebhookStore.Update(ctx, input)
	userErrors, err := splitUserErrors(err)
	return &model.WebhookPayload{Webhook: w, UserErrors: userErrors}, err
}

func (r mutationResolver) DeleteWebhook(ctx context.Context, input model.WebhookInput) (*model.DeleteWebhookPayload, error) {
	if err := r.WebhookStore.Delete(ctx, parseRowID(input.WebhookID)); err != nil {
		userErrors, err := splitUserErrors(err)
		return &model.DeleteWebhookPayload{UserErrors: userErrors}, err
	}
	return &model.DeleteWebhookPayload{DeletedID: &input.WebhookID}, nil
}

func (r mutationResolver) PingWebhook(ctx context.Context, input model.WebhookInput) (*model.WebhookDeliveryPayload, error) {
	return newDeliveryPayload(r.WebhookStore.Ping(ctx, parseRowID(input.WebhookID)))
}

func (r mutationResolver) RedeliverWebhook(ctx context.Context, input model.RedeliverWebhookInput) (*model.WebhookDeliveryPayload, error) {
	return newDeliveryPayload(r.WebhookStore.Redeliver(ctx, parseRowID(input.DeliveryID)))
}

func newDeliveryPayload(delivery *webhook.Delivery, err error) (*model.WebhookDeliveryPayload, error) {
	userErrors, err := splitUserErrors(err)
	return &model.WebhookDeliveryPayload{Delivery: delivery, UserErrors: userErrors}, err
}

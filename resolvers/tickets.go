package resolvers

import (
	"context"

	"luckyday/internal/draws/activity"
	"luckyday/internal/draws/registration"
	"luckyday/internal/platform/pubsub"
)

func (r subscriptionResolver) InvitationUpdates(ctx context.Context, joinKey string, includeReplaced bool) (<-chan *registration.Invitation, error) {
	topic, err := r.Registrar.FindInvitationTopic(ctx, joinKey, includeReplaced)
	if err != nil {
		return nil, err
	}
	return pubsub.FollowLatestValue(ctx, topic, func(ctx context.Context) (*registration.Invitation, error) {
		return r.Registrar.LoadInvitation(ctx, joinKey, includeReplaced)
	}), nil
}

func (r subscriptionResolver) EntryUpdates(ctx context.Context, subscriptionKey string) (<-chan *activity.Entry, error) {
	topic, err := r.Registrar.FindEntryTopic(ctx, subscriptionKey)
	if err != nil {
		return nil, err
	}
	return pubsub.FollowLatestValue(ctx, topic, func(ctx context.Context) (*activity.Entry, error) {
		return r.Registrar.LoadSubscribedEntry(ctx, subscriptionKey)
	}), nil
}

func (r entryResolver) SubscriptionKey(ctx context.Context, entry *activity.Entry) (*string, error) {
	return loadByID(ctx, r.DB, "subscription key", entry.ID, registration.LoadSubscriptionKeys)
}

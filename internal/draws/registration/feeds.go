package registration

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/draws/activity"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/pubsub"
)

var (
	errInvitationNotFound = apperror.New(apperror.NotFound, "No activity has this join key. It may have been replaced.")
	errEntryNotFound      = apperror.New(apperror.NotFound, "No entry has this subscription key. It may have been released or erased.")
)

// FindInvitationTopic returns the topic of the invitation with joinKey, also if its activity is unpublished.
func (r *Registrar) FindInvitationTopic(ctx context.Context, joinKey string, includeReplaced bool) (pubsub.Topic, error) {
	activityID, err := r.findID(ctx, errInvitationNotFound, `SELECT activity_id FROM joining WHERE `+matchesKeySQL, joinKey, includeReplaced)
	return activity.NewInvitationTopic(activityID), err
}

// FindEntryTopic returns the topic of the entry with subscriptionKey.
func (r *Registrar) FindEntryTopic(ctx context.Context, subscriptionKey string) (pubsub.Topic, error) {
	participantID, err := r.findSubscribedParticipant(ctx, subscriptionKey)
	return activity.NewEntryTopic(participantID), err
}

// LoadSubscribedEntry returns the entry with subscriptionKey, or a NotFound error once it is released or erased.
func (r *Registrar) LoadSubscribedEntry(ctx context.Context, subscriptionKey string) (*activity.Entry, error) {
	participantID, err := r.findSubscribedParticipant(ctx, subscriptionKey)
	if err != nil {
		return nil, err
	}
	entries, err := activity.LoadEntries(ctx, r.db, []int64{participantID})
	if err == nil && entries[participantID] == nil {
		return nil, errEntryNotFound
	}
	return entries[participantID], err
}

func (r *Registrar) findSubscribedParticipant(ctx context.Context, subscriptionKey string) (int64, error) {
	return r.findID(ctx, errEntryNotFound, `SELECT participant_id FROM guest WHERE subscription_key = $1`, subscriptionKey)
}

// findID returns the id that query selects, or notFoundErr.
func (r *Registrar) findID(ctx context.Context, notFoundErr error, query string, args ...any) (int64, error) {
	ids, err := db.QueryRows(ctx, r.db, pgx.RowTo[int64], query, args...)
	if err != nil {
		return 0, fmt.Errorf("find subscribed row by key: %w", err)
	}
	if len(ids) == 0 {
		return 0, notFoundErr
	}
	return ids[0], nil
}

// LoadSubscriptionKeys returns the subscription key of each of participantIDs that a device holds.
func LoadSubscriptionKeys(ctx context.Context, q db.Querier, participantIDs []int64) (map[int64]*string, error) {
	keys, err := db.QueryMap[int64, *string](ctx, q,
		`SELECT participant_id, subscription_key FROM guest WHERE participant_id = ANY ($1) AND device_hash IS NOT NULL`, participantIDs)
	if err != nil {
		return nil, fmt.Errorf("load subscription keys: %w", err)
	}
	return keys, nil
}

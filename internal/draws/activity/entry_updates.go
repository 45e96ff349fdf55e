package activity

import (
	"context"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/platform/pubsub"
)

// NewEntryTopic returns the topic of one participant's Entry. Each entry has its own, so a draw costs queries for
// its winners only, however many tickets are open.
func NewEntryTopic(participantID int64) pubsub.Topic {
	return pubsub.NewRowTopic("entry", participantID)
}

// NewInvitationTopic returns the topic of the state that all guests of an activity share.
func NewInvitationTopic(activityID int64) pubsub.Topic {
	return pubsub.NewRowTopic("invitation", activityID)
}

// NotifyInvitation notifies the subscribers to a's invitation after tx commits.
func (s *Store) NotifyInvitation(ctx context.Context, tx *db.Tx, a *Activity) {
	tx.AfterCommit(func() { s.hub.Publish(ctx, NewInvitationTopic(a.ID)) })
}

// notifyEntries notifies the subscribers to the entries of participantIDs after tx commits.
func (s *Store) notifyEntries(ctx context.Context, tx *db.Tx, participantIDs ...int64) {
	topics := make([]pubsub.Topic, len(participantIDs))
	for i, id := range participantIDs {
		topics[i] = NewEntryTopic(id)
	}
	tx.AfterCommit(func() { s.hub.Publish(ctx, topics...) })
}

// notifyWinnerEntries calls notifyEntries for the winners that match the SQL condition where. Its query is sent
// with tx's next round trip.
func (s *Store) notifyWinnerEntries(ctx context.Context, tx *db.Tx, where string, args ...any) {
	tx.Queue(`SELECT participant_id FROM winner WHERE `+where, args...).Query(func(rows pgx.Rows) error {
		participantIDs, err := pgx.CollectRows(rows, pgx.RowTo[int64])
		s.notifyEntries(ctx, tx, participantIDs...)
		return err
	})
}

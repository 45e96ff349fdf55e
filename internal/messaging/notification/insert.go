package notification

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/optional"
	"luckyday/internal/platform/outbox"
)

// insertKey tells apart the notifications of one insert.
type insertKey struct {
	route
	winnerID, member, awardSeq int64
}

var insertNotifications = db.NewBulkInsert("notification",
	`ON CONFLICT DO NOTHING RETURNING occasion, channel, coalesce(winner_id, 0), coalesce(member, 0), coalesce(award_seq, 0), id, created_at`,
	db.NewColumn("occasion", "text", func(n *Notification) string { return string(n.Occasion) }),
	db.NewColumn("channel", "text", func(n *Notification) string { return string(n.Channel) }),
	db.NewColumn("state", "text", func(n *Notification) string { return string(n.State) }),
	db.NewColumn("detail", "text", func(n *Notification) string { return n.Detail }),
	db.NewColumn("cause", "jsonb", func(n *Notification) *apperror.Cause { return n.Cause }),
	db.NewColumn("winner_id", "bigint", func(n *Notification) *int64 { return optional.OmitZero(n.WinnerID) }),
	db.NewColumn("member", "bigint", func(n *Notification) *int64 { return optional.OmitZero(n.Member) }),
	db.NewColumn("award_seq", "bigint", func(n *Notification) *int64 { return optional.OmitZero(n.AwardSeq) }),
	db.NewColumn("date", "integer", func(n *Notification) *int32 { return optional.OmitZero(int32(n.Date)) }),
	db.NewColumn("streak_ends_at", "timestamptz", func(n *Notification) *time.Time { return optional.OmitZero(n.StreakEndsAt) }),
	db.NewColumn("requested", "boolean", func(n *Notification) bool { return n.Requested }),
)

// insertAndEnqueue inserts notifications, skipping duplicates, and enqueues a job for each inserted
// one that is Pending. It returns the inserted ones, with their ID and CreatedAt set.
func (n *Notifier) insertAndEnqueue(ctx context.Context, tx *db.Tx, notifications []*Notification) ([]*Notification, error) {
	if len(notifications) == 0 {
		return nil, nil
	}
	byKey := db.IndexRows(notifications, func(n *Notification) insertKey {
		return insertKey{route{n.Occasion, n.Channel}, n.WinnerID, n.Member, n.AwardSeq}
	})
	query, args := insertNotifications.Bind(notifications)
	inserted, err := db.QueryRows(ctx, tx, func(row pgx.CollectableRow) (*Notification, error) {
		var key insertKey
		var id int64
		var createdAt time.Time
		if err := row.Scan(&key.occasion, &key.channel, &key.winnerID, &key.member, &key.awardSeq, &id, &createdAt); err != nil {
			return nil, err
		}
		notification := *byKey[key]
		notification.ID, notification.CreatedAt = id, createdAt
		return &notification, nil
	}, query, args...)
	if err != nil {
		return nil, fmt.Errorf("insert %d notifications: %w", len(notifications), err)
	}
	requests := map[route][]outbox.Request[job]{}
	for _, notification := range inserted {
		if notification.State == Pending {
			jobRoute := route{notification.Occasion, notification.Channel}
			requests[jobRoute] = append(requests[jobRoute], outbox.Request[job]{Key: strconv.FormatInt(notification.ID, 10), Payload: job{notification.ID}})
		}
	}
	for jobRoute, requests := range requests {
		if err := n.jobKinds[jobRoute].Enqueue(ctx, tx, requests...); err != nil {
			return nil, err
		}
	}
	return inserted, nil
}

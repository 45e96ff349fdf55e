package notification

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/uptrace/bun"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/outbox"
)

const (
	minPauseDuration = time.Second
	maxPauseDuration = 5 * time.Minute
	// pausePollInterval is how long a job of a paused channel occupies its worker before it is
	// rescheduled. It makes the cost of a pause independent of the number of waiting jobs.
	pausePollInterval = time.Second
	// After maxPausedAge a message consumes an attempt for every failure, so its retries are bounded.
	maxPausedAge = 3 * 24 * time.Hour
)

// channelError marks a failure that any message on the channel would meet: throttling, an exhausted
// quota, rejected credentials or an unreachable provider.
type channelError struct{ error }

func (e channelError) Unwrap() error { return e.error }

func isChannelError(err error) bool {
	_, ok := errors.AsType[channelError](err)
	return ok
}

// ChannelPause is the backoff state of a channel whose provider is failing. All workers share it.
type ChannelPause struct {
	bun.BaseModel `bun:"table:channel_pause"`

	Channel Channel
	// RetryAt is when the next message is attempted. The row remains until one is accepted.
	RetryAt time.Time
	Detail  string
	Cause   *apperror.Cause
	// IsActive is true until RetryAt, by the database's clock.
	IsActive bool `bun:",scanonly"`
}

// ListPauses returns the channels that are paused.
func (n *Notifier) ListPauses(ctx context.Context) (pauses []ChannelPause, err error) {
	// A pending message renews the pause as soon as it ends, so an older row is stale.
	if err := n.config.DB.NewSelect().Model(&pauses).Where("retry_at > now() - interval '1 minute'").Order("channel").Scan(ctx); err != nil {
		return nil, fmt.Errorf("list channel pauses: %w", err)
	}
	return pauses, nil
}

// loadPause returns nil if the latest attempt on channel did not fail with a channelError.
func (n *Notifier) loadPause(ctx context.Context, channel Channel) (*ChannelPause, error) {
	if channel == ChannelInbox {
		return nil, nil
	}
	pause := &ChannelPause{}
	err := n.config.DB.NewSelect().Model(pause).ColumnExpr("?TableColumns, retry_at > now() AS is_active").Where("channel = ?", channel).Scan(ctx)
	if db.IsNoRows(err) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("load pause of channel %s: %w", channel, err)
	}
	return pause, nil
}

// queuePause pauses channel with exponential backoff. Concurrent failures count as one.
func queuePause(tx *db.Tx, channel Channel, sendErr error) {
	detail, cause := DescribeError(sendErr)
	tx.Queue(`
		INSERT INTO channel_pause AS pause (channel, retry_at, duration, detail, cause) VALUES ($1, now() + $2, $2, $4, $5)
		ON CONFLICT (channel) DO UPDATE
		SET retry_at = now() + least(2 * pause.duration, $3), duration = least(2 * pause.duration, $3), detail = $4, cause = $5
		WHERE pause.retry_at <= now()`, channel, minPauseDuration, maxPauseDuration, detail, cause)
}

// deferNotification copies the cause of pause to notification and reschedules its job without
// consuming an attempt.
func (n *Notifier) deferNotification(ctx context.Context, notification *Notification, pause *ChannelPause) error {
	if notification.Detail != pause.Detail {
		if _, err := n.config.DB.Exec(ctx, `UPDATE notification SET detail = $2, cause = $3 WHERE id = $1 AND state = 'PENDING'`,
			notification.ID, pause.Detail, pause.Cause); err != nil {
			return fmt.Errorf("record pause of notification %d: %w", notification.ID, err)
		}
	}
	select {
	case <-ctx.Done():
	case <-time.After(pausePollInterval):
	}
	return outbox.NewRescheduleError(time.Now())
}

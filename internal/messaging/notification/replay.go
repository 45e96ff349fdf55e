package notification

import (
	"context"
	"fmt"

	"luckyday/db"
	"luckyday/internal/platform/outbox"
)

// resumeFailedNotification resets the notification of a replayed job to Pending. It returns a user error if
// the job would skip it, and outbox.ErrObsolete if it was deleted or an admin has since sent a newer one.
func (n *Notifier) resumeFailedNotification(ctx context.Context, tx *db.Tx, job job) error {
	notification := new(Notification)
	err := tx.NewUpdate().Model(notification).Set("state = ?", Pending).Where("id = ? AND state IN (?, ?)", job.Notification, Failed, Pending).
		Where(`NOT EXISTS (SELECT FROM notification AS newer
			WHERE newer.winner_id = ?TableAlias.winner_id AND newer.channel = ?TableAlias.channel AND newer.id > ?TableAlias.id)`).
		Returning("*").Scan(ctx)
	if db.IsNoRows(err) {
		return outbox.ErrObsolete
	}
	if err != nil {
		return fmt.Errorf("reset notification %d: %w", job.Notification, err)
	}
	siteSettings, err := n.GetSettings(ctx, tx)
	if err != nil {
		return err
	}
	to, err := n.loadRecipient(ctx, tx, notification, siteSettings)
	if err != nil {
		return err
	}
	if reason := n.getSkipReason(notification, to, siteSettings); reason != nil {
		return reason
	}
	return nil
}

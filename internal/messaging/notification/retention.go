package notification

import (
	"context"
	"fmt"
	"time"
)

// messageRetention also bounds the size of an inbox, since a member may get a reminder every day.
const messageRetention = 30 * 24 * time.Hour

// PruneMessages deletes the notifications and inbox messages older than messageRetention, except those of wins.
func (n *Notifier) PruneMessages(ctx context.Context) error {
	_, err := n.config.DB.Exec(ctx, `
		WITH messages AS (DELETE FROM inbox_message WHERE notification_id IS NULL AND created_at < now() - $1::interval)
		DELETE FROM notification WHERE member IS NOT NULL AND created_at < now() - $1::interval`, messageRetention)
	if err != nil {
		return fmt.Errorf("delete expired messages: %w", err)
	}
	return nil
}

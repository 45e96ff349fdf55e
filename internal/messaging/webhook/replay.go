package webhook

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/messaging/notification"
	"luckyday/internal/platform/outbox"
)

// resumeFailedDeliveries resets the failed deliveries of a replayed job to Pending. It returns a user error if
// the webhook is paused, and outbox.ErrObsolete if it was deleted or none of the deliveries would be sent.
func resumeFailedDeliveries(ctx context.Context, tx *db.Tx, job job) error {
	if err := prepareManualSend(ctx, tx, job.Webhook, outbox.ErrObsolete); err != nil {
		return err
	}
	deliveries, err := db.QueryRows(ctx, tx, pgx.RowToAddrOfStructByName[Delivery],
		`SELECT * FROM webhook_delivery WHERE id = ANY ($1) AND state IN ('FAILED', 'PENDING')`, job.Deliveries)
	if err != nil {
		return fmt.Errorf("load unsent deliveries of webhook %d: %w", job.Webhook, err)
	}
	memberIDs, err := loadMemberIDs(ctx, tx, deliveries)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(deliveries, func(d *Delivery) bool { return !d.isForErasedMember(memberIDs) }) {
		return outbox.ErrObsolete
	}
	job.queueStateChange(tx, notification.Failed, notification.Pending)
	return nil
}

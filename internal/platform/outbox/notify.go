package outbox

import (
	"context"
	"fmt"

	"luckyday/db"
)

// NotifyWorkers notifies the workers of other processes that jobs of kind are ready. It runs outside
// the enqueuing transaction, because PostgreSQL serializes the commits of transactions that call
// NOTIFY.
func (o *Outbox) NotifyWorkers(ctx context.Context, kind string) error {
	if err := o.runAsyncCommitTx(ctx, func(tx *db.Tx) { tx.Queue(`SELECT pg_notify('outbox', $1)`, kind) }); err != nil {
		return fmt.Errorf("notify workers of %s jobs: %w", kind, err)
	}
	return nil
}

// ListenForNotifications calls onReady for each NotifyWorkers call. It uses a dedicated connection,
// and returns when that connection fails or ctx is done.
func (o *Outbox) ListenForNotifications(ctx context.Context, onReady func(kind string)) error {
	conn, err := o.db.AcquireDedicated(ctx)
	if err != nil {
		return fmt.Errorf("acquire listener connection: %w", err)
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, `LISTEN outbox`); err != nil {
		return fmt.Errorf("listen on the outbox channel: %w", err)
	}
	for {
		notification, err := conn.WaitForNotification(ctx)
		if err != nil {
			return fmt.Errorf("wait for outbox notification: %w", err)
		}
		onReady(notification.Payload)
	}
}

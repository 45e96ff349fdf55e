package journal

import (
	"context"
	"fmt"
	"time"

	"luckyday/db"
)

const consumptionPollInterval = 50 * time.Millisecond

// ListPendingEvents returns every event of kind that the consumer with consumerName has yet to consume.
func ListPendingEvents(ctx context.Context, q db.Querier, consumerName string, kind Kind) (pending []Event, err error) {
	if _, err := scanRows(ctx, q, func(events []Event) {
		for _, event := range events {
			if event.Kind == kind {
				pending = append(pending, event)
			}
		}
	}, `SELECT created_at, events FROM (`+buildDeferredEventsSQL(`$2`)+` UNION ALL SELECT id, created_at, events FROM journal) AS pending
		WHERE length(events) % $1 = 0`, bytesPerEvent, jobKindPrefix+consumerName); err != nil {
		return nil, fmt.Errorf("list pending journal events of kind %d: %w", kind, err)
	}
	return pending, nil
}

// WaitUntilConsumed returns when a worker has consumed every event that was committed before the call.
func WaitUntilConsumed(ctx context.Context, database *db.DB) error {
	var lastID int64
	err := database.QueryRow(ctx, `SELECT coalesce(max(id), 0) FROM journal`).Scan(&lastID)
	for isPending := lastID > 0; isPending && err == nil; {
		time.Sleep(consumptionPollInterval)
		err = database.QueryRow(ctx, `SELECT EXISTS (SELECT FROM journal WHERE id <= $1)`, lastID).Scan(&isPending)
	}
	if err != nil {
		return fmt.Errorf("wait for the journal to be consumed: %w", err)
	}
	return nil
}

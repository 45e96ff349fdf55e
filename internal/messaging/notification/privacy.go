package notification

import (
	"context"
	"fmt"

	"github.com/uptrace/bun/dialect/pgdialect"

	"luckyday/db"
)

// Export contains the messages and notifications of one person.
type Export struct {
	Inbox         []*InboxMessage `json:"inbox"`
	Notifications []*Notification `json:"notifications"`
}

// ExportPerson returns the messages and notifications of memberNumber, which may be 0, and of
// winnerIDs.
func ExportPerson(ctx context.Context, q db.Querier, memberNumber int64, winnerIDs []int64) (*Export, error) {
	export := &Export{}
	if err := q.NewSelect().Model(&export.Inbox).Where("member = ?", memberNumber).Order("id").Scan(ctx); err != nil {
		return nil, fmt.Errorf("export inbox messages: %w", err)
	}
	if err := q.NewSelect().Model(&export.Notifications).
		Where("member = ? OR winner_id = ANY (?)", memberNumber, pgdialect.Array(winnerIDs)).Order("id").Scan(ctx); err != nil {
		return nil, fmt.Errorf("export notifications: %w", err)
	}
	return export, nil
}

// ErasePerson queues the deletion of the rows that ExportPerson returns, which also cancels pending
// notifications. Webhook deliveries are kept: they contain only numeric IDs, which identify nobody
// once the member and the winners are erased.
func ErasePerson(tx *db.Tx, memberNumber int64, winnerIDs []int64) {
	tx.Queue(`DELETE FROM notification WHERE member = $1 OR winner_id = ANY ($2)`, memberNumber, winnerIDs)
	tx.Queue(`DELETE FROM inbox_message WHERE member = $1`, memberNumber)
}

package audit

import (
	"context"
	"fmt"
)

const pruneBatchSize = 5_000

// PruneEntries deletes the entries older than retentionDays. It reads only the oldest entries, in batches.
func (l Log) PruneEntries(ctx context.Context, retentionDays uint16) error {
	for {
		result, err := l.DB.Exec(ctx, `
			DELETE FROM audit_entry WHERE id = ANY (ARRAY (
				SELECT id FROM (SELECT id, at FROM audit_entry ORDER BY id LIMIT $2) AS oldest WHERE at < now() - make_interval(days => $1)))`,
			retentionDays, pruneBatchSize)
		if err != nil {
			return fmt.Errorf("prune audit entries older than %d days: %w", retentionDays, err)
		}
		if result.RowsAffected() == 0 {
			return nil
		}
	}
}

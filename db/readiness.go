package db

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
)

const readinessTimeout = 3 * time.Second

// CheckWritable returns an error unless PostgreSQL responds within readinessTimeout, accepts writes and
// can allocate disk space. It uses a reserved connection, so a busy pool does not fail it, and
// concurrent calls share one check.
func (d *DB) CheckWritable() error {
	_, err, _ := d.readinessChecks.Do("", func() (any, error) {
		ctx, cancel := context.WithTimeout(context.Background(), readinessTimeout)
		defer cancel()
		var readOnly bool
		// An UPDATE can succeed on a full disk, in pages that are already allocated. A result that exceeds
		// work_mem needs a new temporary file, and produces no WAL or dead rows.
		batch := &pgx.Batch{}
		batch.Queue(`SELECT set_config('work_mem', '64kB', true)`)
		batch.Queue(`SELECT current_setting('transaction_read_only')::boolean, count(*) FROM generate_series(1, 4000)`).
			QueryRow(func(row pgx.Row) error { return row.Scan(&readOnly, nil) })
		if err := d.readinessPool.SendBatch(ctx, batch).Close(); err != nil {
			return nil, fmt.Errorf("write a temporary file: %w", err)
		}
		if readOnly {
			return nil, errReadOnly
		}
		return nil, nil
	})
	return err
}

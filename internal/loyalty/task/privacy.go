package task

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/platform/calendar"
)

// Record is a member's latest attempt at one task.
type Record struct {
	Task     string `json:"task"`
	Date     string `json:"date"`
	Count    int    `json:"count"`
	Rewarded bool   `json:"rewarded"`
}

// ExportMember returns the personal data that this package stores about a member.
func ExportMember(ctx context.Context, q db.Querier, number int64) ([]Record, error) {
	records, err := db.QueryRows(ctx, q, func(row pgx.CollectableRow) (record Record, err error) {
		var day calendar.Date
		err = row.Scan(&record.Task, &day, &record.Count, &record.Rewarded)
		record.Date = day.String()
		return record, err
	}, `SELECT title, day, count, rewarded FROM task_progress JOIN task ON id = task_id WHERE member = $1 ORDER BY id`, number)
	if err != nil {
		return nil, fmt.Errorf("export task progress of member %d: %w", number, err)
	}
	return records, nil
}

// EraseMember deletes a member's task progress.
func EraseMember(tx *db.Tx, number int64) {
	tx.Queue(`DELETE FROM task_progress WHERE member = $1`, number)
}

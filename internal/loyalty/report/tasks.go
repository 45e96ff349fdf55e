package report

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/loyalty/cohort"
	"luckyday/internal/loyalty/task"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/spreadsheet"
)

// Tasks counts the completions of each task over a range of dates.
type Tasks struct {
	// Complete is false while the counts lack a part of the history.
	Complete bool
	Periods  []DateRange
	// Tasks are the unarchived tasks and those with a completion, oldest first.
	Tasks []*TaskTotal

	dates DateRange
}

// TaskTotal is the completions of one task.
type TaskTotal struct {
	Task            *task.Task
	CompletionCount int
	// CompletionCounts has one element for each of Tasks.Periods.
	CompletionCounts []int
}

// BuildTaskReport returns the report of dates, with one element of Periods for each period that they overlap.
func (s *Store) BuildTaskReport(ctx context.Context, dates DateRange, per cohort.Period) (*Tasks, error) {
	if err := dates.Validate(); err != nil {
		return nil, err
	}
	current, err := s.loadStatus(ctx)
	if err != nil {
		return nil, err
	}
	report := &Tasks{Complete: current.isCounted(), Periods: dates.SplitByPeriod(per), dates: dates}
	if err := s.DB.RunSnapshotTx(ctx, func(tx *db.Tx) error { return report.loadTotals(ctx, tx) }); err != nil {
		return nil, fmt.Errorf("load task totals: %w", err)
	}
	return report, nil
}

func (r *Tasks) loadTotals(ctx context.Context, tx *db.Tx) error {
	var tasks []*task.Task
	if err := tx.NewSelect().Model(&tasks).Order("id").
		Where("NOT archived OR id IN (SELECT task_id FROM task_total WHERE day BETWEEN ? AND ?)", int32(r.dates.From), int32(r.dates.To)).Scan(ctx); err != nil {
		return err
	}
	for _, t := range tasks {
		r.Tasks = append(r.Tasks, &TaskTotal{Task: t, CompletionCounts: make([]int, len(r.Periods))})
	}
	totalsByID := db.IndexRows(r.Tasks, func(total *TaskTotal) int64 { return total.Task.ID })
	rows, err := tx.Query(ctx, `SELECT day, task_id, completion_count FROM task_total WHERE day BETWEEN $1 AND $2`, int32(r.dates.From), int32(r.dates.To))
	if err != nil {
		return err
	}
	var day calendar.Date
	var taskID int64
	var count int
	_, err = pgx.ForEachRow(rows, []any{&day, &taskID, &count}, func() error {
		totalsByID[taskID].CompletionCount += count
		totalsByID[taskID].CompletionCounts[findPeriodIndex(r.Periods, day)] += count
		return nil
	})
	return err
}

// Export returns one row for each period and task with a completion.
func (r *Tasks) Export(format spreadsheet.Format) (*spreadsheet.File, error) {
	if !r.Complete {
		return nil, errIncomplete
	}
	var rows [][]any
	for i, period := range r.Periods {
		for _, total := range r.Tasks {
			if count := total.CompletionCounts[i]; count > 0 {
				rows = append(rows, []any{period.From, period.To, total.Task.ID, total.Task.Title, count})
			}
		}
	}
	return buildFile(format, formatTitle("Tasks", r.dates), []string{"From", "To", "Task ID", "Task", "Completions"}, rows)
}

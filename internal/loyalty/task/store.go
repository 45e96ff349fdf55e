package task

import (
	"context"
	"fmt"

	"github.com/uptrace/bun"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/idempotency"
	"luckyday/internal/platform/pagination"
	"luckyday/internal/platform/settings"
)

// Store reads and writes tasks and member progress.
type Store struct {
	db       *db.DB
	settings *settings.Store
	executor *member.Executor
	// activeTasks holds the unarchived tasks, oldest first.
	activeTasks settings.Part[[]*Task]
}

// NewStore registers the active tasks in the settings snapshot, which every loaded member
// references, and returns a Store.
func NewStore(database *db.DB, settingsStore *settings.Store, executor *member.Executor) *Store {
	return &Store{
		db: database, settings: settingsStore, executor: executor,
		activeTasks: settings.RegisterPart(settingsStore, func(ctx context.Context, q db.Querier) (activeTasks []*Task, err error) {
			err = q.NewSelect().Model(&activeTasks).Where("NOT archived").Order("id").Scan(ctx)
			if err != nil {
				return nil, fmt.Errorf("load active tasks: %w", err)
			}
			return activeTasks, nil
		}),
	}
}

// Create validates and inserts task.
func (s *Store) Create(ctx context.Context, task Task, request idempotency.Request) (*Task, error) {
	return s.writeTask(ctx, &task, func(tx *db.Tx) error {
		_, err := request.InsertOnce(ctx, tx, "createTask", &task, &task.ID, func() error {
			if err := task.checkFields(ctx, tx); err != nil {
				return err
			}
			if _, err := tx.NewInsert().Model(&task).Exec(ctx); err != nil {
				return fmt.Errorf("insert task: %w", err)
			}
			return nil
		})
		return err
	})
}

// Update loads task id, applies edit, and validates and saves the result.
func (s *Store) Update(ctx context.Context, id int64, edit func(*Task) error) (*Task, error) {
	task := &Task{ID: id}
	return s.writeTask(ctx, task, func(tx *db.Tx) error {
		if err := tx.NewSelect().Model(task).WherePK().Scan(ctx); db.IsNoRows(err) {
			return errTaskNotFound
		} else if err != nil {
			return fmt.Errorf("load task %d: %w", id, err)
		}
		if err := edit(task); err != nil {
			return err
		}
		if err := task.checkFields(ctx, tx); err != nil {
			return err
		}
		_, err := tx.NewUpdate().Model(task).WherePK().Exec(ctx)
		if err != nil {
			return fmt.Errorf("update task %d: %w", id, err)
		}
		return nil
	})
}

var errTaskNotFound = apperror.NewNotFoundError("taskId", "task")

// writeTask runs write in a settings transaction and returns task. It rolls back if more than
// MaxActive tasks would be active.
func (s *Store) writeTask(ctx context.Context, task *Task, write func(*db.Tx) error) (*Task, error) {
	if err := s.settings.Update(ctx, func(tx *db.Tx) error {
		if err := write(tx); err != nil {
			return err
		}
		var activeCount int
		err := tx.QueryRow(ctx, `SELECT count(*) FROM task WHERE NOT archived`).Scan(&activeCount)
		if activeCount > MaxActive {
			return apperror.NewUserError(apperror.InvalidInput, "TOO_MANY_TASKS",
				"There are {max} tasks, which is the most allowed. Archive one first.", MaxActive)
		}
		if err != nil {
			return fmt.Errorf("count active tasks: %w", err)
		}
		return nil
	}); err != nil {
		return nil, err
	}
	return task, nil
}

// Get returns task id, even if it is archived, or nil if it does not exist.
func Get(ctx context.Context, q db.Querier, id int64) (*Task, error) {
	task := &Task{ID: id}
	err := q.NewSelect().Model(task).WherePK().Scan(ctx)
	if db.IsNoRows(err) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("load task %d: %w", id, err)
	}
	return task, nil
}

// List returns a page of all tasks, newest first.
func (s *Store) List(ctx context.Context, request pagination.Request) (*Page, error) {
	return pagination.NewListByDescendingID(func(task *Task) int64 { return task.ID }, func() *bun.SelectQuery {
		return s.db.NewSelect().Model((*Task)(nil))
	}).FetchPage(ctx, request)
}

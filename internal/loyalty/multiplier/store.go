package multiplier

import (
	"context"
	"errors"
	"fmt"

	"github.com/uptrace/bun"

	"luckyday/db"
	"luckyday/internal/loyalty/rules"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/idempotency"
	"luckyday/internal/platform/pagination"
	"luckyday/internal/platform/settings"
)

const (
	// MaxOpen is the maximum number of running or upcoming multipliers, since every sign-in checks each one.
	MaxOpen = 100

	// retentionDays is how long after EndsOn a multiplier stays in the Schedule. It covers
	// rules.MaxReportAge in every time zone.
	retentionDays = 7
)

// Store reads and writes multipliers.
type Store struct {
	db       *db.DB
	settings *settings.Store
	rules    *rules.Store
}

// Page is a page of multipliers.
type Page = pagination.Page[*Multiplier]

// NewStore registers the Schedule in the settings snapshot, and returns a Store.
func NewStore(database *db.DB, settingsStore *settings.Store, rulesStore *rules.Store) *Store {
	settings.RegisterPart(settingsStore, loadSchedule)
	return &Store{db: database, settings: settingsStore, rules: rulesStore}
}

func loadSchedule(ctx context.Context, q db.Querier) (schedule Schedule, err error) {
	if err := q.NewSelect().Model(&schedule).Where(`ends_on >= `+settings.CalendarTimeSQL+`::date - 'epoch'::date - ?`, retentionDays).
		Order("starts_on", "id").Scan(ctx); err != nil {
		return nil, fmt.Errorf("load multipliers: %w", err)
	}
	return schedule, nil
}

// Create validates and inserts a multiplier.
func (s *Store) Create(ctx context.Context, title string, terms Terms, request idempotency.Request) (*Multiplier, error) {
	m := &Multiplier{Title: title, Terms: terms}
	return s.writeMultiplier(ctx, m, func(tx *db.Tx, revise func(previous Terms) error) error {
		_, err := request.InsertOnce(ctx, tx, "createMultiplier", m, &m.ID, func() error {
			if err := revise(Terms{}); err != nil {
				return err
			}
			if _, err := tx.NewInsert().Model(m).Exec(ctx); err != nil {
				return fmt.Errorf("insert multiplier: %w", err)
			}
			return nil
		})
		return err
	})
}

// Update loads multiplier id, applies edit, and validates and saves the result.
func (s *Store) Update(ctx context.Context, id int64, edit func(*Multiplier)) (*Multiplier, error) {
	m := &Multiplier{ID: id}
	return s.writeMultiplier(ctx, m, func(tx *db.Tx, revise func(previous Terms) error) error {
		if err := tx.NewSelect().Model(m).WherePK().Scan(ctx); db.IsNoRows(err) {
			return apperror.NewNotFoundError("multiplierId", "multiplier")
		} else if err != nil {
			return fmt.Errorf("load multiplier %d: %w", id, err)
		}
		previous := m.Terms
		edit(m)
		if err := revise(previous); err != nil {
			return err
		}
		if _, err := tx.NewUpdate().Model(m).WherePK().Exec(ctx); err != nil {
			return fmt.Errorf("update multiplier %d: %w", id, err)
		}
		return nil
	})
}

// writeMultiplier calls write in a settings transaction, and returns m. Before it saves m, write must call
// revise, which validates m and records that its terms replace previous.
func (s *Store) writeMultiplier(ctx context.Context, m *Multiplier, write func(tx *db.Tx, revise func(previous Terms) error) error) (*Multiplier, error) {
	snapshot, err := s.settings.GetCurrentSnapshot(ctx, s.db)
	if err != nil {
		return nil, err
	}
	today := s.rules.GetVersions(snapshot).Current().GetClock(nil).GetDate(snapshot.Now())
	if err := s.settings.Update(ctx, func(tx *db.Tx) error {
		return write(tx, func(previous Terms) error {
			m.addRevision(previous, snapshot.Now())
			return errors.Join(m.checkFields(previous, today), checkOpenLimit(ctx, tx, m, today))
		})
	}); err != nil {
		return nil, err
	}
	return m, nil
}

func checkOpenLimit(ctx context.Context, tx *db.Tx, m *Multiplier, today calendar.Date) error {
	if m.Cancelled || m.EndsOn < today {
		return nil
	}
	var otherCount int
	if err := tx.QueryRow(ctx, `SELECT count(*) FROM point_multiplier WHERE ends_on >= $1 AND NOT cancelled AND id <> $2`, today, m.ID).Scan(&otherCount); err != nil {
		return fmt.Errorf("count open multipliers: %w", err)
	}
	if otherCount >= MaxOpen {
		return apperror.NewUserError(apperror.InvalidInput, "TOO_MANY_MULTIPLIERS",
			"{max} multipliers are running or to come, which is the most allowed. Cancel one first.", MaxOpen)
	}
	return nil
}

// List returns a page of all multipliers, newest first.
func (s *Store) List(ctx context.Context, request pagination.Request) (*Page, error) {
	return pagination.NewListByDescendingID(func(m *Multiplier) int64 { return m.ID }, func() *bun.SelectQuery {
		return s.db.NewSelect().Model((*Multiplier)(nil))
	}).FetchPage(ctx, request)
}

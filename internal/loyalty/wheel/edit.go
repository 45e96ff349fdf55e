package wheel

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"reflect"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/idempotency"
	"luckyday/internal/platform/settings"
)

const saltBytes = 32

// Create validates and inserts a wheel, and begins its first period.
func (s *Store) Create(ctx context.Context, terms Terms, inputs []SliceInput, request idempotency.Request) (*Wheel, error) {
	return s.writeWheel(ctx, &terms, func(tx *db.Tx, snapshot *settings.Snapshot) error {
		_, err := request.InsertOnce(ctx, tx, "createWheel", &terms, &terms.ID, func() error {
			inputs, err := normalizeSlices(ctx, tx, inputs)
			if err := errors.Join(terms.checkFields(), err); err != nil {
				return err
			}
			slices, err := matchSlices(inputs, nil)
			if err != nil {
				return err
			}
			terms.SlicesRevision, terms.Salt = 1, make([]byte, saltBytes)
			_, _ = rand.Read(terms.Salt) // Read never fails.
			if _, err := tx.NewInsert().Model(&terms).Exec(ctx); err != nil {
				return fmt.Errorf("insert wheel: %w", err)
			}
			if err := saveSlices(ctx, tx, terms.ID, slices); err != nil {
				return err
			}
			return s.replacePeriod(ctx, tx, snapshot, &Period{PeriodRef: PeriodRef{WheelID: terms.ID}}, terms.SlicesRevision, slices)
		})
		return err
	})
}

// Change is a partial update of a wheel.
type Change struct {
	WheelID   int64
	EditTerms func(*Terms)
	// Slices replaces the slices, unless it is nil. Revision, if set, is the revision that it was edited from.
	Slices   []SliceInput
	Revision *int
}

// Update applies change. If the slices differ, it ends the current period.
func (s *Store) Update(ctx context.Context, change Change) (*Wheel, error) {
	terms := &Terms{ID: change.WheelID}
	return s.writeWheel(ctx, terms, func(tx *db.Tx, snapshot *settings.Snapshot) error {
		if err := tx.NewSelect().Model(terms).WherePK().Scan(ctx); db.IsNoRows(err) {
			return errWheelNotFound
		} else if err != nil {
			return fmt.Errorf("load wheel %d: %w", terms.ID, err)
		}
		change.EditTerms(terms)
		err := terms.checkFields()
		if change.Slices != nil {
			err = errors.Join(err, s.updateSlices(ctx, tx, snapshot, terms, change))
		}
		if err != nil {
			return err
		}
		if _, err := tx.NewUpdate().Model(terms).WherePK().Exec(ctx); err != nil {
			return fmt.Errorf("update wheel %d: %w", terms.ID, err)
		}
		return nil
	})
}

// updateSlices increments terms.SlicesRevision if change.Slices differ from the current ones.
func (s *Store) updateSlices(ctx context.Context, tx *db.Tx, snapshot *settings.Snapshot, terms *Terms, change Change) error {
	inputs, err := normalizeSlices(ctx, tx, change.Slices)
	if err != nil {
		return err
	}
	current, err := lockCurrentPeriod(ctx, tx, terms.ID)
	if err != nil {
		return err
	}
	known, err := listKnownSlices(ctx, tx, current)
	if err != nil {
		return err
	}
	slices, err := matchSlices(inputs, known)
	if err != nil || reflect.DeepEqual(slices, current.listSliceTerms()) {
		return err
	}
	if change.Revision != nil && *change.Revision != current.revision {
		return apperror.NewUserError(OddsChanged, "WHEEL_EDIT_STALE", "Somebody else has changed the slices. Load the wheel again.").WithFieldPath("revision")
	}
	if err := saveSlices(ctx, tx, terms.ID, slices); err != nil {
		return err
	}
	terms.SlicesRevision++
	return s.replacePeriod(ctx, tx, snapshot, current, terms.SlicesRevision, slices)
}

// listKnownSlices returns the slices of current, then the IDs and labels of the wheel's removed slices, newest first.
func listKnownSlices(ctx context.Context, tx *db.Tx, current *Period) ([]SliceTerms, error) {
	known := current.listSliceTerms()
	removed, err := db.QueryRows(ctx, tx, func(row pgx.CollectableRow) (slice SliceTerms, err error) {
		err = row.Scan(&slice.ID, &slice.Label)
		return slice, err
	}, `SELECT id, label FROM wheel_slice WHERE wheel_id = $1 AND id <> ALL ($2) ORDER BY id DESC`, current.WheelID, listSliceIDs(known))
	if err != nil {
		return nil, fmt.Errorf("load the removed slices of wheel %d: %w", current.WheelID, err)
	}
	return append(known, removed...), nil
}

func listSliceIDs(slices []SliceTerms) []int64 {
	ids := make([]int64, len(slices))
	for i, slice := range slices {
		ids[i] = slice.ID
	}
	return ids
}

// saveSlices makes slices the wheel's current ones, and sets the ID of each new one.
func saveSlices(ctx context.Context, tx *db.Tx, wheelID int64, slices []SliceTerms) error {
	tx.Queue(`UPDATE wheel_slice SET prize_id = NULL WHERE wheel_id = $1 AND prize_id IS NOT NULL`, wheelID)
	for i, slice := range slices {
		if slice.ID != 0 {
			tx.Queue(`UPDATE wheel_slice SET (label, prize_id) = ($2, $3) WHERE id = $1`, slice.ID, slice.Label, slice.getGift().PrizeID)
			continue
		}
		tx.Queue(`INSERT INTO wheel_slice (wheel_id, label, prize_id) VALUES ($1, $2, $3) RETURNING id`, wheelID, slice.Label, slice.getGift().PrizeID).
			QueryRow(func(row pgx.Row) error { return row.Scan(&slices[i].ID) })
	}
	if err := tx.Flush(ctx); err != nil {
		return fmt.Errorf("save the slices of wheel %d: %w", wheelID, err)
	}
	return nil
}

// writeWheel runs write in a settings transaction and returns the wheel of terms. It rolls back if more
// than MaxActive wheels would be unarchived, or if boundPayout rejects the wheel.
func (s *Store) writeWheel(ctx context.Context, terms *Terms, write func(*db.Tx, *settings.Snapshot) error) (*Wheel, error) {
	snapshot, err := s.settings.GetCurrentSnapshot(ctx, s.db)
	if err != nil {
		return nil, err
	}
	if err := s.settings.Update(ctx, func(tx *db.Tx) error {
		if err := write(tx, snapshot); err != nil {
			return err
		}
		if err := boundPayout(ctx, tx, terms); err != nil {
			return err
		}
		activeCount, err := db.NewCountQuery(tx, `SELECT count(*) FROM wheel WHERE NOT archived`)(ctx)
		if err != nil {
			return fmt.Errorf("count active wheels: %w", err)
		}
		if activeCount > MaxActive {
			return apperror.NewUserError(apperror.InvalidInput, "TOO_MANY_WHEELS", "There are {max} wheels, which is the most allowed. Archive one first.", MaxActive)
		}
		return nil
	}); err != nil {
		return nil, err
	}
	return db.GetFirst(s.attachPeriods(ctx, []*Terms{terms}))
}

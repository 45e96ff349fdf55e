package series

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/draws/activity"
	"luckyday/internal/loyalty/rules"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/idempotency"
	"luckyday/internal/platform/optional"
	"luckyday/internal/platform/pagination"
	"luckyday/internal/platform/settings"
)

// SeriesEnded is the user error code for a change to a series that has ended.
const SeriesEnded apperror.Code = "SERIES_ENDED"

// Store creates, changes and reads series and their periods.
type Store struct {
	db        *db.DB
	settings  *settings.Store
	rules     *rules.Store
	lifecycle *activity.Lifecycle
}

// NewStore returns a Store that publishes each period's activity through lifecycle.
func NewStore(database *db.DB, settingsStore *settings.Store, rulesStore *rules.Store, lifecycle *activity.Lifecycle) *Store {
	return &Store{db: database, settings: settingsStore, rules: rulesStore, lifecycle: lifecycle}
}

// Page is a page of series.
type Page = pagination.Page[*Series]

// siteTime is the calendar time, with the clock of the rules.
type siteTime struct {
	now   time.Time
	clock calendar.Clock
}

func (t siteTime) getToday() calendar.Date { return t.clock.GetDate(t.now) }

func (s *Store) loadSiteTime(ctx context.Context, q db.Querier) (siteTime, error) {
	snapshot, err := s.settings.GetCurrentSnapshot(ctx, q)
	if err != nil {
		return siteTime{}, err
	}
	return siteTime{now: snapshot.Now(), clock: s.rules.GetVersions(snapshot).Current().GetClock(nil)}, nil
}

func querySeries(ctx context.Context, q db.Querier, clauses string, args ...any) ([]*Series, error) {
	series, err := db.QueryRows(ctx, q, pgx.RowTo[*Series], `
		SELECT to_jsonb(s) || jsonb_build_object(
			'tiers', (SELECT jsonb_agg(t ORDER BY position) FROM draw_series_tier t WHERE series_id = s.id),
			'failing', EXISTS (SELECT FROM draw_series_period WHERE series_id = s.id AND NOT is_finished AND failure IS NOT NULL))
		FROM draw_series s `+clauses, args...)
	if err != nil {
		return nil, fmt.Errorf("query draw series: %w", err)
	}
	return series, nil
}

// Load returns the series that exist among ids.
func Load(ctx context.Context, q db.Querier, ids []int64) (map[int64]*Series, error) {
	series, err := querySeries(ctx, q, `WHERE id = ANY ($1)`, ids)
	return db.IndexRows(series, func(s *Series) int64 { return s.ID }), err
}

// List returns a page of the series, newest first.
func (s *Store) List(ctx context.Context, request pagination.Request) (*Page, error) {
	return pagination.List[*Series, int64]{
		Fetch: func(ctx context.Context, after *int64, limit int) ([]*Series, error) {
			return querySeries(ctx, s.db, `WHERE id < $1 ORDER BY id DESC LIMIT $2`, optional.GetOrDefault(after, math.MaxInt64), limit)
		},
		GetKey: func(series *Series) int64 { return series.ID },
		Count:  db.NewCountQuery(s.db, `SELECT count(*) FROM draw_series`),
	}.FetchPage(ctx, request)
}

// ListActivities returns a page of the activities of seriesID, newest first.
func (s *Store) ListActivities(ctx context.Context, seriesID int64, request pagination.Request) (*activity.ActivityPage, error) {
	return pagination.List[*activity.Activity, int64]{
		Fetch: func(ctx context.Context, after *int64, limit int) ([]*activity.Activity, error) {
			ids, err := db.QueryRows(ctx, s.db, pgx.RowTo[int64], `
				SELECT activity_id FROM draw_series_period WHERE series_id = $1 AND activity_id < $2 ORDER BY starts_on DESC LIMIT $3`,
				seriesID, optional.GetOrDefault(after, math.MaxInt64), limit)
			if err != nil {
				return nil, fmt.Errorf("list activities of series %d: %w", seriesID, err)
			}
			activitiesByID, err := activity.LoadActivities(ctx, s.db, ids)
			activities := make([]*activity.Activity, len(ids))
			for i, id := range ids {
				activities[i] = activitiesByID[id]
			}
			return activities, err
		},
		GetKey: func(a *activity.Activity) int64 { return a.ID },
		Count:  db.NewCountQuery(s.db, `SELECT count(*) FROM draw_series_period WHERE series_id = $1`, seriesID),
	}.FetchPage(ctx, request)
}

const savedColumns = `name, description, period, status, method, mask_names, claim_within_hours, min_days, make_ups_count,
	weight_by_days_signed, sit_out_periods, draw_delay_hours, review_days, next_starts_on, created_at`

// savedValuesSQL selects savedColumns from $1, which is a Series.
const savedValuesSQL = `SELECT ` + savedColumns + ` FROM jsonb_populate_record(NULL::draw_series, $1)`

func (s *Series) save(tx *db.Tx) {
	tx.Queue(`UPDATE draw_series SET (`+savedColumns+`) = (`+savedValuesSQL+`) WHERE id = $2`, s, s.ID)
}

func (s *Series) saveTiers(tx *db.Tx) {
	tx.Queue(`DELETE FROM draw_series_tier WHERE series_id = $1`, s.ID)
	for position, tier := range s.Tiers {
		tx.Queue(`INSERT INTO draw_series_tier (series_id, position, name, prize_id, quantity, open_to_previous_winners) VALUES ($1, $2, $3, $4, $5, $6)`,
			s.ID, position, tier.Name, tier.PrizeID, tier.Quantity, tier.OpenToPreviousWinners)
	}
}

// Create creates a series and opens its current period, once per idempotency key.
func (s *Store) Create(ctx context.Context, input NewSeries) (*Series, error) {
	return db.RunTxWithResult(ctx, s.db, func(tx *db.Tx) (*Series, error) {
		id, err := idempotency.ExecuteOnceIfKeyed(ctx, tx, "createDrawSeries", input.IdempotencyKey, input, func() (int64, error) {
			return s.insertSeries(ctx, tx, input.Options)
		})
		if err != nil {
			return nil, err
		}
		return db.GetFirst(querySeries(ctx, tx, `WHERE id = $1`, id))
	})
}

func (s *Store) insertSeries(ctx context.Context, tx *db.Tx, options Options) (int64, error) {
	if err := options.validate(ctx, tx); err != nil {
		return 0, err
	}
	site, err := s.loadSiteTime(ctx, tx)
	if err != nil {
		return 0, err
	}
	series := &Series{Options: options, Status: Active, CreatedAt: site.now}
	series.NextStartsOn, _ = series.Period.GetBounds(site.getToday())
	if err := tx.QueryRow(ctx, `INSERT INTO draw_series (`+savedColumns+`) `+savedValuesSQL+` RETURNING id`, series).Scan(&series.ID); err != nil {
		return 0, fmt.Errorf("insert draw series: %w", err)
	}
	series.saveTiers(tx)
	return series.ID, s.openDuePeriods(ctx, tx, series, site.getToday())
}

// updateWithLock locks a series, and saves it after update. It first opens the periods that have begun, so that
// the effect of update does not depend on whether the Scheduler is behind.
func (s *Store) updateWithLock(ctx context.Context, id int64, update func(tx *db.Tx, series *Series, today calendar.Date) error) (*Series, error) {
	return db.RunTxWithResult(ctx, s.db, func(tx *db.Tx) (*Series, error) {
		// A statement that waits for a lock keeps its earlier snapshot of the tiers, so the read is separate.
		tx.Queue(`SELECT FROM draw_series WHERE id = $1 FOR NO KEY UPDATE`, id)
		series, err := db.GetFirst(querySeries(ctx, tx, `WHERE id = $1`, id))
		if series == nil {
			return nil, cmp.Or[error](err, apperror.NewNotFoundError("seriesId", "series"))
		}
		site, err := s.loadSiteTime(ctx, tx)
		if err != nil {
			return nil, err
		}
		if err := s.openDuePeriods(ctx, tx, series, site.getToday()); err != nil {
			return nil, err
		}
		err = update(tx, series, site.getToday())
		series.save(tx)
		return series, err
	})
}

func (s *Series) requireNotEnded() error {
	if s.Status == Ended {
		return apperror.NewUserError(SeriesEnded, "SERIES_ENDED", "This series has ended. Create another.").WithFieldPath("seriesId")
	}
	return nil
}

// Update applies change to the periods that have not opened yet.
func (s *Store) Update(ctx context.Context, change Change) (*Series, error) {
	return s.updateWithLock(ctx, change.SeriesID, func(tx *db.Tx, series *Series, _ calendar.Date) error {
		change.applyTo(&series.Options)
		if err := cmp.Or(series.requireNotEnded(), series.validate(ctx, tx)); err != nil {
			return err
		}
		series.saveTiers(tx)
		return nil
	})
}

// SetStatus pauses, resumes or ends a series. It is idempotent, and does not affect the periods that are open.
// Resuming opens the current period, and skips those that passed during the pause.
func (s *Store) SetStatus(ctx context.Context, id int64, status Status) (*Series, error) {
	return s.updateWithLock(ctx, id, func(tx *db.Tx, series *Series, today calendar.Date) error {
		if series.Status == status {
			return nil
		}
		if err := series.requireNotEnded(); err != nil {
			return err
		}
		currentStart, _ := series.Period.GetBounds(today)
		series.Status, series.NextStartsOn = status, max(series.NextStartsOn, currentStart)
		return s.openDuePeriods(ctx, tx, series, today)
	})
}

package series

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/loyalty/cohort"
	"luckyday/internal/platform/calendar"
)

// lastZone is the time zone in which a date ends last.
var lastZone = time.FixedZone("UTC-12", -12*60*60)

// Failure is the reason why a period is not advancing.
type Failure string

// Failure values.
const (
	StepFailed          Failure = "STEP_FAILED"
	DrawFailed          Failure = "DRAW_FAILED"
	EarlierPeriodFailed Failure = "EARLIER_PERIOD_FAILED"
)

// Period is one day, week or month of a series. The JSON tags are column names.
type Period struct {
	Terms
	// ID is the id of its activity.
	ID             int64         `json:"activity_id"`
	SeriesID       int64         `json:"series_id"`
	StartsOn       calendar.Date `json:"starts_on"`
	EndsOn         calendar.Date `json:"ends_on"`
	PoolFixedAt    *time.Time    `json:"pool_fixed_at"`
	QualifierCount *int          `json:"qualifier_count"`
	ClosesAt       *time.Time    `json:"closes_at"`
	Failure        *Failure      `json:"failure"`
	// DrawAt is not stored, because it follows the rules' DayStartHour.
	DrawAt time.Time `json:"-"`
}

// Failing reports whether p has a Failure.
func (p *Period) Failing() bool { return p.Failure != nil }

func (p *Period) computeDrawTime(dayStartHour int) time.Time {
	endsEverywhereAt := calendar.Clock{Zone: lastZone, StartHour: dayStartHour}.GetDayStart(p.EndsOn + 1)
	return endsEverywhereAt.Add(time.Duration(p.DrawDelayHours) * time.Hour)
}

// countDays returns the days that count towards MinDays. Both the pool and a member's progress use it.
func (p *Period) countDays(days calendar.DayBitmap) (count int) {
	for _, mark := range days.IterateMarks(p.StartsOn, p.EndsOn) {
		if mark.IsSigned() && (p.MakeUpsCount || mark != calendar.Retroactive) {
			count++
		}
	}
	return count
}

func (p *Period) formatDates(length cohort.Period) string {
	switch length {
	case cohort.Month:
		return p.StartsOn.Month().String()
	case cohort.Week:
		// The end omits its year, so that the name fits on one line of a phone.
		return p.StartsOn.String() + " – " + p.EndsOn.String()[len("2006-"):]
	default:
		return p.StartsOn.String()
	}
}

func queryPeriods(ctx context.Context, q db.Querier, dayStartHour int, clauses string, args ...any) ([]*Period, error) {
	periods, err := db.QueryRows(ctx, q, pgx.RowTo[*Period], `SELECT to_json(p) FROM draw_series_period p `+clauses, args...)
	if err != nil {
		return nil, fmt.Errorf("query series periods: %w", err)
	}
	for _, p := range periods {
		p.DrawAt = p.computeDrawTime(dayStartHour)
	}
	return periods, nil
}

// LoadPeriods returns the period of each of activityIDs that belongs to a series.
func (s *Store) LoadPeriods(ctx context.Context, q db.Querier, activityIDs []int64) (map[int64]*Period, error) {
	site, err := s.loadSiteTime(ctx, q)
	if err != nil {
		return nil, err
	}
	periods, err := queryPeriods(ctx, q, site.clock.StartHour, `WHERE activity_id = ANY ($1)`, activityIDs)
	return db.IndexRows(periods, func(p *Period) int64 { return p.ID }), err
}

// openDuePeriods publishes an activity for each period of series, which tx has locked, that has begun by today.
func (s *Store) openDuePeriods(ctx context.Context, tx *db.Tx, series *Series, today calendar.Date) error {
	for series.Status == Active && series.NextStartsOn <= today {
		p := &Period{Terms: series.Terms}
		p.StartsOn, p.EndsOn = series.Period.GetBounds(series.NextStartsOn)
		p.MinDays = min(p.MinDays, int(p.EndsOn-p.StartsOn)+1)
		draft := series.buildActivity()
		draft.Name += " · " + p.formatDates(series.Period)
		a, err := s.lifecycle.CreatePublished(ctx, tx, draft, series.ClaimWithinHours*60)
		if err != nil {
			return fmt.Errorf("open period %s of series %d: %w", p.StartsOn, series.ID, err)
		}
		tx.Queue(`
			INSERT INTO draw_series_period (
				activity_id, series_id, starts_on, ends_on, min_days, make_ups_count, weight_by_days_signed, sit_out_periods, draw_delay_hours, review_days
			) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)`,
			a.ID, series.ID, p.StartsOn, p.EndsOn, p.MinDays, p.MakeUpsCount, p.WeightByDaysSigned, p.SitOutPeriods, p.DrawDelayHours, p.ReviewDays)
		series.NextStartsOn = p.EndsOn + 1
		series.save(tx)
	}
	return nil
}

// sitOutPeriodsSQL selects the $3 periods of series $1 that precede date $2.
const sitOutPeriodsSQL = `SELECT * FROM draw_series_period WHERE series_id = $1 AND starts_on < $2 ORDER BY starts_on DESC LIMIT $3`

// findMembersSittingOut returns the set of members who hold a seat in one of the SitOutPeriods before p. A non-nil
// onlyNumber restricts it to that member.
func (p *Period) findMembersSittingOut(ctx context.Context, q db.Querier, onlyNumber *int64) (map[int64]bool, error) {
	if p.SitOutPeriods == 0 {
		return nil, nil
	}
	query, args := `
		SELECT member_number, true FROM participant
		WHERE activity_id = ANY (ARRAY (SELECT activity_id FROM (`+sitOutPeriodsSQL+`) AS earlier)) AND seats > 0 AND member_number IS NOT NULL`,
		[]any{p.SeriesID, p.StartsOn, p.SitOutPeriods}
	if onlyNumber != nil {
		query, args = query+` AND member_number = $4`, append(args, *onlyNumber)
	}
	numbers, err := db.QueryMap[int64, bool](ctx, q, query, args...)
	if err != nil {
		return nil, fmt.Errorf("find recent winners of series %d: %w", p.SeriesID, err)
	}
	return numbers, nil
}

// checkEarlierPeriods reports whether one of the SitOutPeriods before p has yet to be drawn. failure is
// EarlierPeriodFailed if such a period is failing, and nil otherwise.
func (p *Period) checkEarlierPeriods(ctx context.Context, q db.Querier) (isAwaiting bool, failure *Failure, err error) {
	if err := q.QueryRow(ctx, `
		SELECT count(*) > 0, CASE WHEN count(failure) > 0 THEN $4::text END
		FROM (`+sitOutPeriodsSQL+`) AS earlier WHERE NOT is_finished AND (pool_fixed_at IS NULL OR
			EXISTS (SELECT FROM draw WHERE activity_id = earlier.activity_id AND status IN ('QUEUED', 'COMMITTED', 'FAILED')))`,
		p.SeriesID, p.StartsOn, p.SitOutPeriods, EarlierPeriodFailed).Scan(&isAwaiting, &failure); err != nil {
		return false, nil, fmt.Errorf("check earlier periods of series %d: %w", p.SeriesID, err)
	}
	return isAwaiting, failure, nil
}

package series

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/draws/activity"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/calendar"
)

// retryDelay keeps a period that fails from scanning every member on each tick.
const retryDelay = 30 * time.Second

// Scheduler opens, draws and closes the periods of every series. Each step is atomic and records
// itself under a row lock, so any number of instances may run it, and a crash repeats only an uncommitted step.
type Scheduler struct {
	Series     *Store
	Activities *activity.Store
	Importer   *activity.Importer
	Queue      *activity.DrawQueue
}

// AdvanceSeries takes every step that is due.
func (s *Scheduler) AdvanceSeries(ctx context.Context) error {
	site, err := s.Series.loadSiteTime(ctx, s.Series.db)
	if err != nil {
		return err
	}
	return errors.Join(s.openPeriods(ctx, site), s.advancePeriods(ctx, site))
}

func (s *Scheduler) openPeriods(ctx context.Context, site siteTime) error {
	ids, err := db.QueryRows(ctx, s.Series.db, pgx.RowTo[int64], `SELECT id FROM draw_series WHERE status = $1 AND next_starts_on <= $2`, Active, site.getToday())
	if err != nil {
		return fmt.Errorf("list series with a period to open: %w", err)
	}
	for _, id := range ids {
		_, openErr := s.Series.updateWithLock(ctx, id, func(*db.Tx, *Series, calendar.Date) error { return nil })
		err = errors.Join(err, openErr)
	}
	return err
}

func (s *Scheduler) advancePeriods(ctx context.Context, site siteTime) error {
	periods, err := queryPeriods(ctx, s.Series.db, site.clock.StartHour, `
		WHERE NOT is_finished AND coalesce(retry_at <= now(), true)
			AND (pool_fixed_at IS NULL OR retry_at IS NOT NULL OR closes_at <= $1 OR processed_seq <> (SELECT seq FROM activity WHERE id = activity_id))
		ORDER BY starts_on`, site.now)
	for _, p := range periods {
		if p.PoolFixedAt == nil && site.now.Before(p.DrawAt) {
			continue
		}
		if stepErr := s.Series.db.RunTx(ctx, func(tx *db.Tx) error { return s.advancePeriod(ctx, tx, p.ID) }); stepErr != nil {
			_, saveErr := s.Series.db.Exec(ctx, `
				UPDATE draw_series_period SET retry_at = now() + $2::interval, failure = $3 WHERE activity_id = $1 AND NOT is_finished`, p.ID, retryDelay, StepFailed)
			err = errors.Join(err, fmt.Errorf("advance the series period of activity %d: %w", p.ID, stepErr), saveErr)
		}
	}
	return err
}

// advancePeriod fixes the pool if that is due, draws the free seats, and closes the activity once nothing
// is left to do.
func (s *Scheduler) advancePeriod(ctx context.Context, tx *db.Tx, activityID int64) error {
	a, err := s.Activities.TryLock(ctx, tx, activityID)
	if a == nil {
		return err
	}
	periods, err := s.Series.LoadPeriods(ctx, tx, []int64{a.ID})
	if err != nil {
		return err
	}
	p := periods[a.ID]
	if p.PoolFixedAt == nil && a.ClosedAt == nil {
		if isAwaiting, failure, err := p.checkEarlierPeriods(ctx, tx); err != nil || isAwaiting || a.Now.Before(p.DrawAt) {
			tx.Queue(`UPDATE draw_series_period SET failure = $2, retry_at = NULL WHERE activity_id = $1 AND failure IS DISTINCT FROM $2`, a.ID, failure)
			return err
		}
		if err := s.fixPool(ctx, tx, p, a); err != nil {
			return err
		}
	}
	var closesAt *time.Time
	// A queued draw publishes an event when it finishes or fails, which brings the period back here.
	if a.ClosedAt == nil && !slices.ContainsFunc(a.PendingDraws, func(d *activity.Draw) bool { return d.Status != activity.DrawStatusScheduled }) {
		if err := s.Queue.FillFreeSeats(ctx, tx, a); err != nil {
			return err
		}
		if closesAt, err = s.Series.lifecycle.CloseIfSettled(ctx, tx, a, time.Duration(p.ReviewDays)*24*time.Hour); err != nil {
			return err
		}
	}
	var failure *Failure
	if a.ClosedAt == nil && slices.ContainsFunc(a.PendingDraws, func(d *activity.Draw) bool { return d.Status == activity.DrawStatusFailed }) {
		failure = new(DrawFailed)
	}
	tx.Queue(`UPDATE draw_series_period SET processed_seq = $2, is_finished = $3, closes_at = $4, failure = $5, retry_at = NULL WHERE activity_id = $1`,
		a.ID, a.Seq, a.ClosedAt != nil, closesAt, failure)
	return nil
}

// fixPool adds p's qualifiers to a. It reads the members' own calendars, as their progress does, and not the cohort
// bitmaps, which do not distinguish make-ups. The read begins after p.DrawAt, and progress is Qualified only before
// it, so the pool has everybody who was told so.
func (s *Scheduler) fixPool(ctx context.Context, tx *db.Tx, p *Period, a *activity.Activity) error {
	isSittingOut, err := p.findMembersSittingOut(ctx, tx, nil)
	if err != nil {
		return err
	}
	qualifiers := activity.MemberList{IsWeighted: p.WeightByDaysSigned}
	if err := member.ScanDaysForReference(ctx, tx, p.StartsOn, p.MinDays, func(number int64, displayName string, days calendar.DayBitmap) error {
		if dayCount := p.countDays(days); dayCount >= p.MinDays && !isSittingOut[number] {
			return qualifiers.AddChecked(number, displayName, dayCount)
		}
		return nil
	}); err != nil {
		return err
	}
	result, err := s.Importer.AddMembers(ctx, tx, a, qualifiers)
	tx.Queue(`UPDATE draw_series_period SET pool_fixed_at = $2, qualifier_count = $3 WHERE activity_id = $1`,
		a.ID, a.Now, result.AddedCount+result.UpdatedCount+result.UnchangedCount)
	return err
}

package wheel

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/settings"
	"luckyday/internal/platform/wheelproof"
)

const rotationTimeout = 20 * time.Second

func (s *Store) getSiteToday(snapshot *settings.Snapshot) calendar.Date {
	return s.rules.GetVersions(snapshot).Current().GetClock(nil).GetDate(snapshot.Now())
}

func (s *Store) findEndReason(p *Period, snapshot *settings.Snapshot) wheelproof.EndReason {
	return p.findEndReason(s.settings.Site.Epoch, s.getSiteToday(snapshot))
}

// lockCurrentPeriod locks the wheel's row first, so that no other transaction ends the period while this one waits.
func lockCurrentPeriod(ctx context.Context, tx *db.Tx, wheelID int64) (*Period, error) {
	tx.Queue(`SELECT FROM wheel WHERE id = $1 FOR NO KEY UPDATE`, wheelID)
	current, err := db.GetFirst(queryPeriods(ctx, tx, lockCurrentSQL, []int64{wheelID}))
	if err == nil && current == nil {
		err = errWheelNotFound
	}
	return current, err
}

// RotateExpiredPeriods replaces every period that no spin may use, so that its seed is revealed and the next
// commitment is published. Spins and reads also rotate, so a delay is safe.
func (s *Store) RotateExpiredPeriods(ctx context.Context) error {
	periods, err := queryPeriods(ctx, s.db, `WHERE ended_at IS NULL AND (spin_count > 0 OR wheel_id IN (SELECT id FROM wheel WHERE NOT archived))`)
	if err != nil || len(periods) == 0 {
		return err
	}
	_, err = s.rotateExpired(ctx, periods)
	return err
}

// rotateExpired replaces those of periods that have expired, and reports whether there were any.
func (s *Store) rotateExpired(ctx context.Context, periods []*Period) (hasExpired bool, err error) {
	snapshot, err := s.settings.GetCurrentSnapshot(ctx, s.db)
	if err != nil {
		return false, err
	}
	for _, p := range periods {
		if s.findEndReason(p, snapshot) != "" {
			hasExpired, err = true, errors.Join(err, s.rotatePeriod(ctx, p.WheelID))
		}
	}
	return hasExpired, err
}

// rotatePeriod replaces the wheel's current period if it has expired. Concurrent calls share one transaction.
func (s *Store) rotatePeriod(ctx context.Context, wheelID int64) error {
	_, err, _ := s.rotations.Do(strconv.FormatInt(wheelID, 10), func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), rotationTimeout)
		defer cancel()
		return nil, s.db.RunTx(ctx, func(tx *db.Tx) error {
			current, err := lockCurrentPeriod(ctx, tx, wheelID)
			if err != nil {
				return err
			}
			snapshot, err := s.settings.GetCurrentSnapshot(ctx, tx)
			if err != nil || s.findEndReason(current, snapshot) == "" {
				return err
			}
			return s.replacePeriod(ctx, tx, snapshot, current, current.revision, current.listSliceTerms())
		})
	})
	if err != nil {
		return fmt.Errorf("rotate the period of wheel %d: %w", wheelID, err)
	}
	return nil
}

// replacePeriod ends current, which must be locked, and begins the next period with revision and slices. For
// a new wheel, current has the number 0.
func (s *Store) replacePeriod(ctx context.Context, tx *db.Tx, snapshot *settings.Snapshot, current *Period, revision int, slices []SliceTerms) error {
	next := &Period{
		PeriodRef: PeriodRef{current.WheelID, current.Number + 1}, Date: s.getSiteToday(snapshot), StartedAt: snapshot.Now(),
		revision: revision, seedEpoch: s.settings.Site.Epoch, results: current.results,
		sampledCounts: make([]int, len(slices)), givenCounts: make([]int, len(slices)),
	}
	if current.Number > 0 {
		queuePeriodEnd(tx, current, cmp.Or(s.findEndReason(current, snapshot), wheelproof.SlicesChanged), next.StartedAt)
		if isSameDay(current.Date, next.Date) {
			next.Date = current.Date
		}
	}
	counts, err := loadSliceCounts(ctx, tx, next.WheelID, next.Date)
	if err != nil {
		return err
	}
	for _, terms := range slices {
		next.slices = append(next.slices, Slice{SliceTerms: terms, sliceCounts: counts[terms.ID]})
	}
	_, _ = rand.Read(next.secretSeed[:]) // Read never fails.
	next.committed = next.newReceipt().ComputeCommitment()
	tx.Queue(`
		INSERT INTO wheel_period (`+countColumns+`, wheel_id, number, revision, date, seed, seed_epoch, commitment, slices, started_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18)`,
		append(next.listCountValues(), next.WheelID, next.Number, next.revision, int32(next.Date), next.secretSeed[:], next.seedEpoch,
			next.committed[:], next.slices, next.StartedAt)...)
	return nil
}

// queuePeriodEnd ends p, which reveals its seed, and stores its slices' counts for later periods.
func queuePeriodEnd(tx *db.Tx, p *Period, reason wheelproof.EndReason, now time.Time) {
	receipt := p.newReceipt()
	receipt.EndReason = reason
	head := receipt.ComputeHead(p.winsHash)
	tx.Queue(`UPDATE wheel_period SET (ended_at, end_reason, head) = ($3, $4, $5) WHERE wheel_id = $1 AND number = $2`, p.WheelID, p.Number, now, reason, head[:])
	for _, slice := range p.listSlices() {
		tx.Queue(`UPDATE wheel_slice SET (sampled_count, given_count, date, given_on_date) = ($2, $3, $4, $5) WHERE id = $1`,
			slice.ID, slice.SampledCount, slice.GivenCount, int32(p.Date), slice.GivenOnDate)
	}
}

// loadSliceCounts returns each slice's counts in the ended periods of a wheel, for a new period on date.
func loadSliceCounts(ctx context.Context, tx *db.Tx, wheelID int64, date calendar.Date) (map[int64]sliceCounts, error) {
	countsByID := map[int64]sliceCounts{}
	_, err := db.QueryRows(ctx, tx, func(row pgx.CollectableRow) (id int64, err error) {
		var counts sliceCounts
		err = row.Scan(&id, &counts.SampledCount, &counts.GivenCount, &counts.GivenOnDate)
		countsByID[id] = counts
		return id, err
	}, `SELECT id, sampled_count, given_count, CASE date WHEN $2 THEN given_on_date ELSE 0 END FROM wheel_slice WHERE wheel_id = $1`, wheelID, int32(date))
	if err != nil {
		return nil, fmt.Errorf("load the slice counts of wheel %d: %w", wheelID, err)
	}
	return countsByID, nil
}

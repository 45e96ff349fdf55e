package report

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/loyalty/cohort"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/spreadsheet"
)

// Wheels is the spins of a range of the site's days. It is summed from the wheels' periods, which outlive erasure.
type Wheels struct {
	Periods []DateRange
	// Wheels are those with a spin, oldest first.
	Wheels []*WheelTotal

	dates DateRange
}

// SpinTotals sum spins.
type SpinTotals struct {
	SpinCount, PaidSpinCount int
	PointsSpent, PointsWon   int64
}

func (t *SpinTotals) addTotals(other SpinTotals) {
	t.SpinCount += other.SpinCount
	t.PaidSpinCount += other.PaidSpinCount
	addClamped(&t.PointsSpent, other.PointsSpent)
	addClamped(&t.PointsWon, other.PointsWon)
}

// WheelTotal is the spins of one wheel.
type WheelTotal struct {
	WheelID int64
	Name    string
	SpinTotals
	// Slices are those that the wheel had when it was spun, oldest first.
	Slices []SliceTotal

	periods []SpinTotals
}

// SliceTotal counts how often samples landed on a slice, and how often it was given.
type SliceTotal struct {
	SliceID                  int64
	Label                    string
	SampledCount, GivenCount int
}

// SpinCounts returns the SpinCount of each of Wheels.Periods.
func (t *WheelTotal) SpinCounts() []int {
	counts := make([]int, len(t.periods))
	for i, period := range t.periods {
		counts[i] = period.SpinCount
	}
	return counts
}

// BuildWheelReport returns the report of dates.
func (s *Store) BuildWheelReport(ctx context.Context, dates DateRange, per cohort.Period) (*Wheels, error) {
	if err := dates.Validate(); err != nil {
		return nil, err
	}
	report := &Wheels{Periods: dates.SplitByPeriod(per), dates: dates}
	if err := s.DB.RunSnapshotTx(ctx, func(tx *db.Tx) error {
		if err := report.loadSpins(ctx, tx); err != nil {
			return err
		}
		return report.loadSlices(ctx, tx)
	}); err != nil {
		return nil, fmt.Errorf("load wheel totals: %w", err)
	}
	return report, nil
}

func (r *Wheels) loadSpins(ctx context.Context, tx *db.Tx) error {
	// A period's totals include those of the earlier ones.
	rows, err := tx.Query(ctx, `
		SELECT p.wheel_id, name, p.date, p.spin_count, p.total_paid_spins - coalesce(previous.total_paid_spins, 0),
			p.points_spent - coalesce(previous.points_spent, 0), p.points_won - coalesce(previous.points_won, 0)
		FROM wheel_period p JOIN wheel ON id = p.wheel_id LEFT JOIN wheel_period previous ON (previous.wheel_id, previous.number) = (p.wheel_id, p.number - 1)
		WHERE p.date BETWEEN $1 AND $2 AND p.spin_count > 0 ORDER BY p.wheel_id`, int32(r.dates.From), int32(r.dates.To))
	if err != nil {
		return err
	}
	var row WheelTotal
	var day calendar.Date
	wheel := &WheelTotal{}
	_, err = pgx.ForEachRow(rows, []any{&row.WheelID, &row.Name, &day, &row.SpinCount, &row.PaidSpinCount, &row.PointsSpent, &row.PointsWon}, func() error {
		if wheel.WheelID != row.WheelID {
			wheel = &WheelTotal{WheelID: row.WheelID, Name: row.Name, periods: make([]SpinTotals, len(r.Periods))}
			r.Wheels = append(r.Wheels, wheel)
		}
		wheel.addTotals(row.SpinTotals)
		wheel.periods[findPeriodIndex(r.Periods, day)].addTotals(row.SpinTotals)
		return nil
	})
	return err
}

func (r *Wheels) loadSlices(ctx context.Context, tx *db.Tx) error {
	rows, err := tx.Query(ctx, `
		SELECT p.wheel_id, s.id, s.label, sum(p.sampled_counts[ordinal]), sum(p.given_counts[ordinal])
		FROM wheel_period p, jsonb_array_elements(p.slices) WITH ORDINALITY AS listed (terms, ordinal)
		JOIN wheel_slice s ON s.id = (terms ->> 'id')::bigint
		WHERE p.date BETWEEN $1 AND $2 AND p.spin_count > 0 GROUP BY p.wheel_id, s.id ORDER BY s.id`, int32(r.dates.From), int32(r.dates.To))
	if err != nil {
		return err
	}
	wheelsByID := db.IndexRows(r.Wheels, func(wheel *WheelTotal) int64 { return wheel.WheelID })
	var wheelID int64
	var slice SliceTotal
	_, err = pgx.ForEachRow(rows, []any{&wheelID, &slice.SliceID, &slice.Label, &slice.SampledCount, &slice.GivenCount}, func() error {
		wheelsByID[wheelID].Slices = append(wheelsByID[wheelID].Slices, slice)
		return nil
	})
	return err
}

// Export returns one row for each period and wheel with a spin.
func (r *Wheels) Export(format spreadsheet.Format) (*spreadsheet.File, error) {
	var rows [][]any
	for i, period := range r.Periods {
		for _, wheel := range r.Wheels {
			if t := wheel.periods[i]; t.SpinCount > 0 {
				rows = append(rows, []any{period.From, period.To, wheel.WheelID, wheel.Name, t.SpinCount, t.PaidSpinCount, t.PointsSpent, t.PointsWon})
			}
		}
	}
	header := []string{"From", "To", "Wheel ID", "Wheel", "Spins", "Paid spins", "Points spent", "Points won"}
	return buildFile(format, formatTitle("Wheels", r.dates), header, rows)
}

// SlicesExport returns one row for each slice, over the whole range.
func (r *Wheels) SlicesExport(format spreadsheet.Format) (*spreadsheet.File, error) {
	var rows [][]any
	for _, wheel := range r.Wheels {
		for _, slice := range wheel.Slices {
			rows = append(rows, []any{wheel.WheelID, wheel.Name, slice.Label, slice.SampledCount, slice.GivenCount})
		}
	}
	return buildFile(format, formatTitle("Wheel slices", r.dates), []string{"Wheel ID", "Wheel", "Slice", "Landed on", "Given"}, rows)
}

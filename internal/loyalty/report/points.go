package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/loyalty/cohort"
	"luckyday/internal/loyalty/points"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/spreadsheet"
)

// Points is the movement of all members' points over a range of dates.
type Points struct {
	// Complete is false while the totals lack a part of the ledger.
	Complete bool
	Total    *PointsPeriod
	Periods  []*PointsPeriod
}

// PointsPeriod sums the entries of a range of dates. Pending points count from their grant, so
// Outstanding = Opening + Issued - Spent + Refunded - Expired - Reversed.
type PointsPeriod struct {
	DateRange
	Opening, Issued, Spent, Refunded, Expired, Reversed, Outstanding int64
	// Pending is the part of Outstanding that cannot be spent yet.
	Pending int64
	// Kinds are ordered by name.
	Kinds []KindTotal
}

// KindTotal sums the entries of one kind.
type KindTotal struct {
	Kind           points.Kind
	EntryCount     int
	Added, Removed int64
}

// dayTotal is a row of ledger_total.
type dayTotal struct {
	KindTotal
	day           calendar.Date
	pendingChange int64
}

// reversingKinds are the kinds whose debits buy the member nothing.
var reversingKinds = []points.Kind{points.Reversal, points.Adjustment, points.OpeningBalance, points.Correction, points.Erasure, points.ShopGift}

// addClamped adds amount to sum, within the range of the Points scalar.
func addClamped(sum *int64, amount int64) {
	*sum = max(-points.MaxBalance, min(*sum+amount, points.MaxBalance))
}

// addTotal classifies total. A kind that it does not name issues its credits and spends its debits.
func (p *PointsPeriod) addTotal(total dayTotal) {
	credits, debits := &p.Issued, &p.Spent
	if strings.HasSuffix(string(total.Kind), string(points.Refund)) || total.Kind == points.Correction {
		credits = &p.Refunded
	}
	if total.Kind == points.Expiry {
		debits = &p.Expired
	} else if slices.Contains(reversingKinds, total.Kind) {
		debits = &p.Reversed
	}
	addClamped(credits, total.Added)
	addClamped(debits, total.Removed)
	addClamped(&p.Outstanding, total.Added-total.Removed)
	addClamped(&p.Pending, total.pendingChange)

	index, exists := slices.BinarySearchFunc(p.Kinds, total.Kind, func(k KindTotal, kind points.Kind) int { return cmp.Compare(k.Kind, kind) })
	if !exists {
		p.Kinds = slices.Insert(p.Kinds, index, KindTotal{Kind: total.Kind})
	}
	p.Kinds[index].EntryCount += total.EntryCount
	addClamped(&p.Kinds[index].Added, total.Added)
	addClamped(&p.Kinds[index].Removed, total.Removed)
}

// sumPeriods returns a PointsPeriod for each of the consecutive ranges. totals are in ascending order of day, and
// those before the first range make up its opening amounts.
func sumPeriods(ranges []DateRange, totals []dayTotal) (periods []*PointsPeriod) {
	previous := &PointsPeriod{}
	for _, dates := range slices.Concat([]DateRange{{To: ranges[0].From - 1}}, ranges) {
		period := &PointsPeriod{DateRange: dates, Opening: previous.Outstanding, Outstanding: previous.Outstanding, Pending: previous.Pending}
		for ; len(totals) > 0 && totals[0].day <= dates.To; totals = totals[1:] {
			period.addTotal(totals[0])
		}
		periods, previous = append(periods, period), period
	}
	return periods[1:]
}

// BuildPointsReport returns the report of dates, with one element of Periods for each period that they overlap.
func (s *Store) BuildPointsReport(ctx context.Context, dates DateRange, per cohort.Period) (*Points, error) {
	if err := dates.Validate(); err != nil {
		return nil, err
	}
	isComplete, err := s.synchronizeTotals(ctx)
	if err != nil {
		return nil, err
	}
	// The days before the range are summed into one row.
	totals, err := db.QueryRows(ctx, s.DB, func(row pgx.CollectableRow) (total dayTotal, err error) {
		err = row.Scan((*int32)(&total.day), (*string)(&total.Kind), &total.EntryCount, &total.Added, &total.Removed, &total.pendingChange)
		return total, err
	}, `
		SELECT day, kind, entry_count, least(added, $3::bigint)::bigint, least(removed, $3)::bigint, greatest(-$3, least(pending, $3))::bigint FROM (
			SELECT * FROM ledger_total WHERE day BETWEEN $1 AND $2
			UNION ALL
			SELECT $1 - 1, '', 0, greatest(sum(added - removed), 0), greatest(sum(removed - added), 0), coalesce(sum(pending), 0)
			FROM ledger_total WHERE day < $1
		) AS total ORDER BY day`, int32(dates.From), int32(dates.To), int64(points.MaxBalance))
	if err != nil {
		return nil, fmt.Errorf("query ledger totals: %w", err)
	}
	return &Points{Complete: isComplete, Total: sumPeriods([]DateRange{dates}, totals)[0], Periods: sumPeriods(dates.SplitByPeriod(per), totals)}, nil
}

// Export returns one row for each period, with a column for the net change of each kind.
func (r *Points) Export(format spreadsheet.Format) (*spreadsheet.File, error) {
	if !r.Complete {
		return nil, errIncomplete
	}
	header := []string{"From", "To", "Opening", "Issued", "Spent", "Refunded", "Expired", "Reversed", "Outstanding", "Of which pending"}
	for _, total := range r.Total.Kinds {
		header = append(header, string(total.Kind))
	}
	rows := make([][]any, len(r.Periods))
	for i, p := range r.Periods {
		rows[i] = []any{p.From, p.To, p.Opening, p.Issued, p.Spent, p.Refunded, p.Expired, p.Reversed, p.Outstanding, p.Pending}
		totalsByKind := db.IndexRows(p.Kinds, func(total KindTotal) points.Kind { return total.Kind })
		for _, column := range r.Total.Kinds {
			rows[i] = append(rows[i], totalsByKind[column.Kind].Added-totalsByKind[column.Kind].Removed)
		}
	}
	return buildFile(format, formatTitle("Points", r.Total.DateRange), header, rows)
}

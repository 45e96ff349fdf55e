package report

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"luckyday/internal/loyalty/cohort"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/spreadsheet"
)

// Shop is the orders of a range of dates, by the member's day of each order.
type Shop struct {
	Periods []DateRange
	// Items are those with an order, oldest first.
	Items []*ShopItemTotal

	dates DateRange
}

// OrderTotals sum orders. A cancelled order counts only in CancelledCount.
type OrderTotals struct {
	OrderCount, CancelledCount int
	PointsSpent                int64
}

func (t *OrderTotals) addTotals(other OrderTotals) {
	t.OrderCount += other.OrderCount
	t.CancelledCount += other.CancelledCount
	addClamped(&t.PointsSpent, other.PointsSpent)
}

// ShopItemTotal is the orders of one item.
type ShopItemTotal struct {
	ItemID int64
	Name   string
	OrderTotals

	periods []OrderTotals
}

// OrderCounts returns the OrderCount of each of Shop.Periods.
func (t *ShopItemTotal) OrderCounts() []int {
	counts := make([]int, len(t.periods))
	for i, period := range t.periods {
		counts[i] = period.OrderCount
	}
	return counts
}

// BuildShopReport returns the report of dates. It reads the orders themselves, because a cancellation changes a past day.
func (s *Store) BuildShopReport(ctx context.Context, dates DateRange, per cohort.Period) (*Shop, error) {
	if err := dates.Validate(); err != nil {
		return nil, err
	}
	rows, err := s.DB.Query(ctx, `
		SELECT item_id, name, ordered_on, order_count, cancelled_count, points_spent FROM (
			SELECT item_id, ordered_on, count(*) - count(cancelled_at) AS order_count, count(cancelled_at) AS cancelled_count,
				coalesce(sum(price) FILTER (WHERE cancelled_at IS NULL), 0)::bigint AS points_spent
			FROM shop_order WHERE ordered_on BETWEEN $1 AND $2 GROUP BY 1, 2
		) AS total JOIN shop_item ON id = item_id ORDER BY item_id`, pgx.QueryExecModeCacheDescribe, int32(dates.From), int32(dates.To))
	if err != nil {
		return nil, fmt.Errorf("query shop totals: %w", err)
	}
	report := &Shop{Periods: dates.SplitByPeriod(per), dates: dates}
	var row ShopItemTotal
	var day calendar.Date
	item := &ShopItemTotal{}
	if _, err := pgx.ForEachRow(rows, []any{&row.ItemID, &row.Name, &day, &row.OrderCount, &row.CancelledCount, &row.PointsSpent}, func() error {
		if item.ItemID != row.ItemID {
			item = &ShopItemTotal{ItemID: row.ItemID, Name: row.Name, periods: make([]OrderTotals, len(report.Periods))}
			report.Items = append(report.Items, item)
		}
		item.addTotals(row.OrderTotals)
		item.periods[findPeriodIndex(report.Periods, day)].addTotals(row.OrderTotals)
		return nil
	}); err != nil {
		return nil, fmt.Errorf("scan shop totals: %w", err)
	}
	return report, nil
}

// Export returns one row for each period and item with an order.
func (r *Shop) Export(format spreadsheet.Format) (*spreadsheet.File, error) {
	var rows [][]any
	for i, period := range r.Periods {
		for _, item := range r.Items {
			if totals := item.periods[i]; totals != (OrderTotals{}) {
				rows = append(rows, []any{period.From, period.To, item.ItemID, item.Name, totals.OrderCount, totals.CancelledCount, totals.PointsSpent})
			}
		}
	}
	return buildFile(format, formatTitle("Shop", r.dates), []string{"From", "To", "Item ID", "Item", "Orders", "Cancelled", "Points spent"}, rows)
}

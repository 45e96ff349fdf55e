package shop

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/calendar"
)

// LimitPeriod is the period to which Item.LimitPerMember applies.
type LimitPeriod string

// LimitPeriod values.
const (
	Total LimitPeriod = "TOTAL"
	Day   LimitPeriod = "DAY"
	Week  LimitPeriod = "WEEK"
	Month LimitPeriod = "MONTH"
)

// maxZoneShiftDays is the most that a change of time zone can move a member's date back.
const maxZoneShiftDays = 2

// getCountedDates returns the dates whose orders count toward the limit on today. They extend past the end of
// the period, so that a member who moves west into an earlier period does not start afresh.
func (p LimitPeriod) getCountedDates(today calendar.Date) (first, last calendar.Date) {
	switch p {
	case Day:
		first, last = today, today
	case Week:
		first, last = today.GetWeekStart(), today.GetWeekStart()+6
	case Month:
		first, last = today.Month().FirstDate(), today.Month().LastDate()
	case Total:
		first, last = calendar.MinDate, calendar.MaxDate
	}
	return first, last + maxZoneShiftDays
}

// UsageKey selects the orders that count toward one member's limit of one item.
type UsageKey struct {
	memberNumber, itemID int64
	firstDate, lastDate  calendar.Date
}

func newUsageKey(m *member.Member, item *Item) UsageKey {
	// A zone change that relabels today as a later date starts no new period.
	first, _ := item.LimitPeriod.getCountedDates(m.GetFirstDateOfToday())
	_, last := item.LimitPeriod.getCountedDates(m.Today)
	return UsageKey{memberNumber: m.Number, itemID: item.ID, firstDate: first, lastDate: last}
}

// usageTable is derived from the orders, so it saves nothing, and a limit that is added or changed applies to
// the earlier orders too.
var usageTable = &member.Table[UsageKey, int]{Load: CountOrders, Save: func(*db.Tx, []int) {}}

// CountOrders returns the number of uncancelled orders that each of keys selects.
func CountOrders(ctx context.Context, q db.Querier, keys []UsageKey) (map[UsageKey]int, error) {
	numbers, itemIDs := make([]int64, len(keys)), make([]int64, len(keys))
	firstDates, lastDates := make([]int32, len(keys)), make([]int32, len(keys))
	for i, key := range keys {
		numbers[i], itemIDs[i], firstDates[i], lastDates[i] = key.memberNumber, key.itemID, int32(key.firstDate), int32(key.lastDate)
	}
	counts, err := db.QueryRows(ctx, q, pgx.RowTo[int], `
		SELECT (
			SELECT count(*) FROM shop_order
			WHERE member = r.member AND item_id = r.item_id AND ordered_on BETWEEN first_date AND last_date AND cancelled_at IS NULL)
		FROM unnest($1::bigint[], $2::bigint[], $3::integer[], $4::integer[]) WITH ORDINALITY AS r (member, item_id, first_date, last_date, ordinal)
		ORDER BY ordinal`, numbers, itemIDs, firstDates, lastDates)
	if err != nil {
		return nil, fmt.Errorf("count shop orders for %d limits: %w", len(keys), err)
	}
	countsByKey := make(map[UsageKey]int, len(keys))
	for i, count := range counts {
		countsByKey[keys[i]] = count
	}
	return countsByKey, nil
}

package shop

import (
	"context"
	"fmt"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/calendar"
)

// wheelLastDateSQL is the last date on which a wheel can be spun. An archived wheel has one before every date.
const wheelLastDateSQL = `CASE WHEN wheel.archived THEN -2147483647 ELSE coalesce(wheel.ends_on, 2147483647) END`

// wheelLastDateTable is read-only.
var wheelLastDateTable = &member.Table[int64, calendar.Date]{
	Load: func(ctx context.Context, q db.Querier, wheelIDs []int64) (map[int64]calendar.Date, error) {
		lastDates, err := db.QueryMap[int64, calendar.Date](ctx, q, `SELECT id, `+wheelLastDateSQL+` FROM wheel WHERE id = ANY ($1)`, wheelIDs)
		if err != nil {
			return nil, fmt.Errorf("load the last dates of %d wheels: %w", len(wheelIDs), err)
		}
		return lastDates, nil
	},
}

// checkSpinsUsable returns a NotOnSale user error if item gives spins of a wheel that is archived or has ended for m.
func checkSpinsUsable(m *member.LockedMember, item *Item) error {
	if item.Gift.WheelID == nil {
		return nil
	}
	lastDate, err := wheelLastDateTable.Get(m, *item.Gift.WheelID)
	if err == nil && lastDate < m.Today {
		return newNotOnSaleError(m.Today)
	}
	return err
}

package campaign

import (
	"luckyday/db"
	"luckyday/internal/platform/calendar"
)

// RevokeGiftsAfter deletes the gifts that the locked members in numbers earned after date, so that
// they can be earned again. The caller must take back what they paid.
func RevokeGiftsAfter(tx *db.Tx, numbers []int64, date calendar.Date) {
	tx.Queue(`DELETE FROM campaign_gift USING campaign WHERE campaign_id = id AND member = ANY ($1) AND date > $2`, numbers, date)
	tx.Queue(`DELETE FROM campaign_step_gift USING campaign WHERE campaign_id = id AND member = ANY ($1) AND date > $2`, numbers, date)
}

package campaign

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/platform/calendar"
)

// Record is a gift in a personal data export.
type Record struct {
	Campaign string `json:"campaign"`
	// Days are those that the step asked for.
	Days      int       `json:"days"`
	Date      string    `json:"date"`
	GrantedAt time.Time `json:"grantedAt"`
}

// ExportMember returns the personal data that this package stores about a member.
func ExportMember(ctx context.Context, q db.Querier, number int64) ([]Record, error) {
	records, err := db.QueryRows(ctx, q, func(row pgx.CollectableRow) (record Record, err error) {
		var date calendar.Date
		err = row.Scan(&record.Campaign, &record.Days, &date, &record.GrantedAt)
		record.Date = date.String()
		return record, err
	}, `
		SELECT title, reached.days, date, granted_at FROM campaign, LATERAL (
			SELECT campaign.days, date, granted_at FROM campaign_gift WHERE campaign_id = id AND member = $1
			UNION ALL
			SELECT days, date, granted_at FROM campaign_step_gift WHERE campaign_id = id AND member = $1
		) AS reached ORDER BY id, reached.days`, number)
	if err != nil {
		return nil, fmt.Errorf("export gifts of member %d: %w", number, err)
	}
	return records, nil
}

// EraseMember deletes a member's gifts, which removes the member from every list of qualifiers.
func EraseMember(tx *db.Tx, number int64) {
	tx.Queue(`DELETE FROM campaign_gift WHERE campaign_id = ANY (ARRAY (SELECT id FROM campaign)) AND member = $1`, number)
	tx.Queue(`DELETE FROM campaign_step_gift WHERE campaign_id = ANY (ARRAY (SELECT id FROM campaign)) AND member = $1`, number)
}

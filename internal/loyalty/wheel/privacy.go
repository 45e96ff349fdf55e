package wheel

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
)

// Record is one spin in a member's personal data.
type Record struct {
	Wheel          string    `json:"wheel"`
	Number         int       `json:"number"`
	SpunAt         time.Time `json:"spunAt"`
	IdempotencyKey string    `json:"idempotencyKey"`
	Payment        string    `json:"payment"`
	Price          int64     `json:"price"`
	Slice          string    `json:"slice"`
	SampledSlice   string    `json:"sampledSlice"`
	FallbackReason *string   `json:"fallbackReason"`
}

// ExportMember returns the personal data that this package stores about a member.
func ExportMember(ctx context.Context, q db.Querier, number int64) ([]Record, error) {
	records, err := db.QueryRows(ctx, q, pgx.RowToStructByPos[Record], `
		SELECT name, s.number, spun_at, key, payment, s.price,
			slices -> given_index::integer ->> 'label', slices -> sampled_index::integer ->> 'label', fallback_reason
		FROM wheel_spin s JOIN wheel ON wheel.id = s.wheel_id JOIN wheel_period p ON (p.wheel_id, p.number) = (s.wheel_id, s.period)
		WHERE member = $1 ORDER BY s.id`, number)
	if err != nil {
		return nil, fmt.Errorf("export spins of member %d: %w", number, err)
	}
	return records, nil
}

// EraseMember deletes a member's spins. The periods keep their counts and wins, so stock does not return and
// receipts still verify.
func EraseMember(tx *db.Tx, number int64) {
	tx.Queue(`DELETE FROM wheel_spin WHERE member = $1`, number)
	tx.Queue(`DELETE FROM wheel_member WHERE member = $1`, number)
}

package cohortgift

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
)

// Record is a Skip in a personal data export. What the member did receive is in their ledger, timeline and awards.
type Record struct {
	Title   string     `json:"title"`
	Reason  SkipReason `json:"reason"`
	Partial bool       `json:"partial"`
}

// isSkipOfMemberSQL names every job, so that the query can use the primary key.
const isSkipOfMemberSQL = `cohort_gift_id = ANY (ARRAY (SELECT id FROM cohort_gift)) AND member = $1`

// ExportMember returns the personal data that this package stores about a member.
func ExportMember(ctx context.Context, q db.Querier, number int64) ([]Record, error) {
	records, err := db.QueryRows(ctx, q, pgx.RowToStructByPos[Record], `
		SELECT title, reason, partial FROM cohort_gift_skip JOIN cohort_gift ON id = cohort_gift_id WHERE `+isSkipOfMemberSQL+` ORDER BY id`, number)
	if err != nil {
		return nil, fmt.Errorf("export skipped cohort gifts of member %d: %w", number, err)
	}
	return records, nil
}

// EraseMember replaces the reasons of a member's skips. The rows stay, so that they match the jobs' counts.
func EraseMember(tx *db.Tx, number int64) {
	tx.Queue(`UPDATE cohort_gift_skip SET reason = $2 WHERE `+isSkipOfMemberSQL, number, Erased)
}

package audit

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
)

// MemberEntry is the exported form of an entry whose subject or admin is the member.
type MemberEntry struct {
	At       time.Time `json:"at"`
	Mutation string    `json:"mutation"`
	Outcome  string    `json:"outcome"`
	ByMember bool      `json:"byMember"`
}

// ExportMember returns the entries whose member_id or admin_id is memberID, oldest first.
func ExportMember(ctx context.Context, q db.Querier, memberID string) ([]MemberEntry, error) {
	entries, err := db.QueryRows(ctx, q, pgx.RowToStructByPos[MemberEntry], `
		SELECT at, mutation, outcome, admin_id IS NOT DISTINCT FROM $1 FROM audit_entry
		WHERE member_id = $1 OR admin_id = $1 ORDER BY id`, memberID)
	if err != nil {
		return nil, fmt.Errorf("export audit entries: %w", err)
	}
	return entries, nil
}

// EraseMember queues a statement in tx that clears memberID from all entries. The entries are kept.
func EraseMember(tx *db.Tx, memberID string) {
	tx.Queue(`
		UPDATE audit_entry SET member_id = nullif(member_id, $1), admin_id = nullif(admin_id, $1)
		WHERE member_id = $1 OR admin_id = $1`, memberID)
}

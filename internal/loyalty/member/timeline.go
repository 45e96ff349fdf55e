package member

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/platform/pagination"
)

// NotePage is a page of a timeline.
type NotePage = pagination.Page[*Note]

// IsNotVoidedSQL is true for a ledger_entry row unless a CORRECTION entry has undone it.
const IsNotVoidedSQL = `NOT EXISTS (SELECT FROM voided_entry AS voided WHERE voided.member = ledger_entry.member AND voided.seq = ledger_entry.seq)`

// The timeline derives a paid sign-in from its ledger entry, which saves the most frequent write a
// member_note row.
const (
	fromMemberNotes   = `FROM member_note WHERE member = $1`
	fromMemberSignIns = `FROM ledger_entry WHERE member = $1 AND kind = 'SIGN_IN' AND ` + IsNotVoidedSQL
)

// noteKey is the sort key and cursor of a note: its LedgerLength and Serial.
type noteKey [2]int64

func (n *Note) sortKey() noteKey { return noteKey{n.LedgerLength, n.Serial} }

// ListTimeline returns a page of m's timeline, newest first. It includes the unsaved notes of days
// evaluated since the member's last write.
func (s *Store) ListTimeline(ctx context.Context, m *Member, request pagination.Request) (*NotePage, error) {
	return pagination.List[*Note, noteKey]{
		Fetch: func(ctx context.Context, after *noteKey, limit int) ([]*Note, error) {
			return queryTimeline(ctx, s.db, m, after, limit)
		},
		GetKey: (*Note).sortKey,
		Count: func(ctx context.Context) (int, error) {
			var storedCount int
			err := s.db.QueryRow(ctx, `SELECT (SELECT count(*) `+fromMemberNotes+`) + (SELECT count(*) `+fromMemberSignIns+`)`, m.Number).Scan(&storedCount)
			if err != nil {
				return 0, fmt.Errorf("count timeline entries of member %d: %w", m.Number, err)
			}
			return storedCount + len(m.notes), nil
		},
	}.FetchPage(ctx, request)
}

func queryTimeline(ctx context.Context, q db.Querier, m *Member, after *noteKey, limit int) ([]*Note, error) {
	if after == nil {
		after = &noteKey{m.LedgerLength, math.MaxInt64}
	}
	var unsaved []*Note
	for _, note := range slices.Backward(m.notes) {
		if key := note.sortKey(); slices.Compare(key[:], after[:]) < 0 {
			unsaved = append(unsaved, note)
		}
	}
	stored, err := db.QueryRows(ctx, q, pgx.RowToAddrOfStructByPos[Note], `
		(SELECT kind, at, date, time_zone, detail, member, ledger_length, id `+fromMemberNotes+`
			AND (ledger_length, id) < ($2, $3) ORDER BY ledger_length DESC, id DESC LIMIT $4)
		UNION ALL
		(SELECT 'SIGNED_IN', created_at, date, time_zone, '', member, seq, 0 `+fromMemberSignIns+`
			AND seq <= $2 AND (seq, 0) < ($2, $3) ORDER BY seq DESC LIMIT $4)
		ORDER BY ledger_length DESC, id DESC LIMIT $4`, m.Number, after[0], after[1], limit)
	if err != nil {
		return nil, fmt.Errorf("query timeline of member %d: %w", m.Number, err)
	}
	notes := slices.Concat(unsaved, stored)
	return notes[:min(len(notes), limit)], nil
}

package report

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/loyalty/points"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/optional"
	"luckyday/internal/platform/pagination"
	"luckyday/internal/platform/spreadsheet"
)

// LedgerFilter selects entries of all members by their MadeOn.
type LedgerFilter struct {
	DateRange
	// Kinds matches every kind if it is empty.
	Kinds []points.Kind
}

// These fragments take the results of LedgerFilter.listArguments as $1 to $3.
const (
	hasKindSQL        = `(cardinality($3::text[]) = 0 OR kind = ANY ($3))`
	matchingTotalsSQL = ` FROM ledger_total WHERE day BETWEEN $1 AND $2 AND ` + hasKindSQL
	matchingBlocksSQL = ` FROM ledger_block WHERE day = ANY (ARRAY (SELECT DISTINCT day` + matchingTotalsSQL + `)) AND (cardinality($3) = 0 OR kinds && $3)`
	blockEntriesSQL   = `unnest(members, seqs, kinds) WITH ORDINALITY AS listed (member, seq, kind, ordinal)`
)

func (f LedgerFilter) listArguments(extra ...any) []any {
	kinds := make([]string, len(f.Kinds))
	for i, kind := range f.Kinds {
		kinds[i] = string(kind)
	}
	return append([]any{pgx.QueryExecModeCacheDescribe, int32(f.From), int32(f.To), kinds}, extra...)
}

func (s *Store) countEntries(filter LedgerFilter) func(context.Context) (int, error) {
	return db.NewCountQuery(s.DB, `SELECT coalesce(sum(entry_count), 0)::bigint`+matchingTotalsSQL, filter.listArguments()...)
}

func (s *Store) prepareLedgerQuery(ctx context.Context, filter LedgerFilter) error {
	if err := filter.Validate(); err != nil {
		return err
	}
	return s.requireCompleteTotals(ctx)
}

// blockPosition locates an entry in ledger_block. Blocks are only appended to, so it never changes.
type blockPosition struct{ Day, Block, Ordinal int32 }

type listedEntry struct {
	blockPosition
	points.Ref
}

// ListEntries returns a page of the entries that match filter, latest day first.
func (s *Store) ListEntries(ctx context.Context, filter LedgerFilter, request pagination.Request) (*points.EntryPage, error) {
	if err := s.prepareLedgerQuery(ctx, filter); err != nil {
		return nil, err
	}
	page, err := pagination.List[listedEntry, blockPosition]{
		Fetch: func(ctx context.Context, after *blockPosition, limit int) ([]listedEntry, error) {
			cursor := optional.GetOrDefault(after, blockPosition{Day: int32(filter.To) + 1})
			// Every block but the cursor's has a match.
			entries, err := db.QueryRows(ctx, s.DB, func(row pgx.CollectableRow) (e listedEntry, err error) {
				err = row.Scan(&e.Day, &e.Block, &e.Ordinal, &e.Member, &e.Seq)
				return e, err
			}, `
				SELECT day, block, ordinal, member, seq
				FROM (SELECT *`+matchingBlocksSQL+` AND (day, block) <= ($4, $5) ORDER BY day DESC, block DESC LIMIT $7::integer + 1) AS blocks, `+blockEntriesSQL+`
				WHERE `+hasKindSQL+` AND (day, block, ordinal) < ($4, $5, $6) ORDER BY day DESC, block DESC, ordinal DESC LIMIT $7`,
				filter.listArguments(cursor.Day, cursor.Block, cursor.Ordinal, limit)...)
			if err != nil {
				return nil, fmt.Errorf("list the site's ledger: %w", err)
			}
			return entries, nil
		},
		GetKey: func(e listedEntry) blockPosition { return e.blockPosition },
		Count:  s.countEntries(filter),
	}.FetchPage(ctx, request)
	if err != nil {
		return nil, err
	}
	refs, entries := make([]points.Ref, len(page.Nodes)), make([]*points.Entry, len(page.Nodes))
	for i, listed := range page.Nodes {
		refs[i] = listed.Ref
	}
	entriesByRef, err := points.LoadEntries(ctx, s.DB, refs)
	for i, ref := range refs {
		entries[i] = entriesByRef[ref]
	}
	return pagination.WithNodes(page, entries), err
}

// ExportEntries returns the entries that match filter, in chronological order within each day.
func (s *Store) ExportEntries(ctx context.Context, filter LedgerFilter, format spreadsheet.Format) (*spreadsheet.File, error) {
	if err := s.prepareLedgerQuery(ctx, filter); err != nil {
		return nil, err
	}
	entryCount, err := s.countEntries(filter)(ctx)
	if err != nil {
		return nil, fmt.Errorf("count the site's ledger entries: %w", err)
	}
	if entryCount > spreadsheet.MaxRows {
		return nil, apperror.NewBadInputError("LEDGER_EXPORT_TOO_LARGE",
			"{count} entries match, and an export holds at most {max}. Narrow from, to or kinds, or page through ledger.", entryCount, spreadsheet.MaxRows)
	}
	header := []string{"Entry", "Day", "Time (UTC)", "Member", "Kind", "Amount", "Pending amount", "Balance after", "Note", "Undoes entry"}
	return spreadsheet.BuildFile(format, formatTitle("Ledger", filter.DateRange), header, func(addRow spreadsheet.AddRowFunc) error {
		rows, err := s.DB.Query(ctx, `
			SELECT member, seq, made_on, created_at, id, e.kind, amount, coalesce(pending, 0), balance_after, note, coalesce(original_seq, 0)
			FROM (SELECT member, seq FROM (SELECT *`+matchingBlocksSQL+`) AS blocks, `+blockEntriesSQL+` WHERE `+hasKindSQL+`) AS matching
			JOIN ledger_entry e USING (member, seq) LEFT JOIN member m ON number = e.member
			ORDER BY made_on, created_at, member, seq`, filter.listArguments()...)
		if err != nil {
			return fmt.Errorf("query the site's ledger: %w", err)
		}
		var e points.Entry
		var memberID *string
		targets := []any{&e.Member, &e.Seq, &e.MadeOn, &e.CreatedAt, &memberID, &e.Kind, &e.Amount, &e.PendingAmount, &e.BalanceAfter, &e.Note, &e.OriginalSeq}
		_, err = pgx.ForEachRow(rows, targets, func() error {
			return addRow(e.ID(), e.MadeOn, e.CreatedAt.UTC(), memberID, string(e.Kind), e.Amount, e.PendingAmount, e.BalanceAfter, e.Note, e.OriginalEntryID())
		})
		return err
	})
}

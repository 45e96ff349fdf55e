package points

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/batch"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/pagination"
)

// EntryPage is a page of a ledger.
type EntryPage = pagination.Page[*Entry]

// Filter selects ledger entries. From and To apply to Entry.Date, or to MadeOn if Date is nil.
type Filter struct {
	Kinds []Kind         `json:"kinds,omitempty"`
	From  *calendar.Date `json:"first_day"`
	To    *calendar.Date `json:"last_day"`
}

func (f Filter) isEmpty() bool { return len(f.Kinds) == 0 && f.From == nil && f.To == nil }

// pageQuery selects up to Limit of a member's entries whose Seq is less than BeforeSeq.
type pageQuery struct {
	Filter
	Index        int   `json:"query_index"`
	MemberNumber int64 `json:"number"`
	BeforeSeq    int64 `json:"before"`
	Limit        int   `json:"row_limit"`
}

// Each statement takes a JSON array of pageQuery, so that one statement serves a list of members.
const (
	queryRecordSet = `json_to_recordset($1) AS q (query_index int, number bigint, before bigint, row_limit int, kinds text[], first_day int, last_day int)`
	isFilteredSQL  = `num_nonnulls(q.kinds, q.first_day, q.last_day) > 0`
	firstDaySQL    = `coalesce(q.first_day, -2147483648)`
	lastDaySQL     = `coalesce(q.last_day, 2147483647)`
	isInRangeSQL   = `member = q.number AND coalesce(date, made_on) BETWEEN ` + firstDaySQL + ` AND ` + lastDaySQL

	// These repeat the expressions of the index ledger_entry_filter, which omits the entries before firstIndexedSeqSQL.
	blockSQL           = `(seq / 128)::integer`
	firstIndexedSeqSQL = `512`
	fromIndexedEntries = `FROM ledger_entry WHERE ` + isInRangeSQL + ` AND seq < q.before AND seq / 128 >= 4 AND ` + blockSQL + ` <= q.before / 128
		AND coalesce(date, made_on) / 8 BETWEEN ` + firstDaySQL + ` / 8 AND ` + lastDaySQL + ` / 8`
	// The index does not order a block's entries, so the last block is read whole.
	newestBlocksSQL = ` ORDER BY ` + blockSQL + ` DESC FETCH FIRST (q.row_limit) ROWS WITH TIES`

	// matchingEntries are a superset of the newest row_limit matches. They come from the primary key, from the
	// index for a filter without kinds, and from the index for each kind, because ANY would not be an index condition.
	matchingEntries = `(
		(SELECT * FROM ledger_entry WHERE ` + isInRangeSQL + ` AND (q.kinds IS NULL OR kind = ANY (q.kinds))
			AND seq < least(q.before, CASE WHEN ` + isFilteredSQL + ` THEN ` + firstIndexedSeqSQL + ` END) ORDER BY seq DESC LIMIT q.row_limit)
		UNION ALL
		(SELECT * ` + fromIndexedEntries + ` AND q.kinds IS NULL AND ` + isFilteredSQL + newestBlocksSQL + `)
		UNION ALL
		SELECT of_kind.* FROM unnest(q.kinds) AS requested_kind, LATERAL (
			SELECT * ` + fromIndexedEntries + ` AND kind = requested_kind` + newestBlocksSQL + `
		) AS of_kind
	) AS ledger_entry`

	selectPages = `
		SELECT e.*, query_index FROM ` + queryRecordSet + `, LATERAL (SELECT ` + entryColumns + ` FROM ` + matchingEntries + ` ORDER BY seq DESC LIMIT q.row_limit) AS e
		ORDER BY seq DESC`
	selectCounts = `SELECT (SELECT count(*) FROM ` + matchingEntries + `) FROM ` + queryRecordSet + ` ORDER BY query_index`
)

// ListEntries returns a page of m's ledger entries that match filter, newest first.
func (l *Ledger) ListEntries(ctx context.Context, m *member.Member, filter Filter, request pagination.Request) (*EntryPage, error) {
	if filter.From != nil && filter.To != nil && *filter.To < *filter.From {
		return nil, apperror.NewBadInputError("END_BEFORE_START", "to ({end}) is before from ({start}).", filter.To, filter.From)
	}
	length, err := l.writeDueEntries(ctx, m)
	if err != nil {
		return nil, err
	}
	filter.Kinds = slices.Compact(slices.Sorted(slices.Values(filter.Kinds)))
	baseQuery := pageQuery{Filter: filter, MemberNumber: m.Number, BeforeSeq: length + 1, Limit: math.MaxInt32}
	return pagination.List[*Entry, int64]{
		Fetch: func(ctx context.Context, after *int64, limit int) ([]*Entry, error) {
			query := baseQuery
			if query.Limit = limit; after != nil {
				query.BeforeSeq = *after
			}
			return runQuery(ctx, l, l.pageQueue, query)
		},
		GetKey: func(e *Entry) int64 { return e.Seq },
		Count: func(ctx context.Context) (int, error) {
			if filter.isEmpty() {
				return int(length), nil
			}
			return runQuery(ctx, l, l.countQueue, baseQuery)
		},
	}.FetchPage(ctx, request)
}

// writeDueEntries settles m, so that the ledger sums to the
// reported balance, and returns the resulting ledger length.
func (l *Ledger) writeDueEntries(ctx context.Context, m *member.Member) (int64, error) {
	if IsSettled(m) {
		return m.LedgerLength, nil
	}
	outcome, err := newSettleCommand(m.Number).Execute(ctx, l.executor)
	return outcome.Result, err
}

// newSettleCommand returns a command whose result is the ledger's length.
func newSettleCommand(memberNumber int64) member.Command[int64] {
	return member.Command[int64]{MemberNumber: memberNumber, Decide: func(m *member.LockedMember) (int64, error) {
		Settle(m)
		return m.LedgerLength, nil
	}}
}

// runQuery submits query to queue. A filtered count may read a whole ledger, so one member's filtered queries run
// one at a time, and cannot fill the batches that other members share.
func runQuery[T any](ctx context.Context, l *Ledger, queue *batch.Queue[pageQuery, T], query pageQuery) (result T, err error) {
	if !query.isEmpty() {
		if err := l.filteredQueries.Acquire(ctx, query.MemberNumber, 1); err != nil {
			return result, fmt.Errorf("wait for the other ledger queries of member %d: %w", query.MemberNumber, err)
		}
		defer l.filteredQueries.Release(query.MemberNumber, 1)
	}
	return queue.Do(ctx, query)
}

func (l *Ledger) readPages(ctx context.Context, queries []pageQuery) ([][]*Entry, error) {
	rows, err := l.db.Query(ctx, selectPages, assignIndexes(queries))
	if err != nil {
		return nil, fmt.Errorf("query ledger pages: %w", err)
	}
	pages := make([][]*Entry, len(queries))
	var entry Entry
	var queryIndex int
	_, err = pgx.ForEachRow(rows, append(entry.getScanTargets(), &queryIndex), func() error {
		pages[queryIndex] = append(pages[queryIndex], new(entry))
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("scan ledger pages: %w", err)
	}
	return pages, nil
}

func (l *Ledger) readCounts(ctx context.Context, queries []pageQuery) ([]int, error) {
	counts, err := db.QueryRows(ctx, l.db, pgx.RowTo[int], selectCounts, assignIndexes(queries))
	if err != nil {
		return nil, fmt.Errorf("count ledger entries: %w", err)
	}
	return counts, nil
}

func assignIndexes(queries []pageQuery) []pageQuery {
	for i := range queries {
		queries[i].Index = i
	}
	return queries
}

package points

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"luckyday/db"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/testutil/pgtest"
)

// The planner's statistics describe many short ledgers, as they do on a site with one long ledger.
func TestFilteredPageOfALongLedgerReadsFewRows(t *testing.T) {
	t.Parallel()
	const entryCount, pageSize, maxRowsRead = 20_000, 10, 1_000
	ctx, database := t.Context(), pgtest.Open(t)
	_, err := database.Exec(ctx, `
		INSERT INTO ledger_entry (member, seq, amount, balance_after, created_at, date, made_on, kind, time_zone, note)
		SELECT member, seq, 1, seq, now(), CASE WHEN seq % 700 = 0 THEN 3 END, seq / 50,
			CASE WHEN seq % 700 = 0 THEN 'SIGN_IN' WHEN seq % 97 = 0 THEN 'SPEND' ELSE 'GRANT' END, 'UTC', ''
		FROM generate_series(1, 20000) AS member, generate_series(1, CASE member WHEN 1 THEN 20000 ELSE 1 END) AS seq;
		ANALYZE ledger_entry`)
	require.NoError(t, err)
	entries, err := db.QueryRows(ctx, database, scanEntry, `SELECT `+entryColumns+` FROM ledger_entry WHERE member = 1 ORDER BY seq DESC`)
	require.NoError(t, err)
	ledger := NewLedger(database, nil)

	for name, filter := range map[string]Filter{
		"no filter":         {},
		"a common kind":     {Kinds: []Kind{Grant}},
		"a rare kind":       {Kinds: []Kind{SignIn}},
		"an absent kind":    {Kinds: []Kind{Refund}},
		"several kinds":     {Kinds: []Kind{Grant, SignIn, Spend}},
		"a backdated day":   {From: new(calendar.Date(3)), To: new(calendar.Date(3))},
		"early days":        {To: new(calendar.Date(10))},
		"a wide range":      {From: new(calendar.Date(1))},
		"future days":       {From: new(calendar.Date(1_000))},
		"a kind and a date": {Kinds: []Kind{Spend}, To: new(calendar.Date(100))},
	} {
		for _, beforeSeq := range []int64{entryCount + 1, 1_283, 1_280, 515, 512, 5} {
			expected := slices.DeleteFunc(slices.Clone(entries), func(e *Entry) bool { return e.Seq >= beforeSeq || !matchesFilter(e, filter) })
			query := pageQuery{Filter: filter, MemberNumber: 1, BeforeSeq: beforeSeq, Limit: math.MaxInt32}
			counts, err := ledger.readCounts(ctx, []pageQuery{query})
			require.NoError(t, err)
			assert.Equal(t, []int{len(expected)}, counts, "%s before %d", name, beforeSeq)

			query.Limit = pageSize
			pages, err := ledger.readPages(ctx, []pageQuery{query})
			require.NoError(t, err)
			assert.Equal(t, listSeqs(expected[:min(len(expected), pageSize)]), listSeqs(pages[0]), "%s before %d", name, beforeSeq)
			assert.Less(t, countRowsRead(t, database, query), maxRowsRead, "%s before %d", name, beforeSeq)
		}
	}
}

func matchesFilter(e *Entry, filter Filter) bool {
	date := e.MadeOn
	if e.Date != nil {
		date = *e.Date
	}
	return (filter.Kinds == nil || slices.Contains(filter.Kinds, e.Kind)) && (filter.From == nil || date >= *filter.From) && (filter.To == nil || date <= *filter.To)
}

func listSeqs(entries []*Entry) (seqs []int64) {
	for _, e := range entries {
		seqs = append(seqs, e.Seq)
	}
	return seqs
}

// countRowsRead returns the number of rows of ledger_entry that PostgreSQL reads for query.
func countRowsRead(t *testing.T, database *db.DB, query pageQuery) int {
	rowCount, err := db.RunTxWithResult(t.Context(), database, func(tx *db.Tx) (int, error) {
		loadTotal := db.NewCountQuery(tx, `SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relname = 'ledger_entry'`)
		totalBefore, err := loadTotal(t.Context())
		require.NoError(t, err)
		tx.Queue(selectPages, []pageQuery{query})
		totalAfter, err := loadTotal(t.Context())
		return totalAfter - totalBefore, err
	})
	require.NoError(t, err)
	return rowCount
}

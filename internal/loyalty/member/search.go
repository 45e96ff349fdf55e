package member

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/pagination"
)

const (
	// searchTextSQL is the text whose trigrams member_search stores.
	searchTextSQL   = `lower(id COLLATE "default" || ' ' || display_name || ' ' || email || ' ' || phone)`
	containsTextSQL = `strpos(` + searchTextSQL + `, lower($1)) > 0`
	// trigramQuerySQL matches every second trigram of $1, or the trigrams that start with a shorter $1. More
	// would read more of the index for little selectivity. The text of a tsvector is quoted as a tsquery needs.
	trigramQuerySQL = `(
		SELECT string_agg(array_to_tsvector(ARRAY[substr(term, start, 3)])::text || CASE WHEN length(term) < 3 THEN ':*' ELSE '' END, '&')::tsquery
		FROM lower($1) AS term, generate_series(1, greatest(length(term) - 2, 1), 2) AS start)`
	// indexedMatchesSQL is a separate query level, so that no LIMIT or ORDER BY selects another index.
	indexedMatchesSQL = `(
		SELECT number, id FROM member WHERE number = ANY (ARRAY (SELECT member FROM member_search WHERE trigrams @@ ` + trigramQuerySQL + `)) AND ` + containsTextSQL + `
		UNION ALL
		SELECT number, id FROM member WHERE NOT is_search_indexed AND ` + containsTextSQL + ` OFFSET 0) AS matches`
	// The planner has no statistics for trigrams, and any other plan would read every row.
	forceBitmapScans = `SELECT set_config('enable_seqscan', 'off', true), set_config('enable_indexscan', 'off', true),
		set_config('jit', 'off', true), set_config('work_mem', '64MB', true)`

	// sampleSize is the number of members that a search reads in order of id before it uses the index.
	sampleSize = 2_000
)

// Page is a page of members.
type Page = pagination.Page[*Member]

// Search returns a page of the members whose id, name, email or phone contains text, ordered by id.
func (s *Store) Search(ctx context.Context, text string, request pagination.Request) (*Page, error) {
	if err := apperror.CheckText("search", text, apperror.MaxNameLength); err != nil {
		return nil, apperror.New(apperror.BadUserInput, "%v", err)
	}
	text = strings.TrimSpace(text)
	return pagination.List[*Member, string]{
		Fetch: func(ctx context.Context, after *string, limit int) ([]*Member, error) {
			if after == nil || CheckID(*after) != nil {
				after = new("")
			}
			numbers, err := s.findMatchingNumbers(ctx, text, *after, limit)
			if err != nil {
				return nil, fmt.Errorf("search members: %w", err)
			}
			return s.ListByNumbers(ctx, s.db, numbers)
		},
		GetKey: func(m *Member) string { return m.ID },
		Count: func(ctx context.Context) (int, error) {
			if text == "" {
				return db.NewCountQuery(s.db, `SELECT count(*) FROM member`)(ctx)
			}
			counts, err := s.querySearchIndex(ctx, `SELECT count(*) FROM `+indexedMatchesSQL, text)
			if err != nil {
				return 0, fmt.Errorf("count matching members: %w", err)
			}
			return int(counts[0]), nil
		},
	}.FetchPage(ctx, request)
}

// findMatchingNumbers first tries a sample, which fills the page for a common text. The index has to read
// every match in order to sort them.
func (s *Store) findMatchingNumbers(ctx context.Context, text, afterID string, limit int) ([]int64, error) {
	numbers, err := db.QueryRows(ctx, s.db, pgx.RowTo[int64], `
		SELECT number FROM (SELECT * FROM member WHERE id > $2 ORDER BY id LIMIT $4) AS sample WHERE `+containsTextSQL+` ORDER BY id LIMIT $3`,
		text, afterID, limit, sampleSize)
	if err != nil || len(numbers) == limit || text == "" {
		return numbers, err
	}
	return s.querySearchIndex(ctx, `SELECT number FROM `+indexedMatchesSQL+` WHERE id > $2 ORDER BY id LIMIT $3`, text, afterID, limit)
}

func (s *Store) querySearchIndex(ctx context.Context, query string, args ...any) ([]int64, error) {
	return db.RunTxWithResult(ctx, s.db, func(tx *db.Tx) ([]int64, error) {
		tx.Queue(forceBitmapScans)
		return db.QueryRows(ctx, tx, pgx.RowTo[int64], query, args...)
	})
}

const (
	// A search scans up to maxUnindexedMembers in a few milliseconds, so a small site never builds the index.
	maxUnindexedMembers = 5_000
	// indexBatchSize keeps each member's lock short.
	indexBatchSize      = 250
	indexBatchesPerRun  = 20
	maxNewMembersPerRun = 1_000
)

// queueRemoveFromSearchIndex deletes the trigrams of members, whom updateProfiles returns to the SearchIndexer's backlog.
func queueRemoveFromSearchIndex(tx *db.Tx, members []*Member) {
	if len(members) == 0 {
		return
	}
	tx.Queue(`DELETE FROM member_search WHERE member = ANY ($1)`, ListNumbers(members))
}

// SearchIndexer adds members to the search index in the background. A search finds them either way.
type SearchIndexer struct {
	db *db.DB
	// lastNumber is the highest member number at the previous run.
	lastNumber atomic.Int64
}

// NewSearchIndexer returns a SearchIndexer.
func NewSearchIndexer(database *db.DB) *SearchIndexer { return &SearchIndexer{db: database} }

// IndexMembers indexes a part of the backlog. It yields to a burst of new members, such as an import.
func (x *SearchIndexer) IndexMembers(ctx context.Context) error {
	var lastNumber int64
	var hasBacklog bool
	if err := x.db.QueryRow(ctx, `
		SELECT (SELECT coalesce(max(number), 0) FROM member),
			(SELECT number FROM member WHERE NOT is_search_indexed ORDER BY number OFFSET $1 LIMIT 1) IS NOT NULL`,
		pgx.QueryExecModeCacheDescribe, maxUnindexedMembers).Scan(&lastNumber, &hasBacklog); err != nil {
		return fmt.Errorf("measure the search index's backlog: %w", err)
	}
	if newMemberCount := lastNumber - x.lastNumber.Swap(lastNumber); !hasBacklog || newMemberCount > maxNewMembersPerRun {
		return nil
	}
	for range indexBatchesPerRun {
		if _, err := x.db.Exec(ctx, `
			WITH indexed AS (
				UPDATE member SET is_search_indexed = true
				WHERE number = ANY (ARRAY (SELECT number FROM member WHERE NOT is_search_indexed ORDER BY number LIMIT $1`+lockUnlessLocked+`))
				RETURNING number, trigrams_of(`+searchTextSQL+`)
			)
			INSERT INTO member_search SELECT * FROM indexed`,
			pgx.QueryExecModeCacheDescribe, indexBatchSize); err != nil {
			return fmt.Errorf("add members to the search index: %w", err)
		}
	}
	return nil
}

package gift

import (
	"context"
	"fmt"
	"math"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/points"
	"luckyday/internal/platform/optional"
	"luckyday/internal/platform/pagination"
)

// Store adds codes, and lists and fulfils awards.
type Store struct {
	db       *db.DB
	executor *member.Executor
}

// NewStore returns a Store. The caller must schedule FillPendingAwards.
func NewStore(database *db.DB, executor *member.Executor) *Store {
	return &Store{db: database, executor: executor}
}

// AwardPage is a page of awards.
type AwardPage = pagination.Page[*Award]

// ListAwards returns a page of the awards of a member, newest first.
func (s *Store) ListAwards(ctx context.Context, number int64, request pagination.Request) (*AwardPage, error) {
	return pagination.List[*Award, int64]{
		Fetch: func(ctx context.Context, after *int64, limit int) ([]*Award, error) {
			return queryAwards(ctx, s.db, `WHERE member = $1 AND seq < $2 ORDER BY seq DESC LIMIT $3`, number, optional.GetOrDefault(after, math.MaxInt64), limit)
		},
		GetKey: func(a *Award) int64 { return a.Seq },
		Count:  db.NewCountQuery(s.db, `SELECT count(*) FROM award WHERE member = $1`, number),
	}.FetchPage(ctx, request)
}

// IssuedCode is the code of an award. Only HolderID, a member id, and admins may see Code.
type IssuedCode struct {
	AwardRef
	HolderID, Code string
}

// LoadCodes returns the codes of the awards among refs that have one.
func (s *Store) LoadCodes(ctx context.Context, refs []AwardRef) (map[AwardRef]*IssuedCode, error) {
	numbers, seqs := points.SplitRefs(refs)
	codes, err := db.QueryRowsByKey(ctx, s.db.WithIndexScans(), func(c *IssuedCode) AwardRef { return c.AwardRef }, `
		SELECT member, seq, (SELECT id FROM member WHERE number = a.member), (SELECT code FROM prize_code WHERE prize_id = a.prize_id AND number = code_number)
		FROM award a `+points.JoinRefsSQL+`WHERE code_number IS NOT NULL`, numbers, seqs)
	if err != nil {
		return nil, fmt.Errorf("load the codes of %d awards: %w", len(refs), err)
	}
	return codes, nil
}

// CountPendingAwards returns the number of pending awards of each of prizeIDs.
func CountPendingAwards(ctx context.Context, q db.Querier, prizeIDs []int64) (map[int64]int, error) {
	return countAwards(ctx, q, prizeIDs, isPendingSQL)
}

// CountUnclaimedAwards returns the number of unclaimed awards of each of prizeIDs.
func CountUnclaimedAwards(ctx context.Context, q db.Querier, prizeIDs []int64) (map[int64]int, error) {
	return countAwards(ctx, q, prizeIDs, isUnclaimedSQL)
}

func countAwards(ctx context.Context, q db.Querier, prizeIDs []int64, conditionSQL string) (map[int64]int, error) {
	counts, err := db.QueryMap[int64, int](ctx, q, `SELECT prize_id, count(*) FROM award a WHERE prize_id = ANY ($1) AND `+conditionSQL+` GROUP BY 1`, prizeIDs)
	if err != nil {
		return nil, fmt.Errorf("count the awards of %d prizes: %w", len(prizeIDs), err)
	}
	return counts, nil
}

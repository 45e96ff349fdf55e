package cohortgift

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/platform/optional"
	"luckyday/internal/platform/pagination"
)

// SkipReason is why a member did not receive all of a gift.
type SkipReason string

// SkipReason values.
const (
	Suspended          SkipReason = "SUSPENDED"
	Erased             SkipReason = "ERASED"
	FreezeLimitReached SkipReason = "FREEZE_LIMIT_REACHED"
	PointsOverflow     SkipReason = "POINTS_OVERFLOW"
)

// Skip records a member who received none of a job's gift or, if Partial, only some of it.
type Skip struct {
	JobID, MemberNumber int64
	Reason              SkipReason
	Partial             bool
}

// SkipPage is a page of skips.
type SkipPage = pagination.Page[*Skip]

var insertSkips = db.NewBulkInsert("cohort_gift_skip", "",
	db.NewColumn("cohort_gift_id", "bigint", func(s *Skip) int64 { return s.JobID }),
	db.NewColumn("member", "bigint", func(s *Skip) int64 { return s.MemberNumber }),
	db.NewColumn("reason", "text", func(s *Skip) string { return string(s.Reason) }),
	db.NewColumn("partial", "boolean", func(s *Skip) bool { return s.Partial }),
)

// ListSkips returns a page of the skips that job has counted, by ascending member number.
func (s *Store) ListSkips(ctx context.Context, job *Job, request pagination.Request) (*SkipPage, error) {
	return pagination.List[*Skip, int64]{
		Fetch: func(ctx context.Context, after *int64, limit int) ([]*Skip, error) {
			skips, err := db.QueryRows(ctx, s.db, pgx.RowToAddrOfStructByPos[Skip], `
				SELECT cohort_gift_id, member, reason, partial FROM cohort_gift_skip
				WHERE cohort_gift_id = $1 AND member > $2 AND member <= $3 ORDER BY member LIMIT $4`,
				job.ID, optional.GetOrDefault(after, 0), job.AfterMember, limit)
			if err != nil {
				return nil, fmt.Errorf("list skips of cohort gift %d: %w", job.ID, err)
			}
			return skips, nil
		},
		GetKey: func(skip *Skip) int64 { return skip.MemberNumber },
		Count:  func(context.Context) (int, error) { return job.SkippedCount + job.PartialCount, nil },
	}.FetchPage(ctx, request)
}

// Package cohortgift gives a gift to every member of a cohort, as a background job.
//
// A job stores its members as a bitmap, and a cursor into it. Each batch advances the cursor in the
// transaction that pays the batch, under the job's row lock, so no crash and no second worker can pay a
// member twice or leave one out.
package cohortgift

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/uptrace/bun"

	"luckyday/db"
	"luckyday/internal/loyalty/cohort"
	"luckyday/internal/loyalty/gift"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/idempotency"
	"luckyday/internal/platform/pagination"
	"luckyday/internal/platform/settings"
)

// Status is the state of a Job.
type Status string

// Status values.
const (
	Running   Status = "RUNNING"
	Completed Status = "COMPLETED"
	Cancelled Status = "CANCELLED"
)

// Job is one row of cohort_gift, without its bitmap.
type Job struct {
	bun.BaseModel `bun:"table:cohort_gift"`

	ID          int64 `bun:",pk,autoincrement"`
	Title       string
	Gift        gift.Gift `bun:"embed:gift_"`
	Status      Status
	MemberCount int
	// AfterMember is the last member number that the job has visited.
	AfterMember int64
	// GivenCount includes PartialCount.
	GivenCount, PartialCount, SkippedCount int
	CreatedAt                              time.Time
	FinishedAt                             *time.Time
}

// Page is a page of jobs.
type Page = pagination.Page[*Job]

// Store starts, runs and reads jobs.
type Store struct {
	db      *db.DB
	members *member.Store
	cohorts *cohort.Store
}

// NewStore returns a Store.
func NewStore(database *db.DB, members *member.Store, cohorts *cohort.Store) *Store {
	return &Store{db: database, members: members, cohorts: cohorts}
}

// Start stores a job for the members who match filter now. RunJobs pays them.
func (s *Store) Start(ctx context.Context, filter cohort.Filter, title string, memberGift gift.Gift, request idempotency.Request) (*Job, error) {
	numbers := roaring.New()
	if err := s.cohorts.ForEachMember(ctx, filter, func(number int64, _ int) error {
		numbers.Add(uint32(number))
		return nil
	}); err != nil {
		return nil, err
	}
	job := &Job{Title: strings.TrimSpace(title), Gift: memberGift, Status: Running, MemberCount: int(numbers.GetCardinality())}
	return db.RunTxWithResult(ctx, s.db, func(tx *db.Tx) (*Job, error) {
		_, err := request.InsertOnce(ctx, tx, "giveCohortGift", job, &job.ID, func() error { return insertJob(ctx, tx, job, numbers) })
		return job, err
	})
}

func insertJob(ctx context.Context, tx *db.Tx, job *Job, numbers *roaring.Bitmap) error {
	if err := errors.Join(apperror.CheckName("title", job.Title), job.Gift.Validate(ctx, tx, "gift")); err != nil {
		return err
	}
	if numbers.IsEmpty() {
		return apperror.NewInvalidInputError("filter", "COHORT_WITHOUT_MEMBERS", "No member matches filter.")
	}
	numbers.RunOptimize()
	encodedNumbers, err := numbers.ToBytes()
	if err != nil {
		return fmt.Errorf("encode %d member numbers: %w", job.MemberCount, err)
	}
	if _, err := tx.NewInsert().Model(job).Value("members", "?", encodedNumbers).Value("created_at", settings.CalendarTimeSQL).
		Returning("id, created_at").Exec(ctx); err != nil {
		return fmt.Errorf("insert cohort gift: %w", err)
	}
	return nil
}

// finishJobSQL gives job $1 the status $2, unless it has finished.
const finishJobSQL = `
	UPDATE cohort_gift SET status = $2, members = NULL, finished_at = ` + settings.CalendarTimeSQL + ` WHERE id = $1 AND status = 'RUNNING'`

// Cancel stops job id. It waits for a batch that is in progress, so the returned counts are final.
func (s *Store) Cancel(ctx context.Context, id int64) (*Job, error) {
	if _, err := s.db.Exec(ctx, finishJobSQL, id, Cancelled); err != nil {
		return nil, fmt.Errorf("cancel cohort gift %d: %w", id, err)
	}
	job, err := s.Get(ctx, id)
	if err == nil && job == nil {
		err = apperror.NewNotFoundError("cohortGiftId", "cohort gift")
	}
	return job, err
}

// Get returns job id, or nil if it does not exist.
func (s *Store) Get(ctx context.Context, id int64) (*Job, error) {
	var jobs []*Job
	if err := s.db.NewSelect().Model(&jobs).Where("id = ?", id).Scan(ctx); err != nil {
		return nil, fmt.Errorf("load cohort gift %d: %w", id, err)
	}
	return db.GetFirst(jobs, nil)
}

// List returns a page of all jobs, newest first.
func (s *Store) List(ctx context.Context, request pagination.Request) (*Page, error) {
	return pagination.NewListByDescendingID(func(job *Job) int64 { return job.ID }, func() *bun.SelectQuery {
		return s.db.NewSelect().Model((*Job)(nil))
	}).FetchPage(ctx, request)
}

package cohortgift

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/loyalty/gift"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/points"
)

const (
	// batchSize bounds the members that one transaction locks, and so how long a sign-in of theirs waits.
	batchSize = 500
	// maxActiveJobs bounds the jobs that are run in round robin. Later jobs wait for them.
	maxActiveJobs = 100
)

// RunJobs pays a batch of each running job in turn, until none can advance. It may run concurrently with itself.
func (s *Store) RunJobs(ctx context.Context) error {
	for {
		ids, err := db.QueryRows(ctx, s.db, pgx.RowTo[int64], `SELECT id FROM cohort_gift WHERE status = 'RUNNING' ORDER BY id LIMIT $1`, maxActiveJobs)
		if err != nil {
			return fmt.Errorf("list running cohort gifts: %w", err)
		}
		var jobErrs []error
		hasAnyAdvanced := false
		for _, id := range ids {
			startedAt := time.Now()
			hasAdvanced, err := db.RunTxWithResult(ctx, s.db, func(tx *db.Tx) (bool, error) { return s.payBatch(ctx, tx, id) })
			if err != nil && !db.IsLockTimeout(err) {
				jobErrs = append(jobErrs, fmt.Errorf("pay a batch of cohort gift %d: %w", id, err))
			}
			hasAnyAdvanced = hasAnyAdvanced || hasAdvanced
			// A duty cycle of one half leaves capacity for requests, and backs off as the database slows down.
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-time.After(time.Since(startedAt)):
			}
		}
		if !hasAnyAdvanced {
			return errors.Join(jobErrs...)
		}
	}
}

// payBatch pays the next members of job id. It returns false if the job has finished, or another worker holds it.
func (s *Store) payBatch(ctx context.Context, tx *db.Tx, id int64) (hasAdvanced bool, err error) {
	// Without a timeout, a member locked by a long import would keep the rest of the batch locked too.
	tx.Queue(`SET LOCAL lock_timeout = '100ms'`)
	job := &Job{ID: id}
	if err := tx.NewSelect().Model(job).WherePK().Where("status = ?", Running).For("NO KEY UPDATE SKIP LOCKED").Scan(ctx); db.IsNoRows(err) {
		return false, nil
	} else if err != nil {
		return false, fmt.Errorf("lock job: %w", err)
	}
	numbers, isLast, err := job.loadNextNumbers(ctx, tx)
	if err != nil {
		return false, err
	}
	commands := make([]member.Command[*Skip], len(numbers))
	for i, number := range numbers {
		commands[i] = member.Command[*Skip]{MemberNumber: number, Decide: job.payMember}
	}
	outcomes, err := member.ExecuteInTx(ctx, s.members, tx, commands...)
	if err != nil {
		return false, err
	}
	var skips []*Skip
	for i, outcome := range outcomes {
		skip := outcome.Result
		if outcome.Member == nil {
			skip = &Skip{JobID: id, MemberNumber: numbers[i], Reason: Erased}
		}
		if skip != nil {
			skips = append(skips, skip)
		}
		job.countMember(numbers[i], skip)
	}
	insertSkips.Queue(tx, skips)
	tx.Queue(`UPDATE cohort_gift SET after_member = $2, given_count = $3, partial_count = $4, skipped_count = $5 WHERE id = $1`,
		id, job.AfterMember, job.GivenCount, job.PartialCount, job.SkippedCount)
	if isLast {
		tx.Queue(finishJobSQL, id, Completed)
	}
	return true, nil
}

// loadNextNumbers returns up to batchSize of the job's member numbers that are greater than AfterMember.
func (j *Job) loadNextNumbers(ctx context.Context, tx *db.Tx) (numbers []int64, isLast bool, err error) {
	var encodedNumbers []byte
	if err := tx.QueryRow(ctx, `SELECT members FROM cohort_gift WHERE id = $1`, j.ID).Scan(&encodedNumbers); err != nil {
		return nil, false, fmt.Errorf("load member numbers: %w", err)
	}
	bitmap := roaring.New()
	if _, err := bitmap.FromBuffer(encodedNumbers); err != nil {
		return nil, false, fmt.Errorf("decode member numbers: %w", err)
	}
	remaining := bitmap.Iterator()
	remaining.AdvanceIfNeeded(uint32(j.AfterMember) + 1)
	for len(numbers) < batchSize && remaining.HasNext() {
		numbers = append(numbers, int64(remaining.Next()))
	}
	return numbers, !remaining.HasNext(), nil
}

// payMember pays m, and returns a Skip unless m received the whole gift. It never rejects the command,
// because that would roll back the batch.
func (j *Job) payMember(m *member.LockedMember) (*Skip, error) {
	newSkip := func(reason SkipReason, isPartial bool) *Skip {
		return &Skip{JobID: j.ID, MemberNumber: m.Number, Reason: reason, Partial: isPartial}
	}
	isWithinLimit := points.CheckEarningLimit(m, j.Gift.Points) == nil
	switch {
	case m.Suspended:
		return newSkip(Suspended, false), nil
	case !isWithinLimit:
		return newSkip(PointsOverflow, false), nil
	}
	receipt, err := gift.Pay(m, gift.Payment{Gift: j.Gift, Source: gift.Source{Kind: gift.SourceCohort, ID: j.ID, Title: j.Title}, LedgerKind: points.CohortGift})
	if err != nil || receipt.FreezeCount == j.Gift.Freezes {
		return nil, err
	}
	received := j.Gift
	received.Freezes = receipt.FreezeCount
	return newSkip(FreezeLimitReached, !received.IsEmpty()), nil
}

// countMember advances the cursor to number, and counts that member. skip is nil if they received the whole gift.
func (j *Job) countMember(number int64, skip *Skip) {
	j.AfterMember = number
	switch {
	case skip == nil:
		j.GivenCount++
	case skip.Partial:
		j.GivenCount++
		j.PartialCount++
	default:
		j.SkippedCount++
	}
}

package webhook

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/points"
	"luckyday/internal/loyalty/rules"
	"luckyday/internal/platform/journal"
)

const (
	reviewBatchSize = 1000
	// commitDelay is how long a timer waits for a request that arrived before it was due to commit.
	commitDelay = 30 * time.Second
	// settleTimeout bounds the wait for members that another transaction holds. Their timers stay due.
	settleTimeout = 5 * time.Second

	// lockTimersSQL serializes all reviews, on every instance.
	lockTimersSQL = `SELECT pg_advisory_xact_lock('member_timer'::regclass::oid::bigint)`
)

// Scheduler creates the events that no request causes: see timedTypes. While a webhook subscribes to
// one, each member has a timer, which is reset after every change to the member and whenever it is due.
// Otherwise the Scheduler reads and writes nothing but the settings.
type Scheduler struct {
	Webhooks *Store
	Members  *member.Store
	Rules    *rules.Store
	Ledger   *points.Ledger
}

// ConsumeEvents is the journal.Consumer that reviews the members of events.
func (s *Scheduler) ConsumeEvents(ctx context.Context, tx *db.Tx, events []journal.Event) error {
	deleteErasedTimers(tx, events)
	if review, err := s.newReview(ctx, tx); review == nil {
		return err
	}
	// The settings are read again under the lock, so that no timer is reset from older ones.
	tx.Queue(lockTimersSQL)
	review, err := s.newReview(ctx, tx)
	if review == nil {
		return err
	}
	var numbers []int64
	for _, event := range events {
		if event.Member != 0 {
			numbers = append(numbers, event.Member)
		}
	}
	slices.Sort(numbers)
	for batch := range slices.Chunk(slices.Compact(numbers), reviewBatchSize) {
		if err := review.reviewNumbers(ctx, tx, batch); err != nil {
			return err
		}
	}
	return nil
}

// EnqueueDueEvents reviews the members whose timers are due, and then all members if the settings that
// timers depend on have changed.
func (s *Scheduler) EnqueueDueEvents(ctx context.Context) error {
	if review, err := s.newReview(ctx, s.Webhooks.db); review == nil {
		return err
	}
	var cursor timerCursor
	return errors.Join(s.reviewBatches(ctx, cursor.reviewDueBatch), s.reviewBatches(ctx, reviewScanBatch))
}

// reviewBatches calls reviewBatch in one transaction after another, until it reports that no more remain.
func (s *Scheduler) reviewBatches(ctx context.Context, reviewBatch func(context.Context, *db.Tx, *timerReview) (hasMore bool, err error)) error {
	var settleErr error
	for hasMore := true; hasMore; {
		var review *timerReview
		if err := s.Webhooks.db.RunTx(ctx, func(tx *db.Tx) (err error) {
			tx.Queue(lockTimersSQL)
			if review, err = s.newReview(ctx, tx); review != nil {
				hasMore, err = reviewBatch(ctx, tx, review)
			}
			return err
		}); err != nil || review == nil {
			return err
		}
		if err := s.settleLedgers(ctx, review.unsettledMembers); err != nil {
			settleErr = fmt.Errorf("settle ledgers: %w", err)
		}
	}
	return settleErr
}

// settleLedgers writes the outstanding ledger entries of members, each of which is a PointsChanged event.
func (s *Scheduler) settleLedgers(ctx context.Context, members []*member.Member) error {
	ctx, cancel := context.WithTimeout(ctx, settleTimeout)
	defer cancel()
	var group errgroup.Group
	for _, m := range members {
		group.Go(func() error { return s.Ledger.WriteScheduledEntries(ctx, m) })
	}
	return group.Wait()
}

// timerCursor is the last timer reviewed. An unsettled member's timer stays due, and must not be read again.
type timerCursor struct {
	DueAt  time.Time
	Member int64
}

func (c *timerCursor) reviewDueBatch(ctx context.Context, tx *db.Tx, review *timerReview) (hasMore bool, err error) {
	dueBy := review.snapshot.Now()
	if !review.Webhooks.settings.Site.Sandbox {
		dueBy = dueBy.Add(-commitDelay)
	}
	timers, err := db.QueryRows(ctx, tx, pgx.RowToStructByPos[timerCursor], `
		SELECT due_at, member FROM member_timer WHERE due_at <= $1 AND (due_at, member) > ($2, $3) ORDER BY due_at, member LIMIT $4`,
		dueBy, c.DueAt, c.Member, reviewBatchSize)
	if err != nil {
		return false, fmt.Errorf("list due member timers: %w", err)
	}
	if len(timers) == 0 {
		return false, nil
	}
	numbers := make([]int64, len(timers))
	for i, timer := range timers {
		numbers[i], *c = timer.Member, timer
	}
	return len(timers) == reviewBatchSize, review.reviewNumbers(ctx, tx, numbers)
}

// reviewScanBatch continues the scan of all members, which is stored, so that it resumes after a restart.
func reviewScanBatch(ctx context.Context, tx *db.Tx, review *timerReview) (hasMore bool, err error) {
	fingerprint := review.computeFingerprint()
	var afterMember *int64
	switch err := tx.QueryRow(ctx, `SELECT after_member FROM member_timer_scan WHERE fingerprint = $1`, fingerprint).Scan(&afterMember); {
	case db.IsNoRows(err):
		afterMember = new(int64)
	case err != nil:
		return false, fmt.Errorf("load member timer scan: %w", err)
	case afterMember == nil:
		return false, nil
	}
	members, err := review.Members.ListAfter(ctx, tx, *afterMember, reviewBatchSize)
	if err != nil {
		return false, err
	}
	if afterMember = nil; len(members) == reviewBatchSize {
		afterMember = &members[len(members)-1].Number
	}
	tx.Queue(`
		INSERT INTO member_timer_scan (fingerprint, after_member) VALUES ($1, $2)
		ON CONFLICT (only_row) DO UPDATE SET fingerprint = $1, after_member = $2`, fingerprint, afterMember)
	return afterMember != nil, review.reviewMembers(ctx, tx, members)
}

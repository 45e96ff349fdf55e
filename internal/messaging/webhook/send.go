package webhook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"luckyday/db"
	"luckyday/internal/messaging/notification"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/outbox"
)

const (
	// Deliveries are batched into jobs, so that a burst of sign-ins creates few outbox rows and Kafka
	// records.
	maxDeliveriesPerJob = 100
	maxRequestsPerJob   = 8
	maxJobsPerWebhook   = 4
	recordTimeout       = 10 * time.Second
	// The jobs of a paused webhook run every pausedPollInterval, to end once their deliveries are pruned.
	pausedPollInterval = 15 * time.Minute
)

type job struct {
	Webhook    int64   `json:"webhook"`
	Deliveries []int64 `json:"deliveries"`
}

func (j job) queueStateChange(tx *db.Tx, from, to notification.State) {
	tx.Queue(`UPDATE webhook_delivery SET state = $3 WHERE id = ANY ($1) AND state = $2`, j.Deliveries, from, to)
}

// handleJob posts the deliveries of job that are still pending, so a retry does not repeat accepted
// ones.
func (s *Store) handleJob(ctx context.Context, job job) error {
	w, err := s.Get(ctx, job.Webhook)
	if w == nil {
		return err
	}
	// Order by attempts, so that a delivery that always breaks the connection cannot starve the
	// others.
	deliveries, err := db.QueryRows(ctx, s.db, pgx.RowToAddrOfStructByName[Delivery], `
		SELECT * FROM webhook_delivery WHERE id = ANY ($1) ORDER BY attempts, id`, job.Deliveries)
	if err != nil {
		return fmt.Errorf("load deliveries: %w", err)
	}
	deliveries = filterPending(deliveries)
	if len(deliveries) == 0 {
		return nil
	}
	if err := s.checkEndpointReady(ctx, w); err != nil {
		return err
	}
	memberIDs, err := loadMemberIDs(ctx, s.db, deliveries)
	if err != nil {
		return err
	}
	for _, d := range deliveries {
		if d.isForErasedMember(memberIDs) {
			d.State = notification.Skipped
			d.Detail, d.Cause = notification.DescribeError(errMemberErased)
		}
	}
	bodies, err := s.encodeBodies(ctx, deliveries, memberIDs)
	if err != nil {
		return err
	}
	signers, err := w.newSigners()
	if err != nil {
		return err
	}

	failure := s.postDeliveries(ctx, w.URL, signers, filterPending(deliveries), bodies)
	if err := s.recordAttempts(ctx, deliveries); err != nil {
		return err
	}
	failed := filterPending(deliveries)
	switch {
	case len(failed) == 0:
		return nil
	case errors.Is(failure.err, errGone):
		if err := s.disableGoneWebhook(ctx, w); err != nil {
			return err
		}
		return outbox.NewRescheduleError(time.Now())
	case errors.Is(failure.err, errPrivateAddress) || errors.Is(failure.err, errReservedAddress):
		return outbox.NewPermanentError(failure.err)
	case failure.isThrottled() && failure.retryAfter > 0:
		if _, err := s.db.Exec(ctx, `UPDATE webhook SET retry_at = greatest(retry_at, now() + $3) WHERE id = $1 AND url = $2`, w.ID, w.URL, failure.retryAfter); err != nil {
			return fmt.Errorf("store Retry-After of webhook %d: %w", w.ID, err)
		}
	}
	if failure.isThrottled() && len(failed) < len(deliveries) {
		// A rate limit may admit a batch in more parts than the job has attempts. Progress bounds the runs.
		return outbox.NewRescheduleError(time.Now().Add(outbox.AddJitter(max(failure.retryAfter, time.Second))))
	}
	firstErr := failed[0].Cause.NewError(failed[0].Detail)
	return outbox.NewRetryAfterError(fmt.Errorf("%d of %d deliveries failed: %w", len(failed), len(job.Deliveries), firstErr), failure.retryAfter)
}

// checkEndpointReady returns an error that reschedules the job while w is paused or its endpoint's
// Retry-After has not passed.
func (s *Store) checkEndpointReady(ctx context.Context, w *Webhook) error {
	delay := pausedPollInterval
	if w.Enabled {
		if err := s.db.QueryRow(ctx, `SELECT coalesce((SELECT retry_at - now() FROM webhook WHERE id = $1), '0')`, w.ID).Scan(&delay); err != nil {
			return fmt.Errorf("load Retry-After of webhook %d: %w", w.ID, err)
		}
	}
	if delay <= 0 {
		return nil
	}
	return outbox.NewRescheduleError(time.Now().Add(outbox.AddJitter(delay)))
}

func queueRetryAfterReset(tx *db.Tx, webhookID int64) {
	tx.Queue(`UPDATE webhook SET retry_at = NULL WHERE id = $1 AND retry_at IS NOT NULL`, webhookID)
}

func filterPending(deliveries []*Delivery) []*Delivery {
	return slices.DeleteFunc(slices.Clone(deliveries), func(d *Delivery) bool { return d.State != notification.Pending })
}

// postDeliveries posts deliveries concurrently and sets the result of each attempt on its Delivery.
// After an endpoint failure it starts no more requests, because waiting for each to time out would take
// minutes. It returns that failure, or else any failed result with a Retry-After.
func (s *Store) postDeliveries(ctx context.Context, url string, signers []*standard.Webhook, deliveries []*Delivery, bodies map[*Delivery][]byte) postResult {
	queue := make(chan *Delivery, len(deliveries))
	for _, d := range deliveries {
		queue <- d
	}
	close(queue)
	var endpointFailure, deferredResult atomic.Pointer[postResult]
	var workers sync.WaitGroup
	for range min(maxRequestsPerJob, len(deliveries)) {
		workers.Go(func() {
			for d := range queue {
				if failure := endpointFailure.Load(); failure != nil {
					d.Detail, d.Cause = notification.DescribeError(failure.err)
					continue
				}
				startTime := time.Now()
				result := s.postSigned(ctx, url, signers, d.MessageID(), bodies[d])
				s.metrics.ObserveAttempt("webhook", startTime, result.err, result.isThrottled())
				d.applyResult(result)
				if result.isEndpointFailure() {
					endpointFailure.Store(&result)
				} else if result.err != nil && result.retryAfter > 0 {
					deferredResult.Store(&result)
				}
			}
		})
	}
	workers.Wait()
	return *cmp.Or(endpointFailure.Load(), deferredResult.Load(), &postResult{})
}

func (d *Delivery) applyResult(result postResult) {
	d.Attempts++
	d.AttemptedAt, d.ResponseStatus = new(time.Now()), nil
	if result.status != 0 {
		d.ResponseStatus = &result.status
	}
	if d.Detail, d.Cause = notification.DescribeError(result.err); result.err == nil {
		d.State = notification.Sent
	}
}

var updateDeliveries = db.NewBulkUpdate("webhook_delivery",
	db.NewColumn("id", "bigint", func(d *Delivery) int64 { return d.ID }),
	db.NewColumn("state", "text", func(d *Delivery) string { return string(d.State) }),
	db.NewColumn("attempts", "integer", func(d *Delivery) int32 { return int32(d.Attempts) }),
	db.NewColumn("attempted_at", "timestamptz", func(d *Delivery) *time.Time { return d.AttemptedAt }),
	db.NewColumn("response_status", "integer", func(d *Delivery) *int { return d.ResponseStatus }),
	db.NewColumn("detail", "text", func(d *Delivery) string { return d.Detail }),
	db.NewColumn("cause", "jsonb", func(d *Delivery) *apperror.Cause { return d.Cause }),
)

// recordAttempts stores the state of deliveries. It ignores the cancellation of ctx, so that a
// delivery accepted during shutdown is not sent again.
func (s *Store) recordAttempts(ctx context.Context, deliveries []*Delivery) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
	defer cancel()
	err := s.db.RunTx(ctx, func(tx *db.Tx) error {
		tx.Queue(`SELECT ` + db.ForceIndexScansSQL)
		updateDeliveries.Queue(tx, deliveries)
		return nil
	})
	if err != nil {
		return fmt.Errorf("record delivery attempts: %w", err)
	}
	return nil
}

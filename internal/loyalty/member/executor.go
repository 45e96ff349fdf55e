package member

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/batch"
	"luckyday/internal/platform/idempotency"
)

// A request that meets a lock is retried with exponential backoff until lockWaitTimeout.
const (
	initialRetryDelay = time.Millisecond
	maxRetryDelay     = 100 * time.Millisecond
	lockWaitTimeout   = 30 * time.Second
)

var errMemberLocked = errors.New("another transaction holds the member")

type requestQueue = batch.Queue[*request, response]

// Executor is the batched executor: concurrent commands share one transaction. See Command.Execute.
type Executor struct {
	store *Store
	// blockingQueue runs the requests with mayBlock, so that their lock waits do not delay mainQueue.
	mainQueue, blockingQueue *requestQueue
	// sharedRowQueues maps a Table to the queue of the requests whose first shared row is in it. Concurrent
	// requests for one shared row then delay neither sign-ins nor another feature.
	sharedRowQueues  sync.Map
	newBlockingQueue func() *requestQueue
}

// NewExecutor returns an Executor that calls onBatch with the size of each batch.
func NewExecutor(store *Store, onBatch func(size int)) *Executor {
	runBatch := func(ctx context.Context, tx *db.Tx, requests []*request) ([]response, error) {
		onBatch(len(requests))
		return (&unitOfWork{store: store, tx: tx}).run(ctx, requests)
	}
	// Bisecting repeats a lock wait, so mainQueue does not search for the request that caused one.
	newBlockingQueue := func() *requestQueue { return batch.NewTxQueue(store.db, runBatch, func(error) bool { return false }) }
	return &Executor{
		store: store, mainQueue: batch.NewTxQueue(store.db, runBatch, isContended), blockingQueue: newBlockingQueue(), newBlockingQueue: newBlockingQueue,
	}
}

func (e *Executor) selectQueue(r *request) *requestQueue {
	switch {
	case len(r.sharedRows) > 0:
		queue, exists := e.sharedRowQueues.Load(r.sharedRows[0].table)
		if !exists {
			queue, _ = e.sharedRowQueues.LoadOrStore(r.sharedRows[0].table, e.newBlockingQueue())
		}
		return queue.(*requestQueue)
	case r.mayBlock:
		return e.blockingQueue
	}
	return e.mainQueue
}

func (e *Executor) execute(ctx context.Context, r *request) response {
	for retryDelay := initialRetryDelay; time.Since(r.arrivedAt) < lockWaitTimeout; retryDelay = min(2*retryDelay, maxRetryDelay) {
		result, err := e.selectQueue(r).Do(ctx, r)
		if err != nil {
			result = response{err: err}
		}
		if !isContended(result.err) {
			return result
		}
		select {
		case <-ctx.Done():
			return response{err: ctx.Err()}
		case <-time.After(retryDelay):
		}
	}
	return response{err: apperror.New(apperror.Unavailable, "The member is held by a long change, such as an import. Try again in a moment.")}
}

// isContended reports whether err means that a request had no effect because of another transaction:
// a lock, a deadlock, or concurrent insertion of the same member or idempotency key.
func isContended(err error) bool {
	const uniqueViolation, lockNotAvailable, deadlock = "23505", "55P03", "40P01"
	pgErr, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return errors.Is(err, errMemberLocked)
	}
	return pgErr.Code == lockNotAvailable || pgErr.Code == deadlock ||
		pgErr.Code == uniqueViolation && (pgErr.ConstraintName == "member_id_key" || pgErr.ConstraintName == idempotency.PrimaryKeyName)
}

// Package batch coalesces concurrent requests into one database round trip. It uses no timer: a
// request runs immediately if a worker is idle, and requests that arrive while all workers are busy
// form the next batch.
package batch

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"luckyday/internal/platform/apperror"
)

const (
	// MaxSize is the maximum number of requests in one batch.
	MaxSize = 500
	// MaxPending is the maximum number of queued requests. Further requests are rejected immediately.
	MaxPending = 10_000

	maxWorkers   = 2
	batchTimeout = 20 * time.Second
)

// errBisect is returned by processBatch to have each half of its inputs processed separately.
var errBisect = errors.New("the batch was rolled back and must be bisected")

// Queue batches requests of type In, each with a result of type Out.
type Queue[In, Out any] struct {
	processBatch func(context.Context, []In) ([]Out, error)

	mu            sync.Mutex
	pending       []*call[In, Out]
	activeWorkers int
}

type call[In, Out any] struct {
	input  In
	output Out
	err    error
	done   chan struct{}
}

// New creates a Queue. processBatch must return one result per input, in order, or an error that fails
// the whole batch.
func New[In, Out any](processBatch func(context.Context, []In) ([]Out, error)) *Queue[In, Out] {
	return &Queue[In, Out]{processBatch: processBatch}
}

// Do submits input and waits for its result. If ctx is done first, the request may still be processed.
func (q *Queue[In, Out]) Do(ctx context.Context, input In) (Out, error) {
	var zero Out
	c := &call[In, Out]{input: input, done: make(chan struct{})}
	q.mu.Lock()
	switch {
	case q.activeWorkers < maxWorkers:
		q.activeWorkers++
		q.mu.Unlock()
		// Running on the caller's goroutine saves an uncontended request two context switches.
		q.executeCalls([]*call[In, Out]{c})
		if calls := q.dequeueBatch(); calls != nil {
			go q.drainPending(calls)
		}
		return c.output, c.err
	case len(q.pending) >= MaxPending:
		q.mu.Unlock()
		return zero, apperror.New(apperror.Unavailable, "The server is overloaded. Try again in a moment.")
	}
	q.pending = append(q.pending, c)
	q.mu.Unlock()

	select {
	case <-c.done:
		return c.output, c.err
	case <-ctx.Done():
		return zero, ctx.Err()
	}
}

func (q *Queue[In, Out]) drainPending(calls []*call[In, Out]) {
	for ; calls != nil; calls = q.dequeueBatch() {
		q.executeCalls(calls)
	}
}

// dequeueBatch removes and returns up to MaxSize pending calls. If there are none, it returns nil and
// releases the worker slot.
func (q *Queue[In, Out]) dequeueBatch() []*call[In, Out] {
	q.mu.Lock()
	defer q.mu.Unlock()
	calls := q.pending
	switch {
	case len(calls) == 0:
		q.activeWorkers--
	case len(calls) > MaxSize:
		calls, q.pending = calls[:MaxSize], calls[MaxSize:]
	default:
		q.pending = nil
	}
	return calls
}

func (q *Queue[In, Out]) executeCalls(calls []*call[In, Out]) {
	inputs := make([]In, len(calls))
	for i, c := range calls {
		inputs[i] = c.input
	}
	outputs, err := q.runWithRecovery(inputs)
	if errors.Is(err, errBisect) {
		q.executeCalls(calls[:len(calls)/2])
		q.executeCalls(calls[len(calls)/2:])
		return
	}
	for i, c := range calls {
		if c.err = err; err == nil {
			c.output = outputs[i]
		}
		close(c.done)
	}
}

// runWithRecovery calls processBatch and converts a panic to an error. Its context is independent of
// every request's, so one cancelled caller does not cancel the batch.
func (q *Queue[In, Out]) runWithRecovery(inputs []In) (outputs []Out, err error) {
	defer recoverAsError(&err)
	ctx, cancel := context.WithTimeout(context.Background(), batchTimeout)
	defer cancel()
	return q.processBatch(ctx, inputs)
}

// recoverAsError must be deferred. It stores a panic in err.
func recoverAsError(err *error) {
	if recovered := recover(); recovered != nil {
		*err = fmt.Errorf("panic in a batch: %v\n%s", recovered, debug.Stack())
	}
}

package engine

import (
	"context"
	"runtime"
	"time"

	"golang.org/x/sync/singleflight"
	"golang.org/x/time/rate"

	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/fairshare"
)

const (
	// A response of up to unbudgetedResponseBytes is bounded by the number of connections, like a small body.
	unbudgetedResponseBytes   = 64 << 10
	callerResponseBudgetBytes = 32 << 20
	responseBudgetBytes       = 4 * callerResponseBudgetBytes

	forcedCollectionInterval = 500 * time.Millisecond
	// cleanupTimeout is how long to wait, after a collection, for its cleanups to run.
	cleanupTimeout = time.Second
)

var errUnreadResponses = apperror.New(apperror.RateLimited, "Too many large answers are waiting to be read. Read them first, or ask for fewer fields.")

// responseBudget bounds the bytes of finished responses. Any number of socket queues, snapshots and caches
// may share one response, so its bytes are released when it is garbage collected.
type responseBudget struct {
	bytes             *fairshare.Semaphore[shareKey]
	collections       singleflight.Group
	collectionLimiter *rate.Limiter
}

func newResponseBudget() *responseBudget {
	return &responseBudget{
		bytes:             fairshare.NewSemaphore[shareKey](responseBudgetBytes, callerResponseBudgetBytes),
		collectionLimiter: rate.NewLimiter(rate.Every(forcedCollectionInterval), 1),
	}
}

// reserveBuffer charges owner for buffer until it is unreachable. It returns false if the budget is exhausted.
func (b *responseBudget) reserveBuffer(ctx context.Context, owner shareKey, buffer []byte) bool {
	size := min(int64(cap(buffer)), callerResponseBudgetBytes)
	if !b.bytes.TryAcquire(owner, size) {
		// The budget may be held by responses that were sent but not yet collected.
		<-b.collections.DoChan("", func() (any, error) {
			time.Sleep(b.collectionLimiter.Reserve().Delay())
			runtime.GC()
			return nil, nil
		})
		ctx, cancel := context.WithTimeout(ctx, cleanupTimeout)
		defer cancel()
		if b.bytes.Acquire(ctx, owner, size) != nil {
			return false
		}
	}
	runtime.AddCleanup(&buffer[0], func(size int64) { b.bytes.Release(owner, size) }, size)
	return true
}

// encodeLargeResult encodes a large result once, and charges it to the response budget.
func (o *Operation) encodeLargeResult(ctx context.Context, result *Result) error {
	if len(result.Data) <= unbudgetedResponseBytes {
		return nil
	}
	encoded := result.EncodeJSON()
	dataEnd := len(encoded) - len("}")
	result.encoded, result.Data = encoded, encoded[dataEnd-len(result.Data):dataEnd]
	return o.reserveBuffer(ctx, encoded)
}

// reserveBuffer charges o's caller for buffer, unless it is staff.
func (o *Operation) reserveBuffer(ctx context.Context, buffer []byte) error {
	if !o.caller.IsStaff() && !o.engine.responseBudget.reserveBuffer(ctx, o.owner, buffer) {
		return errUnreadResponses
	}
	return nil
}

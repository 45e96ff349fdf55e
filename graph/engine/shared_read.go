package engine

import (
	"context"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"github.com/vektah/gqlparser/v2/ast"

	"luckyday/internal/access/auth"
)

const (
	// sharedReadTTL limits how long a superseded response, which may name an erased person, stays in memory.
	sharedReadTTL = 10 * time.Second

	maxSharedReadCount = 10_000
	maxSharedReadBytes = 1 << 20
	// sharedReadBudgetBytes is below callerResponseBudgetBytes, which cached responses count against.
	sharedReadBudgetBytes = 16 << 20
)

// getPublicBoardKey returns the board's key if o is a query for one board, whose response is the same for
// every caller who is not staff.
func (o *Operation) getPublicBoardKey() (boardKey string, ok bool) {
	if o.Kind() != ast.Query || len(o.definition.SelectionSet) != 1 || len(o.requiredRoles) > 0 || o.caller.IsStaff() {
		return "", false
	}
	field, isField := o.definition.SelectionSet[0].(*ast.Field)
	if !isField || field.Name != "board" {
		return "", false
	}
	boardKey, ok = field.ArgumentMap(o.variables)["key"].(string)
	return boardKey, ok
}

// executeShared returns the response that identical queries share for the board's current version. An
// execution starts after its version was read, so the response is at least as new as that version.
func (o *Operation) executeShared(ctx context.Context, boardKey string) Result {
	e := o.engine
	version, err := e.LoadBoardVersion(ctx, boardKey)
	if err != nil {
		return e.BuildErrorResult(ctx, err)
	}
	if version == "" {
		return o.executeAs(ctx, o.caller)
	}
	key := sharedReadKey{o.BuildStreamKey(), version}
	read, isNew := e.sharedReads.getOrAdd(key)
	if isNew {
		// The execution is not canceled with this request, because others may be waiting for it.
		read.owner = o.owner
		e.sharedReads.finishRead(key, read, o.executeAs(context.WithoutCancel(ctx), auth.Caller{}))
		return read.result
	}
	e.metrics.sharedReads.Inc()
	select {
	case <-read.done:
	case <-ctx.Done():
		return e.BuildErrorResult(ctx, ctx.Err())
	}
	// The first caller's exhausted share must not fail another caller's request.
	if len(read.result.Errors) > 0 && read.owner != o.owner {
		return o.executeAs(ctx, o.caller)
	}
	return read.result
}

type sharedReadKey struct {
	StreamKey
	boardVersion string
}

type sharedRead struct {
	// done is closed once owner and result are set.
	done   chan struct{}
	owner  shareKey
	result Result
	// size and expiry are set while the finished read is cached.
	size   int
	expiry *time.Timer
}

// sharedReadCache holds running and finished reads, and evicts the least recently used.
type sharedReadCache struct {
	mu         sync.Mutex
	reads      *simplelru.LRU[sharedReadKey, *sharedRead]
	totalBytes int
}

func newSharedReadCache() *sharedReadCache {
	c := &sharedReadCache{}
	c.reads, _ = simplelru.NewLRU(maxSharedReadCount, func(_ sharedReadKey, read *sharedRead) { // Fails only for a size below 1.
		if read.expiry != nil {
			read.expiry.Stop()
			c.totalBytes -= read.size
		}
	})
	return c
}

// getOrAdd returns the read for key. If it is new, the caller must call finishRead.
func (c *sharedReadCache) getOrAdd(key sharedReadKey) (read *sharedRead, isNew bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	read, exists := c.reads.Get(key)
	if !exists {
		read = &sharedRead{done: make(chan struct{})}
		c.reads.Add(key, read)
	}
	return read, !exists
}

// finishRead passes result to the waiting requests, and caches it unless it has errors or is too large.
func (c *sharedReadCache) finishRead(key sharedReadKey, read *sharedRead, result Result) {
	c.mu.Lock()
	defer c.mu.Unlock()
	read.result = result
	close(read.done)
	if cached, _ := c.reads.Peek(key); cached != read {
		return
	}
	size := len(result.Data) + len(key.variables) + len(key.boardVersion)
	if len(result.Errors) > 0 || size > maxSharedReadBytes {
		c.reads.Remove(key)
		return
	}
	read.size, read.expiry = size, time.AfterFunc(sharedReadTTL, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.reads.Remove(key)
	})
	for c.totalBytes += size; c.totalBytes > sharedReadBudgetBytes; {
		c.reads.RemoveOldest()
	}
}

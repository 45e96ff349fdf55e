// Package ratelimit implements a fixed-window rate limit per caller. It counts in memory and synchronizes
// high counts through Redis in the background, so no request waits for Redis.
package ratelimit

import (
	"context"
	"strconv"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/redis/go-redis/v9"

	"luckyday/internal/platform/cache"
)

const (
	// Window is the period to which a limit applies. Windows are aligned to the wall clock, so all
	// instances use the same boundaries.
	Window = 10 * time.Second

	syncInterval = 200 * time.Millisecond
	// A caller's count is synchronized once it exceeds limit/syncThresholdDivisor, so a burst of members
	// who each send a few requests causes no Redis traffic.
	syncThresholdDivisor = 20
	// Callers beyond maxCallers in one window are not counted, which bounds memory.
	maxCallers = 1 << 20
)

// Limiter counts requests per caller. It is safe for concurrent use.
type Limiter struct {
	redis *cache.Redis
	now   func() time.Time

	mu          sync.Mutex
	window      int64
	counts      map[uint64]requestCount
	pendingSync map[uint64]struct{}
}

// requestCount is a caller's usage in the current window: the total last read from Redis, and the local
// usage since then.
type requestCount struct{ synced, unsynced int32 }

// New returns a Limiter. redis may be nil; otherwise limits apply across instances while Run is running.
func New(redis *cache.Redis) *Limiter { return &Limiter{redis: redis, now: time.Now} }

// ConsumeQuota adds amount to the count of the caller identified by kind and id, and returns 0. If that
// would exceed limit, it consumes nothing and returns the time until the window ends.
func (l *Limiter) ConsumeQuota(kind, id string, amount, limit int) time.Duration {
	callerHash := xxhash.Sum64String(kind) ^ xxhash.Sum64String(id)*31
	now := l.now().UnixNano()

	l.mu.Lock()
	defer l.mu.Unlock()
	if window := now / int64(Window); window != l.window {
		l.window, l.counts, l.pendingSync = window, map[uint64]requestCount{}, map[uint64]struct{}{}
	}
	count, isTracked := l.counts[callerHash]
	total := int(count.synced+count.unsynced) + amount
	if total > limit {
		return Window - time.Duration(now)%Window
	}
	if isTracked || len(l.counts) < maxCallers {
		count.unsynced += int32(amount)
		l.counts[callerHash] = count
		if l.redis != nil && total > limit/syncThresholdDivisor {
			l.pendingSync[callerHash] = struct{}{}
		}
	}
	return 0
}

// Run synchronizes counts with the other instances until ctx is canceled.
func (l *Limiter) Run(ctx context.Context) {
	if l.redis == nil {
		return
	}
	ticker := time.NewTicker(syncInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			l.syncCounts(ctx)
		}
	}
}

func (l *Limiter) syncCounts(ctx context.Context) {
	window, unsynced := l.takeUnsyncedCounts()
	if len(unsynced) == 0 {
		return
	}
	totals := make(map[uint64]*redis.IntCmd, len(unsynced))
	succeeded := l.redis.TryCommands(ctx, func(ctx context.Context, client redis.UniversalClient) error {
		pipe := client.Pipeline()
		for callerHash, amount := range unsynced {
			key := l.redis.BuildKey("rate", strconv.FormatInt(window, 36), strconv.FormatUint(callerHash, 36))
			totals[callerHash] = pipe.IncrBy(ctx, key, int64(amount))
			pipe.Expire(ctx, key, 2*Window)
		}
		_, err := pipe.Exec(ctx)
		return err
	})

	l.mu.Lock()
	defer l.mu.Unlock()
	if !succeeded || l.window != window {
		return
	}
	for callerHash, amount := range unsynced {
		count := l.counts[callerHash]
		// After Redis loses its data, its total is lower than the local one.
		l.counts[callerHash] = requestCount{synced: max(int32(totals[callerHash].Val()), count.synced+amount), unsynced: count.unsynced - amount}
	}
}

func (l *Limiter) takeUnsyncedCounts() (window int64, unsynced map[uint64]int32) {
	l.mu.Lock()
	defer l.mu.Unlock()
	unsynced = make(map[uint64]int32, len(l.pendingSync))
	for callerHash := range l.pendingSync {
		unsynced[callerHash] = l.counts[callerHash].unsynced
	}
	clear(l.pendingSync)
	return l.window, unsynced
}

package ratelimit

import (
	"crypto/rand"
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"luckyday/internal/platform/cache"
	"luckyday/internal/testutil/servertest"
)

// newLimiterWithClock returns a Limiter that reads the current time from *now.
func newLimiterWithClock(now *time.Time, redis *cache.Redis) *Limiter {
	limiter := New(redis)
	limiter.now = func() time.Time { return *now }
	return limiter
}

func TestLimitResetsAfterWindow(t *testing.T) {
	t.Parallel()
	now := time.Unix(1003, 0)
	limiter := newLimiterWithClock(&now, nil)

	require.Zero(t, limiter.ConsumeQuota("member", "ada", 9, 10))
	require.Equal(t, 7*time.Second, limiter.ConsumeQuota("member", "ada", 2, 10))
	require.Zero(t, limiter.ConsumeQuota("member", "ada", 1, 10), "a rejected request consumes no quota")
	require.Zero(t, limiter.ConsumeQuota("member", "bo", 10, 10))
	require.Zero(t, limiter.ConsumeQuota("address", "ada", 10, 10))

	now = now.Add(7 * time.Second)
	require.Zero(t, limiter.ConsumeQuota("member", "ada", 10, 10))
}

func TestInstancesSyncCountsAboveThreshold(t *testing.T) {
	t.Parallel()
	redis, err := cache.Open(servertest.GetSharedRedisURL(t), false, rand.Text(), slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	t.Cleanup(redis.Close)
	now := time.Now()
	first, second := newLimiterWithClock(&now, redis), newLimiterWithClock(&now, redis)

	require.Zero(t, first.ConsumeQuota("member", "ada", 60, 100))
	require.Zero(t, first.ConsumeQuota("member", "bo", 5, 100))
	require.Len(t, first.pendingSync, 1, "a caller below the threshold is not synchronized")
	first.syncCounts(t.Context())
	require.Zero(t, second.ConsumeQuota("member", "ada", 30, 100))
	second.syncCounts(t.Context())

	require.NotZero(t, second.ConsumeQuota("member", "ada", 11, 100))
	require.Zero(t, second.ConsumeQuota("member", "ada", 10, 100))
}

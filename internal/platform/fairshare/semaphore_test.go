package fairshare

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBacklogOfOneKeyDoesNotDelayAnother(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := NewSemaphore[string](4, 2)
		require.True(t, s.TryAcquire("ada", 2))
		var waiters sync.WaitGroup
		for range 10 {
			waiters.Go(func() {
				assert.NoError(t, s.Acquire(t.Context(), "ada", 2))
				s.Release("ada", 2)
			})
		}
		synctest.Wait()

		require.True(t, s.TryAcquire("bo", 2))
		require.False(t, s.TryAcquire("cy", 1), "the total capacity is in use")

		s.Release("ada", 2)
		s.Release("bo", 2)
		waiters.Wait()
		require.Empty(t, s.shares)
	})
}

func TestCanceledAcquireHoldsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := NewSemaphore[string](1, 1)
		require.True(t, s.TryAcquire("ada", 1))
		ctx, cancel := context.WithCancel(t.Context())
		var waiters sync.WaitGroup
		for _, key := range []string{"ada", "bo"} {
			waiters.Go(func() { assert.ErrorIs(t, s.Acquire(ctx, key, 1), context.Canceled) })
		}
		synctest.Wait()
		cancel()
		waiters.Wait()

		s.Release("ada", 1)
		require.Empty(t, s.shares)
		require.True(t, s.TryAcquire("bo", 1))
	})
}

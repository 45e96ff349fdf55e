package batch_test

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/batch"
)

func TestQueueBatchesPendingRequestsAndRejectsOverflow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const workerCount = 2
		release, batchSizes := make(chan struct{}), make(chan int, 100)
		queue := batch.New(func(_ context.Context, numbers []int) ([]int, error) {
			<-release
			batchSizes <- len(numbers)
			return numbers, nil
		})
		var callers sync.WaitGroup
		for number := range workerCount + batch.MaxPending {
			callers.Go(func() {
				result, err := queue.Do(t.Context(), number)
				assert.NoError(t, err)
				assert.Equal(t, number, result)
			})
		}
		synctest.Wait()

		_, err := queue.Do(t.Context(), 0)
		require.True(t, apperror.HasCode(err, apperror.Unavailable), err)

		close(release)
		callers.Wait()
		require.Len(t, batchSizes, workerCount+batch.MaxPending/batch.MaxSize)
	})
}

func TestPanicReleasesWorker(t *testing.T) {
	queue := batch.New(func(_ context.Context, divisors []int) ([]int, error) { return []int{6 / divisors[0]}, nil })
	for range 3 {
		_, err := queue.Do(t.Context(), 0)
		require.ErrorContains(t, err, "divide by zero")
	}
	result, err := queue.Do(t.Context(), 2)
	require.NoError(t, err)
	require.Equal(t, 3, result)
}

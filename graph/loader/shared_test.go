package loader_test

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"luckyday/graph/loader"
)

func TestSharedBatchesAcrossScopesAndCachesWithinOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const scopeCount, aliasCount, workerCount = 50, 3, 2
		var shared loader.Shared[int, int]
		release, batchSizes := make(chan struct{}), make(chan int, scopeCount*aliasCount)
		squareOddKeys := func(_ context.Context, keys []int) (map[int]int, error) {
			<-release
			batchSizes <- len(keys)
			squares := map[int]int{}
			for _, key := range keys {
				if key%2 == 1 {
					squares[key] = key * key
				}
			}
			return squares, nil
		}
		var callers sync.WaitGroup
		for key := range scopeCount {
			ctx := loader.WithScope(t.Context())
			callers.Go(func() {
				for range aliasCount {
					value, err := shared.Load(ctx, key, squareOddKeys)
					assert.NoError(t, err)
					assert.Equal(t, key%2*key*key, value)
				}
			})
		}
		synctest.Wait()
		close(release)
		callers.Wait()

		require.Len(t, batchSizes, workerCount+1)
		require.Equal(t, scopeCount, <-batchSizes+<-batchSizes+<-batchSizes)
	})
}

package loader

import (
	"context"
	"maps"
	"slices"
	"sync"

	"luckyday/internal/platform/batch"
)

// Shared batches one kind of lookup across all requests, with no timer. It suits a short query that most
// requests make once, where Load would make one query for each. The zero value is ready to use.
type Shared[K comparable, V any] struct {
	initOnce sync.Once
	queue    *batch.Queue[K, V]
}

// Load returns the value for key, or the zero value if fetch omits key. The value may be shared with other
// requests, and is cached in the scope of ctx, so aliases of one field occupy one slot of the queue.
//
// Only the fetch of the first call is ever used, so it must not capture a request's state. Its keys are distinct.
func (s *Shared[K, V]) Load(ctx context.Context, key K, fetch func(context.Context, []K) (map[K]V, error)) (V, error) {
	s.initOnce.Do(func() {
		s.queue = batch.New(func(ctx context.Context, keys []K) ([]V, error) {
			distinctKeys := make(map[K]struct{}, len(keys))
			for _, key := range keys {
				distinctKeys[key] = struct{}{}
			}
			valuesByKey, err := fetch(ctx, slices.Collect(maps.Keys(distinctKeys)))
			values := make([]V, len(keys))
			for i, key := range keys {
				values[i] = valuesByKey[key]
			}
			return values, err
		})
	})
	return LoadOnce(ctx, sharedKey[K, V]{s, key}, func() (V, error) { return s.queue.Do(ctx, key) })
}

type sharedKey[K comparable, V any] struct {
	loader *Shared[K, V]
	key    K
}

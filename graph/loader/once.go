package loader

import (
	"context"
	"sync"
)

// LoadOnce calls fetch once per key in the scope of ctx, and caches the result. Unlike Load, it does not
// wait to collect a batch.
func LoadOnce[K comparable, V any](ctx context.Context, key K, fetch func() (V, error)) (V, error) {
	type cachedResult struct {
		once  sync.Once
		value V
		err   error
	}
	stored, _ := ctx.Value(scopeKey{}).(*sync.Map).LoadOrStore(key, new(cachedResult))
	result := stored.(*cachedResult)
	result.once.Do(func() { result.value, result.err = fetch() })
	return result.value, result.err
}

// Package loader batches the lookups made by the nodes of a list, so that a list of any length needs one
// query.
package loader

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/vikstrous/dataloadgen"
)

// batchWindow is how long a batch collects keys after its first lookup.
const batchWindow = time.Millisecond

type scopeKey struct{}

// WithScope returns a context with a new set of loaders. Loaded values are cached for the lifetime of the
// scope, so it must cover at most one mutation field, one query or one subscription event.
func WithScope(ctx context.Context) context.Context {
	return context.WithValue(ctx, scopeKey{}, new(sync.Map))
}

// Load returns the value for key, or the zero value if fetch omits key. Calls with the same name are
// batched, so name must be unique to fetch.
func Load[K comparable, V any](ctx context.Context, name string, key K, fetch func(context.Context, []K) (map[K]V, error)) (V, error) {
	scope := ctx.Value(scopeKey{}).(*sync.Map)
	cachedLoader, ok := scope.Load(name)
	if !ok {
		cachedLoader, _ = scope.LoadOrStore(name, dataloadgen.NewMappedLoader(fetch, dataloadgen.WithWait(batchWindow)))
	}
	value, err := cachedLoader.(*dataloadgen.Loader[K, V]).Load(ctx, key)
	if errors.Is(err, dataloadgen.ErrNotFound) {
		err = nil
	}
	return value, err
}

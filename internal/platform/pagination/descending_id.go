package pagination

import (
	"context"

	"github.com/uptrace/bun"
)

// NewListByDescendingID returns a List of a query's rows in descending id order. newQuery must return
// a new query on each call.
func NewListByDescendingID[T any](getID func(T) int64, newQuery func() *bun.SelectQuery) List[T, int64] {
	return List[T, int64]{
		GetKey: getID,
		Fetch: func(ctx context.Context, after *int64, limit int) (nodes []T, err error) {
			pageQuery := newQuery().Order("id DESC").Limit(int64(limit))
			if after != nil {
				pageQuery.Where("id < ?", *after)
			}
			err = pageQuery.Scan(ctx, &nodes)
			return nodes, err
		},
		Count: func(ctx context.Context) (int, error) {
			count, err := newQuery().Count(ctx)
			return int(count), err
		},
	}
}

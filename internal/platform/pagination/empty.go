package pagination

import "context"

// NewEmptyList returns a List with no nodes. It still validates requests, whose cursors have type K.
func NewEmptyList[T, K any]() List[T, K] {
	return List[T, K]{
		Fetch: func(context.Context, *K, int) ([]T, error) { return nil, nil },
		Count: func(context.Context) (int, error) { return 0, nil },
	}
}

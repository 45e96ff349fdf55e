package idempotency

import (
	"context"

	"luckyday/db"
)

// ExecuteOnceIfKeyed is ExecuteOnce for an optional key. If key is nil, it always calls write.
func ExecuteOnceIfKeyed[T any](ctx context.Context, tx *db.Tx, scope string, key *string, input any, write func() (T, error)) (T, error) {
	if key == nil {
		return write()
	}
	return ExecuteOnce(ctx, tx, scope, *key, input, write)
}

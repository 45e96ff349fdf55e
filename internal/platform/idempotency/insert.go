package idempotency

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
)

// Request identifies a mutation whose idempotency key is optional.
type Request struct {
	// Key is nil if the caller sent none.
	Key *string
	// Input is the mutation's whole input, whose JSON a retry must repeat.
	Input any
}

// canonicalizeInput converts input to maps, which encode with sorted keys. The inputs are generated from
// the schema, so reordering its fields would otherwise change their hashes.
func canonicalizeInput(input any) (canonical any, err error) {
	encoded, err := json.Marshal(input)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	err = decoder.Decode(&canonical)
	return canonical, err
}

// InsertOnce calls insert, which must store the bun model row and set *id, its primary key. If r.Key was
// already used in scope, it loads the row of that first call into row instead, and returns true.
func (r Request) InsertOnce(ctx context.Context, tx *db.Tx, scope string, row any, id *int64, insert func() error) (isRetry bool, err error) {
	if r.Key == nil {
		return false, insert()
	}
	input, err := canonicalizeInput(r.Input)
	if err != nil {
		return false, fmt.Errorf("encode input of scope %q: %w", scope, err)
	}
	isRetry = true
	*id, err = ExecuteOnce(ctx, tx, scope, *r.Key, input, func() (int64, error) {
		isRetry = false
		err := insert()
		return *id, err
	})
	if err != nil || !isRetry {
		return false, err
	}
	if err := tx.NewSelect().Model(row).WherePK().Scan(ctx); db.IsNoRows(err) {
		return false, apperror.NewUserError(apperror.NotFound, "NOT_FOUND", "What this key created has since been deleted.").WithFieldPath("idempotencyKey")
	} else if err != nil {
		return false, fmt.Errorf("load row %d of scope %q: %w", *id, scope, err)
	}
	return true, nil
}

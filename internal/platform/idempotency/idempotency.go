// Package idempotency lets a client retry a write without applying it twice. A key commits atomically
// with its write, so a rejected write does not consume it.
package idempotency

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
)

// KeyReused is the user error code for a key that was already used with different input.
const KeyReused apperror.Code = "IDEMPOTENCY_KEY_REUSED"

// PrimaryKeyName is the constraint that fails if two transactions insert the same Record.
const PrimaryKeyName = "idempotency_key_pkey"

// ID identifies a client's key within its scope. It is a hash, because a key often contains a
// member's id or address, and is retained after erasure.
type ID = [16]byte

// Key is a client's idempotency key and the input that was sent with it.
type Key struct {
	ID        ID
	InputHash int64
}

// NewKey validates clientKey and hashes it with scope. The hash of input's JSON is stored
// permanently, so that encoding may not change.
func NewKey(scope, clientKey string, input any) (Key, error) {
	if err := apperror.CheckName("idempotencyKey", clientKey); err != nil {
		return Key{}, err
	}
	encodedInput, err := json.Marshal(input)
	if err != nil {
		return Key{}, fmt.Errorf("encode idempotent input of type %T: %w", input, err)
	}
	keyHash, inputHash := sha256.Sum256([]byte(clientKey)), sha256.Sum256(encodedInput)
	scopedHash := sha256.Sum256(append(keyHash[:], scope...))
	return Key{ID: ID(scopedHash[:]), InputHash: int64(binary.BigEndian.Uint64(inputHash[:]))}, nil
}

// Record is a key that has been used.
type Record struct {
	Key
	// MemberNumber is the member that the write applied to, or 0.
	MemberNumber int64
	// Result is JSON. It is stored permanently, so it should contain only ids.
	Result []byte
}

// Replay decodes r.Result into result, or returns a KeyReused user error if key has other input.
func (r *Record) Replay(key Key, result any) error {
	if r.InputHash != key.InputHash {
		return apperror.NewUserError(KeyReused, "IDEMPOTENCY_KEY_REUSED",
			"This key was used with other input. Use a new key for a new request.").WithFieldPath("idempotencyKey")
	}
	return json.Unmarshal(r.Result, result)
}

// LoadRecords returns the records that exist among ids.
func LoadRecords(ctx context.Context, q db.Querier, ids []ID) (map[ID]*Record, error) {
	records, err := db.QueryRowsByKey(ctx, q, func(r *Record) ID { return r.ID },
		`SELECT id, input_hash, coalesce(member, 0), result FROM idempotency_key WHERE id = ANY ($1)`, ids)
	if err != nil {
		return nil, fmt.Errorf("load %d idempotency keys: %w", len(ids), err)
	}
	return records, nil
}

// InsertRecords stores records that LoadRecords did not find. See PrimaryKeyName.
var InsertRecords = db.NewBulkInsert("idempotency_key", "",
	db.NewColumn("id", "uuid", func(r *Record) ID { return r.ID }),
	db.NewColumn("input_hash", "bigint", func(r *Record) int64 { return r.InputHash }),
	db.NewColumn("member", "bigint", func(r *Record) int64 { return r.MemberNumber }),
	db.NewColumn("result", "json", func(r *Record) []byte { return r.Result }),
)

// ExecuteOnce calls write unless clientKey was already used in scope, in which case it replays the
// stored result. It is for a transaction that serves one request; member commands use member.DecideOnce.
func ExecuteOnce[T any](ctx context.Context, tx *db.Tx, scope, clientKey string, input any, write func() (T, error)) (T, error) {
	var result T
	key, err := NewKey(scope, clientKey, input)
	if err != nil {
		return result, err
	}
	// A concurrent call with the same key blocks on this INSERT until the first transaction ends.
	tag, err := tx.Exec(ctx, `INSERT INTO idempotency_key (id, input_hash) VALUES ($1, $2) ON CONFLICT DO NOTHING`, key.ID, key.InputHash)
	if err != nil {
		return result, fmt.Errorf("insert idempotency key: %w", err)
	}
	if tag.RowsAffected() == 0 {
		records, err := LoadRecords(ctx, tx, []ID{key.ID})
		if err == nil {
			err = records[key.ID].Replay(key, &result)
		}
		return result, err
	}

	if result, err = write(); err != nil {
		return result, err
	}
	encodedResult, err := json.Marshal(result)
	tx.Queue(`UPDATE idempotency_key SET result = $2 WHERE id = $1`, key.ID, encodedResult)
	return result, err
}

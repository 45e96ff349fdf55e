package auth

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/uptrace/bun"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/idempotency"
	"luckyday/internal/platform/pagination"
	"luckyday/internal/platform/pubsub"
)

// keyPrefix distinguishes an API key from a JWT, for this server and for secret scanners.
const keyPrefix = "ldk_"

// The bounds on retries of Create. They keep a leaked idempotency key from yielding secrets later.
const (
	maxRetrySecrets = 10
	retryWindow     = 15 * time.Minute
)

// Scope is a permission granted to an API key.
type Scope string

// The scopes.
const (
	ScopeAdmin    Scope = "ADMIN"
	ScopePoints   Scope = "POINTS"
	ScopeCheckIns Scope = "CHECK_INS"
	ScopeHost     Scope = "HOST"
	ScopeReadOnly Scope = "READ_ONLY"
	ScopeSupport  Scope = "SUPPORT"
	ScopeGrowth   Scope = "GROWTH"
)

var scopeRoles = map[Scope]Role{
	ScopeAdmin: RoleAdmin, ScopePoints: RolePoints, ScopeCheckIns: RoleCheckIns, ScopeHost: RoleHost,
	ScopeReadOnly: RoleReader, ScopeSupport: RoleSupport | RoleReader, ScopeGrowth: RoleGrowth | RoleReader,
}

// ListScopes returns the scopes that correspond to c.Roles. An admin token has ScopeAdmin.
func (c Caller) ListScopes() []Scope {
	scopes := []Scope{ScopeAdmin, ScopePoints, ScopeCheckIns, ScopeHost, ScopeReadOnly, ScopeSupport, ScopeGrowth}
	return slices.DeleteFunc(scopes, func(s Scope) bool { return c.Roles&scopeRoles[s] != scopeRoles[s] })
}

// Key is a revocable credential for a backend, or for a member of staff.
type Key struct {
	bun.BaseModel `bun:"table:api_key"`

	ID         int64 `bun:",pk,autoincrement"`
	Name       string
	SecretHash []byte
	Scopes     []Scope   `bun:",array"`
	CreatedAt  time.Time `bun:",nullzero"`
	ExpiresAt  *time.Time
	RevokedAt  *time.Time
	Pairing    *Pairing `bun:"type:jsonb,nullzero"`
	// RetrySecretHashes are the hashes of the secrets that retries of Create returned.
	RetrySecretHashes [][]byte `bun:",array,nullzero"`
}

// KeyPage is a page of keys.
type KeyPage = pagination.Page[*Key]

// KeyStore creates, verifies and revokes API keys.
type KeyStore struct {
	db  *db.DB
	hub *pubsub.Hub

	mu    sync.RWMutex
	cache map[[sha256.Size]byte]cachedKey
}

// NewKeyStore returns a KeyStore. Revocations on other instances take effect only while Run is running.
func NewKeyStore(database *db.DB, hub *pubsub.Hub) *KeyStore {
	return &KeyStore{db: database, hub: hub, cache: map[[sha256.Size]byte]cachedKey{}}
}

// Create returns a new key and its secret, which is not stored. A retry returns the same key with an
// additional secret, because the caller may hold either reply. The secret is nil if that key was revoked,
// is older than retryWindow or has had maxRetrySecrets retries.
func (k *KeyStore) Create(ctx context.Context, key Key, request idempotency.Request) (*Key, *string, error) {
	secret := new(keyPrefix + rand.Text())
	hash := sha256.Sum256([]byte(*secret))
	key.SecretHash, key.Scopes = hash[:], slices.Compact(slices.Sorted(slices.Values(key.Scopes)))
	// Only the key's creator can retry, so that no other admin can obtain a secret that acts under its name.
	caller := GetCaller(ctx)
	request.Input = []any{request.Input, caller.MemberID, caller.KeyID}
	err := k.db.RunTx(ctx, func(tx *db.Tx) error {
		isRetry, err := request.InsertOnce(ctx, tx, "createApiKey", &key, &key.ID, func() error {
			if err := key.validate(ctx, tx); err != nil {
				return err
			}
			if err := tx.NewInsert().Model(&key).Returning("*").Scan(ctx); err != nil {
				return fmt.Errorf("insert API key: %w", err)
			}
			return nil
		})
		if !isRetry {
			return err
		}
		tag, err := tx.Exec(ctx, `
			UPDATE api_key SET retry_secret_hashes = array_append(retry_secret_hashes, $2)
			WHERE id = $1 AND revoked_at IS NULL AND coalesce(cardinality(retry_secret_hashes), 0) < $3 AND created_at > now() - $4::interval`,
			key.ID, hash[:], maxRetrySecrets, retryWindow)
		if err != nil {
			return fmt.Errorf("add secret to API key %d: %w", key.ID, err)
		}
		if tag.RowsAffected() == 0 {
			secret = nil
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	return &key, secret, nil
}

func (k *Key) validate(ctx context.Context, q db.Querier) error {
	if err := apperror.CheckName("name", k.Name); err != nil {
		return err
	}
	if len(k.Scopes) == 0 {
		return apperror.NewInvalidInputError("scopes", "NO_SCOPES", "Give the key at least one scope.")
	}
	if k.ExpiresAt != nil && !k.ExpiresAt.After(time.Now()) {
		return apperror.NewInvalidInputError("expiresAt", "EXPIRY_IN_PAST", "expiresAt must be in the future, by the real clock.")
	}
	if k.Pairing == nil {
		return nil
	}
	if !slices.Equal(k.Scopes, []Scope{ScopeHost}) {
		return apperror.NewInvalidInputError("scopes", "PAIRING_NEEDS_HOST_SCOPE", "A paired key must have the HOST scope and no other.")
	}
	var activityExists bool
	if err := q.QueryRow(ctx, `SELECT EXISTS (SELECT FROM activity WHERE id = $1)`, k.Pairing.ActivityID).Scan(&activityExists); err != nil {
		return fmt.Errorf("find activity %d: %w", k.Pairing.ActivityID, err)
	}
	if !activityExists {
		return apperror.NewNotFoundError("activityId", "activity").WithFieldPath("pairing")
	}
	return nil
}

// Revoke permanently revokes the key with the given id and closes the connections that use it. It is
// idempotent.
func (k *KeyStore) Revoke(ctx context.Context, id int64) (*Key, error) {
	key := &Key{ID: id}
	err := k.db.NewUpdate().Model(key).Set("revoked_at = coalesce(revoked_at, now())").WherePK().Returning("*").Scan(ctx)
	if db.IsNoRows(err) {
		return nil, apperror.NewNotFoundError("apiKeyId", "API key")
	}
	if err != nil {
		return nil, fmt.Errorf("revoke API key %d: %w", id, err)
	}
	k.evictKeys([]int64{id})
	k.hub.Publish(ctx, revocationTopic)
	return key, nil
}

// List returns a page of keys, newest first.
func (k *KeyStore) List(ctx context.Context, request pagination.Request) (*KeyPage, error) {
	return pagination.NewListByDescendingID(func(key *Key) int64 { return key.ID }, func() *bun.SelectQuery {
		return k.db.NewSelect().Model((*Key)(nil))
	}).FetchPage(ctx, request)
}

package auth

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/optional"
	"luckyday/internal/platform/pubsub"
)

// revocationPollInterval bounds how long a key revoked on another instance stays valid here if the pubsub
// hint is lost.
const revocationPollInterval = time.Second

var (
	revocationTopic = pubsub.NewTopic("keys", "revoked")

	errUnknownKey = apperror.New(apperror.Unauthenticated, "The API key is unknown or was revoked.")
	errExpiredKey = apperror.New(apperror.Unauthenticated, "The API key has expired.")
)

// cachedKey is a key that this instance has verified, cached so that later requests need no query.
type cachedKey struct {
	Session
	revoke context.CancelFunc
}

func (k *KeyStore) verifyKey(ctx context.Context, secret string) (Session, error) {
	hash := sha256.Sum256([]byte(secret))
	k.mu.RLock()
	cached, ok := k.cache[hash]
	k.mu.RUnlock()
	session := cached.Session
	if !ok {
		var err error
		if session, err = k.loadKey(ctx, hash); err != nil {
			return Session{}, err
		}
	}
	if !session.ExpiresAt.IsZero() && !session.ExpiresAt.After(time.Now()) {
		return Session{}, errExpiredKey
	}
	return session, nil
}

func (k *KeyStore) loadKey(ctx context.Context, hash [sha256.Size]byte) (Session, error) {
	var key Key
	err := k.db.QueryRow(ctx, `
		SELECT id, scopes, expires_at, pairing FROM api_key
		WHERE (secret_hash = $1 OR retry_secret_hashes @> ARRAY[$1]) AND revoked_at IS NULL`,
		hash[:]).Scan(&key.ID, &key.Scopes, &key.ExpiresAt, &key.Pairing)
	if db.IsNoRows(err) {
		return Session{}, errUnknownKey
	}
	if err != nil {
		return Session{}, fmt.Errorf("load API key: %w", err)
	}

	k.mu.Lock()
	defer k.mu.Unlock()
	if cached, ok := k.cache[hash]; ok {
		return cached.Session, nil
	}
	loaded := cachedKey{Session: Session{Caller: Caller{KeyID: key.ID}}}
	for _, scope := range key.Scopes {
		loaded.Roles |= scopeRoles[scope]
	}
	optional.Assign(&loaded.Pairing, key.Pairing)
	if key.ExpiresAt != nil {
		loaded.ExpiresAt = *key.ExpiresAt
	}
	loaded.KeyContext, loaded.revoke = context.WithCancel(context.Background())
	k.cache[hash] = loaded
	return loaded.Session, nil
}

// Run evicts cached keys that have expired or were revoked on another instance, until ctx is canceled.
func (k *KeyStore) Run(ctx context.Context) {
	watcher := k.hub.Watch(revocationTopic)
	defer watcher.Stop()
	ticker := time.NewTicker(revocationPollInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-watcher.Notifications:
		case <-ticker.C:
		}
		if ids := k.listCachedIDs(); len(ids) > 0 {
			// The error is ignored: while PostgreSQL is unavailable, a revoked key cannot access data
			// either.
			invalidIDs, _ := db.QueryRows(db.WithoutWorkload(ctx), k.db, pgx.RowTo[int64],
				`SELECT id FROM api_key WHERE id = ANY($1) AND (revoked_at IS NOT NULL OR expires_at < now())`, ids)
			k.evictKeys(invalidIDs)
		}
	}
}

func (k *KeyStore) listCachedIDs() (ids []int64) {
	k.mu.RLock()
	defer k.mu.RUnlock()
	for _, key := range k.cache {
		ids = append(ids, key.KeyID)
	}
	return ids
}

func (k *KeyStore) evictKeys(ids []int64) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for hash, key := range k.cache {
		if slices.Contains(ids, key.KeyID) {
			key.revoke()
			delete(k.cache, hash)
		}
	}
}

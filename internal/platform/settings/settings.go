// Package settings caches the rarely changed configuration that every sign-in reads (rules, campaigns,
// webhook endpoints, the sandbox clock) as one versioned snapshot.
package settings

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"luckyday/db"
)

// VersionSQL selects the current settings version. A hot-path statement selects it with its other
// columns and passes it to GetSnapshotAtLeast, which validates the cache with no extra round trip.
const VersionSQL = `(SELECT settings_version FROM site)`

// Store caches the newest snapshot that this instance has loaded.
type Store struct {
	Site Site

	db      *db.DB
	loaders []func(context.Context, db.Querier) (any, error)
	cached  atomic.Pointer[Snapshot]
}

// Snapshot is one version of the settings. It is shared between goroutines and must not be modified.
type Snapshot struct {
	Version int64

	stoppedAt *time.Time
	parts     []any
}

// Now returns the calendar time, which only a sandbox can stop. Tokens, timeouts and retries use the real clock.
func (s *Snapshot) Now() time.Time { return s.ToCalendarTime(time.Now()) }

// CalendarTimeSQL is Snapshot.Now as an SQL expression.
const CalendarTimeSQL = `coalesce((SELECT clock_stopped_at FROM site), now())`

// ToCalendarTime returns the calendar time at realTime, such as the arrival of a request.
func (s *Snapshot) ToCalendarTime(realTime time.Time) time.Time {
	if s.stoppedAt != nil {
		return *s.stoppedAt
	}
	return realTime
}

// Open loads the site row, and creates it on first use. It returns an error if sandbox is true and the
// existing site is not a sandbox.
func Open(ctx context.Context, database *db.DB, sandbox bool) (*Store, error) {
	site, err := loadOrCreateSite(ctx, database, sandbox)
	return &Store{Site: site, db: database}, err
}

// Part is a handle to one feature's value in every Snapshot.
type Part[T any] struct{ index int }

// RegisterPart adds a part whose value comes from load. Call it during initialization, before any
// snapshot is loaded.
func RegisterPart[T any](s *Store, load func(context.Context, db.Querier) (T, error)) Part[T] {
	s.loaders = append(s.loaders, func(ctx context.Context, q db.Querier) (any, error) { return load(ctx, q) })
	return Part[T]{index: len(s.loaders) - 1}
}

// GetValue returns the part's value in snapshot.
func (p Part[T]) GetValue(snapshot *Snapshot) T { return snapshot.parts[p.index].(T) }

// FindPart returns the part of type T in snapshot, or the zero T. It serves a package that is below
// the part's owner, and so has no Part.
func FindPart[T any](snapshot *Snapshot) (value T) {
	for _, part := range snapshot.parts {
		if value, ok := part.(T); ok {
			return value
		}
	}
	return value
}

// Update calls write in a transaction that increments the settings version, which also serializes
// updates. Every write to data that a part loads must use it. write must not load a snapshot, which
// would cache uncommitted data.
func (s *Store) Update(ctx context.Context, write func(*db.Tx) error) error {
	return s.db.RunTx(ctx, func(tx *db.Tx) error {
		tx.Queue(`UPDATE site SET settings_version = settings_version + 1`)
		return write(tx)
	})
}

// GetCurrentSnapshot returns the latest settings, at the cost of one version query. Inside a
// transaction, pass that transaction as q: acquiring a second connection can exhaust the pool.
func (s *Store) GetCurrentSnapshot(ctx context.Context, q db.Querier) (*Snapshot, error) {
	var version int64
	if err := q.QueryRow(ctx, `SELECT `+VersionSQL).Scan(&version); err != nil {
		return nil, fmt.Errorf("load settings version: %w", err)
	}
	return s.GetSnapshotAtLeast(ctx, q, version)
}

// GetSnapshotAtLeast returns a snapshot whose version is at least minVersion, from the cache if possible.
func (s *Store) GetSnapshotAtLeast(ctx context.Context, q db.Querier, minVersion int64) (*Snapshot, error) {
	cached := s.cached.Load()
	if cached != nil && cached.Version >= minVersion {
		return cached, nil
	}
	loaded, err := s.loadSnapshot(ctx, q)
	if err != nil {
		return nil, fmt.Errorf("load settings snapshot: %w", err)
	}
	s.cached.CompareAndSwap(cached, loaded)
	return loaded, nil
}

// loadSnapshot reads the version first, so a concurrent update can only leave a part newer than
// Version, and the next request reloads the snapshot.
func (s *Store) loadSnapshot(ctx context.Context, q db.Querier) (*Snapshot, error) {
	snapshot := &Snapshot{}
	if err := q.QueryRow(ctx, `SELECT settings_version, clock_stopped_at FROM site`).
		Scan(&snapshot.Version, &snapshot.stoppedAt); err != nil {
		return nil, err
	}
	for _, load := range s.loaders {
		part, err := load(ctx, q)
		if err != nil {
			return nil, err
		}
		snapshot.parts = append(snapshot.parts, part)
	}
	return snapshot, nil
}

package activity

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/platform/outbox"
	"luckyday/internal/platform/sampling"
)

// maxCachedEntries limits the pool cache to 60 MB.
const maxCachedEntries = 3_000_000

// These conditions define pool membership, and take the arguments of buildPoolArgs. Earlier winners stay in
// the pool, so that many draws share one pool; each manifest excludes the tickets that are ineligible by then.
const (
	inHeadCountSQL    = `(NOT excluded AND NOT suspended AND (present OR NOT $2))`
	admittedToTierSQL = inHeadCountSQL + ` AND ($3::text IS NULL OR attributes ->> $3 = ANY ($4))`
	inPoolSQL         = `activity_id = $1 AND ` + admittedToTierSQL
)

func (a *Activity) buildPoolArgs(tier *Tier, extraArgs ...any) []any {
	args := []any{a.ID, a.PresenceRequired, nil, nil}
	if tier != nil && tier.Restriction != nil {
		args[2], args[3] = tier.Restriction.Column, tier.Restriction.Values
	}
	return append(args, extraArgs...)
}

func scanTicket(row pgx.CollectableRow) (sampling.Ticket, error) {
	var ticket []byte
	if err := row.Scan(&ticket); err != nil {
		return sampling.Ticket{}, err
	}
	return sampling.Ticket(ticket), nil
}

func (a *Activity) listIneligibleTickets(ctx context.Context, tx *db.Tx, limit seatLimit) ([]sampling.Ticket, error) {
	tickets, err := db.QueryRows(ctx, tx, scanTicket, `SELECT ticket FROM participant WHERE activity_id = $1 AND `+buildIneligibleSQL(`$2`, `$3`),
		a.ID, limit.maxSeats, limit.bonusTierID)
	return tickets, wrapError(err, "list ineligible tickets of activity %d", a.ID)
}

// snapshotPool returns tier's current pool, stores it, and sets tier.PoolHash. While a.poolVersion is
// unchanged, it reuses the previous pool without querying participants.
func (e *DrawExecutor) snapshotPool(ctx context.Context, tx *db.Tx, a *Activity, tier *Tier) (sampling.Pool, error) {
	if i := slices.IndexFunc(a.Tiers, func(t *Tier) bool {
		return t.PoolVersion == a.poolVersion && t.Restriction.isEqual(tier.Restriction)
	}); i >= 0 {
		tier.PoolHash, tier.PoolVersion = a.Tiers[i].PoolHash, a.poolVersion
		return e.loadPool(ctx, tx, a.ID, tier.PoolHash)
	}
	var encoded []byte
	if err := tx.QueryRow(ctx, `SELECT string_agg(ticket || int4send(weight), '') FROM participant WHERE `+inPoolSQL,
		a.buildPoolArgs(tier)...).Scan(&encoded); err != nil {
		return nil, fmt.Errorf("read pool of tier %d: %w", tier.ID, err)
	}
	pool := sampling.DecodePool(encoded)
	encoded = pool.Encode()
	tier.PoolHash, tier.PoolVersion = sampling.HashBytes(encoded), a.poolVersion
	tx.Queue(`INSERT INTO draw_pool (activity_id, hash, entries) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, a.ID, tier.PoolHash, encoded)
	e.pools.put(tier.PoolHash, pool)
	return pool, nil
}

func (e *DrawExecutor) loadPool(ctx context.Context, q db.Querier, activityID int64, hash string) (sampling.Pool, error) {
	if pool := e.pools.get(hash); pool != nil {
		return pool, nil
	}
	pool, err := readPool(ctx, q, activityID, hash)
	if err == nil {
		e.pools.put(hash, pool)
	}
	return pool, err
}

func readPool(ctx context.Context, q db.Querier, activityID int64, hash string) (sampling.Pool, error) {
	var encoded []byte
	if err := q.QueryRow(ctx, `SELECT entries FROM draw_pool WHERE activity_id = $1 AND hash = $2`, activityID, hash).Scan(&encoded); err != nil {
		return nil, fmt.Errorf("read pool %s: %w", hash, err)
	}
	if sampling.HashBytes(encoded) != hash {
		return nil, outbox.NewPermanentError(fmt.Errorf("the stored pool %s does not match its hash", hash))
	}
	return sampling.DecodePool(encoded), nil
}

// poolCache holds recent pools. It is keyed by content hash, so it needs no invalidation.
type poolCache struct {
	mu             sync.Mutex
	pools          map[string]sampling.Pool
	insertionOrder []string
	entryCount     int
}

func (c *poolCache) get(hash string) sampling.Pool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.pools[hash]
}

func (c *poolCache) put(hash string, pool sampling.Pool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pools == nil {
		c.pools = map[string]sampling.Pool{}
	}
	if _, isCached := c.pools[hash]; isCached {
		return
	}
	c.pools[hash], c.insertionOrder, c.entryCount = pool, append(c.insertionOrder, hash), c.entryCount+len(pool)
	for c.entryCount > maxCachedEntries {
		c.entryCount -= len(c.pools[c.insertionOrder[0]])
		delete(c.pools, c.insertionOrder[0])
		c.insertionOrder = c.insertionOrder[1:]
	}
}

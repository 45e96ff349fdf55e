package activity

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"luckyday/db"
)

const (
	// winnersCacheTTL is how long Redis keeps an activity's pages after the last write.
	winnersCacheTTL = time.Minute
	// Any client with a board key can request unlimited distinct pages, so an activity's cache is cleared when it
	// exceeds maxCachedPages.
	maxCachedPages = 200
)

// loadCachedWinners returns a page from Redis, or calls load and caches its result. The cache field includes
// a.winnersVersion, which PostgreSQL stores, so a stale page is never returned.
func (s *BoardStore) loadCachedWinners(ctx context.Context, a *Activity, pageKey string, load func() ([]*Winner, error)) ([]*Winner, error) {
	key, field := s.store.getWinnersCacheKey(a), fmt.Sprintf("%d %s", a.winnersVersion, pageKey)
	var winners []*Winner
	var encoded []byte
	if s.store.redis.TryCommands(ctx, func(ctx context.Context, client redis.UniversalClient) (err error) {
		encoded, err = client.HGet(ctx, key, field).Bytes()
		return err
	}) && json.Unmarshal(encoded, &winners) == nil {
		return winners, nil
	}
	winners, err := load()
	if err != nil {
		return nil, err
	}
	s.store.redis.TryCommands(ctx, func(ctx context.Context, client redis.UniversalClient) error {
		encoded, err := json.Marshal(winners)
		if err != nil {
			return err
		}
		pipeline := client.TxPipeline()
		pipeline.HSet(ctx, key, field, encoded)
		pipeline.Expire(ctx, key, winnersCacheTTL)
		pageCount := pipeline.HLen(ctx, key)
		if _, err := pipeline.Exec(ctx); err != nil || pageCount.Val() <= maxCachedPages {
			return err
		}
		return client.Unlink(ctx, key).Err()
	})
	return winners, nil
}

func (s *Store) getWinnersCacheKey(a *Activity) string {
	return s.redis.BuildKey("winners", strconv.FormatInt(a.ID, 10))
}

// invalidateWinnersCache increments a.winnersVersion. It also deletes the cached pages after commit, only to
// free memory and remove personal data. Call it after publishBoardEvent, so that subscribers do not wait for
// Redis.
func (s *Store) invalidateWinnersCache(ctx context.Context, tx *db.Tx, a *Activity) {
	a.winnersVersion++
	tx.Queue(`UPDATE activity SET winners_version = $2 WHERE id = $1`, a.ID, a.winnersVersion)
	tx.AfterCommit(func() {
		s.redis.TryCommands(ctx, func(ctx context.Context, client redis.UniversalClient) error {
			return client.Unlink(ctx, s.getWinnersCacheKey(a)).Err()
		})
	})
}

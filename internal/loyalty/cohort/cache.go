package cohort

import (
	"context"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"github.com/redis/go-redis/v9"

	"luckyday/db"
	"luckyday/internal/platform/cache"
)

const (
	redisTTL     = 7 * 24 * time.Hour
	versionBytes = 8
	// entryOverheadBytes approximates the LRU's memory per entry, so that small chunks are bounded too.
	entryOverheadBytes = 160
)

// cacheEntry is a chunk's version followed by its encoded bitmap. The version is in the value, not
// the key, so that a frequently updated chunk leaves no stale entries.
type cacheEntry []byte

func newCacheEntry(version int64, encoded []byte) cacheEntry {
	return slices.Concat(binary.BigEndian.AppendUint64(nil, uint64(version)), encoded)
}

func (e cacheEntry) hasVersion(version int64) bool {
	return len(e) > versionBytes && int64(binary.BigEndian.Uint64(e)) == version
}

func (e cacheEntry) bitmap() []byte { return e[versionBytes:] }

// chunkCache loads each chunk from the first tier that has the required version: memory, Redis or
// PostgreSQL.
type chunkCache struct {
	redis *cache.Redis

	mu        sync.Mutex
	lru       *simplelru.LRU[chunkKey, cacheEntry]
	freeBytes int
}

func newChunkCache(redis *cache.Redis, memoryBytes int) *chunkCache {
	c := &chunkCache{redis: redis, freeBytes: memoryBytes}
	// NewLRU fails only if size is less than 1.
	c.lru, _ = simplelru.NewLRU(math.MaxInt, func(_ chunkKey, evicted cacheEntry) {
		c.freeBytes += len(evicted) + entryOverheadBytes
	})
	return c
}

// loadBitmaps returns the encoded bitmap of every stored chunk in states.
func (c *chunkCache) loadBitmaps(ctx context.Context, snapshot *db.Tx, states []chunkState) (map[chunkKey][]byte, error) {
	bitmaps := make(map[chunkKey][]byte, len(states))
	for missing := range slices.Chunk(c.loadFromMemory(states, bitmaps), chunkBatchSize) {
		if err := c.loadFromDatabase(ctx, snapshot, c.loadFromRedis(ctx, missing, bitmaps), bitmaps); err != nil {
			return nil, err
		}
	}
	return bitmaps, nil
}

func (c *chunkCache) loadFromMemory(states []chunkState, bitmaps map[chunkKey][]byte) (missing []chunkState) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, state := range states {
		if entry, _ := c.lru.Get(state.chunkKey); entry.hasVersion(state.version) {
			bitmaps[state.chunkKey] = entry.bitmap()
		} else if state.isStored {
			missing = append(missing, state)
		}
	}
	return missing
}

// loadFromRedis uses single-key commands, so that Redis Cluster can route each to its node.
func (c *chunkCache) loadFromRedis(ctx context.Context, states []chunkState, bitmaps map[chunkKey][]byte) (missing []chunkState) {
	replies := make([]*redis.StringCmd, len(states))
	if !c.redis.TryCommands(ctx, func(ctx context.Context, client redis.UniversalClient) error {
		pipe := client.Pipeline()
		for i, state := range states {
			replies[i] = pipe.Get(ctx, c.formatRedisKey(state.chunkKey))
		}
		if _, err := pipe.Exec(ctx); !errors.Is(err, redis.Nil) {
			return err
		}
		return nil
	}) {
		return states
	}
	for i, state := range states {
		if entry, err := replies[i].Bytes(); err == nil && cacheEntry(entry).hasVersion(state.version) {
			bitmaps[state.chunkKey] = c.addToMemory(state.chunkKey, entry)
		} else {
			missing = append(missing, state)
		}
	}
	return missing
}

func (c *chunkCache) loadFromDatabase(ctx context.Context, snapshot *db.Tx, states []chunkState, bitmaps map[chunkKey][]byte) error {
	if len(states) == 0 {
		return nil
	}
	keys := make([]chunkKey, len(states))
	for i, state := range states {
		keys[i] = state.chunkKey
	}
	stored, err := readChunks(ctx, snapshot, keys)
	if err != nil {
		return err
	}
	entries := make([]cacheEntry, len(states))
	for i, state := range states {
		entries[i] = newCacheEntry(state.version, stored[state.chunkKey])
		bitmaps[state.chunkKey] = c.addToMemory(state.chunkKey, entries[i])
	}
	c.redis.TryCommands(ctx, func(ctx context.Context, client redis.UniversalClient) error {
		pipe := client.Pipeline()
		for i, key := range keys {
			pipe.Set(ctx, c.formatRedisKey(key), []byte(entries[i]), redisTTL)
		}
		_, err := pipe.Exec(ctx)
		return err
	})
	return nil
}

// addToMemory caches entry, evicts entries over the memory limit and returns entry's bitmap.
func (c *chunkCache) addToMemory(key chunkKey, entry cacheEntry) []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lru.Remove(key)
	c.lru.Add(key, entry)
	c.freeBytes -= len(entry) + entryOverheadBytes
	for c.freeBytes < 0 && c.lru.Len() > 0 {
		c.lru.RemoveOldest()
	}
	return entry.bitmap()
}

func (c *chunkCache) formatRedisKey(key chunkKey) string {
	return c.redis.BuildKey("day", key.day.String(), strconv.Itoa(int(key.chunk)))
}

// Package cohort selects members by the dates on which they signed in. It stores one bitmap per
// day, indexed by member number.
//
// ConsumeEvents applies journal events to chunks of those bitmaps in PostgreSQL. A query reads the
// chunk versions and the pending events in one snapshot, so its result is exact. A chunk cached in
// memory or Redis is used only if its version matches, so any Redis failure is a cache miss.
package cohort

import (
	"context"
	"errors"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"luckyday/db"
	"luckyday/internal/platform/cache"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/optional"
	"luckyday/internal/platform/pagination"
)

// Store counts and lists members by the days that they signed.
type Store struct {
	db         *db.DB
	chunkCache *chunkCache
}

// NewStore returns a Store that caches up to memoryBytes of bitmaps in process, in front of redis,
// which may be nil.
func NewStore(database *db.DB, redis *cache.Redis, memoryBytes int) *Store {
	return &Store{db: database, chunkCache: newChunkCache(redis, memoryBytes)}
}

// Cohort is the set of members that match a filter. Each method evaluates the filter again.
type Cohort struct {
	store  *Store
	filter Filter
}

// NewCohort validates filter and returns its Cohort, without querying.
func (s *Store) NewCohort(filter Filter) (*Cohort, error) {
	filter, err := filter.normalize()
	return &Cohort{store: s, filter: filter}, err
}

// Count returns the number of matching members.
func (c *Cohort) Count(ctx context.Context) (int, error) {
	count := 0
	err := c.store.scanSelection(ctx, selection{dates: c.filter.listDates()}, func(days dayBitmaps) error {
		count += countMembers(c.filter.matchMembers(days))
		return nil
	})
	return count, err
}

// errPageFull stops a scan early. It is never returned to callers.
var errPageFull = errors.New("page limit reached")

// ListNumbers returns a page of the matching member numbers, in ascending order.
func (c *Cohort) ListNumbers(ctx context.Context, request pagination.Request) (*pagination.Page[int64], error) {
	return pagination.List[int64, uint32]{
		Fetch:  c.listNumbersAfter,
		GetKey: func(number int64) uint32 { return uint32(number) },
		Count:  c.Count,
	}.FetchPage(ctx, request)
}

func (c *Cohort) listNumbersAfter(ctx context.Context, after *uint32, limit int) (numbers []int64, err error) {
	lastNumber := optional.GetOrDefault(after, 0)
	err = c.store.scanSelection(ctx, selection{dates: c.filter.listDates(), firstChunk: getChunkIndex(lastNumber)}, func(days dayBitmaps) error {
		matched := c.filter.matchMembers(days)
		matched.RemoveRange(0, uint64(lastNumber)+1)
		for number := range roaring.Values(matched) {
			if numbers = append(numbers, int64(number)); len(numbers) == limit {
				return errPageFull
			}
		}
		return nil
	})
	if errors.Is(err, errPageFull) {
		err = nil
	}
	return numbers, err
}

// ForEachMember calls visit for each member that matches filter, by ascending number, with the
// number of the filter's dates that the member signed. It holds a pool connection, so it must not
// be called inside a transaction.
func (s *Store) ForEachMember(ctx context.Context, filter Filter, visit func(member int64, daysSigned int) error) error {
	filter, err := filter.normalize()
	if err != nil {
		return err
	}
	dates := filter.listDates()
	return s.scanSelection(ctx, selection{dates: dates}, func(days dayBitmaps) error {
		dayCounts := days.countSignedDays(dates)
		for number := range roaring.Values(filter.matchMembers(days)) {
			if err := visit(int64(number), dayCounts.getCount(number)); err != nil {
				return err
			}
		}
		return nil
	})
}

func countMembers(members *roaring.Bitmap) int { return int(members.GetCardinality()) }

func sortUnique(dates []calendar.Date) []calendar.Date {
	return slices.Compact(slices.Sorted(slices.Values(dates)))
}

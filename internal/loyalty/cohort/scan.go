package cohort

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/journal"
)

// selection specifies the chunks that a query reads.
type selection struct {
	// dates is non-empty, sorted and free of duplicates.
	dates []calendar.Date
	// includeEarlier also selects every day before dates[0].
	includeEarlier bool
	firstChunk     int32
}

// getEarlierBound returns the date before which every day is selected.
func (s selection) getEarlierBound() calendar.Date {
	if s.includeEarlier {
		return s.dates[0]
	}
	return math.MinInt32
}

func (s selection) getDayRange() journal.DayRange {
	days := journal.DayRange{First: s.dates[0], Last: s.dates[len(s.dates)-1]}
	if s.includeEarlier {
		days.First = journal.AllDays.First
	}
	return days
}

func (s selection) hasChunk(key chunkKey) bool {
	_, isListed := slices.BinarySearch(s.dates, key.day)
	return key.chunk >= s.firstChunk && (isListed || key.day < s.getEarlierBound())
}

// chunkState describes one chunk of one day in a snapshot: its stored row, its pending events, or both.
type chunkState struct {
	chunkKey
	isStored bool
	version  int64
	size     int
	// added and erased are the members that pending events add and remove. Either may be nil.
	added, erased *roaring.Bitmap
}

// isUpToDate reports whether no pending event affects the chunk, so that size is exact.
func (state chunkState) isUpToDate() bool { return state.added == nil && state.erased == nil }

// ConsumerName is the name under which ConsumeEvents must be registered with the journal.
const ConsumerName = "cohorts"

// listChunkStates returns the state of each selected chunk, without loading bitmaps.
func listChunkStates(ctx context.Context, snapshot *db.Tx, selected selection) ([]chunkState, error) {
	addedByKey, erasedByChunk := map[chunkKey]*roaring.Bitmap{}, map[int32]*roaring.Bitmap{}
	if err := journal.ScanPendingEvents(ctx, snapshot, ConsumerName, selected.getDayRange(), func(events []journal.Event) {
		collectSignedMembers(addedByKey, events)
		collectErasedMembers(erasedByChunk, events)
	}); err != nil {
		return nil, err
	}
	states, err := db.QueryRows(ctx, snapshot, func(row pgx.CollectableRow) (chunkState, error) {
		state := chunkState{isStored: true}
		err := row.Scan(&state.day, &state.chunk, &state.version, &state.size)
		state.added, state.erased = addedByKey[state.chunkKey], erasedByChunk[state.chunk]
		delete(addedByKey, state.chunkKey)
		return state, err
	}, `
		SELECT day, chunk, version, size FROM day_chunk WHERE day = ANY ($1) AND chunk >= $3
		UNION ALL
		SELECT day, chunk, version, size FROM day_chunk WHERE day < $2 AND chunk >= $3`,
		selected.dates, selected.getEarlierBound(), selected.firstChunk)
	if err != nil {
		return nil, fmt.Errorf("query chunk versions: %w", err)
	}
	for key, members := range addedByKey {
		if selected.hasChunk(key) {
			states = append(states, chunkState{chunkKey: key, added: members, erased: erasedByChunk[key.chunk]})
		}
	}
	return states, nil
}

// scanSelection calls visit with the selected days of each chunk index, in ascending order, from
// one database snapshot.
func (s *Store) scanSelection(ctx context.Context, selected selection, visit func(dayBitmaps) error) error {
	return s.db.RunSnapshotTx(ctx, func(snapshot *db.Tx) error {
		states, err := listChunkStates(ctx, snapshot, selected)
		if err != nil {
			return err
		}
		return s.visitChunks(ctx, snapshot, states, visit)
	})
}

// visitChunks calls visit for each chunk index in states. It doubles the batch size up to
// chunkBatchSize, so that a page loads few extra chunks and a count takes few round trips.
func (s *Store) visitChunks(ctx context.Context, snapshot *db.Tx, states []chunkState, visit func(dayBitmaps) error) error {
	byChunk := map[int32][]chunkState{}
	for _, state := range states {
		byChunk[state.chunk] = append(byChunk[state.chunk], state)
	}
	chunks := slices.Sorted(maps.Keys(byChunk))
	for batchSize := 1; len(chunks) > 0; batchSize *= 2 {
		var batch []chunkState
		chunkCount := 0
		for ; chunkCount < len(chunks) && len(batch) < min(batchSize, chunkBatchSize); chunkCount++ {
			batch = append(batch, byChunk[chunks[chunkCount]]...)
		}
		batchSize = min(len(batch), chunkBatchSize)
		stored, err := s.chunkCache.loadBitmaps(ctx, snapshot, batch)
		if err != nil {
			return err
		}
		for _, chunk := range chunks[:chunkCount] {
			days, err := buildDayBitmaps(byChunk[chunk], stored)
			if err != nil {
				return err
			}
			if err := visit(days); err != nil {
				return err
			}
		}
		chunks = chunks[chunkCount:]
	}
	return nil
}

func buildDayBitmaps(states []chunkState, stored map[chunkKey][]byte) (dayBitmaps, error) {
	days := make(dayBitmaps, len(states))
	for _, state := range states {
		members, err := decodeBitmap(stored[state.chunkKey])
		if err != nil {
			return nil, err
		}
		if state.added != nil {
			members.Or(state.added)
		}
		if state.erased != nil {
			members.AndNot(state.erased)
		}
		days[state.day] = members
	}
	return days, nil
}

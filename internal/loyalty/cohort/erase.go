package cohort

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/platform/journal"
)

// collectErasedMembers adds the members that events erase to erasedByChunk.
func collectErasedMembers(erasedByChunk map[int32]*roaring.Bitmap, events []journal.Event) {
	for _, e := range events {
		if e.Kind != journal.MemberErased {
			continue
		}
		chunk := getChunkIndex(uint32(e.Member))
		if erasedByChunk[chunk] == nil {
			erasedByChunk[chunk] = roaring.New()
		}
		erasedByChunk[chunk].Add(uint32(e.Member))
	}
}

// removeErased checks every day of the affected chunks, since an erased member's signed dates are
// no longer stored.
func removeErased(ctx context.Context, tx *db.Tx, erasedByChunk map[int32]*roaring.Bitmap) error {
	if len(erasedByChunk) == 0 {
		return nil
	}
	keys, err := db.QueryRows(ctx, tx, func(row pgx.CollectableRow) (key chunkKey, err error) {
		err = row.Scan(&key.day, &key.chunk)
		return key, err
	}, `SELECT day, chunk FROM day_chunk WHERE chunk = ANY ($1)`, slices.Collect(maps.Keys(erasedByChunk)))
	if err != nil {
		return fmt.Errorf("list chunks of erased members: %w", err)
	}
	return updateChunks(ctx, tx, keys, func(key chunkKey, members *roaring.Bitmap) { members.AndNot(erasedByChunk[key.chunk]) })
}

package cohort

import (
	"context"
	"fmt"
	"maps"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"luckyday/db"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/journal"
)

const (
	// A chunk covers 65,536 members, so it takes about 8 KB at most.
	chunkBits = 16
	// chunkBatchSize limits one statement or Redis pipeline to about 4 MB.
	chunkBatchSize = 512
)

func getChunkIndex(member uint32) int32 { return int32(member >> chunkBits) }

// chunkKey identifies one chunk of one day's bitmap.
type chunkKey struct {
	day   calendar.Date
	chunk int32
}

// collectSignedMembers applies events to signed, which holds the members added to each chunk.
func collectSignedMembers(signed map[chunkKey]*roaring.Bitmap, events []journal.Event) {
	addMember := func(member uint32, day calendar.Date) {
		key := chunkKey{day, getChunkIndex(member)}
		members := signed[key]
		if members == nil {
			members = roaring.New()
			signed[key] = members
		}
		members.Add(member)
	}
	for _, e := range events {
		switch e.Kind {
		case journal.SignedIn, journal.DayMadeUp:
			addMember(uint32(e.Member), e.Date)
		case journal.DaysImported:
			for days := uint64(e.Value); days != 0; days &= days - 1 {
				addMember(uint32(e.Member), e.Date+calendar.Date(bits.TrailingZeros64(days)))
			}
		case journal.DayRevoked:
			// The member's lock orders these events, so the sign-in that this revokes came earlier.
			if members := signed[chunkKey{e.Date, getChunkIndex(uint32(e.Member))}]; members != nil {
				members.Remove(uint32(e.Member))
			}
		default:
		}
	}
}

// removeRevokedDays applies the DayRevoked events to the stored chunks.
func removeRevokedDays(ctx context.Context, tx *db.Tx, events []journal.Event) error {
	revoked := map[chunkKey][]uint32{}
	for _, e := range events {
		if e.Kind == journal.DayRevoked {
			key := chunkKey{e.Date, getChunkIndex(uint32(e.Member))}
			revoked[key] = append(revoked[key], uint32(e.Member))
		}
	}
	return updateChunks(ctx, tx, slices.Collect(maps.Keys(revoked)), func(key chunkKey, members *roaring.Bitmap) {
		members.AndNot(roaring.BitmapOf(revoked[key]...))
	})
}

// ConsumeEvents is the journal.Consumer that maintains day_chunk. It applies erasures last, since
// the journal never has a member's sign-in after that member's erasure.
func ConsumeEvents(ctx context.Context, tx *db.Tx, events []journal.Event) error {
	if err := removeRevokedDays(ctx, tx, events); err != nil {
		return err
	}
	signed, erased := map[chunkKey]*roaring.Bitmap{}, map[int32]*roaring.Bitmap{}
	collectSignedMembers(signed, events)
	collectErasedMembers(erased, events)
	if err := updateChunks(ctx, tx, slices.Collect(maps.Keys(signed)), func(key chunkKey, members *roaring.Bitmap) {
		members.Or(signed[key])
	}); err != nil {
		return err
	}
	return removeErased(ctx, tx, erased)
}

// updateChunks calls edit on each chunk in allKeys, which need not exist, and stores the chunks
// whose cardinality changed.
func updateChunks(ctx context.Context, tx *db.Tx, allKeys []chunkKey, edit func(chunkKey, *roaring.Bitmap)) error {
	for keys := range slices.Chunk(allKeys, chunkBatchSize) {
		stored, err := readChunks(ctx, tx, keys)
		if err != nil {
			return err
		}
		changed := make(map[chunkKey]*roaring.Bitmap, len(keys))
		for _, key := range keys {
			members, err := decodeBitmap(stored[key])
			if err != nil {
				return err
			}
			previousSize := countMembers(members)
			if edit(key, members); countMembers(members) != previousSize {
				changed[key] = members
			}
		}
		if err := writeChunks(tx, changed); err != nil {
			return err
		}
	}
	return nil
}

func readChunks(ctx context.Context, q db.Querier, keys []chunkKey) (map[chunkKey][]byte, error) {
	days, chunks := splitKeyColumns(keys)
	rows, err := q.Query(ctx, `
		SELECT day, chunk, bits FROM unnest($1::int[], $2::int[]) AS requested (day, chunk) JOIN day_chunk USING (day, chunk)`,
		days, chunks)
	if err != nil {
		return nil, fmt.Errorf("query day chunks: %w", err)
	}
	defer rows.Close()
	stored := make(map[chunkKey][]byte, len(keys))
	for rows.Next() {
		var key chunkKey
		var encoded []byte
		if err := rows.Scan(&key.day, &key.chunk, &encoded); err != nil {
			return nil, fmt.Errorf("scan day chunk: %w", err)
		}
		stored[key] = encoded
	}
	if err := rows.Err(); err != nil {
		return nil, fmt.Errorf("read day chunks: %w", err)
	}
	return stored, nil
}

func writeChunks(tx *db.Tx, members map[chunkKey]*roaring.Bitmap) error {
	keys := slices.Collect(maps.Keys(members))
	days, chunks := splitKeyColumns(keys)
	sizes, encoded := make([]int, len(keys)), make([][]byte, len(keys))
	for i, key := range keys {
		members[key].RunOptimize()
		sizes[i] = countMembers(members[key])
		var err error
		if encoded[i], err = members[key].ToBytes(); err != nil {
			return fmt.Errorf("encode chunk %d of %s: %w", key.chunk, key.day, err)
		}
	}
	// Versions are random, not sequential: after a database restore, a sequence would reuse
	// versions that Redis still caches with different contents.
	tx.Queue(`
		INSERT INTO day_chunk (day, chunk, size, bits, version)
		SELECT *, $5::bigint FROM unnest($1::int[], $2::int[], $3::int[], $4::bytea[])
		ON CONFLICT (day, chunk) DO UPDATE SET size = excluded.size, bits = excluded.bits, version = excluded.version`,
		days, chunks, sizes, encoded, rand.Int64())
	return nil
}

func splitKeyColumns(keys []chunkKey) (days, chunks []int32) {
	for _, key := range keys {
		days, chunks = append(days, int32(key.day)), append(chunks, key.chunk)
	}
	return days, chunks
}

// decodeBitmap returns a copy-on-write bitmap backed by encoded. A nil encoded, which represents a
// chunk without a row, yields an empty bitmap.
func decodeBitmap(encoded []byte) (*roaring.Bitmap, error) {
	members := roaring.New()
	if encoded == nil {
		return members, nil
	}
	_, err := members.FromBuffer(encoded)
	if err != nil {
		return nil, fmt.Errorf("decode chunk bitmap: %w", err)
	}
	return members, nil
}

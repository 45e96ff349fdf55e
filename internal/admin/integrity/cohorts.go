package integrity

import (
	"context"
	"maps"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/loyalty/cohort"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/journal"
)

// checkCohorts compares the day bitmaps with the calendars. It skips members with pending journal
// events, which the bitmaps do not reflect yet.
func checkCohorts(ctx context.Context, tx *db.Tx, result *CheckResult) error {
	pendingMembers := roaring.New()
	if err := journal.ScanPendingEvents(ctx, tx, cohort.ConsumerName, journal.AllDays, func(events []journal.Event) {
		for _, e := range events {
			pendingMembers.Add(uint32(e.Member))
		}
	}); err != nil {
		return err
	}
	return forEachChunk(ctx, tx, func(chunk int64, members []storedCalendar) error {
		// After the XOR with the stored bitmaps, only the members on which the two sources differ
		// remain.
		mismatches := indexSignedDays(members)
		rows, err := tx.Query(ctx, `SELECT day, size, bits FROM day_chunk WHERE chunk = $1`, chunk)
		if err != nil {
			return err
		}
		var day calendar.Date
		var cardinality uint64
		var encoded []byte
		if _, err := pgx.ForEachRow(rows, []any{(*int32)(&day), &cardinality, &encoded}, func() error {
			if stored := roaring.New(); stored.UnmarshalBinary(encoded) == nil && stored.GetCardinality() == cardinality {
				mismatches.getOrCreate(day).Xor(stored)
			} else {
				result.addViolation("%s: chunk %d of the bitmap does not hold its %d members", day, chunk, cardinality)
			}
			return nil
		}); err != nil {
			return err
		}
		for _, day := range slices.Sorted(maps.Keys(mismatches)) {
			for number := range roaring.Values(roaring.AndNot(mismatches[day], pendingMembers)) {
				result.addViolation("member %d: the calendar and the bitmap disagree about %s", number, day)
			}
		}
		return nil
	})
}

type membersByDay map[calendar.Date]*roaring.Bitmap

func (m membersByDay) getOrCreate(day calendar.Date) *roaring.Bitmap {
	if m[day] == nil {
		m[day] = roaring.New()
	}
	return m[day]
}

func indexSignedDays(members []storedCalendar) membersByDay {
	signed := membersByDay{}
	for _, m := range members {
		for day, mark := range m.history.Days.IterateMarks(calendar.MinDate, calendar.MaxDate) {
			if mark.IsSigned() {
				signed.getOrCreate(day).Add(uint32(m.number))
			}
		}
	}
	return signed
}

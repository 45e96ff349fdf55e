package integrity

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/calendar"
)

// chunkSize is the range of member numbers in one day_chunk row. Reading members one chunk at a time
// bounds memory use.
const chunkSize = 1 << 16

// storedCalendar is one member's full sign-in history, with the stored streak and totals.
type storedCalendar struct {
	number      int64
	history     calendar.History
	isDecodable bool
}

func forEachChunk(ctx context.Context, tx *db.Tx, visit func(chunk int64, members []storedCalendar) error) error {
	var lastChunk int64
	if err := tx.QueryRow(ctx, `SELECT greatest((SELECT max(number) FROM member) / $1, (SELECT max(chunk) FROM day_chunk), 0)`,
		chunkSize).Scan(&lastChunk); err != nil {
		return fmt.Errorf("find last chunk: %w", err)
	}
	for chunk := range lastChunk + 1 {
		members, err := loadCalendars(ctx, tx, chunk)
		if err != nil {
			return err
		}
		if err := visit(chunk, members); err != nil {
			return err
		}
	}
	return nil
}

func loadCalendars(ctx context.Context, tx *db.Tx, chunk int64) ([]storedCalendar, error) {
	var numbers []int64
	members, err := db.QueryRows(ctx, tx, func(row pgx.CollectableRow) (m storedCalendar, err error) {
		var days []byte
		h := &m.history
		if err := row.Scan(&m.number, &days, (*int32)(&h.LoadedFrom), (*int32)(&h.LastDate), &h.LastRunLength, &h.LongestRunLength, &h.SignedDayCount); err != nil {
			return m, err
		}
		h.Days, err = calendar.DecodeDayBitmap(days)
		m.isDecodable, numbers = err == nil, append(numbers, m.number)
		return m, nil
	}, `SELECT number, days, days_from, last_marked, streak, longest, total FROM member WHERE number >= $1 AND number < $2 ORDER BY number`,
		chunk*chunkSize, (chunk+1)*chunkSize)
	if err != nil {
		return nil, fmt.Errorf("load members of chunk %d: %w", chunk, err)
	}
	archives, err := member.LoadArchives(ctx, tx, numbers)
	for i, m := range members {
		members[i].history.RestoreArchive(archives[m.number])
	}
	return members, err
}

func checkCalendars(ctx context.Context, tx *db.Tx, result *CheckResult) error {
	return forEachChunk(ctx, tx, func(chunk int64, members []storedCalendar) error {
		daysByMember := make(map[int64]calendar.DayBitmap, len(members))
		for _, m := range members {
			if daysByMember[m.number] = m.history.Days; !m.isDecodable || !m.history.HasConsistentTotals() {
				result.addViolation("member %d: the streak and totals do not follow from the stored days", m.number)
			}
		}
		rows, err := tx.Query(ctx, `SELECT member, date FROM ledger_entry WHERE member >= $1 AND member < $2 AND `+isSignInSQL,
			chunk*chunkSize, (chunk+1)*chunkSize)
		if err != nil {
			return err
		}
		var number int64
		var date calendar.Date
		_, err = pgx.ForEachRow(rows, []any{&number, (*int32)(&date)}, func() error {
			if marks, exists := daysByMember[number]; exists && !marks.GetMark(date).IsSigned() {
				result.addViolation("member %d: the ledger says that %s was signed, and the calendar does not", number, date)
			}
			return nil
		})
		return err
	})
}

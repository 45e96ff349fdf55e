package journal

import (
	"context"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/platform/calendar"
)

// These limits bound the memory that one ConsumeEvents call uses.
const (
	maxRowsPerBatch = 500
	maxEventsPerRow = 2000
)

const lockJournalSQL = `SELECT pg_advisory_xact_lock('journal'::regclass::oid::bigint)`

var errUndecodableRow = fmt.Errorf("the journal row's size is not a multiple of %d bytes", bytesPerEvent)

// Consumer updates derived data from events, in the transaction that deletes them from the journal. It
// therefore receives each event exactly once, but not necessarily in order.
type Consumer func(ctx context.Context, tx *db.Tx, events []Event) error

// EmitEvents queues the insertion of events on tx, so they commit atomically with the change that caused them.
func EmitEvents(tx *db.Tx, events ...Event) {
	for chunk := range slices.Chunk(events, maxEventsPerRow) {
		days := findAffectedDays(chunk)
		tx.Queue(`INSERT INTO journal (events, first_day, last_day) VALUES ($1, $2, $3)`, encodeEvents(chunk), int32(days.First), int32(days.Last))
	}
}

// DayRange is an inclusive range of dates. It is empty if First is after Last.
type DayRange struct{ First, Last calendar.Date }

// AllDays contains every date.
var AllDays = DayRange{math.MinInt32, math.MaxInt32}

// findAffectedDays returns the range of days whose signed members events change.
func findAffectedDays(events []Event) DayRange {
	days := DayRange{First: AllDays.Last, Last: AllDays.First}
	for _, e := range events {
		switch e.Kind {
		case SignedIn, DayMadeUp, DayRevoked:
			days = DayRange{min(days.First, e.Date), max(days.Last, e.Date)}
		case DaysImported:
			days = DayRange{min(days.First, e.Date), max(days.Last, e.Date+calendar.Date(bits.Len64(uint64(e.Value)))-1)}
		case MemberErased:
			return AllDays
		default:
		}
	}
	return days
}

// ScanPendingEvents calls visit with the events that the consumer with consumerName has yet to consume: those
// that it deferred, and then each journal row that may change who signed on days, oldest first. visit must not
// retain its argument. Within one RunSnapshotTx, these events and the consumer's stored data together cover
// every committed change to those days.
func ScanPendingEvents(ctx context.Context, q db.Querier, consumerName string, days DayRange, visit func([]Event)) error {
	if _, err := scanRows(ctx, q, visit, `
		SELECT created_at, events FROM (`+buildDeferredEventsSQL(`$4`)+`
			UNION ALL SELECT id, created_at, events FROM journal WHERE greatest(first_day, $2) <= least(last_day, $3)
		) AS pending WHERE length(events) % $1 = 0 ORDER BY id`,
		bytesPerEvent, int32(days.First), int32(days.Last), jobKindPrefix+consumerName); err != nil {
		return fmt.Errorf("scan pending journal events: %w", err)
	}
	return nil
}

// GetOldestEventAge returns the age of the oldest pending event. It returns 0 only if there is none.
func GetOldestEventAge(ctx context.Context, q db.Querier) (age time.Duration, err error) {
	err = q.QueryRow(ctx, `
		SELECT coalesce((SELECT greatest(now() - created_at, '1 ms') FROM journal ORDER BY id LIMIT 1), '0')`).Scan(&age)
	if err != nil {
		return 0, fmt.Errorf("query oldest journal event: %w", err)
	}
	return age, nil
}

// ConsumeEvents passes the oldest events to every consumer, and reports whether more may be pending.
// An advisory lock serializes instances, so a consumer never runs concurrently with itself.
func ConsumeEvents(ctx context.Context, database *db.DB, consumers []Consumer) (hasMore bool, err error) {
	return db.RunTxWithResult(ctx, database, func(tx *db.Tx) (bool, error) {
		tx.Queue(lockJournalSQL)
		tx.Queue(`SELECT ` + db.ForceIndexScansSQL)
		// Rows are deleted instead of tracked with a cursor, because a lower id may commit after a higher one.
		var events []Event
		rowCount, err := scanRows(ctx, tx, func(rowEvents []Event) { events = append(events, rowEvents...) }, `
			WITH deleted AS (
				DELETE FROM journal WHERE id = ANY (ARRAY (SELECT id FROM journal ORDER BY id LIMIT $1)) RETURNING *
			)
			SELECT created_at, events FROM deleted ORDER BY id`, maxRowsPerBatch)
		if err != nil {
			return false, fmt.Errorf("dequeue journal events: %w", err)
		}
		if rowCount == 0 {
			return false, nil
		}
		for _, consume := range consumers {
			if err := consume(ctx, tx, events); err != nil {
				return false, err
			}
		}
		return rowCount == maxRowsPerBatch, nil
	})
}

// scanRows calls visit with the events of each row that query returns, in a reused slice.
func scanRows(ctx context.Context, q db.Querier, visit func([]Event), query string, args ...any) (rowCount int64, err error) {
	rows, err := q.Query(ctx, query, args...)
	if err != nil {
		return 0, err
	}
	var createdAt time.Time
	var encoded []byte
	var events []Event
	tag, err := pgx.ForEachRow(rows, []any{&createdAt, &encoded}, func() error {
		if len(encoded)%bytesPerEvent != 0 {
			return errUndecodableRow
		}
		events = events[:0]
		for record := range slices.Chunk(encoded, bytesPerEvent) {
			events = append(events, decodeEvent(record, createdAt))
		}
		visit(events)
		return nil
	})
	return tag.RowsAffected(), err
}

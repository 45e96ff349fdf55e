package member

import (
	"fmt"
	"slices"
	"time"

	"luckyday/db"
	"luckyday/internal/platform/calendar"
)

// NoteKind is the type of a timeline entry.
type NoteKind string

// NoteKind values.
const (
	SignedIn      NoteKind = "SIGNED_IN"
	DayMadeUp     NoteKind = "DAY_MADE_UP"
	DayRepaired   NoteKind = "DAY_REPAIRED"
	DaysImported  NoteKind = "DAYS_IMPORTED"
	DayExcused    NoteKind = "DAY_EXCUSED"
	ZoneChanged   NoteKind = "ZONE_CHANGED"
	FreezesGained NoteKind = "FREEZES_GAINED"
	FreezeUsed    NoteKind = "FREEZE_USED"
	RestBooked    NoteKind = "REST_BOOKED"
	RestCancelled NoteKind = "REST_CANCELLED"
	StreakEnded   NoteKind = "STREAK_ENDED"

	FutureDatesUndone NoteKind = "FUTURE_DATES_UNDONE"
	FreezesRemoved    NoteKind = "FREEZES_REMOVED"

	SignInReportedLate NoteKind = "SIGN_IN_REPORTED_LATE"
	FreezeReturned     NoteKind = "FREEZE_RETURNED"
)

// firstUnsavedSerial makes unsaved notes sort after all stored notes.
const firstUnsavedSerial = 1 << 52

// Note is one entry of a member's timeline, which support staff read.
type Note struct {
	Kind     NoteKind      `json:"kind"`
	At       time.Time     `json:"at"`
	Date     calendar.Date `json:"-"`
	TimeZone string        `json:"timeZone"`
	Detail   string        `json:"detail"`

	Member       int64 `json:"-"`
	LedgerLength int64 `json:"-"`
	// Serial orders notes with equal LedgerLength. It is 0 for a note derived from a ledger entry.
	Serial int64 `json:"-"`
}

// addNote buffers a timeline entry, which the member's next accepted command stores.
func (m *Member) addNote(kind NoteKind, date calendar.Date, format string, args ...any) {
	m.notes = append(m.notes, &Note{
		Kind: kind, At: m.Now, Date: date, TimeZone: m.TimeZone(), Detail: fmt.Sprintf(format, args...),
		Member: m.Number, LedgerLength: m.LedgerLength, Serial: firstUnsavedSerial + int64(len(m.notes)),
	})
}

// addEndOfDayNote adds a note timestamped at the end of date, regardless of when date is evaluated.
func (m *Member) addEndOfDayNote(date calendar.Date, kind NoteKind, format string, args ...any) {
	m.addNote(kind, date, format, args...)
	m.notes[len(m.notes)-1].At = m.Clock().GetDayStart(date + 1)
}

// EndOfDayKinds are the kinds of the notes that record how an unsigned day ended.
var EndOfDayKinds = []NoteKind{DayExcused, FreezeUsed, StreakEnded}

// retractEndOfDayNotes removes the end-of-day notes of from and later dates, which have not ended after all.
func (m *Member) retractEndOfDayNotes(from calendar.Date) {
	m.notes = slices.DeleteFunc(m.notes, func(n *Note) bool { return n.isEndOfDaySince(from) })
	if m.retractedFrom == nil || from < *m.retractedFrom {
		m.retractedFrom = &from
	}
}

func (n *Note) isEndOfDaySince(from calendar.Date) bool {
	return n.Date >= from && slices.Contains(EndOfDayKinds, n.Kind)
}

// dailyNoteLimits bounds the notes of the changes that a member can repeat free of charge. Only the
// newest notes of a kind in each UTC day are retained.
var dailyNoteLimits = map[NoteKind]int{ZoneChanged: 4, RestBooked: 20, RestCancelled: 20}

// noteWrites accumulates the timeline changes of one transaction.
type noteWrites struct {
	added []*Note
	// The stored end-of-day notes of retractedMembers[i] are deleted from retractedDates[i] on.
	retractedMembers []int64
	retractedDates   []int32
}

// takeFrom moves the unsaved timeline changes of m to w.
func (w *noteWrites) takeFrom(m *Member) {
	if from := m.retractedFrom; from != nil {
		w.added = slices.DeleteFunc(w.added, func(n *Note) bool { return n.Member == m.Number && n.isEndOfDaySince(*from) })
		w.retractedMembers, w.retractedDates = append(w.retractedMembers, m.Number), append(w.retractedDates, int32(*from))
	}
	w.added = append(w.added, m.notes...)
	m.notes, m.retractedFrom = nil, nil
}

func (w *noteWrites) queue(tx *db.Tx) {
	if len(w.retractedMembers) > 0 {
		tx.Queue(`
			DELETE FROM member_note USING unnest($1::bigint[], $2::integer[]) AS retracted (number, first_date)
			WHERE member = number AND date >= first_date AND kind = ANY ($3)`, w.retractedMembers, w.retractedDates, EndOfDayKinds)
	}
	insertNotes.Queue(tx, w.added)

	var (
		numbers []int64
		kinds   []NoteKind
		days    []time.Time
		limits  []int
	)
	for _, note := range w.added {
		if limit, isLimited := dailyNoteLimits[note.Kind]; isLimited {
			numbers, kinds = append(numbers, note.Member), append(kinds, note.Kind)
			days, limits = append(days, note.At.Truncate(24*time.Hour)), append(limits, limit)
		}
	}
	if len(numbers) > 0 {
		tx.Queue(`
			DELETE FROM member_note WHERE (member, ledger_length, id) IN (
				SELECT excess.* FROM (SELECT DISTINCT * FROM unnest($1::bigint[], $2::text[], $3::timestamptz[], $4::integer[])) AS limited (number, note_kind, day, max_count),
				LATERAL (
					SELECT member, ledger_length, id FROM member_note
					WHERE member = number AND kind = note_kind AND at >= day AND at < day + '1 day' ORDER BY id DESC OFFSET max_count
				) AS excess)`, numbers, kinds, days, limits)
	}
}

var noteColumns = []db.Column[*Note]{
	db.NewColumn("member", "bigint", func(n *Note) int64 { return n.Member }),
	db.NewColumn("ledger_length", "bigint", func(n *Note) int64 { return n.LedgerLength }),
	db.NewColumn("at", "timestamptz", func(n *Note) time.Time { return n.At }),
	db.NewColumn("date", "integer", func(n *Note) int32 { return int32(n.Date) }),
	db.NewColumn("kind", "text", func(n *Note) string { return string(n.Kind) }),
	db.NewColumn("time_zone", "text", func(n *Note) string { return n.TimeZone }),
	db.NewColumn("detail", "text", func(n *Note) string { return n.Detail }),
}

var insertNotes = db.NewBulkInsert("member_note", "", noteColumns...)

package member

import (
	"context"
	"math"

	"luckyday/db"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/journal"
)

// Record is the personal data that this package stores about a member.
type Record struct {
	ID string `json:"id"`
	Profile
	TimeZone  string `json:"timeZone"`
	Freezes   int    `json:"freezes"`
	Suspended bool   `json:"suspended,omitempty"`
	// Days maps each marked date to its status, and each upcoming rest day to BOOKED.
	Days     map[string]string `json:"days"`
	Timeline []NoteRecord      `json:"timeline"`
}

// NoteRecord is a Note with its date formatted as YYYY-MM-DD.
type NoteRecord struct {
	*Note
	Date string `json:"date"`
}

// ExportMember returns the Record of m, including archived days and the full timeline.
func ExportMember(ctx context.Context, q db.Querier, m *Member) (*Record, error) {
	archives, err := LoadArchives(ctx, q, []int64{m.Number})
	if err != nil {
		return nil, err
	}
	record := &Record{ID: m.ID, Profile: m.Profile, TimeZone: m.TimeZone(), Freezes: m.Freezes, Suspended: m.Suspended, Days: map[string]string{}}
	for _, date := range m.RestDays() {
		record.Days[date.String()] = "BOOKED"
	}
	for date, mark := range m.WithArchive(archives[m.Number]).History.Days.IterateMarks(calendar.MinDate, calendar.MaxDate) {
		record.Days[date.String()] = mark.String()
	}
	notes, err := queryTimeline(ctx, q, m, nil, math.MaxInt32)
	for _, note := range notes {
		record.Timeline = append(record.Timeline, NoteRecord{Note: note, Date: note.Date.String()})
	}
	return record, err
}

// Erase deletes the locked member m with its days and notes. The id can be used again, but the
// number is never reused. Other rows that reference the number must be deleted earlier in tx.
func (s *Store) Erase(ctx context.Context, tx *db.Tx, m *Member) {
	tx.Queue(`DELETE FROM member_note WHERE member = $1`, m.Number)
	tx.Queue(`DELETE FROM member_year WHERE member = $1`, m.Number)
	tx.Queue(`DELETE FROM member WHERE number = $1`, m.Number)
	journal.EmitEvents(tx, journal.Event{Kind: journal.MemberErased, Member: m.Number})
	tx.AfterCommit(func() { s.hub.Publish(ctx, NewTopic(m.ID)) })
}

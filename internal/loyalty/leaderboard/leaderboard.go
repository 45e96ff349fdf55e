// Package leaderboard ranks members by streak and by points earned.
//
// A database index on scores would add a write to every sign-in, so each instance ranks in memory.
// It loads all scores on the first read, applies the changes that ConsumeEvents records, and
// releases the scores after idleTimeout without a read.
package leaderboard

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/rules"
	"luckyday/internal/platform/pagination"
	"luckyday/internal/platform/settings"
)

// Kind is the score that a board ranks by.
type Kind string

// Kind values.
const (
	Streak          Kind = "STREAK"
	PointsThisWeek  Kind = "POINTS_THIS_WEEK"
	PointsThisMonth Kind = "POINTS_THIS_MONTH"
	PointsEver      Kind = "POINTS_EVER"
)

// Store holds this instance's in-memory rankings.
type Store struct {
	db       *db.DB
	settings *settings.Store
	rules    *rules.Store
	members  *member.Store
	// showsTokenNames disables the masking of names that were copied from tokens.
	showsTokenNames bool

	// table is nil before the first read and after idleTimeout.
	table      atomic.Pointer[scoreTable]
	lastReadAt atomic.Pointer[time.Time]
	loadGroup  singleflight.Group
}

// NewStore returns a Store that loads scores lazily. The caller must register ConsumeEvents with
// the journal and call Refresh every RefreshInterval.
func NewStore(database *db.DB, settingsStore *settings.Store, rulesStore *rules.Store, members *member.Store, showsTokenNames bool) *Store {
	return &Store{db: database, settings: settingsStore, rules: rulesStore, members: members, showsTokenNames: showsTokenNames}
}

// Entry is one member's rank and score.
type Entry struct {
	// Rank is shared by equal scores: 1, 2, 2, 4.
	Rank        int
	Score       int64
	DisplayName *string
	IsMe        bool
	// MemberNumber must not be shown to other members.
	MemberNumber int64

	index int
}

// Page is a page of a board.
type Page = pagination.Page[*Entry]

// Board is one ranking from the perspective of one viewer.
type Board struct {
	store        *Store
	table        *scoreTable
	view         boardView
	viewerNumber int64
	viewerName   *string
}

// OpenBoard returns the board of kind for viewerID, which may be empty or unknown.
func (s *Store) OpenBoard(ctx context.Context, kind Kind, viewerID string) (*Board, error) {
	board := &Board{store: s}
	var viewerName storedName
	var version int64
	if err := s.db.QueryRow(ctx, `
		SELECT `+settings.VersionSQL+`, coalesce(number, 0), `+storedNameSQL+`
		FROM (VALUES ($1::text)) AS viewer (id) LEFT JOIN member USING (id)`, viewerID).
		Scan(&version, &board.viewerNumber, &viewerName.text, &viewerName.isChosen); err != nil {
		return nil, fmt.Errorf("load leaderboard viewer: %w", err)
	}
	board.viewerName = s.formatPublicName(viewerName)
	snapshot, err := s.settings.GetSnapshotAtLeast(ctx, s.db, version)
	if err != nil {
		return nil, err
	}
	rulesVersions := s.rules.GetVersions(snapshot)
	if board.table, err = s.getTable(ctx, len(rulesVersions)); err != nil {
		return nil, err
	}
	board.view = boardView{kind: kind, settingsVersion: snapshot.Version, clock: rulesVersions.Current().GetClock(nil), now: snapshot.Now()}
	return board, nil
}

// Me returns the viewer's entry, or nil if the viewer's score is 0.
func (b *Board) Me() *Entry {
	entry := b.table.findEntry(b.view, b.viewerNumber)
	if entry != nil {
		entry.DisplayName, entry.IsMe = b.viewerName, true
	}
	return entry
}

// Entries returns a page of the board, highest score first. A cursor is an index, so it does not
// identify a member.
func (b *Board) Entries(ctx context.Context, first int, after *string) (*Page, error) {
	return pagination.List[*Entry, uint32]{
		Fetch: func(ctx context.Context, after *uint32, limit int) ([]*Entry, error) {
			offset := 0
			if after != nil {
				offset = int(*after) + 1
			}
			entries := b.table.listEntries(b.view, offset, limit)
			return entries, b.loadDisplayNames(ctx, entries)
		},
		GetKey: func(e *Entry) uint32 { return uint32(e.index) },
		Count:  func(context.Context) (int, error) { return b.table.countEntries(b.view), nil },
	}.FetchPage(ctx, pagination.Request{First: first, After: after})
}

// loadDisplayNames sets DisplayName and IsMe on entries, in place.
func (b *Board) loadDisplayNames(ctx context.Context, entries []*Entry) error {
	numbers := make([]int64, len(entries))
	for i, e := range entries {
		numbers[i] = e.MemberNumber
	}
	names, err := b.store.loadPublicNames(ctx, numbers)
	for i, name := range names {
		entries[i].DisplayName, entries[i].IsMe = name, numbers[i] == b.viewerNumber
	}
	return err
}

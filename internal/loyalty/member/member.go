// Package member owns the member row: its lock, local date, marked days and freezes. Loading a
// Member advances it to the current time, so no nightly job is needed.
package member

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"luckyday/internal/loyalty/rules"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/settings"
)

// MaxIDBytes is the maximum length of a member id.
const MaxIDBytes = 128

// Member is the state of one member at time Now. It is read-only: see Command and LockedMember.
type Member struct {
	// ID is the subject of the member's token.
	ID string
	// Number is dense and immutable. It is 0 for a member that has no row yet.
	Number int64
	Profile
	Wallet
	// Suspended is set while the member may earn nothing.
	Suspended bool

	History calendar.History
	Freezes int
	Usage   UsageCounters

	// Now is the site's time, read once per load. Today, Rules and Settings are consistent with it.
	Now      time.Time
	Today    calendar.Date
	Rules    *rules.Rules
	Settings *settings.Snapshot

	customZone     *time.Location
	rulesVersion   int
	settledThrough calendar.Date
	schedule       schedule

	isStored bool
	notes    []*Note
	// retractedFrom, if set, is the first date whose stored end-of-day notes must be deleted.
	retractedFrom *calendar.Date
}

// Wallet holds the fields of a Member that only package points modifies.
type Wallet struct {
	Balance, Lifetime int64
	// LedgerLength is the sequence number of the member's last ledger entry.
	LedgerLength int64
	// StoredLedgerLength is LedgerLength as it was loaded.
	StoredLedgerLength int64
	// Lots encodes the points that will expire; it is nil if none will.
	Lots []byte
	// PendingLots are not part of Balance. They are ordered by AvailableOn, then LastDay.
	PendingLots []PendingLot
	// WeekPoints and MonthPoints were earned in the week and the month of EarnedOn.
	WeekPoints, MonthPoints int64
	EarnedOn                calendar.Date
}

// PendingLot is an amount of points that can be spent from AvailableOn through LastDay.
type PendingLot struct {
	Amount      int64         `json:"amount"`
	AvailableOn calendar.Date `json:"availableOn"`
	LastDay     calendar.Date `json:"lastDay"`
}

// LedgerEntryCount is LedgerLength as a GraphQL Int.
func (w *Wallet) LedgerEntryCount() int { return int(w.LedgerLength) }

// schedule holds state that most members lack. The plans column stores it as JSON, or NULL if empty.
type schedule struct {
	// RestDays are the booked rest days of the current year and later, in ascending order.
	RestDays []calendar.Date `json:"restDays,omitempty"`
	// ZoneChanges are the times of the recent time zone changes that altered Today.
	ZoneChanges []time.Time `json:"moves,omitempty"`
	// GraceUntil is the member's previous sign-in deadline, if a rules change moved the deadline earlier.
	GraceUntil time.Time `json:"graceUntil,omitzero"`
	// RelabeledDay is set if a zone change advanced Today before any day was marked.
	RelabeledDay relabeledDay `json:"relabeledDay,omitzero"`
	// ClockChanges, FreezeGains and Suspensions are what a late sign-in needs to know of the last days.
	// Clones of a Member share their elements.
	ClockChanges []clockChange `json:"clockChanges,omitempty"`
	FreezeGains  []freezeGain  `json:"freezeGains,omitempty"`
	Suspensions  []suspension  `json:"suspensions,omitempty"`
}

// CheckID returns a BAD_USER_INPUT error if id is not a valid member id.
func CheckID(id string) error {
	if id == "" || len(id) > MaxIDBytes || !utf8.ValidString(id) || strings.ContainsRune(id, 0) {
		return apperror.NewBadInputError("INVALID_MEMBER_ID",
			"A member id is 1 to {max} bytes of UTF-8 text without a NUL character.", MaxIDBytes)
	}
	return nil
}

// Clock returns the time zone and start hour that define the member's days.
func (m *Member) Clock() calendar.Clock { return m.Rules.GetClock(m.customZone) }

// TimeZone returns the name of the member's time zone, which defaults to Rules.TimeZone.
func (m *Member) TimeZone() string { return m.Clock().Zone.String() }

// Clone returns a copy of m that can be modified without affecting m.
func (m *Member) Clone() *Member {
	clone := *m
	clone.History.Days = m.History.Days.Clone()
	clone.Usage, clone.Lots, clone.PendingLots = slices.Clone(m.Usage), slices.Clone(m.Lots), slices.Clone(m.PendingLots)
	clone.schedule.RestDays, clone.schedule.ZoneChanges = slices.Clone(m.schedule.RestDays), slices.Clone(m.schedule.ZoneChanges)
	clone.notes = slices.Clone(m.notes)
	return &clone
}

// ListNumbers returns the number of each of members, in order.
func ListNumbers(members []*Member) []int64 {
	numbers := make([]int64, len(members))
	for i, m := range members {
		numbers[i] = m.Number
	}
	return numbers
}

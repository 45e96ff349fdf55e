package member

import (
	"slices"

	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/journal"
	"luckyday/internal/platform/settings"
)

// LockedMember is one command's private copy of a locked member. The executor saves its changes if
// the command is accepted.
type LockedMember struct {
	*Member
	// APIKeyID is the API key that sent the command, or 0.
	APIKeyID int64
	// Occurrence is set by Backdate. What the command earns then counts as earned at that instant.
	Occurrence *Occurrence

	// work is nil for a detached member.
	work   *unitOfWork
	events []journal.Event
	writes []stagedWrite
	// isEarning is set by MarkEarning.
	isEarning bool
	// isMissingRows is set if the command read a row that is not loaded yet.
	isMissingRows bool
}

// NewDetached returns a LockedMember that modifies m in memory only, for previews and tests. Every
// Table appears empty to it.
func NewDetached(m *Member) *LockedMember { return &LockedMember{Member: m} }

// fork returns an independent copy of m.
func (m *LockedMember) fork() *LockedMember {
	forked := *m
	forked.Member, forked.events, forked.writes = m.Clone(), slices.Clip(m.events), slices.Clip(m.writes)
	return &forked
}

// EmitEvent adds a journal event for the member.
func (m *LockedMember) EmitEvent(event journal.Event) {
	event.Member = m.Number
	m.events = append(m.events, event)
}

// EmitEventIfSubscribed is EmitEvent for a kind that only webhooks consume.
func (m *LockedMember) EmitEventIfSubscribed(event journal.Event) {
	if m.work != nil && settings.FindPart[journal.Subscriptions](m.Settings).Contains(event.Kind) {
		m.EmitEvent(event)
	}
}

// AddNote adds an entry to the member's timeline.
func (m *LockedMember) AddNote(kind NoteKind, date calendar.Date, format string, args ...any) {
	m.addNote(kind, date, format, args...)
}

// AddSignInNote records the time of a sign-in that has no ledger entry.
func (m *LockedMember) AddSignInNote() {
	m.addNote(SignedIn, m.Today, "")
	if note, occurrence := m.notes[len(m.notes)-1], m.Occurrence; occurrence != nil {
		note.At, note.Date, note.TimeZone = occurrence.At, occurrence.Date, occurrence.TimeZone
	}
}

// AddFreezes adds up to count freezes, capped at Rules.MaxFreezes, and returns the number added.
func (m *LockedMember) AddFreezes(count int, reason string) int {
	count = min(count, m.Rules.MaxFreezes-m.Freezes)
	if count <= 0 {
		return 0
	}
	m.MarkEarning()
	m.Freezes += count
	m.recordFreezeGain(count)
	m.AddNote(FreezesGained, m.Today, "%s: %d more, %d held.", reason, count, m.Freezes)
	m.EmitEvent(journal.Event{Kind: journal.StreakAdjusted})
	return count
}

// RemoveFreezes takes back count freezes, which must be at most m.Freezes.
func (m *LockedMember) RemoveFreezes(count int, reason string) {
	if count == 0 {
		return
	}
	m.Freezes -= count
	m.AddNote(FreezesRemoved, m.Today, "%s: %d fewer, %d held.", reason, count, m.Freezes)
	m.EmitEvent(journal.Event{Kind: journal.StreakAdjusted})
}

package member

import (
	"context"
	"slices"
	"strings"
	"time"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/journal"
	"luckyday/internal/platform/optional"
	"luckyday/internal/platform/pagination"
)

// MemberSuspended is the user error code for a command that would let a suspended member earn.
const MemberSuspended apperror.Code = "MEMBER_SUSPENDED"

// The NoteKinds of a suspension. Their detail is the reason that staff gave.
const (
	SuspensionBegan NoteKind = "SUSPENDED"
	SuspensionEnded NoteKind = "REINSTATED"
)

// maxRecentSuspensions bounds schedule.Suspensions.
const maxRecentSuspensions = 16

// ErrSuspended rejects a command that calls MarkEarning for a suspended member.
var ErrSuspended = apperror.NewUserError(MemberSuspended, "MEMBER_SUSPENDED", "This member is suspended, and can earn nothing until reinstated.")

var errSuspendedAtOccurrence = apperror.NewUserError(MemberSuspended, "SIGN_IN_WHILE_SUSPENDED", "The member was suspended at occurredAt.").WithFieldPath("occurredAt")

// suspension is the interval [From, Until) in which a member was suspended. Until is zero until reinstatement.
type suspension struct {
	From  time.Time `json:"from"`
	Until time.Time `json:"until,omitzero"`
}

func (s suspension) contains(instant time.Time) bool {
	return !instant.Before(s.From) && instant.Before(s.Until)
}

// MarkEarning declares that the command gives the member something: points, a signed day, a freeze,
// task progress or a chance in a draw. The executor rejects such a command if the member is suspended,
// or was at m.Occurrence.
func (m *LockedMember) MarkEarning() { m.isEarning = true }

func (m *LockedMember) checkSuspension() error {
	switch {
	case !m.isEarning:
	case m.Suspended:
		return ErrSuspended
	case m.Occurrence != nil && slices.ContainsFunc(m.schedule.Suspensions, func(s suspension) bool { return s.contains(m.Occurrence.At) }):
		return errSuspendedAtOccurrence
	}
	return nil
}

// SetSuspended suspends or reinstates the member, and records reason in the timeline if that is a change.
// The caller must update the member's participants in the same transaction.
func (m *LockedMember) SetSuspended(isSuspended bool, reason string) {
	if m.Suspended == isSuspended {
		return
	}
	kind, suspensions := SuspensionEnded, slices.Clone(m.schedule.Suspensions)
	if isSuspended {
		kind, suspensions = SuspensionBegan, append(suspensions, suspension{From: m.Now})
	} else if len(suspensions) > 0 {
		suspensions[len(suspensions)-1].Until = m.Now
	}
	m.Suspended, m.schedule.Suspensions = isSuspended, suspensions[max(0, len(suspensions)-maxRecentSuspensions):]
	m.AddNote(kind, m.Today, "%s", reason)
	m.EmitEvent(journal.Event{Kind: journal.MemberChanged})
}

// SearchSuspended is Search among the suspended members, who are few enough to scan.
func (s *Store) SearchSuspended(ctx context.Context, text string, request pagination.Request) (*Page, error) {
	if err := apperror.CheckText("search", text, apperror.MaxNameLength); err != nil {
		return nil, apperror.New(apperror.BadUserInput, "%v", err)
	}
	const whereSQL = `WHERE suspended AND ` + containsTextSQL
	text = strings.TrimSpace(text)
	return pagination.List[*Member, int64]{
		Fetch: func(ctx context.Context, after *int64, limit int) ([]*Member, error) {
			return s.queryMembers(ctx, s.db, whereSQL+` AND number > $2 ORDER BY number LIMIT $3`, text, optional.GetOrDefault(after, 0), limit)
		},
		GetKey: func(m *Member) int64 { return m.Number },
		Count:  db.NewCountQuery(s.db, `SELECT count(*) FROM member `+whereSQL, text),
	}.FetchPage(ctx, request)
}

package member

import (
	"context"
	"errors"
	"time"

	"luckyday/internal/access/auth"
	"luckyday/internal/platform/journal"
)

// claimsWriteTimeout bounds how long storing changed claims delays a request that writes nothing else to the member.
const claimsWriteTimeout = time.Second

var errNotStored = errors.New("the member has no row")

// getClaimedProfile returns m's profile with the usable values among the claims of caller, if that is m.
// A token that is older than the last one copied changes nothing.
func (m *Member) getClaimedProfile(caller auth.Caller) Profile {
	profile, claims := m.Profile, caller.Profile
	if claims == nil || caller.MemberID != m.ID || claims.IssuedAt != 0 && claims.IssuedAt < m.claimsIssuedAt {
		return profile
	}
	values := [...]string{claims.DisplayName, claims.Email, claims.Phone, claims.Language}
	for i, field := range profile.listTextFields() {
		if value := values[i]; value != "" && value != *field && !profile.isEdited(i) && textFieldChecks[i](value) == nil {
			*field, profile.claimsIssuedAt = value, claims.IssuedAt
		}
	}
	return profile
}

// isParticipating is false for a member who has only opened a page, which sends its zone unasked. Their
// claims are not copied, so that a page left open cannot undo an erasure.
func (m *Member) isParticipating() bool {
	return !m.History.IsEmpty() || m.LedgerLength > 0 || m.Profile != Profile{}
}

func (m *LockedMember) setProfile(profile Profile) {
	if m.Profile != profile {
		m.Profile = profile
		m.EmitEvent(journal.Event{Kind: journal.MemberChanged})
	}
}

// RefreshProfile returns m, which a read has loaded, with the caller's claims copied. It writes only if
// they differ. If that fails it returns m, and a later request repeats the write.
func (e *Executor) RefreshProfile(ctx context.Context, m *Member) *Member {
	if !m.isParticipating() {
		return m
	}
	return e.storeClaims(ctx, m)
}

// WithClaimedName calls participate with the display name that the caller's claims yield, if any. If it
// succeeds, the claims are stored. It serves a write that creates the member without a Command.
func (e *Executor) WithClaimedName(ctx context.Context, participate func(displayName string) error) error {
	caller := auth.GetCaller(ctx)
	if caller.Profile == nil || caller.MemberID == "" {
		return participate("")
	}
	m, err := e.store.Get(ctx, caller.MemberID)
	if err == nil {
		err = participate(m.getClaimedProfile(caller).DisplayName)
	}
	if err == nil {
		e.storeClaims(ctx, m)
	}
	return err
}

func (e *Executor) storeClaims(ctx context.Context, m *Member) *Member {
	caller := auth.GetCaller(ctx)
	if m.getClaimedProfile(caller) == m.Profile {
		return m
	}
	ctx, cancel := context.WithTimeout(ctx, claimsWriteTimeout)
	defer cancel()
	updated, err := e.UpdateMember(ctx, m.ID, func(m *LockedMember) error {
		if !m.isStored {
			return errNotStored // The member has just been erased.
		}
		m.setProfile(m.getClaimedProfile(caller))
		return nil
	})
	if err != nil {
		return m
	}
	return updated
}

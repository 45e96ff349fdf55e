package activity

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/apperror"
)

// Only the server creates refs with these prefixes, so that client input cannot collide with another person's
// entry.
const (
	MemberRefPrefix = "member:"
	PersonRefPrefix = "person:"
	GuestRefPrefix  = "guest:"
)

// ReservedRefPrefixes returns the prefixes of server-generated refs.
func ReservedRefPrefixes() []string {
	return []string{MemberRefPrefix, PersonRefPrefix, GuestRefPrefix}
}

// isReservedRef reports whether ref has the prefix of a server-generated ref.
func isReservedRef(ref string) bool {
	return slices.ContainsFunc(ReservedRefPrefixes(), func(prefix string) bool { return strings.HasPrefix(ref, prefix) })
}

// FindParticipantIDsByRef returns the participant id of each of refs that exists, including erased
// participants.
func (a *Activity) FindParticipantIDsByRef(ctx context.Context, tx *db.Tx, refs []string) (map[string]int64, error) {
	if len(refs) == 0 {
		return nil, nil
	}
	idsByRef, err := db.QueryMap[string, int64](ctx, tx, `
		SELECT input.ref, p.id FROM unnest($2::text[]) AS input (ref)
		JOIN participant p ON ticket = ticket_of((SELECT ticket_salt FROM activity WHERE id = $1), $1, input.ref)`, a.ID, refs)
	return idsByRef, wrapError(err, "find participants of activity %d by ref", a.ID)
}

// checkReservedRefs rejects a reserved ref unless it updates an existing participant.
func (a *Activity) checkReservedRefs(ctx context.Context, tx *db.Tx, entrants []Entrant) error {
	var refs []string
	for _, entrant := range entrants {
		if isReservedRef(entrant.Ref) {
			refs = append(refs, entrant.Ref)
		}
	}
	idsByRef, err := a.FindParticipantIDsByRef(ctx, tx, refs)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(entrants, func(e Entrant) bool { return isReservedRef(e.Ref) && idsByRef[e.Ref] == 0 }); i >= 0 {
		return apperror.NewInvalidInputError("ref", "RESERVED_REF",
			"The ref {ref:q} has a form that Luckyday keeps for its own entries. Change it.", entrants[i].Ref).
			WithFieldPath("participants", strconv.Itoa(i))
	}
	return nil
}

// IDsTaken is the user error code for entrants whose refs appear to belong to other people.
const IDsTaken apperror.Code = "IDS_TAKEN"

// MemberParticipant is the participant that a member is linked to.
type MemberParticipant struct {
	ID, MemberNumber int64
	Ref, Name        string
	// BaseWeight excludes purchased entries.
	BaseWeight int
}

// FindMemberParticipants returns the participant of each of memberNumbers that has one in the activity.
func (a *Activity) FindMemberParticipants(ctx context.Context, tx *db.Tx, memberNumbers []int64) (map[int64]*MemberParticipant, error) {
	if len(memberNumbers) == 0 {
		return nil, nil
	}
	participants, err := db.QueryRowsByKey(ctx, tx, func(p *MemberParticipant) int64 { return p.MemberNumber },
		`SELECT id, member_number, ref, name, weight - bought FROM participant WHERE activity_id = $1 AND member_number = ANY ($2)`, a.ID, memberNumbers)
	return participants, wrapError(err, "find member participants of activity %d", a.ID)
}

// linkMembers sets each entrant's MemberNumber from its MemberID, creating missing members. It rejects a
// member who is already a participant under another ref.
func (a *Activity) linkMembers(ctx context.Context, tx *db.Tx, entrants []Entrant) error {
	var memberIDs []string
	for _, entrant := range entrants {
		if entrant.MemberID != nil {
			memberIDs = append(memberIDs, *entrant.MemberID)
		}
	}
	if memberIDs == nil {
		return nil
	}
	numbers, err := member.GetOrCreateNumbers(ctx, tx, memberIDs)
	if err != nil {
		return err
	}
	participants, err := a.FindMemberParticipants(ctx, tx, slices.Collect(maps.Values(numbers)))
	if err != nil {
		return err
	}
	refs := make(map[int64]string, len(numbers))
	for number, participant := range participants {
		refs[number] = participant.Ref
	}
	for i, entrant := range entrants {
		if entrant.MemberID == nil {
			continue
		}
		number := numbers[*entrant.MemberID]
		if existingRef, exists := refs[number]; exists && existingRef != entrant.Ref {
			return apperror.NewInvalidInputError("participants", "DUPLICATE_MEMBER",
				"The member {memberId:q} would be on the list twice, as {firstRef:q} and as {secondRef:q}.", *entrant.MemberID, existingRef, entrant.Ref)
		}
		entrants[i].MemberNumber, refs[number] = number, entrant.Ref
	}
	return nil
}

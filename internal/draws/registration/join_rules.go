package registration

import (
	"cmp"
	"slices"

	"luckyday/internal/draws/activity"
	"luckyday/internal/platform/apperror"
)

var errAlreadyJoined = apperror.NewUserError(AlreadyJoined, "ALREADY_JOINED",
	"Somebody has joined with these details already. Use the phone that joined, or ask the staff.")

// joinBatch is the state of a locked activity that one batch of join requests needs. Each decision updates it,
// so the outcome does not depend on how requests are batched.
type joinBatch struct {
	activity *activity.Activity
	settings *Settings
	// remainingCapacity is the number of participants that an open list can still accept.
	remainingCapacity int
	byDevice          map[string]*participantHandle
	byMemberID        map[string]*participantHandle
	// byName holds the roster rows that the requests may match, keyed by activity.FoldName.
	byName map[string][]*rosterCandidate
	// usedRefs holds the requests' refs that already exist on an open list.
	usedRefs map[string]bool
	// usedPhones holds the phone numbers on an open list that the requests' numbers may duplicate.
	usedPhones []string

	accepted []*joinRequest
	entrants []activity.Entrant
}

// rosterCandidate is an existing participant that a join request may match.
type rosterCandidate struct {
	ID                      int64
	Ref, Name, Email, Phone string
	IsLinked                bool
	// IsTaken is true if the participant is present, is held by a device, or has a win that an impostor could
	// claim.
	IsTaken bool
}

// decideJoin sets request.participant, or returns a user error. It does no I/O.
func (b *joinBatch) decideJoin(request *joinRequest) (userErr error) {
	if request.participant = cmp.Or(b.byDevice[string(request.deviceHash)], b.byMemberID[request.memberID]); request.participant != nil {
		return nil
	}
	switch {
	case b.activity.Status != activity.ActivityRunning:
		return apperror.NewUserError(activity.NotRunning, "JOINING_ENDED", "This draw is over.")
	case b.settings.Locked:
		return apperror.NewUserError(ListLocked, "JOINING_LOCKED", "The organiser has locked the list.")
	case request.memberID == "" && !b.settings.AllowGuests:
		return apperror.NewUserError(SignInRequired, "SIGN_IN_REQUIRED", "Sign in to join this draw.")
	case request.linkedParticipantID != 0:
		request.participant = &participantHandle{id: request.linkedParticipantID}
	case request.validationErr != nil:
		return request.validationErr
	case b.settings.Mode == ModeRoster:
		request.participant, userErr = b.findOnRoster(request)
	default:
		request.participant, userErr = b.addToOpenList(request)
	}
	if userErr != nil {
		return userErr
	}
	b.accepted, b.remainingCapacity = append(b.accepted, request), b.remainingCapacity-1
	b.byDevice[string(request.deviceHash)] = request.participant
	if request.memberID != "" {
		b.byMemberID[request.memberID] = request.participant
	}
	return nil
}

func (b *joinBatch) findOnRoster(request *joinRequest) (*participantHandle, error) {
	matches := slices.DeleteFunc(slices.Clone(b.byName[activity.FoldName(request.Name)]), func(c *rosterCandidate) bool { return !request.matchesCandidate(c) })
	if len(matches) == 0 {
		return nil, apperror.NewUserError(NotOnRoster, "NOT_ON_ROSTER", "Nobody on the list has these details. Check them, or ask the staff.")
	}
	if len(matches) > 1 { // Accents may be all that distinguishes two people.
		matches = slices.DeleteFunc(matches, func(c *rosterCandidate) bool {
			return activity.NormalizeName(c.Name) != activity.NormalizeName(request.Name)
		})
	}
	if len(matches) != 1 {
		return nil, apperror.NewUserError(NotOnRoster, "AMBIGUOUS_ROSTER_MATCH",
			"More than one person on the list has these details. Ask the staff to mark you present.")
	}
	match := matches[0]
	switch {
	case match.IsLinked:
		return nil, apperror.NewUserError(SignInRequired, "ENTRY_BELONGS_TO_ACCOUNT", "This entry belongs to an account. Sign in to it to join.")
	case match.IsTaken:
		return nil, errAlreadyJoined
	}
	match.IsTaken = true
	return &participantHandle{id: match.ID}, nil
}

func (b *joinBatch) addToOpenList(request *joinRequest) (*participantHandle, error) {
	entrant := activity.Entrant{
		Ref: request.openListRef, Name: request.Name, Weight: 1, Email: request.Email, Phone: request.Phone,
		Present: true, IsRefSelfDeclared: request.Ref != "",
	}
	if err := entrant.Validate(); err != nil {
		return nil, err
	}
	isRequestPhone := func(phone string) bool { return isSamePhone(phone, request.Phone) }
	if b.usedRefs[entrant.Ref] || request.isIdentifiedByPhone() && slices.ContainsFunc(b.usedPhones, isRequestPhone) {
		return nil, errAlreadyJoined
	}
	if b.remainingCapacity <= 0 || b.activity.ParticipantCount+len(b.entrants) >= activity.MaxParticipants {
		return nil, apperror.NewUserError(ListFull, "JOINING_FULL", "The list is full.")
	}
	b.usedRefs[entrant.Ref], b.usedPhones = true, append(b.usedPhones, request.Phone)
	b.entrants = append(b.entrants, entrant)
	return &participantHandle{ref: entrant.Ref}, nil
}

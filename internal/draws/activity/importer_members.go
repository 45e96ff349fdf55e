package activity

import (
	"cmp"
	"context"
	"slices"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/apperror"
)

type weightedMember struct {
	number      int64
	weight      int
	displayName string
}

func (m weightedMember) toEntrant() Entrant {
	entrant := newMemberEntrant(m.number, m.displayName)
	entrant.Weight = m.weight
	return entrant
}

// MemberList is the input of Importer.AddMembers.
type MemberList struct {
	// IsWeighted makes each weight the member's number of signed days. Otherwise a new participant has
	// weight 1, and an existing one keeps its weight.
	IsWeighted bool

	members []weightedMember
	// checkedCount counts the calls of AddChecked.
	checkedCount int
}

// Add appends a member, who must not be in the list yet.
func (l *MemberList) Add(number int64, daysSigned int) error {
	if len(l.members) == MaxParticipants {
		return apperror.NewUserError(apperror.InvalidInput, "TOO_MANY_PARTICIPANTS",
			"More than {max} members match, which is the most that an activity may have.", MaxParticipants)
	}
	weight := 1
	if l.IsWeighted {
		weight = max(daysSigned, 1)
	}
	l.members = append(l.members, weightedMember{number: number, weight: weight})
	return nil
}

// AddChecked is Add for a member from member.ScanDaysForReference. If every member is added so, AddMembers does not
// read them again.
func (l *MemberList) AddChecked(number int64, displayName string, daysSigned int) error {
	if err := l.Add(number, daysSigned); err != nil {
		return err
	}
	l.members[len(l.members)-1].displayName = displayName
	l.checkedCount++
	return nil
}

// AddMembers updates the weights of the members of list who are participants of a, which tx has locked, and
// inserts the others unless they are suspended or erased. All look-ups precede the first insert, because planner
// statistics do not cover the new rows until commit.
func (im *Importer) AddMembers(ctx context.Context, tx *db.Tx, a *Activity, list MemberList) (ImportResult, error) {
	if err := a.RequireOpen(); err != nil {
		return ImportResult{}, err
	}
	member.QueueLockForReferences(tx)
	// Each chunk then covers one range of the member table.
	slices.SortFunc(list.members, func(x, y weightedMember) int { return cmp.Compare(x.number, y.number) })
	result := ImportResult{Activity: a}
	var newMembers []weightedMember
	for chunk := range slices.Chunk(list.members, MaxBatchSize) {
		unmatched, updatedCount, err := im.updateMemberWeights(ctx, tx, a, chunk, list.IsWeighted)
		if err != nil {
			return ImportResult{}, err
		}
		newMembers = append(newMembers, unmatched...)
		result.UpdatedCount += updatedCount
		result.UnchangedCount += len(chunk) - len(unmatched) - updatedCount
	}
	if list.checkedCount < len(list.members) {
		var err error
		if newMembers, err = loadMemberNames(ctx, tx, newMembers); err != nil {
			return ImportResult{}, err
		}
	}
	addedCount, relinkedCount, err := im.insertMembers(ctx, tx, a, newMembers)
	result.AddedCount, result.UpdatedCount = addedCount, result.UpdatedCount+relinkedCount
	return result, err
}

// updateMemberWeights sets the weight of each of members who is a participant of a, and returns the other
// members. A participant keeps its ref and name, which may come from a roster. Unless weighted is set, only a
// participant who has nothing but purchased entries changes.
func (im *Importer) updateMemberWeights(ctx context.Context, tx *db.Tx, a *Activity, members []weightedMember, weighted bool) (unmatched []weightedMember, updatedCount int, err error) {
	if a.ParticipantCount == 0 {
		return members, 0, nil
	}
	participants, err := a.FindMemberParticipants(ctx, tx, listMemberNumbers(members))
	if err != nil {
		return nil, 0, err
	}
	var entrants []Entrant
	for _, m := range members {
		if participant := participants[m.number]; participant == nil {
			unmatched = append(unmatched, m)
		} else if participant.BaseWeight != m.weight && (weighted || participant.BaseWeight == 0) {
			entrants = append(entrants, Entrant{Ref: participant.Ref, Name: participant.Name, Weight: m.weight, MemberNumber: m.number})
		}
	}
	_, updatedCount, err = im.participants.Upsert(ctx, tx, a, entrants, UpsertOptions{})
	return unmatched, updatedCount, err
}

// hasRelinkedMemberRefs reports whether a participant has the ref of a member other than its own. Otherwise
// the ref of every member without a participant is new.
func (a *Activity) hasRelinkedMemberRefs(ctx context.Context, tx *db.Tx) (exists bool, err error) {
	err = tx.QueryRow(ctx, `
		SELECT EXISTS (SELECT FROM participant WHERE activity_id = $1 AND ref ^@ $2 AND ref IS DISTINCT FROM $2 || member_number)`,
		a.ID, MemberRefPrefix).Scan(&exists)
	return exists, wrapError(err, "check member refs of activity %d", a.ID)
}

// insertMembers creates a participant for each of members. relinkedCount counts the existing participants that had
// the ref of one of members.
func (im *Importer) insertMembers(ctx context.Context, tx *db.Tx, a *Activity, members []weightedMember) (addedCount, relinkedCount int, err error) {
	hasRelinkedRefs, err := a.hasRelinkedMemberRefs(ctx, tx)
	if err != nil {
		return 0, 0, err
	}
	if !hasRelinkedRefs {
		return len(members), 0, im.copyMembers(ctx, tx, a, members)
	}
	for chunk := range slices.Chunk(members, MaxBatchSize) {
		entrants := make([]Entrant, len(chunk))
		for i, m := range chunk {
			entrants[i] = m.toEntrant()
		}
		insertedCount, changedCount, err := im.participants.Upsert(ctx, tx, a, entrants, UpsertOptions{})
		if err != nil {
			return 0, 0, err
		}
		addedCount, relinkedCount = addedCount+insertedCount, relinkedCount+changedCount
	}
	return addedCount, relinkedCount, nil
}

// loadMemberNames returns members with their names, and omits those who are suspended or erased.
func loadMemberNames(ctx context.Context, tx *db.Tx, members []weightedMember) ([]weightedMember, error) {
	named := make([]weightedMember, 0, len(members))
	for chunk := range slices.Chunk(members, MaxBatchSize) {
		names, err := member.LoadNamesForReference(ctx, tx, listMemberNumbers(chunk))
		if err != nil {
			return nil, err
		}
		for _, m := range chunk {
			if name, isEligible := names[m.number]; isEligible {
				m.displayName = name
				named = append(named, m)
			}
		}
	}
	return named, nil
}

func listMemberNumbers(members []weightedMember) []int64 {
	numbers := make([]int64, len(members))
	for i, m := range members {
		numbers[i] = m.number
	}
	return numbers
}

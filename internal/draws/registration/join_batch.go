package registration

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/draws/activity"
	"luckyday/internal/loyalty/member"
)

// loadState loads the state that decideJoin needs for requests.
func (b *joinBatch) loadState(ctx context.Context, tx *db.Tx, requests []*joinRequest) error {
	if err := b.loadExistingEntries(ctx, tx, requests); err != nil {
		return err
	}
	var unmatchedRequests []*joinRequest
	for _, request := range requests {
		request.validationErr = request.validateDetails(b.settings)
		if request.validationErr == nil && request.linkedParticipantID == 0 && b.byDevice[string(request.deviceHash)] == nil {
			unmatchedRequests = append(unmatchedRequests, request)
		}
	}
	switch {
	case len(unmatchedRequests) == 0 || !b.isAcceptingJoins():
		return nil
	case b.settings.Mode == ModeRoster:
		return b.loadRosterCandidates(ctx, tx, unmatchedRequests)
	}
	return b.loadOpenListState(ctx, tx, unmatchedRequests, len(requests))
}

func (b *joinBatch) isAcceptingJoins() bool {
	return b.activity.Status == activity.ActivityRunning && !b.settings.Locked
}

// loadExistingEntries finds the participants that the requests' devices and members already hold or are linked to.
func (b *joinBatch) loadExistingEntries(ctx context.Context, tx *db.Tx, requests []*joinRequest) error {
	if err := resolveMemberNumbers(requests, func(ids []string) (map[string]int64, error) { return member.GetNumbers(ctx, tx, ids) }); err != nil {
		return err
	}
	deviceHashes, memberNumbers := make([][]byte, len(requests)), make([]int64, len(requests))
	for i, request := range requests {
		deviceHashes[i], memberNumbers[i] = request.deviceHash, request.memberNumber
	}
	type callerRow struct {
		HeldParticipantID int64
		DisplayName       string
	}
	callers, err := db.QueryRows(ctx, tx, pgx.RowToStructByPos[callerRow], `
		SELECT coalesce(`+buildHeldParticipantSQL(`input.device_hash`, `input.number`)+`, 0),
			coalesce((SELECT display_name FROM member WHERE number = input.number), '')
		FROM unnest($2::bytea[], $3::bigint[]) WITH ORDINALITY AS input (device_hash, number, ordinal) ORDER BY ordinal`,
		b.activity.ID, deviceHashes, memberNumbers)
	if err != nil {
		return fmt.Errorf("load held entries of activity %d: %w", b.activity.ID, err)
	}
	isGuest := func(memberNumber int64) bool { return memberNumber == 0 }
	linkedParticipants, err := b.activity.FindMemberParticipants(ctx, tx, slices.DeleteFunc(memberNumbers, isGuest))
	if err != nil {
		return err
	}
	b.byDevice, b.byMemberID = map[string]*participantHandle{}, map[string]*participantHandle{}
	for i, caller := range callers {
		request := requests[i]
		request.Name = cmp.Or(request.Name, caller.DisplayName)
		if participant := linkedParticipants[request.memberNumber]; participant != nil {
			request.linkedParticipantID = participant.ID
		}
		if caller.HeldParticipantID != 0 {
			b.byDevice[string(request.deviceHash)] = &participantHandle{id: caller.HeldParticipantID}
		}
	}
	return nil
}

// resolveMemberNumbers sets the memberNumber of each request that has only a memberID, if getNumbers finds it.
func resolveMemberNumbers(requests []*joinRequest, getNumbers func(ids []string) (map[string]int64, error)) error {
	var ids []string
	for _, request := range requests {
		if request.memberID != "" && request.memberNumber == 0 {
			ids = append(ids, request.memberID)
		}
	}
	if ids == nil {
		return nil
	}
	numbers, err := getNumbers(ids)
	for _, request := range requests {
		request.memberNumber = cmp.Or(request.memberNumber, numbers[request.memberID])
	}
	return err
}

// findParticipantsByRef returns the id of each participant whose ref equals that of a request, ignoring case,
// keyed by a case variant of that ref. It includes erased participants, which keep their tickets.
func (b *joinBatch) findParticipantsByRef(ctx context.Context, tx *db.Tx, requests []*joinRequest) (map[string]int64, error) {
	var refs []string
	for _, request := range requests {
		if request.Ref == "" {
			refs = append(refs, request.openListRef)
		} else {
			refs = append(refs, request.Ref, strings.ToUpper(request.Ref), strings.ToLower(request.Ref))
		}
	}
	// Every ticket is indexed, but only the refs of mixed case. The last line repeats the predicate of that index.
	idsByRef, err := db.QueryMap[string, int64](ctx, tx, `
		SELECT input.ref, p.id FROM unnest($2::text[]) AS input (ref)
		JOIN participant p ON ticket = ticket_of((SELECT ticket_salt FROM activity WHERE id = $1), $1, input.ref)
		UNION ALL
		SELECT ref, id FROM participant WHERE activity_id = $1 AND lower(ref) = ANY ($2)
			AND NOT ref ^@ 'member:' AND ref <> lower(ref) AND ref <> upper(ref)`, b.activity.ID, refs)
	if err != nil {
		return nil, fmt.Errorf("find participants of activity %d by ref: %w", b.activity.ID, err)
	}
	return idsByRef, nil
}

// loadRosterCandidates fills byName. It looks up participants by ref or, if the settings do not require a ref,
// scans every name.
func (b *joinBatch) loadRosterCandidates(ctx context.Context, tx *db.Tx, unmatchedRequests []*joinRequest) (err error) {
	b.byName = map[string][]*rosterCandidate{}
	for _, request := range unmatchedRequests {
		b.byName[activity.FoldName(request.Name)] = nil
	}
	var ids []int64
	if b.settings.requiresDetail(DetailRef) {
		var idsByRef map[string]int64
		idsByRef, err = b.findParticipantsByRef(ctx, tx, unmatchedRequests)
		ids = slices.Collect(maps.Values(idsByRef))
	} else {
		ids, err = b.findParticipantIDsByName(ctx, tx)
	}
	if err != nil {
		return err
	}
	candidates, err := db.QueryRows(ctx, tx, pgx.RowToAddrOfStructByPos[rosterCandidate], `
		SELECT p.id, p.ref, p.name, coalesce(p.email, ''), coalesce(p.phone, ''), p.member_number IS NOT NULL,
			p.present OR coalesce((SELECT device_hash IS NOT NULL FROM guest WHERE participant_id = p.id),
				EXISTS (SELECT FROM winner WHERE participant_id = p.id))
		FROM participant p WHERE p.id = ANY ($1)`, ids)
	for _, candidate := range candidates {
		name := activity.FoldName(candidate.Name)
		b.byName[name] = append(b.byName[name], candidate)
	}
	if err != nil {
		return fmt.Errorf("load roster candidates: %w", err)
	}
	return nil
}

// findParticipantIDsByName returns the ids of the participants whose normalized names are keys of byName.
func (b *joinBatch) findParticipantIDsByName(ctx context.Context, tx *db.Tx) (ids []int64, err error) {
	rows, err := tx.Query(ctx, `SELECT id, name FROM participant WHERE activity_id = $1`, b.activity.ID)
	if err != nil {
		return nil, fmt.Errorf("query participant names: %w", err)
	}
	var id int64
	var name string
	_, err = pgx.ForEachRow(rows, []any{&id, &name}, func() error {
		if _, isRequested := b.byName[activity.FoldName(name)]; isRequested {
			ids = append(ids, id)
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("scan participant names: %w", err)
	}
	return ids, nil
}

func (b *joinBatch) loadOpenListState(ctx context.Context, tx *db.Tx, unmatchedRequests []*joinRequest, batchSize int) error {
	var phoneSuffixes []string
	for _, request := range unmatchedRequests {
		request.openListRef = request.deriveRef()
		if request.isIdentifiedByPhone() {
			phoneSuffixes = append(phoneSuffixes, getPhoneSuffix(request.Phone))
		}
	}
	idsByRef, err := b.findParticipantsByRef(ctx, tx, unmatchedRequests)
	if err != nil {
		return err
	}
	b.usedRefs = map[string]bool{}
	for ref := range idsByRef {
		b.usedRefs[ref], b.usedRefs[strings.ToUpper(ref)] = true, true
	}
	if phoneSuffixes != nil {
		if b.usedPhones, err = db.QueryRows(ctx, tx, pgx.RowTo[string], `
			SELECT phone FROM participant WHERE activity_id = $1 AND phone IS NOT NULL AND ref ^@ 'guest:'
				AND right(regexp_replace(phone, '[^0-9]', '', 'g'), 8) = ANY ($2)`, b.activity.ID, phoneSuffixes); err != nil {
			return fmt.Errorf("find guests of activity %d by phone: %w", b.activity.ID, err)
		}
	}
	// Excluded participants do not count towards Capacity, but the exact count is needed only near the limit.
	if b.remainingCapacity = b.settings.Capacity - b.settings.Joins; b.remainingCapacity < batchSize {
		counts, err := CountJoined(ctx, tx, []int64{b.activity.ID})
		b.remainingCapacity = b.settings.Capacity - counts[b.activity.ID]
		return err
	}
	return nil
}

// saveDecisions writes the accepted requests.
func (b *joinBatch) saveDecisions(ctx context.Context, tx *db.Tx, participants *activity.ParticipantStore) error {
	if len(b.accepted) == 0 {
		return nil
	}
	// Only an accepted request creates its member, so that rejected ones leave the numbers dense.
	if err := resolveMemberNumbers(b.accepted, func(ids []string) (map[string]int64, error) { return member.GetOrCreateNumbers(ctx, tx, ids) }); err != nil {
		return err
	}
	newIDs, err := b.insertEntrants(ctx, tx, participants)
	if err != nil {
		return err
	}
	var existingIDs []int64
	guests := make([]guestRow, len(b.accepted))
	for i, request := range b.accepted {
		if request.participant.id == 0 {
			request.participant.id = newIDs[request.participant.ref]
		} else {
			existingIDs = append(existingIDs, request.participant.id)
		}
		guests[i] = guestRow{participantID: request.participant.id, activityID: b.activity.ID, deviceHash: request.deviceHash, joinedAt: &b.activity.Now}
		if request.memberNumber != 0 {
			guests[i].memberNumber = &request.memberNumber
		}
	}
	upsertGuests.Queue(tx, guests)
	b.settings.Joins += len(guests)
	b.settings.save(tx)
	if existingIDs == nil {
		return nil
	}
	if slices.ContainsFunc(guests, func(g guestRow) bool { return g.memberNumber != nil }) {
		if err := participants.SyncSuspensions(ctx, tx, b.activity); err != nil {
			return err
		}
	}
	return participants.SetPresenceLocked(ctx, tx, b.activity, existingIDs, true)
}

func (b *joinBatch) insertEntrants(ctx context.Context, tx *db.Tx, participants *activity.ParticipantStore) (map[string]int64, error) {
	if len(b.entrants) == 0 {
		return nil, nil
	}
	requestsByRef := db.IndexRows(b.accepted, func(request *joinRequest) string { return request.participant.ref })
	refs := make([]string, len(b.entrants))
	for i, entrant := range b.entrants {
		refs[i], b.entrants[i].MemberNumber = entrant.Ref, requestsByRef[entrant.Ref].memberNumber
	}
	if _, _, err := participants.Upsert(ctx, tx, b.activity, b.entrants, activity.UpsertOptions{}); err != nil {
		return nil, err
	}
	return b.activity.FindParticipantIDsByRef(ctx, tx, refs)
}

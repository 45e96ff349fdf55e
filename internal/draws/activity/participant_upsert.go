package activity

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/sampling"
)

const (
	maxEmailLength = 254
	maxPhoneLength = 50
	// maxValidationErrors bounds the user errors of one call, so that the first ones stay readable.
	maxValidationErrors = 100
)

// Entrant is the input that creates or updates a participant. On update, empty contact and link fields keep
// their stored values, and Attributes are merged.
type Entrant struct {
	Ref, Name              string
	Weight                 int
	Email, Phone           string
	MemberNumber, PersonID int64
	// MemberID is an alternative to MemberNumber, which linkMembers resolves. Upsert ignores it.
	MemberID   *string
	Attributes map[string]string
	// KeepWeight makes Weight apply only to a new participant.
	KeepWeight bool
	// Present and IsRefSelfDeclared apply only to a new participant.
	Present, IsRefSelfDeclared bool
}

// UpsertOptions control how Upsert updates existing participants.
type UpsertOptions struct {
	// RejectUpdates rejects input that would change an existing participant. An exact repeat is accepted.
	RejectUpdates bool
}

// Validate trims the text fields and returns a user error for the first invalid field. The message omits the
// field's value.
func (e *Entrant) Validate() error {
	for _, text := range []*string{&e.Ref, &e.Name, &e.Email, &e.Phone} {
		*text = strings.TrimSpace(*text)
	}
	if e.Weight < 1 || e.Weight > sampling.MaxWeight {
		return apperror.NewInvalidInputError("weight", "OUT_OF_RANGE", "weight must be a whole number from {min} to {max}.", 1, sampling.MaxWeight)
	}
	err := cmp.Or(apperror.CheckName("ref", e.Ref), apperror.CheckName("name", e.Name),
		apperror.CheckText("email", e.Email, maxEmailLength), apperror.CheckText("phone", e.Phone, maxPhoneLength))
	for name, value := range e.Attributes {
		err = cmp.Or(err, apperror.CheckName("columns", name), apperror.CheckText("columns", value, apperror.MaxTextLength))
	}
	if e.MemberID != nil {
		err = cmp.Or(err, member.CheckID(*e.MemberID))
	}
	return err
}

func validateEntrants(entrants []Entrant) error {
	var validationErrs []error
	indexByRef := make(map[string]int, len(entrants))
	for i := 0; i < len(entrants) && len(validationErrs) < maxValidationErrors; i++ {
		validationErr := entrants[i].Validate()
		if previousIndex, isDuplicate := indexByRef[entrants[i].Ref]; isDuplicate && validationErr == nil {
			validationErr = apperror.NewInvalidInputError("ref", "DUPLICATE_REF",
				"This ref was given already, at index {index}. Each person needs their own.", previousIndex)
		}
		indexByRef[entrants[i].Ref] = i
		if validationErr != nil {
			validationErrs = append(validationErrs, prefixFieldPath(validationErr, "participants", strconv.Itoa(i)))
		}
	}
	return errors.Join(validationErrs...)
}

// Add creates or updates up to MaxBatchSize participants, and creates the members that they reference.
func (s *ParticipantStore) Add(ctx context.Context, activityID int64, entrants []Entrant, options UpsertOptions) (*Activity, error) {
	if len(entrants) > MaxBatchSize {
		return nil, apperror.NewInvalidInputError("participants", "TOO_MANY_PEOPLE",
			"One call adds up to {max} people, not {count}. Split the list, or import a file.", MaxBatchSize, len(entrants))
	}
	if err := validateEntrants(entrants); err != nil {
		return nil, err
	}
	return s.store.UpdateWithLock(ctx, activityID, func(tx *db.Tx, a *Activity) error {
		if err := cmp.Or(a.checkReservedRefs(ctx, tx, entrants), a.checkNotErased(ctx, tx, entrants)); err != nil {
			return err
		}
		if err := a.reclaimGuestRefs(ctx, tx, entrants); err != nil {
			return err
		}
		if err := a.linkMembers(ctx, tx, entrants); err != nil {
			return err
		}
		_, _, err := s.Upsert(ctx, tx, a, entrants, options)
		return err
	})
}

// Upsert creates or updates any number of participants of a locked activity, matching them by ref. It returns
// the numbers of inserted and of changed rows. After a user error, tx must be rolled back.
func (s *ParticipantStore) Upsert(ctx context.Context, tx *db.Tx, a *Activity, entrants []Entrant, options UpsertOptions) (addedCount, updatedCount int, err error) {
	if err := cmp.Or(a.RequireOpen(), validateEntrants(entrants), a.addColumns(entrants)); err != nil {
		return 0, 0, err
	}
	for batch := range slices.Chunk(entrants, MaxBatchSize) {
		var insertedCount, changedCount, presentCount int
		var changedRef *string
		err := tx.QueryRow(ctx, upsertSQL, append([]any{a.ID}, buildEntrantArrays(batch)...)...).Scan(&insertedCount, &changedCount, &presentCount, &changedRef)
		if db.IsForeignKeyViolation(err) {
			return 0, 0, apperror.New(apperror.Unavailable, "Somebody on the list was erased while this request ran. Try again.")
		}
		if err != nil {
			return 0, 0, fmt.Errorf("upsert participants of activity %d: %w", a.ID, err)
		}
		if options.RejectUpdates && changedRef != nil {
			index := slices.IndexFunc(entrants, func(e Entrant) bool { return e.Ref == *changedRef })
			return 0, 0, apperror.NewUserError(IDsTaken, "ID_TAKEN", "Somebody on the list has the ref {ref:q} already.", *changedRef).
				WithFieldPath("participants", strconv.Itoa(index), "ref")
		}
		addedCount, updatedCount = addedCount+insertedCount, updatedCount+changedCount
		if err := a.addToCounts(insertedCount, presentCount); err != nil {
			return 0, 0, err
		}
	}
	if hasMemberLinks(entrants) {
		if err := s.SyncSuspensions(ctx, tx, a); err != nil {
			return 0, 0, err
		}
	}
	s.publishUpsert(ctx, tx, a, addedCount, updatedCount)
	return addedCount, updatedCount, nil
}

func hasMemberLinks(entrants []Entrant) bool {
	return slices.ContainsFunc(entrants, func(e Entrant) bool { return e.MemberNumber != 0 })
}

// addToCounts counts insertedCount new participants, of whom presentCount are present.
func (a *Activity) addToCounts(insertedCount, presentCount int) error {
	if a.ParticipantCount += insertedCount; a.ParticipantCount > MaxParticipants {
		return apperror.NewInvalidInputError("participants", "TOO_MANY_PARTICIPANTS", "An activity may have up to {max} participants.", MaxParticipants)
	}
	if a.PresenceRequired {
		insertedCount = presentCount
	}
	a.HeadCount += insertedCount
	return nil
}

// publishUpsert saves a and invalidates what depends on its participants.
func (s *ParticipantStore) publishUpsert(ctx context.Context, tx *db.Tx, a *Activity, addedCount, updatedCount int) {
	if updatedCount > 0 && a.getLabelFormat() != (labelFormat{}) {
		a.NamesVersion++
	}
	if addedCount+updatedCount > 0 {
		a.poolVersion++
		s.store.publishThrottledChange(ctx, tx, a)
	}
	if updatedCount > 0 {
		s.store.invalidateWinnersCache(ctx, tx, a) // Winner labels come from participant attributes.
	}
	s.store.refreshParticipantStatistics(ctx, tx, a, addedCount)
}

// insertBuyer creates a participant for buyer whose whole weight is count purchased entries, and returns its id.
func (s *ParticipantStore) insertBuyer(ctx context.Context, tx *db.Tx, a *Activity, buyer *member.Member, count int) (participantID int64, err error) {
	entrant := newMemberEntrant(buyer.Number, buyer.DisplayName)
	entrant.Weight = count
	if _, _, err := s.Upsert(ctx, tx, a, []Entrant{entrant}, UpsertOptions{}); err != nil {
		return 0, err
	}
	err = tx.QueryRow(ctx, `UPDATE participant SET bought = weight WHERE member_number = $1 AND activity_id = $2 RETURNING id`,
		buyer.Number, a.ID).Scan(&participantID)
	return participantID, wrapError(err, "set purchased weight of member %d", buyer.Number)
}

// addPurchasedWeight increments a participant's weight by count purchased entries, which later imports
// preserve.
func (s *ParticipantStore) addPurchasedWeight(ctx context.Context, tx *db.Tx, a *Activity, participantID int64, count int) {
	tx.Queue(`UPDATE participant SET weight = least(weight + $2, $3), bought = bought + $2 WHERE id = $1`, participantID, count, sampling.MaxWeight)
	a.poolVersion++
	s.store.publishThrottledChange(ctx, tx, a)
}

// upsertSQL relies on a row's xmax being 0 if the statement inserted it.
var upsertSQL = `
	WITH written AS (
		INSERT INTO participant AS p (activity_id, ticket, ref, name, weight, email, phone, member_number, person_id, attributes, present, self_declared_ref)
		SELECT $1, ticket_of((SELECT ticket_salt FROM activity WHERE id = $1), $1, ref), ref, name, weight,
			nullif(email, ''), nullif(phone, ''), nullif(member, 0), nullif(person, 0), attributes::jsonb, present, self_declared
		FROM unnest($2::text[], $3::text[], $4::integer[], $5::text[], $6::text[], $7::bigint[], $8::bigint[], $9::text[], $10::boolean[], $11::boolean[])
			AS input (ref, name, weight, email, phone, member, person, attributes, present, self_declared)
		ON CONFLICT (ticket) DO UPDATE SET (ref, name, weight, email, phone, member_number, person_id, attributes) = ` + mergedValuesSQL + `
		WHERE (p.ref, p.name, p.weight, p.email, p.phone, p.member_number, p.person_id, p.attributes) IS DISTINCT FROM ` + mergedValuesSQL + `
		RETURNING xmax = 0 AS inserted, present, ref
	)
	SELECT count(*) FILTER (WHERE inserted), count(*) FILTER (WHERE NOT inserted), count(*) FILTER (WHERE inserted AND present),
		min(ref) FILTER (WHERE NOT inserted)
	FROM written`

var mergedValuesSQL = `(excluded.ref, excluded.name,
	CASE WHEN excluded.ref IN (SELECT unnest($12::text[])) THEN p.weight ELSE least(excluded.weight + p.bought, ` + strconv.Itoa(sampling.MaxWeight) + `) END,
	coalesce(excluded.email, p.email), coalesce(excluded.phone, p.phone),
	coalesce(excluded.member_number, p.member_number), coalesce(excluded.person_id, p.person_id), p.attributes || excluded.attributes)`

func buildEntrantArrays(entrants []Entrant) []any {
	rowCount := len(entrants)
	refs, names, emails, phones, attributes := make([]string, rowCount), make([]string, rowCount), make([]string, rowCount), make([]string, rowCount), make([]string, rowCount)
	weights, memberNumbers, personIDs, present := make([]int32, rowCount), make([]int64, rowCount), make([]int64, rowCount), make([]bool, rowCount)
	selfDeclared := make([]bool, rowCount)
	var keptWeightRefs []string
	for i, e := range entrants {
		refs[i], names[i], emails[i], phones[i], attributes[i] = e.Ref, e.Name, e.Email, e.Phone, "{}"
		weights[i], memberNumbers[i], personIDs[i], present[i] = int32(e.Weight), e.MemberNumber, e.PersonID, e.Present
		selfDeclared[i] = e.IsRefSelfDeclared
		if e.KeepWeight {
			keptWeightRefs = append(keptWeightRefs, e.Ref)
		}
		if len(e.Attributes) > 0 {
			encoded, _ := json.Marshal(e.Attributes) // A map of strings always encodes.
			attributes[i] = string(encoded)
		}
	}
	return []any{refs, names, weights, emails, phones, memberNumbers, personIDs, attributes, present, selfDeclared, keptWeightRefs}
}

func (a *Activity) addColumns(entrants []Entrant) error {
	names := map[string]bool{}
	for _, entrant := range entrants {
		for name := range entrant.Attributes {
			names[name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if !slices.Contains(a.Columns, name) {
			a.Columns = append(a.Columns, name)
		}
		if len(a.Columns) > MaxColumns {
			return apperror.NewInvalidInputError("participants", "TOO_MANY_COLUMNS", "An activity may have up to {max} extra columns.", MaxColumns)
		}
	}
	return nil
}

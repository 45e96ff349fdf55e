package privacy

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/draws/activity"
	"luckyday/internal/draws/roster"
	"luckyday/internal/platform/apperror"
)

var errDifferentPeople = apperror.NewUserError(apperror.InvalidInput, "DIFFERENT_PEOPLE",
	"These identifiers lead to records that no link or email address connects, so they may be different people. Give one at a time.")

// maxOtherMembers bounds Preview.OtherMemberIDs.
const maxOtherMembers = 10

// recordIDs holds the keys of one person's records.
type recordIDs struct{ memberNumbers, personIDs, participantIDs []int64 }

func (r recordIDs) countByKind(winCount int) RecordCounts {
	return RecordCounts{Members: len(r.memberNumbers), People: len(r.personIDs), Participants: len(r.participantIDs), Wins: winCount}
}

func (r recordIDs) countTotal() int {
	return len(r.memberNumbers) + len(r.personIDs) + len(r.participantIDs)
}

func (r recordIDs) merge(other recordIDs) recordIDs {
	mergeIDs := func(a, b []int64) []int64 { return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))) }
	return recordIDs{mergeIDs(r.memberNumbers, other.memberNumbers), mergeIDs(r.personIDs, other.personIDs), mergeIDs(r.participantIDs, other.participantIDs)}
}

// findRecords returns the records of the one person whom s identifies. It returns a user error if there
// are none, or if they may belong to several people.
func (s Subject) findRecords(ctx context.Context, q db.Querier) (records recordIDs, err error) {
	if s == (Subject{}) {
		return records, apperror.NewUserError(apperror.InvalidInput, "PERSON_IDENTIFIER_REQUIRED", "Give a memberId, a personId, a participantId or an email.")
	}
	if s.Email != nil {
		if s.Email = new(strings.TrimSpace(*s.Email)); *s.Email == "" {
			return records, apperror.NewInvalidInputError("email", "REQUIRED", "The address is empty.")
		}
	}
	// The email comes first, because it is the identifier that most often connects two others.
	for _, identifier := range []Subject{{Email: s.Email}, {MemberID: s.MemberID}, {PersonID: s.PersonID}, {ParticipantID: s.ParticipantID}} {
		matches, err := identifier.findMatches(ctx, q)
		if err != nil {
			return records, err
		}
		if err := records.checkSamePerson(ctx, q, matches); err != nil {
			return records, err
		}
		records = records.merge(matches)
	}
	if err := s.checkProfileEmail(ctx, q, records); err != nil {
		return records, err
	}
	switch {
	case records.countTotal() == 0:
		return records, apperror.NewUserError(apperror.NotFound, "NO_PERSONAL_DATA", "Nothing is stored about this person.")
	case s.Email != nil && len(records.memberNumbers) > 1:
		return records, apperror.NewInvalidInputError("email", "EMAIL_OF_SEVERAL_MEMBERS",
			"This address is on the rows of {count} members. Give one member's id without the address.", len(records.memberNumbers))
	}
	return records, nil
}

// listOtherMemberIDs returns the first members outside records whose profile has s.Email.
func (s Subject) listOtherMemberIDs(ctx context.Context, q db.Querier, records recordIDs) ([]string, error) {
	if s.Email == nil {
		return nil, nil
	}
	ids, err := db.QueryRows(ctx, q, pgx.RowTo[string], `
		SELECT id FROM member WHERE lower(email) = lower($1) AND number <> ALL (coalesce($2::bigint[], '{}')) ORDER BY number LIMIT $3`,
		strings.TrimSpace(*s.Email), records.memberNumbers, maxOtherMembers)
	if err != nil {
		return nil, fmt.Errorf("list members by profile email: %w", err)
	}
	return ids, nil
}

// checkProfileEmail returns a user error if s.Email is in the profile of another member, and in none of records.
func (s Subject) checkProfileEmail(ctx context.Context, q db.Querier, records recordIDs) error {
	memberIDs, err := s.listOtherMemberIDs(ctx, q, records)
	if err != nil || len(memberIDs) == 0 {
		return err
	}
	if records.countTotal() == 0 {
		return apperror.NewUserError(apperror.NotFound, "EMAIL_ONLY_IN_PROFILE",
			"This address is only in the profile of member {memberId:q}, where it is unverified. If the request is theirs, give that memberId.",
			memberIDs[0]).WithFieldPath("email")
	}
	emails, err := records.listEmails(ctx, q)
	if err == nil && !slices.ContainsFunc(emails, func(email string) bool { return strings.EqualFold(email, *s.Email) }) {
		return errDifferentPeople
	}
	return err
}

// findMatches returns the records that s names, and all that are linked to them.
func (s Subject) findMatches(ctx context.Context, q db.Querier) (records recordIDs, err error) {
	if s == (Subject{}) {
		return records, nil
	}
	// A member's own email address is unverified, so it matches neither the member nor a row that they created.
	if err := q.QueryRow(ctx, `
		SELECT ARRAY (SELECT number FROM member WHERE id = $1),
			ARRAY (SELECT id FROM person WHERE id = $2 OR lower(email) = lower($4)),
			ARRAY (SELECT id FROM participant WHERE id = $3 UNION
				SELECT id FROM participant WHERE $4::text IS NOT NULL AND lower(email) = lower($4) AND NOT starts_with(ref, $5))`,
		s.MemberID, s.PersonID, s.ParticipantID, s.Email, activity.MemberRefPrefix,
	).Scan(&records.memberNumbers, &records.personIDs, &records.participantIDs); err != nil {
		return records, fmt.Errorf("find records of subject: %w", err)
	}
	return records.followLinks(ctx, q)
}

// checkSamePerson returns errDifferentPeople unless r and other share a record or an email address.
func (r recordIDs) checkSamePerson(ctx context.Context, q db.Querier, other recordIDs) error {
	if r.countTotal() == 0 || other.countTotal() == 0 || r.merge(other).countTotal() < r.countTotal()+other.countTotal() {
		return nil
	}
	emails, err := r.listEmails(ctx, q)
	if err != nil {
		return err
	}
	otherEmails, err := other.listEmails(ctx, q)
	if err == nil && !slices.ContainsFunc(emails, func(email string) bool { return slices.Contains(otherEmails, email) }) {
		return errDifferentPeople
	}
	return err
}

func (r recordIDs) listEmails(ctx context.Context, q db.Querier) ([]string, error) {
	emails, err := db.QueryRows(ctx, q, pgx.RowTo[string], `
		SELECT lower(email) FROM (
			SELECT email FROM member WHERE number = ANY ($1)
			UNION SELECT email FROM person WHERE id = ANY ($2)
			UNION SELECT email FROM participant WHERE id = ANY ($3)
		) AS records WHERE email <> ''`, r.memberNumbers, r.personIDs, r.participantIDs)
	if err != nil {
		return nil, fmt.Errorf("list email addresses of records: %w", err)
	}
	return emails, nil
}

// followLinks returns r plus every record that is linked to it, directly or not.
func (r recordIDs) followLinks(ctx context.Context, q db.Querier) (_ recordIDs, err error) {
	for previousCount := 0; previousCount < r.countTotal() && err == nil; {
		previousCount = r.countTotal()
		r, err = r.addLinkedRecords(ctx, q)
	}
	return r, err
}

// addLinkedRecords returns r plus the records that a participant row links directly to r, and the rows of
// the same person in other activities.
//
// Such a row has the same ref and the same email, phone or name. Namesakes share a ref that is derived from
// the name, so that pair counts only between copies of one activity. A rehearsal with no original_id may
// be a copy that release 0.1.0 made.
//
// A copied row also counts after its ref was replaced or its name corrected. The next event's roster may reuse
// an ID for another person, so a different name counts only without IDs or in a rehearsal.
func (r recordIDs) addLinkedRecords(ctx context.Context, q db.Querier) (recordIDs, error) {
	var linked recordIDs
	err := q.QueryRow(ctx, `
		WITH own AS MATERIALIZED (
			SELECT * FROM participant WHERE member_number = ANY ($1) OR person_id = ANY ($2) OR id = ANY ($3)
		), linked AS (
			SELECT id, member_number, person_id FROM own
			UNION
			SELECT twin.id, twin.member_number, twin.person_id
			FROM own JOIN activity a ON a.id = own.activity_id
			JOIN activity b ON b.id <> a.id
			JOIN participant twin ON twin.ticket = ticket_of(b.ticket_salt, b.id, own.ref) AND twin.ref = own.ref
			WHERE coalesce(twin.member_number = own.member_number, true) AND (
				lower(twin.email) = lower(own.email) OR twin.phone = own.phone
				OR twin.name = own.name AND (
					NOT starts_with(own.ref, $4) OR coalesce(a.original_id, a.id) = coalesce(b.original_id, b.id)
					OR a.rehearsal AND a.original_id IS NULL OR b.rehearsal AND b.original_id IS NULL))
			UNION
			SELECT twin.id, twin.member_number, twin.person_id
			FROM own JOIN participant twin ON twin.original_id = coalesce(own.original_id, own.id) OR twin.id = own.original_id
			WHERE coalesce(twin.member_number = own.member_number, true) AND (
				twin.name = own.name OR coalesce(lower(twin.email) = lower(own.email), true) AND (
					starts_with(own.ref, $4) OR starts_with(twin.ref, $4)
					OR EXISTS (SELECT FROM activity WHERE id IN (own.activity_id, twin.activity_id) AND rehearsal)))
		)
		SELECT array_remove(array_agg(member_number), NULL), array_remove(array_agg(person_id), NULL), array_agg(id) FROM linked`,
		r.memberNumbers, r.personIDs, r.participantIDs, roster.DerivedRefPrefix).Scan(&linked.memberNumbers, &linked.personIDs, &linked.participantIDs)
	if err != nil {
		return r, fmt.Errorf("find linked records: %w", err)
	}
	return r.merge(linked), nil
}

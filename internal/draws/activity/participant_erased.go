package activity

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/draws/roster"
	"luckyday/internal/platform/apperror"
)

// IsErasedSQL is the condition that a participant row has been erased.
const IsErasedSQL = `(participant.ref = ` + erasedRefSQL + `)`

// LockActivities locks the activities of the participants with the given ids, in order of id.
func (s *ParticipantStore) LockActivities(ctx context.Context, tx *db.Tx, ids []int64) error {
	_, err := tx.Exec(ctx, `
		SELECT FROM activity WHERE id IN (SELECT activity_id FROM participant WHERE id = ANY ($1)) ORDER BY id FOR NO KEY UPDATE`, ids)
	return wrapError(err, "lock activities of participants")
}

// checkNotErased rejects an entrant who was erased from the activity. An erased row keeps the ticket of
// its ref, so the upsert would restore it.
func (a *Activity) checkNotErased(ctx context.Context, tx *db.Tx, entrants []Entrant) error {
	if a.ParticipantCount == 0 {
		return nil
	}
	refs := make([]string, len(entrants))
	for i, entrant := range entrants {
		refs[i] = entrant.Ref
	}
	erasedRefs, err := db.QueryRows(ctx, tx, pgx.RowTo[string], `
		SELECT input.ref FROM unnest($2::text[]) AS input (ref)
		JOIN participant ON ticket = ticket_of((SELECT ticket_salt FROM activity WHERE id = $1), $1, input.ref)
		WHERE `+IsErasedSQL, a.ID, refs)
	if err != nil {
		return fmt.Errorf("find erased participants of activity %d: %w", a.ID, err)
	}
	if len(erasedRefs) == 0 {
		return nil
	}
	return apperror.NewInvalidInputError("ref", "PARTICIPANT_ERASED", "The person with this ref was erased from the activity, and cannot be added again.").
		WithFieldPath("participants", strconv.Itoa(slices.Index(refs, erasedRefs[0])))
}

// storeErasedIdentities keeps salted hashes of the identity keys of those of ids that are in a, before their
// details are cleared.
func (a *Activity) storeErasedIdentities(ctx context.Context, tx *db.Tx, ids []int64) error {
	type identityRow struct {
		ID                      int64
		Ref, Name, Email, Phone string
		Attributes              map[string]string
	}
	rows, err := db.QueryRows(ctx, tx, pgx.RowToStructByPos[identityRow], `
		SELECT id, ref, name, coalesce(email, ''), coalesce(phone, ''), attributes FROM participant
		WHERE id = ANY ($2) AND activity_id = $1 AND NOT `+IsErasedSQL, a.ID, ids)
	for _, row := range rows {
		tx.Queue(`
			UPDATE participant SET erased_identities = ARRAY (
				SELECT ticket_of((SELECT ticket_salt FROM activity WHERE id = $1), $1, key) FROM unnest($3::text[]) AS key
			) WHERE id = $2`,
			a.ID, row.ID, roster.ListIdentityKeys(row.Ref, roster.Person{Name: row.Name, Email: row.Email, Phone: row.Phone}, row.Attributes))
	}
	return wrapError(err, "load identities of participants of activity %d", a.ID)
}

// findErasedRows returns the rows of matches that name one of the erased participants erasedIDs. A certain match
// is another person, and each participant accounts for one row at most, so that namesakes can still be added.
func (a *Activity) findErasedRows(ctx context.Context, tx *db.Tx, matches []roster.Match, erasedIDs []int64) (map[*roster.Row]bool, error) {
	if len(erasedIDs) == 0 {
		return nil, nil
	}
	var keys []string
	var matchIndexes []int
	for i, match := range matches {
		if match.Entry == nil || match.IsProposed {
			for _, key := range match.Row.ListIdentityKeys() {
				keys, matchIndexes = append(keys, key), append(matchIndexes, i)
			}
		}
	}
	result, err := tx.Query(ctx, `
		WITH input AS MATERIALIZED (
			SELECT match_index, ticket_of((SELECT ticket_salt FROM activity WHERE id = $1), $1, key) AS digest
			FROM unnest($2::text[], $3::integer[]) AS keys (key, match_index)
		)
		SELECT match_index, id FROM input
		JOIN (SELECT id, unnest(erased_identities) AS digest FROM participant WHERE id = ANY ($4)) AS erased USING (digest)
		ORDER BY match_index, id`, a.ID, keys, matchIndexes, erasedIDs)
	if err != nil {
		return nil, fmt.Errorf("find rows of erased participants of activity %d: %w", a.ID, err)
	}
	isErasedByRow, hasRowByID := map[*roster.Row]bool{}, map[int64]bool{}
	var matchIndex int
	var id int64
	_, err = pgx.ForEachRow(result, []any{&matchIndex, &id}, func() error {
		if row := matches[matchIndex].Row; !isErasedByRow[row] && !hasRowByID[id] {
			isErasedByRow[row], hasRowByID[id] = true, true
		}
		return nil
	})
	return isErasedByRow, wrapError(err, "read rows of erased participants of activity %d", a.ID)
}

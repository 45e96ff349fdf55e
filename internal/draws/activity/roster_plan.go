package activity

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/draws/roster"
	"luckyday/internal/platform/sampling"
)

// rosterPlan is the effect that a roster has on an activity. Its preview and its import compute the same plan.
type rosterPlan struct {
	file *roster.Roster
	// entries are the participants that a row may match, and missing are those that none does.
	entries, missing []*roster.Entry
	// Each row that is not of an erased person is in one of these.
	added, updated, unchanged []roster.Match
	proposed                  []ProposedMatch
	erasedCount               int
	// unlistedErasedIDs are the erased participants whose refs are not in the file.
	unlistedErasedIDs []int64
	// revision identifies the proposed matches and the missing entries.
	revision string
	// hasProposals is true if any match was proposed, even if all are decided.
	hasProposals bool
}

// planRoster matches file with the participants of a. decideMatch returns whether a proposed match is the same
// person, or nil to leave it in rosterPlan.proposed.
func (a *Activity) planRoster(ctx context.Context, tx *db.Tx, file *roster.Roster, decideMatch func(rowNumber int) *bool) (*rosterPlan, error) {
	plan := &rosterPlan{file: file}
	rows, err := plan.loadEntries(ctx, tx, a)
	if err != nil {
		return nil, err
	}
	matches, unmatched := roster.MatchRows(rows, plan.entries)
	isErasedByRow, err := a.findErasedRows(ctx, tx, matches, plan.unlistedErasedIDs)
	if err != nil {
		return nil, err
	}
	for _, match := range matches {
		if isErasedByRow[match.Row] && match.Entry != nil {
			unmatched = append(unmatched, match.Entry)
		}
	}
	matches = slices.DeleteFunc(matches, func(match roster.Match) bool { return isErasedByRow[match.Row] })
	plan.erasedCount = len(file.Rows) - len(matches)
	plan.revision = computeRevision(matches, unmatched)
	for i := range matches {
		match := &matches[i]
		if !match.IsProposed {
			continue
		}
		plan.hasProposals = true
		if isSamePerson := decideMatch(match.Row.Number); isSamePerson != nil {
			if match.IsProposed = false; !*isSamePerson {
				unmatched, match.Entry = append(unmatched, match.Entry), nil
			}
		}
	}
	plan.missing = slices.DeleteFunc(unmatched, func(entry *roster.Entry) bool { return entry.IsExcluded })
	roster.AssignRefs(matches, plan.entries)
	for batch := range slices.Chunk(matches, getRosterBatchSize(file)) {
		if err := plan.classifyMatches(ctx, tx, batch); err != nil {
			return nil, err
		}
	}
	return plan, nil
}

// getRosterBatchSize bounds the cells in a batch, because a row's attribute map is many times its size in the file.
func getRosterBatchSize(file *roster.Roster) int {
	const maxCells = 20_000
	return min(MaxBatchSize, maxCells/len(file.Columns))
}

// loadEntries sets p.entries to the participants that the organiser listed, and returns the rows of p.file
// except those with the ref of an erased person.
func (p *rosterPlan) loadEntries(ctx context.Context, tx *db.Tx, a *Activity) ([]*roster.Row, error) {
	rows, rowByRef := make([]*roster.Row, len(p.file.Rows)), map[string]*roster.Row{}
	for i := range rows {
		rows[i] = &p.file.Rows[i]
	}
	if a.ParticipantCount == 0 {
		return rows, nil
	}
	for _, row := range rows {
		rowByRef[row.Ref] = row
	}
	// An earlier import may have stored the email or phone column as an attribute.
	emailHeader, phoneHeader, groupHeader := p.file.GetIdentityHeaders()
	result, err := tx.Query(ctx, `
		SELECT id, ref, name, coalesce(email, attributes ->> $3, ''), coalesce(phone, attributes ->> $4, ''), coalesce(attributes ->> $5, ''),
			excluded, seats > 0 OR forfeited, `+isTicketFixedSQL+`, self_declared_ref, ref = `+erasedRefSQL+`
		FROM participant WHERE activity_id = $1 AND NOT ref ^@ ANY ($2) ORDER BY activity_id, id`,
		a.ID, ReservedRefPrefixes(), emailHeader, phoneHeader, groupHeader)
	if err != nil {
		return nil, fmt.Errorf("list participants of activity %d: %w", a.ID, err)
	}
	var entry roster.Entry
	var isSelfDeclared, isErased bool
	isErasedByID := map[int64]bool{}
	_, err = pgx.ForEachRow(result, []any{
		&entry.ID, &entry.Ref, &entry.Name, &entry.Email, &entry.Phone, &entry.Group, &entry.IsExcluded, &entry.WasDrawn, &entry.IsRefFixed, &isSelfDeclared, &isErased,
	}, func() error {
		if isErased {
			isErasedByID[entry.ID] = true
		} else if !isSelfDeclared || isRowOfGuest(rowByRef[entry.Ref], entry) {
			p.entries = append(p.entries, new(entry))
		}
		return nil
	})
	if err != nil || len(isErasedByID) == 0 {
		return rows, wrapError(err, "read participants of activity %d", a.ID)
	}
	idsByRef, err := a.FindParticipantIDsByRef(ctx, tx, slices.Collect(maps.Keys(rowByRef)))
	rows = slices.DeleteFunc(rows, func(row *roster.Row) bool { return isErasedByID[idsByRef[row.Ref]] })
	for _, id := range idsByRef {
		delete(isErasedByID, id)
	}
	p.unlistedErasedIDs = slices.Collect(maps.Keys(isErasedByID))
	return rows, err
}

// isRowOfGuest reports whether row, which may be nil, is the guest who joined with its ref.
func isRowOfGuest(row *roster.Row, entry roster.Entry) bool {
	guest := selfDeclaredGuest{Name: entry.Name, Email: entry.Email}
	return row != nil && guest.isSamePerson(new(newRosterEntrant(row)))
}

func computeRevision(matches []roster.Match, unmatched []*roster.Entry) string {
	var content []byte
	for _, match := range matches {
		if match.IsProposed {
			content = fmt.Appendf(content, "%d=%d,", match.Row.Number, match.Entry.ID)
		}
	}
	for _, entry := range unmatched {
		if !entry.IsExcluded {
			content = fmt.Appendf(content, "%d,", entry.ID)
		}
	}
	hash := sha256.Sum256(content)
	return hex.EncodeToString(hash[:12])
}

// storedValues are the columns of a participant that a roster row sets.
type storedValues struct {
	ID                     int64
	Name                   string
	Weight, Bought         int
	Email, Phone, MemberID string
	Attributes             map[string]string
}

// isChangedBy reports whether Upsert would change v. Empty values in row keep the stored ones.
func (v *storedValues) isChangedBy(row *roster.Row, hasWeights bool) bool {
	differs := func(value *string, stored string) bool { return value != nil && *value != stored }
	for name, value := range row.BuildAttributes() {
		if v.Attributes[name] != value {
			return true
		}
	}
	return row.Name != v.Name || hasWeights && min(row.Weight+v.Bought, sampling.MaxWeight) != v.Weight ||
		differs(row.Email, v.Email) || differs(row.Phone, v.Phone) || differs(row.MemberID, v.MemberID)
}

// classifyMatches appends each of matches to one of the lists in p.
func (p *rosterPlan) classifyMatches(ctx context.Context, tx *db.Tx, matches []roster.Match) error {
	var ids []int64
	for _, match := range matches {
		if match.Entry != nil {
			ids = append(ids, match.Entry.ID)
		}
	}
	valuesByID, err := db.QueryRowsByKey(ctx, tx, func(v *storedValues) int64 { return v.ID }, `
		SELECT id, name, weight, bought, coalesce(email, ''), coalesce(phone, ''),
			coalesce((SELECT id FROM member WHERE number = member_number), ''), attributes
		FROM participant WHERE id = ANY ($1)`, ids)
	if err != nil {
		return fmt.Errorf("load matched participants: %w", err)
	}
	hasWeights := p.file.HasRole(roster.Weight)
	for _, match := range matches {
		if match.Entry == nil {
			p.added = append(p.added, match)
			continue
		}
		switch isUpdate := match.AdoptsID() || valuesByID[match.Entry.ID].isChangedBy(match.Row, hasWeights); {
		case match.IsProposed:
			p.proposed = append(p.proposed, ProposedMatch{
				Row: match.Row.Number, InFile: match.Row.GetPerson(), OnList: match.Entry.Person, IsUpdate: isUpdate, IsExcluded: match.Entry.IsExcluded,
			})
		case isUpdate:
			p.updated = append(p.updated, match)
		default:
			p.unchanged = append(p.unchanged, match)
		}
	}
	return nil
}

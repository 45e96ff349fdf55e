package activity

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"luckyday/db"
	"luckyday/internal/draws/roster"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/optional"
)

// The user error codes of a roster import.
const (
	MatchesUnconfirmed apperror.Code = "MATCHES_UNCONFIRMED"
	RosterPreviewStale apperror.Code = "ROSTER_PREVIEW_STALE"
)

// MissingAction is what an import does with the participants that its file does not list.
type MissingAction string

// The actions for missing participants.
const (
	KeepMissing    MissingAction = "KEEP"
	ExcludeMissing MissingAction = "EXCLUDE"
	RemoveMissing  MissingAction = "REMOVE"
)

// MatchDecision accepts or rejects the match that is proposed for a row.
type MatchDecision struct {
	Row        int
	SamePerson bool
}

// RosterChoices are the caller's answers to the preview of a roster.
type RosterChoices struct {
	AllowRename bool
	Matches     []MatchDecision
	// AcceptOtherMatches, if not nil, decides the proposed matches that are not in Matches.
	AcceptOtherMatches *bool
	Missing            MissingAction
	// Revision, if not nil, is the RosterChanges.Revision that the answers refer to.
	Revision *string
}

// ReadRoster parses a roster file and validates each row as an Entrant.
func ReadRoster(file io.Reader, options roster.Options) (*roster.Roster, error) {
	options.ValidateRow = func(row *roster.Row) error {
		if isReservedRef(row.Ref) {
			return apperror.NewInvalidInputError("ref", "RESERVED_REF",
				"The id {ref:q} has a form that Luckyday keeps for its own entries. Change it, or ignore the column.", row.Ref)
		}
		entrant := newRosterEntrant(row)
		return entrant.Validate()
	}
	return roster.Read(file, options)
}

// AddRoster imports every row of file, or none if it has a problem or a proposed match is undecided.
func (im *Importer) AddRoster(ctx context.Context, activityID int64, file *roster.Roster, choices RosterChoices) (updated *Activity, counts RosterCounts, err error) {
	if err := file.Err(); err != nil {
		return nil, counts, err
	}
	decisionByRow := map[int]*bool{}
	for _, decision := range choices.Matches {
		decisionByRow[decision.Row] = &decision.SamePerson
	}
	updated, err = im.store.UpdateWithLock(ctx, activityID, func(tx *db.Tx, a *Activity) error {
		if err := a.RequireOpen(); err != nil {
			return err
		}
		plan, err := a.planRoster(ctx, tx, file, func(rowNumber int) *bool { return cmp.Or(decisionByRow[rowNumber], choices.AcceptOtherMatches) })
		if err != nil {
			return err
		}
		if err := plan.checkChoices(choices); err != nil {
			return err
		}
		counts = plan.count()
		if err := im.applyMissingAction(ctx, tx, a, plan.missing, choices.Missing); err != nil {
			return err
		}
		return im.writeRosterRows(ctx, tx, a, plan)
	})
	return updated, counts, err
}

func (p *rosterPlan) checkChoices(choices RosterChoices) error {
	// A repeated request finds nothing left to decide, so it succeeds although the revision has changed.
	dependsOnPreview := p.hasProposals || choices.Missing != KeepMissing && len(p.missing) > 0
	if dependsOnPreview && choices.Revision != nil && *choices.Revision != p.revision {
		return apperror.NewUserError(RosterPreviewStale, "ROSTER_PREVIEW_STALE", "The list has changed since the preview. Preview the file again.").WithFieldPath("revision")
	}
	if len(p.proposed) > 0 {
		first := p.proposed[0]
		return apperror.NewUserError(MatchesUnconfirmed, "MATCHES_UNCONFIRMED",
			"{count} of the rows may correct somebody on the list, such as row {row}: {name:q} and {listedName:q}. Answer with `matches` or `acceptOtherMatches`.",
			len(p.proposed), first.Row, first.InFile.Name, first.OnList.Name).WithFieldPath("matches")
	}
	if choices.AllowRename {
		return nil
	}
	return p.checkMassRename()
}

// checkMassRename prevents two rosters that both number their rows from 1 from overwriting each other. It
// accepts up to maxCorrections changed names, or up to half of the matched rows, as corrections.
func (p *rosterPlan) checkMassRename() error {
	const maxCorrections = 2
	var renamedRefs []string
	for _, match := range p.updated {
		if match.Row.Ref == match.Entry.Ref && !roster.IsDerivedRef(match.Ref) && !strings.EqualFold(match.Row.Name, match.Entry.Name) {
			renamedRefs = append(renamedRefs, match.Ref)
		}
	}
	if len(renamedRefs) > maxCorrections && 2*len(renamedRefs) > len(p.updated)+len(p.unchanged) {
		return apperror.NewUserError(IDsTaken, "IDS_TAKEN",
			"{count} ids in this file, such as {ref:q}, belong to people of other names on the list. If these are other people, give them other ids or keep the id column as an extra one. If they are the same, allow renaming.",
			len(renamedRefs), renamedRefs[0]).WithFieldPath("rename")
	}
	return nil
}

func (im *Importer) applyMissingAction(ctx context.Context, tx *db.Tx, a *Activity, missing []*roster.Entry, action MissingAction) error {
	if action == KeepMissing {
		return nil
	}
	apply := im.participants.excludeLocked
	if action == RemoveMissing {
		apply = im.participants.removeLocked
	}
	for batch := range slices.Chunk(missing, MaxBatchSize) {
		ids := make([]int64, len(batch))
		for i, entry := range batch {
			ids[i] = entry.ID
		}
		if err := apply(ctx, tx, a, ids); err != nil {
			return err
		}
	}
	return nil
}

// writeRosterRows upserts the updated and the added rows of plan.
func (im *Importer) writeRosterRows(ctx context.Context, tx *db.Tx, a *Activity, plan *rosterPlan) error {
	// The unchanged rows are last. They are included only to confirm the refs that guests typed.
	matches := slices.Concat(plan.updated, plan.added, plan.unchanged)
	entrants, hasWeights := make([]Entrant, len(matches)), plan.file.HasRole(roster.Weight)
	var adopterIDs []int64
	var adoptedRefs []string
	for i, match := range matches {
		entrants[i] = newRosterEntrant(match.Row)
		entrants[i].Ref, entrants[i].KeepWeight = match.Ref, !hasWeights
		if match.AdoptsID() {
			adopterIDs, adoptedRefs = append(adopterIDs, match.Entry.ID), append(adoptedRefs, match.Ref)
		}
	}
	if err := a.reclaimGuestRefs(ctx, tx, entrants); err != nil {
		return err
	}
	if len(adopterIDs) > 0 {
		a.replaceRefs(tx, adopterIDs, adoptedRefs)
		a.poolVersion++
		im.store.publishThrottledChange(ctx, tx, a)
	}
	entrants = entrants[:len(matches)-len(plan.unchanged)]
	if err := a.linkMembers(ctx, tx, entrants); err != nil {
		return err
	}
	batchSize := getRosterBatchSize(plan.file)
	if len(entrants) > batchSize && hasMemberLinks(entrants) {
		member.QueueLockForReferences(tx)
	}
	for start := 0; start < len(entrants); start += batchSize {
		// The clone lets each batch's attribute maps be collected.
		batch := slices.Clone(entrants[start:min(start+batchSize, len(entrants))])
		for i := range batch {
			batch[i].Attributes = matches[start+i].Row.BuildAttributes()
		}
		if _, _, err := im.participants.Upsert(ctx, tx, a, batch, UpsertOptions{}); err != nil {
			return err
		}
	}
	return nil
}

// newRosterEntrant converts row, without its attributes.
func newRosterEntrant(row *roster.Row) Entrant {
	return Entrant{
		Ref: row.Ref, Name: row.Name, Weight: row.Weight, Email: optional.GetOrDefault(row.Email, ""), Phone: optional.GetOrDefault(row.Phone, ""),
		MemberID: row.MemberID,
	}
}

package activity

import (
	"context"

	"luckyday/db"
	"luckyday/internal/draws/roster"
	"luckyday/internal/platform/apperror"
)

// maxListedChanges bounds each list in RosterChanges.
const maxListedChanges = 100

// RosterCounts is the number of people in each outcome of a roster import.
type RosterCounts struct{ Added, Updated, Unchanged, Missing, Erased int }

// RosterChanges is the preview of a roster import.
type RosterChanges struct {
	// Counts and the four lists omit the people in proposed matches.
	Counts                             RosterCounts
	Added, Updated, Unchanged, Missing []roster.Person
	ProposedMatches                    []ProposedMatch
	// These count all the proposed matches, those with IsUpdate and those with IsExcluded.
	ProposedMatchCount, UpdatingMatchCount, ExcludedMatchCount int
	Revision                                                   string
}

// ProposedMatch is a row that may be a correction of a participant.
type ProposedMatch struct {
	Row            int
	InFile, OnList roster.Person
	// IsUpdate is true if accepting the match changes the participant.
	IsUpdate bool
	// IsExcluded is true if the participant is excluded, and so is not missing if the match is rejected.
	IsExcluded bool
}

// CompareRoster returns what importing file, which has no problems, would change. It takes no lock.
func (im *Importer) CompareRoster(ctx context.Context, activityID int64, file *roster.Roster) (*RosterChanges, error) {
	var plan *rosterPlan
	if err := im.store.db.RunSnapshotTx(ctx, func(tx *db.Tx) error {
		a, err := db.GetFirst(db.QueryRows(ctx, tx, scanActivity, selectActivities+`WHERE id = $1`, activityID))
		if err != nil {
			return wrapError(err, "load activity %d", activityID)
		} else if a == nil {
			return apperror.NewNotFoundError("activityId", "activity")
		}
		plan, err = a.planRoster(ctx, tx, file, func(int) *bool { return nil })
		return err
	}); err != nil {
		return nil, err
	}
	getRowPerson := func(match roster.Match) roster.Person { return match.Row.GetPerson() }
	changes := &RosterChanges{
		Counts:             plan.count(),
		Added:              convertFirstItems(plan.added, getRowPerson),
		Updated:            convertFirstItems(plan.updated, getRowPerson),
		Unchanged:          convertFirstItems(plan.unchanged, getRowPerson),
		Missing:            convertFirstItems(plan.missing, func(entry *roster.Entry) roster.Person { return entry.Person }),
		ProposedMatches:    plan.proposed[:min(len(plan.proposed), maxListedChanges)],
		ProposedMatchCount: len(plan.proposed),
		Revision:           plan.revision,
	}
	for _, match := range plan.proposed {
		if match.IsUpdate {
			changes.UpdatingMatchCount++
		}
		if match.IsExcluded {
			changes.ExcludedMatchCount++
		}
	}
	return changes, nil
}

func (p *rosterPlan) count() RosterCounts {
	return RosterCounts{Added: len(p.added), Updated: len(p.updated), Unchanged: len(p.unchanged), Missing: len(p.missing), Erased: p.erasedCount}
}

// convertFirstItems converts the first maxListedChanges of items.
func convertFirstItems[T, R any](items []T, convert func(T) R) []R {
	results := make([]R, min(len(items), maxListedChanges))
	for i := range results {
		results[i] = convert(items[i])
	}
	return results
}

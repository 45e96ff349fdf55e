package activity

import (
	"context"
	"slices"
	"strconv"

	"luckyday/db"
	"luckyday/internal/draws/directory"
	"luckyday/internal/loyalty/campaign"
	"luckyday/internal/loyalty/cohort"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/optional"
)

// Importer adds participants from a roster, the directory, a cohort or a campaign. Each call is atomic.
type Importer struct {
	store        *Store
	participants *ParticipantStore
	cohorts      *cohort.Store
	campaigns    *campaign.Store
}

// NewImporter returns an Importer.
func NewImporter(store *Store, participants *ParticipantStore, cohorts *cohort.Store, campaigns *campaign.Store) *Importer {
	return &Importer{store: store, participants: participants, cohorts: cohorts, campaigns: campaigns}
}

// ImportResult is the updated activity, and the number of imported people with each outcome.
type ImportResult struct {
	Activity                                 *Activity
	AddedCount, UpdatedCount, UnchangedCount int
}

// AddPeople adds people from the directory, or refreshes their names and contacts.
func (im *Importer) AddPeople(ctx context.Context, activityID int64, personIDs []int64) (result ImportResult, err error) {
	if len(personIDs) > MaxBatchSize {
		return result, apperror.NewInvalidInputError("personIds", "TOO_MANY_PEOPLE",
			"One call adds up to {max} people, not {count}.", MaxBatchSize, len(personIDs))
	}
	result.Activity, err = im.store.UpdateWithLock(ctx, activityID, func(tx *db.Tx, a *Activity) error {
		people, err := directory.Load(ctx, tx, personIDs)
		if err != nil {
			return err
		}
		if missingIndex := slices.IndexFunc(personIDs, func(id int64) bool { return people[id] == nil }); missingIndex >= 0 {
			return apperror.NewNotFoundError(strconv.Itoa(missingIndex), "person").WithFieldPath("personIds")
		}
		var entrants []Entrant
		for _, id := range personIDs {
			if person := people[id]; person != nil {
				entrants = append(entrants, Entrant{
					Ref: PersonRefPrefix + strconv.FormatInt(id, 10), Name: person.Name, Weight: 1, KeepWeight: true,
					Email: optional.GetOrDefault(person.Email, ""), Phone: optional.GetOrDefault(person.Phone, ""), PersonID: id,
				})
				delete(people, id) // Skip duplicates in personIDs.
			}
		}
		result.AddedCount, result.UpdatedCount, err = im.participants.Upsert(ctx, tx, a, entrants, UpsertOptions{})
		result.UnchangedCount = len(entrants) - result.AddedCount - result.UpdatedCount
		return err
	})
	return result, err
}

// AddCohort adds the members who currently match filter. If weighted is set, each weight is the member's
// number of signed days; otherwise existing participants keep their weights.
func (im *Importer) AddCohort(ctx context.Context, activityID int64, filter cohort.Filter, weighted bool) (ImportResult, error) {
	return im.addFromSource(ctx, activityID, PoolSource{Cohort: &filter, WeightByDaysSigned: weighted})
}

// AddQualifiers adds the members who have qualified in a campaign.
func (im *Importer) AddQualifiers(ctx context.Context, activityID, campaignID int64, weighted bool) (ImportResult, error) {
	return im.addFromSource(ctx, activityID, PoolSource{CampaignID: &campaignID, WeightByDaysSigned: weighted})
}

func (im *Importer) addFromSource(ctx context.Context, activityID int64, source PoolSource) (ImportResult, error) {
	members, err := im.listMembers(ctx, source)
	if err != nil {
		return ImportResult{}, err
	}
	return runWithLock(ctx, im.store, byActivityID, activityID, func(tx *db.Tx, a *Activity) (ImportResult, error) {
		return im.AddMembers(ctx, tx, a, members)
	})
}

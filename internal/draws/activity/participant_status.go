package activity

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/sampling"
)

// ParticipantSelection identifies participants of one activity.
type ParticipantSelection struct {
	ActivityID     int64
	ParticipantIDs []int64
}

// Exclude excludes participants from later draws.
func (s *ParticipantStore) Exclude(ctx context.Context, activityID int64, participantIDs []int64) (*Activity, error) {
	return s.store.UpdateWithLock(ctx, activityID, func(tx *db.Tx, a *Activity) error {
		return s.excludeLocked(ctx, tx, a, participantIDs)
	})
}

func (s *ParticipantStore) excludeLocked(ctx context.Context, tx *db.Tx, a *Activity, participantIDs []int64) error {
	return s.updateSelection(ctx, tx, a, participantIDs, `excluded = true`)
}

// Reinstate makes excluded or forfeited participants eligible again, unless they were erased.
func (s *ParticipantStore) Reinstate(ctx context.Context, activityID int64, participantIDs []int64) (*Activity, error) {
	return s.store.UpdateWithLock(ctx, activityID, func(tx *db.Tx, a *Activity) error {
		forfeited, err := db.QueryRows(ctx, tx, scanTicket, `SELECT ticket FROM participant WHERE id = ANY ($1) AND forfeited ORDER BY id`, participantIDs)
		if err != nil {
			return fmt.Errorf("list forfeited tickets: %w", err)
		}
		for _, ticket := range forfeited {
			a.appendRecord(tx, &sampling.Record{Kind: sampling.Reinstate, Ticket: ticket}, nil)
		}
		return s.updateSelection(ctx, tx, a, participantIDs, `excluded = (ref = `+erasedRefSQL+`), forfeited = false`)
	})
}

// SetPresence marks participants present or absent.
func (s *ParticipantStore) SetPresence(ctx context.Context, activityID int64, participantIDs []int64, present bool) (*Activity, error) {
	return s.store.UpdateWithLock(ctx, activityID, func(tx *db.Tx, a *Activity) error {
		return s.SetPresenceLocked(ctx, tx, a, participantIDs, present)
	})
}

// SetPresenceLocked is SetPresence for an activity that tx has locked.
func (s *ParticipantStore) SetPresenceLocked(ctx context.Context, tx *db.Tx, a *Activity, participantIDs []int64, present bool) error {
	return s.updateSelection(ctx, tx, a, participantIDs, `present = `+strconv.FormatBool(present))
}

// Remove deletes participants from an unpublished activity.
func (s *ParticipantStore) Remove(ctx context.Context, activityID int64, participantIDs []int64) (*Activity, error) {
	return s.store.UpdateWithLock(ctx, activityID, func(tx *db.Tx, a *Activity) error {
		return s.removeLocked(ctx, tx, a, participantIDs)
	})
}

func (s *ParticipantStore) removeLocked(ctx context.Context, tx *db.Tx, a *Activity, participantIDs []int64) error {
	if a.PublishedAt != nil {
		return apperror.NewUserError(AlreadyPublished, "REMOVAL_AFTER_PUBLISHING",
			"Nobody can be removed from a published activity. Exclude them instead.")
	}
	if err := s.excludeLocked(ctx, tx, a, participantIDs); err != nil {
		return err
	}
	removed, err := tx.Exec(ctx, `DELETE FROM participant WHERE id = ANY ($1)`, participantIDs)
	a.ParticipantCount -= int(removed.RowsAffected())
	a.save(tx)
	return wrapError(err, "delete participants of activity %d", a.ID)
}

// updateSelection applies an SQL assignment to the participants with the given ids, and rejects an id that is
// not in the activity.
func (s *ParticipantStore) updateSelection(ctx context.Context, tx *db.Tx, a *Activity, ids []int64, assignment string) error {
	if len(ids) > MaxBatchSize {
		return apperror.NewInvalidInputError("participantIds", "TOO_MANY_PEOPLE", "One call takes up to {max} people, not {count}.", MaxBatchSize, len(ids))
	}
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	matchedCount, err := a.updateParticipants(ctx, tx, ids, assignment)
	if err = cmp.Or(err, a.RequireOpen()); err != nil {
		return err
	}
	if matchedCount < len(ids) {
		return apperror.NewNotFoundError("participantIds", "participant in this activity")
	}
	s.store.publishThrottledChange(ctx, tx, a)
	s.store.notifyEntries(ctx, tx, ids...)
	return nil
}

// updateParticipants applies an SQL assignment to the participants with the given ids, maintains a.HeadCount,
// and returns the number of matched rows.
func (a *Activity) updateParticipants(ctx context.Context, tx *db.Tx, ids []int64, assignment string) (matchedCount int, err error) {
	var enteredCount, leftCount int
	// The subquery in RETURNING reads each row as it was before the update.
	err = tx.QueryRow(ctx, `
		WITH updated AS (
			UPDATE participant p SET `+assignment+` WHERE id = ANY ($3) AND activity_id = $1
			RETURNING `+inHeadCountSQL+` AS is_in, (SELECT `+inHeadCountSQL+` FROM participant WHERE id = p.id) AS was_in
		)
		SELECT count(*), count(*) FILTER (WHERE is_in AND NOT was_in), count(*) FILTER (WHERE was_in AND NOT is_in) FROM updated`,
		a.ID, a.PresenceRequired, ids).Scan(&matchedCount, &enteredCount, &leftCount)
	if enteredCount+leftCount > 0 {
		a.HeadCount += enteredCount - leftCount
		a.poolVersion++
	}
	return matchedCount, wrapError(err, "update participants of activity %d", a.ID)
}

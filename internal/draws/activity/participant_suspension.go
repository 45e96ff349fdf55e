package activity

import (
	"context"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
)

// ListOpenActivityIDs returns the activities that are not closed and in which a member is or holds a
// participant, in lock order.
func ListOpenActivityIDs(ctx context.Context, q db.Querier, memberNumber int64) ([]int64, error) {
	ids, err := db.QueryRows(ctx, q, pgx.RowTo[int64], `
		SELECT id FROM activity WHERE closed_at IS NULL AND id IN (
			SELECT activity_id FROM participant WHERE member_number = $1 UNION SELECT activity_id FROM guest WHERE member_number = $1
		) ORDER BY id`, memberNumber)
	return ids, wrapError(err, "list open activities of member %d", memberNumber)
}

// SyncSuspensions takes the participants of suspended members out of the pools of a, which tx has locked,
// and returns those of reinstated members.
//
// Call it after linking a member to a participant. Linking locks the member, so either a
// concurrent suspension finds the link, or this call finds the suspension.
func (s *ParticipantStore) SyncSuspensions(ctx context.Context, tx *db.Tx, a *Activity) error {
	changedIDs, err := a.updateSuspendedFlags(ctx, tx)
	if len(changedIDs) > 0 && err == nil {
		s.store.publishThrottledChange(ctx, tx, a)
		s.store.notifyEntries(ctx, tx, changedIDs...)
	}
	return err
}

// SyncUnlinkedParticipants calls SyncSuspensions for the open activities of the suspended participants
// among ids, whose members tx has deleted. tx must have locked those activities before the members.
func (s *ParticipantStore) SyncUnlinkedParticipants(ctx context.Context, tx *db.Tx, ids []int64) error {
	activityIDs, err := db.QueryRows(ctx, tx, pgx.RowTo[int64], `
		SELECT id FROM activity WHERE closed_at IS NULL AND id IN (SELECT activity_id FROM participant WHERE id = ANY ($1) AND suspended)`, ids)
	if err != nil {
		return wrapError(err, "list open activities of %d unlinked participants", len(ids))
	}
	for _, activityID := range activityIDs {
		a, err := s.store.Lock(ctx, tx, activityID)
		if err != nil {
			return err
		}
		if err := s.SyncSuspensions(ctx, tx, a); err != nil {
			return err
		}
	}
	return nil
}

// updateSuspendedFlags starts from the suspended members, so its cost does not depend on the size of a.
func (a *Activity) updateSuspendedFlags(ctx context.Context, tx *db.Tx) (changedIDs []int64, err error) {
	changedIDs, err = db.QueryRows(ctx, tx, pgx.RowTo[int64], `
		WITH expected (id) AS (
			SELECT unnest(array_remove(ARRAY[
				(SELECT id FROM participant WHERE member_number = member.number AND activity_id = $1),
				(SELECT participant_id FROM guest WHERE member_number = member.number AND activity_id = $1)
			], NULL)) FROM member WHERE suspended
		), flagged AS (SELECT id FROM participant WHERE activity_id = $1 AND suspended)
		(TABLE expected EXCEPT TABLE flagged) UNION ALL (TABLE flagged EXCEPT TABLE expected)`, a.ID)
	if err != nil || len(changedIDs) == 0 {
		return nil, wrapError(err, "find suspended participants of activity %d", a.ID)
	}
	_, err = a.updateParticipants(ctx, tx, changedIDs, `suspended = NOT suspended`)
	return changedIDs, err
}

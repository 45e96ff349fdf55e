package activity

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
)

// Delete deletes a rehearsal, or an activity that was never published, with everything that belongs to it.
// deleteNotifications runs in the same transaction.
func (l *Lifecycle) Delete(ctx context.Context, activityID int64, deleteNotifications func(tx *db.Tx, winnerIDs []int64)) error {
	_, err := l.store.UpdateWithLock(ctx, activityID, func(tx *db.Tx, a *Activity) error {
		if a.PublishedAt != nil && !a.Rehearsal {
			return apperror.NewUserError(AlreadyPublished, "DELETION_AFTER_PUBLISHING",
				"Only a draft or a rehearsal can be deleted. The record of a published activity stays; close it instead.")
		}
		winnerIDs, err := db.QueryRows(ctx, tx, pgx.RowTo[int64], `SELECT id FROM winner WHERE activity_id = $1`, a.ID)
		if err != nil {
			return fmt.Errorf("list winners of activity %d: %w", a.ID, err)
		}
		deleteNotifications(tx, winnerIDs)
		tx.Queue(`DELETE FROM claim WHERE winner_id = ANY ($1)`, winnerIDs)
		// Each table precedes those that it references. The remaining tables cascade.
		for _, table := range []string{"board_event", "draw_record", "draw_pool", "winner", "draw", "participant", "tier"} {
			tx.Queue(`DELETE FROM `+table+` WHERE activity_id = $1`, a.ID)
		}
		tx.Queue(`DELETE FROM activity WHERE id = $1`, a.ID)
		tx.AfterCommit(func() { l.store.hub.Publish(ctx, getBoardTopic(a.ID), NewInvitationTopic(a.ID)) })
		l.store.invalidateWinnersCache(ctx, tx, a)
		return wrapError(tx.Flush(ctx), "delete activity %d", a.ID)
	})
	return err
}

package activity

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/optional"
)

// A roll is the animation that a host starts before a draw. It has an id, so that every screen that shows it
// requests the same draw.

// setStage replaces a locked activity's stage. Repeating the stage of the current roll keeps its id. The caller
// must publish the next board event, whose seq is the id of a new roll.
func (a *Activity) setStage(change StageChange) {
	isSameRoll := a.stageRolling && optional.GetOrDefault(a.stageTierID, 0) == optional.GetOrDefault(change.TierID, 0) &&
		optional.GetOrDefault(a.stageCount, 0) == optional.GetOrDefault(change.Count, 0)
	if change.Rolling && !isSameRoll {
		a.stageRollID = int64(a.Seq + 1)
	}
	a.stageTierID, a.stageCount, a.stageRolling = change.TierID, change.Count, change.Rolling
}

// setStageTier puts tierID on stage. Replacing another tier ends that tier's roll.
func (a *Activity) setStageTier(tierID int64) {
	if a.stageTierID == nil || *a.stageTierID != tierID {
		a.stageRolling = a.stageRolling && a.stageTierID == nil
		a.stageTierID, a.stageCount = &tierID, nil
	}
}

// isRolling reports whether the stage shows a roll for tierID.
func (a *Activity) isRolling(tierID int64) bool {
	return a.stageRolling && optional.GetOrDefault(a.stageTierID, tierID) == tierID
}

// findOrCreateRollDraw returns the id of the draw of request.RollID, and creates it if the roll has none.
func (q *DrawQueue) findOrCreateRollDraw(ctx context.Context, tx *db.Tx, a *Activity, request DrawRequest) (int64, error) {
	drawIDs, err := db.QueryRows(ctx, tx, pgx.RowTo[int64], `SELECT id FROM draw WHERE activity_id = $1 AND roll_id = $2 AND tier_id = $3`,
		a.ID, request.RollID, request.TierID)
	switch {
	case err != nil:
		return 0, fmt.Errorf("find draw of roll %d: %w", *request.RollID, err)
	case len(drawIDs) > 0:
		return drawIDs[0], nil
	case request.ScheduledFor != nil:
		return 0, apperror.NewInvalidInputError("scheduledFor", "ROLL_SCHEDULED", "The draw of a roll cannot be scheduled. Leave out rollId or scheduledFor.")
	}
	if err := a.RequireOpen(); err != nil {
		return 0, err
	}
	if rollID := a.findUndrawnRoll(request); rollID == nil || *rollID != *request.RollID {
		return 0, apperror.NewUserError(RollEnded, "ROLL_ENDED", "This roll was stopped or replaced, so nothing was drawn.").WithFieldPath("rollId")
	}
	return q.createDraw(ctx, tx, a, request)
}

// findUndrawnRoll returns the id of the roll that request would be the draw of, or nil. A request without RollID
// also counts as that draw, so that a host who then requests the roll's draw does not get a second one.
func (a *Activity) findUndrawnRoll(request DrawRequest) *int64 {
	if !a.isRolling(request.TierID) || request.ScheduledFor != nil || request.replacesID != nil {
		return nil
	}
	// A finished draw ends the roll, so the current roll's draw can only be pending.
	for _, draw := range a.PendingDraws {
		if draw.RollID != nil && *draw.RollID == a.stageRollID {
			return nil
		}
	}
	return new(a.stageRollID)
}

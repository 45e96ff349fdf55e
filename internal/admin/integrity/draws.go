package integrity

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/draws/activity"
)

const holdsSeatSQL = `status IN ('WON', 'CLAIMED')`

const drawMismatchesSQL = `
	SELECT format('draw %s: is %s with %s seats, and has %s winners, of whom %s hold a seat', id, status, count, won, holding)
	FROM draw, LATERAL (SELECT count(*) AS won, count(*) FILTER (WHERE winner.` + holdsSeatSQL + `) AS holding FROM winner WHERE draw_id = draw.id) AS actual
	WHERE won <> CASE WHEN status IN ('COMPLETED', 'VOIDED') THEN count ELSE 0 END OR status = 'VOIDED' AND holding > 0`

const tierMismatchesSQL = `
	SELECT format('tier %s: of %s seats, counts %s held and %s reserved, while winners hold %s and draws await %s',
		id, quantity, held, reserved, holding, awaited)
	FROM tier,
		LATERAL (SELECT count(*) AS holding FROM winner WHERE tier_id = tier.id AND ` + holdsSeatSQL + `) AS winners,
		LATERAL (
			SELECT coalesce(sum(count), 0) AS awaited FROM draw
			WHERE activity_id = tier.activity_id AND tier_id = tier.id AND status IN ('SCHEDULED', 'QUEUED', 'COMMITTED', 'FAILED')
		) AS draws
	WHERE held <> holding OR reserved <> awaited OR holding + awaited > quantity`

const seatMismatchesSQL = `
	SELECT format('participant %s: counts %s seats and holds %s; counts the bonus tiers %s and holds %s',
		id, coalesce(seats, 0), coalesce(holding, 0), coalesce(counted_tier_ids, '{}'), coalesce(held_tier_ids, '{}'))
	FROM (
		SELECT id, seats, ARRAY (SELECT unnest(bonus_tier_ids) ORDER BY 1) AS counted_tier_ids
		FROM participant WHERE seats > 0 OR bonus_tier_ids <> '{}'
	) AS counted FULL JOIN (
		SELECT participant_id AS id, count(*) AS holding,
			coalesce(array_agg(tier_id ORDER BY tier_id) FILTER (WHERE open_to_previous_winners), '{}') AS held_tier_ids
		FROM winner JOIN tier ON tier.id = tier_id WHERE ` + holdsSeatSQL + ` GROUP BY 1
	) AS held USING (id)
	WHERE (seats, counted_tier_ids) IS DISTINCT FROM (holding, held_tier_ids)`

const headCountMismatchesSQL = `
	SELECT format('activity %s: counts %s participants with %s in the draw, and has %s with %s', id, participant_count, head_count, listed, taking_part)
	FROM activity, LATERAL (
		SELECT count(*) AS listed, count(*) FILTER (WHERE NOT excluded AND NOT suspended AND (present OR NOT presence_required)) AS taking_part
		FROM participant WHERE activity_id = activity.id
	) AS actual
	WHERE (participant_count <> listed OR head_count <> taking_part) AND id NOT IN (SELECT activity_id FROM partial_insert)`

const boardGapsSQL = `
	SELECT format('activity %s: the board is at event %s, and has %s events from %s to %s', id, seq, events, oldest, newest)
	FROM activity, LATERAL (
		SELECT count(*) AS events, coalesce(min(seq), 1) AS oldest, coalesce(max(seq), 0) AS newest FROM board_event WHERE activity_id = activity.id
	) AS actual
	WHERE newest <> seq OR events <> newest - oldest + 1`

func newReceiptCheck(beaconKey string) checkFunc {
	return func(ctx context.Context, tx *db.Tx, result *CheckResult) error {
		activityIDs, err := db.QueryRows(ctx, tx, pgx.RowTo[int64], `SELECT id FROM activity WHERE published_at IS NOT NULL ORDER BY id`)
		if err != nil {
			return fmt.Errorf("list published activities: %w", err)
		}
		for _, id := range activityIDs {
			if err := activity.VerifyStoredReceipt(ctx, tx, id, beaconKey); ctx.Err() != nil || db.IsOutage(err) {
				return err
			} else if err != nil {
				result.addViolation("activity %d: %v", id, err)
			}
		}
		return nil
	}
}

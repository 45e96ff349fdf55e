package gift

import (
	"context"
	"fmt"
	"math"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
)

// A backup cannot tell which of its unissued codes were issued after it was taken. A restore therefore holds
// them: it takes them out of their pool by giving them negative numbers, which descend in the order of issue.

// reconcileCodesSQL compares the restored codes with replaced_code. It skips those that the replaced site had
// issued, and holds the rest of each pool unless the replaced site had all of that rest.
const reconcileCodesSQL = `
	UPDATE code_pool SET issued_count = last_number
	FROM (SELECT prize_id, max(number) AS last_number FROM prize_code JOIN replaced_code USING (code) WHERE is_issued GROUP BY 1) AS issued
	WHERE issued.prize_id = code_pool.prize_id AND issued_count < last_number;

	DELETE FROM prize_code WHERE number < 0 AND code IN (SELECT code FROM replaced_code WHERE is_issued);

	WITH held_pool AS MATERIALIZED (
		UPDATE code_pool pool SET added_count = issued_count WHERE EXISTS (
			SELECT FROM prize_code LEFT JOIN replaced_code USING (code) WHERE prize_id = pool.prize_id AND number > issued_count AND is_issued IS NULL)
		RETURNING prize_id, issued_count, (SELECT least(0, min(number)) FROM prize_code WHERE prize_id = pool.prize_id) AS last_held_number
	)
	UPDATE prize_code SET number = last_held_number - (number - issued_count)
	FROM held_pool WHERE held_pool.prize_id = prize_code.prize_id AND number > issued_count`

// PreserveIssuedCodes calls replaceSite, which restores a backup in tx. It then ensures that no second member
// receives a code that was, or may have been, issued after the backup.
func PreserveIssuedCodes(ctx context.Context, tx *db.Tx, replaceSite func() error) error {
	if _, err := tx.Exec(ctx, `
		CREATE TEMPORARY TABLE replaced_code ON COMMIT DROP AS
		SELECT code, number <= issued_count AS is_issued FROM prize_code JOIN code_pool USING (prize_id) WHERE number > 0`); err != nil {
		return fmt.Errorf("copy the codes of the replaced site: %w", err)
	}
	if err := replaceSite(); err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, reconcileCodesSQL); err != nil {
		return fmt.Errorf("skip or hold the restored codes: %w", err)
	}
	return nil
}

// CountHeldCodes returns the number of held codes of each of prizeIDs that has any.
func CountHeldCodes(ctx context.Context, q db.Querier, prizeIDs []int64) (map[int64]int, error) {
	counts, err := db.QueryMap[int64, int](ctx, q, `SELECT prize_id, count(*) FROM prize_code WHERE prize_id = ANY ($1) AND number < 0 GROUP BY 1`, prizeIDs)
	if err != nil {
		return nil, fmt.Errorf("count the held codes of %d prizes: %w", len(prizeIDs), err)
	}
	return counts, nil
}

// HeldPrize is a prize that has held codes.
type HeldPrize struct {
	Name      string
	CodeCount int
}

// ListHeldPrizes returns the prizes that have held codes, oldest first.
func ListHeldPrizes(ctx context.Context, q db.Querier) ([]HeldPrize, error) {
	prizes, err := db.QueryRows(ctx, q, pgx.RowToStructByPos[HeldPrize], `
		SELECT name, count(*) FROM prize JOIN prize_code ON prize_id = id WHERE number < 0 GROUP BY id ORDER BY id`)
	if err != nil {
		return nil, fmt.Errorf("list the prizes with held codes: %w", err)
	}
	return prizes, nil
}

// ReleaseHeldCodes deletes the first discardCount held codes of prizeID, appends the others to its pool, and
// fills its pending awards. It has no effect if no code is held.
func (s *Store) ReleaseHeldCodes(ctx context.Context, prizeID int64, discardCount int) error {
	if discardCount < 0 {
		return apperror.NewRangeError("discardCount", 0, math.MaxInt32)
	}
	return s.db.RunTx(ctx, func(tx *db.Tx) error {
		tx.Queue(lockPoolSQL, prizeID)
		codes, err := db.QueryRows(ctx, tx, pgx.RowTo[string], `
			WITH held AS (DELETE FROM prize_code WHERE prize_id = $1 AND number < 0 RETURNING number, code)
			SELECT code FROM held ORDER BY number DESC OFFSET $2`, prizeID, discardCount)
		if err != nil {
			return fmt.Errorf("remove the held codes of prize %d: %w", prizeID, err)
		}
		if len(codes) == 0 {
			return nil
		}
		if err := insertCodes(ctx, tx, prizeID, CodeList{Codes: codes}); err != nil {
			return err
		}
		return fillPendingAwards(ctx, tx, prizeID)
	})
}

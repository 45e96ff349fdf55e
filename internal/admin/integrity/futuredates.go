package integrity

import (
	"context"
	"fmt"
	"time"

	"luckyday/db"
	"luckyday/internal/loyalty/futuredate"
)

// checkFutureDates compares with a sandbox's own clock, so moving that clock forward is no violation.
func checkFutureDates(ctx context.Context, tx *db.Tx, result *CheckResult) error {
	var now time.Time
	if err := tx.QueryRow(ctx, `SELECT coalesce((SELECT clock_stopped_at FROM site), clock_timestamp())`).Scan(&now); err != nil {
		return fmt.Errorf("read the site's clock: %w", err)
	}
	findings, err := futuredate.ListFindings(ctx, tx, now, 0)
	for _, finding := range findings {
		result.addViolation("member %d: %s, which is in the future (see undoFutureDates)", finding.MemberNumber, finding.Description)
	}
	return err
}

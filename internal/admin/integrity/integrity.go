// Package integrity checks the invariants of the stored data. It queries the tables directly, so that
// a bug in the code that wrote them cannot mask a violation.
package integrity

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
)

const maxExamples = 10

// CheckResult is the result of one check.
type CheckResult struct {
	Name           string
	ViolationCount int
	// Examples describe the first maxExamples violations. They identify rows by number, never by a
	// person's name.
	Examples []string
}

func (r *CheckResult) addViolation(format string, args ...any) {
	if r.ViolationCount++; r.ViolationCount <= maxExamples {
		r.Examples = append(r.Examples, fmt.Sprintf(format, args...))
	}
}

// checkFunc records violations in a CheckResult. It returns an error only if the check could not run.
type checkFunc func(context.Context, *db.Tx, *CheckResult) error

// RunChecks runs every check on one snapshot, and calls onResult as each one completes. beaconKey is
// the drand public key that receipts are verified against.
func RunChecks(ctx context.Context, database *db.DB, beaconKey string, onResult func(CheckResult)) error {
	return database.RunSnapshotTx(ctx, func(tx *db.Tx) error {
		if err := requireCurrentSchema(ctx, tx); err != nil {
			return err
		}
		for _, check := range []struct {
			name string
			run  checkFunc
		}{
			{"Each balance equals its ledger", newSQLCheck(ledgerGapsSQL, balanceMismatchesSQL)},
			{"No day is paid for twice", newSQLCheck(duplicateSignInsSQL)},
			{"No reward is paid twice", newSQLCheck(duplicateRewardsSQL)},
			{"Refunds and reversals stay within their entries", newSQLCheck(refundMismatchesSQL, undoMismatchesSQL, doubleCountedExpiriesSQL)},
			{"Pending points and lifetime totals equal their ledgers", newSQLCheck(pendingMismatchesSQL, lifetimeMismatchesSQL)},
			{"Shop orders match their stock, ledger entries and awards", newSQLCheck(soldCountMismatchesSQL, orderPaymentMismatchesSQL, orderGiftMismatchesSQL, orderAwardMismatchesSQL)},
			{"Only sign-ins and tasks are multiplied", newSQLCheck(misplacedMultipliersSQL)},
			{"Campaigns paid each step that was reached, once", newSQLCheck(campaignGiftMismatchesSQL)},
			{"Gifts to cohorts match their counts and the ledger", newSQLCheck(cohortGiftCountMismatchesSQL, cohortGiftLedgerMismatchesSQL)},
			{"Streaks and payments match the calendars", checkCalendars},
			{"Cohorts match the calendars", checkCohorts},
			{"Reports match the ledger", checkReports},
			{"Task completions match the ledger", checkTaskTotals},
			{"No day or expiry is dated in the future", checkFutureDates},
			{"Each code and each prize is awarded once", newSQLCheck(codePoolMismatchesSQL, inconsistentAwardsSQL, duplicateDrawAwardsSQL)},
			{"Spins match their ledgers, counts and stock", newSQLCheck(currentPeriodMismatchesSQL, carriedCountMismatchesSQL, spinPaymentMismatchesSQL, spinCountMismatchesSQL)},
			{"Each period of a wheel verifies", checkWheelReceipts},
			{"Each draw has exactly its winners", newSQLCheck(drawMismatchesSQL)},
			{"No tier is overdrawn, and the counts add up", newSQLCheck(tierMismatchesSQL, seatMismatchesSQL, headCountMismatchesSQL)},
			{"Open pools leave out exactly the suspended members", newSQLCheck(suspensionMismatchesSQL)},
			{"Each period of a series has one published activity", newSQLCheck(seriesCursorMismatchesSQL, seriesPeriodMismatchesSQL)},
			{"Each receipt verifies and names the stored winners", newReceiptCheck(beaconKey)},
			{"No board has a gap in its events", newSQLCheck(boardGapsSQL)},
			{"Each unfinished draw and message has a job or a dead letter", newSQLCheck(orphanedDrawsSQL, orphanedNotificationsSQL, orphanedDeliveriesSQL)},
		} {
			result := CheckResult{Name: check.name}
			if err := check.run(ctx, tx, &result); err != nil {
				return fmt.Errorf("could not check %q: %w", check.name, err)
			}
			onResult(result)
		}
		return nil
	})
}

func requireCurrentSchema(ctx context.Context, tx *db.Tx) error {
	version, err := db.LoadSchemaVersion(ctx, tx)
	if err != nil {
		return err
	}
	if version == 0 {
		return db.ErrNoSite
	}
	if version < db.GetLatestSchemaVersion() {
		return fmt.Errorf("the database has schema version %d: run `luckyday migrate`, or use the build that serves it", version)
	}
	return db.CheckSchemaVersion("the database", version)
}

// newSQLCheck returns a check that runs queries. Each result row is the description of one violation.
func newSQLCheck(queries ...string) checkFunc {
	return func(ctx context.Context, tx *db.Tx, result *CheckResult) error {
		for _, query := range queries {
			if err := result.addQueryViolations(ctx, tx, query); err != nil {
				return err
			}
		}
		return nil
	}
}

func (r *CheckResult) addQueryViolations(ctx context.Context, tx *db.Tx, query string, args ...any) error {
	rows, err := tx.Query(ctx, query, args...)
	if err != nil {
		return err
	}
	var description string
	_, err = pgx.ForEachRow(rows, []any{&description}, func() error {
		r.addViolation("%s", description)
		return nil
	})
	return err
}

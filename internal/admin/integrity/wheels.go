package integrity

import (
	"context"

	"luckyday/db"
	"luckyday/internal/loyalty/wheel"
)

const currentPeriodMismatchesSQL = `
	SELECT format('wheel %s: has no current period with revision %s', id, revision) FROM wheel
	WHERE NOT EXISTS (SELECT FROM wheel_period WHERE wheel_id = id AND ended_at IS NULL AND wheel_period.revision = wheel.revision)`

// carriedCountMismatchesSQL detects stock that an edit or the end of a day has reset.
const carriedCountMismatchesSQL = `
	SELECT format('wheel %s: period %s starts slice %s at %s wins, and the earlier periods gave %s', wheel_id, number, slice_id, carried, earlier) FROM (
		SELECT wheel_id, number, slice ->> 'id' AS slice_id, (slice ->> 'givenCount')::bigint AS carried,
			sum(given_counts[index]) OVER (PARTITION BY wheel_id, slice ->> 'id' ORDER BY number) - given_counts[index] AS earlier
		FROM wheel_period, jsonb_array_elements(slices) WITH ORDINALITY AS element (slice, index)
	) AS counts WHERE carried <> earlier`

// spinPaymentMismatchesSQL joins member, because an erased member's ledger is retained and their spins are not.
const spinPaymentMismatchesSQL = `
	SELECT format('member %s: spins cost %s points and won %s, and the ledger has %s and %s', member, cost, won, charged, paid) FROM (
		SELECT member, sum(cost) AS cost, sum(won) AS won, sum(charged) AS charged, sum(paid) AS paid FROM (
			SELECT member, price, coalesce((slices -> given_index::integer -> 'gift' ->> 'points')::bigint, 0), 0, 0
			FROM wheel_spin s JOIN wheel_period p ON (p.wheel_id, p.number) = (s.wheel_id, s.period)
			UNION ALL SELECT e.member, 0, 0, greatest(0, -amount), greatest(0, amount) FROM ledger_entry e JOIN member ON number = e.member
			WHERE kind IN ('WHEEL_SPIN', 'WHEEL_PAYOUT', 'FREE_SPIN_REWARD')
		) AS amounts (member, cost, won, charged, paid) GROUP BY member
	) AS totals WHERE cost <> charged OR won <> paid`

const spinCountMismatchesSQL = `
	SELECT format('member %s: counts %s spins of wheel %s with the wins %s, and has %s with %s', member, spin_count, wheel_id, wins, actual_count, actual_wins)
	FROM wheel_member FULL JOIN (
		SELECT member, wheel_id, sum(count) AS actual_count, jsonb_object_agg(slice_id, count) AS actual_wins FROM (
			SELECT member, s.wheel_id, slices -> given_index::integer ->> 'id' AS slice_id, count(*)
			FROM wheel_spin s JOIN wheel_period p ON (p.wheel_id, p.number) = (s.wheel_id, s.period) GROUP BY 1, 2, 3
		) AS by_slice GROUP BY 1, 2
	) AS actual USING (member, wheel_id)
	WHERE spin_count IS DISTINCT FROM actual_count OR wins <> actual_wins`

func checkWheelReceipts(ctx context.Context, tx *db.Tx, result *CheckResult) error {
	return wheel.VerifyStoredPeriods(ctx, tx, func(period wheel.PeriodRef, err error) {
		result.addViolation("wheel %d: period %d: %v", period.WheelID, period.Number, err)
	})
}

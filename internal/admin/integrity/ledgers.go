package integrity

import "luckyday/internal/loyalty/member"

// ledgerGapsSQL does not join member, because the ledger of an erased member is retained.
const ledgerGapsSQL = `
	SELECT format('member %s: ledger entry %s does not follow from the one before', member, seq) FROM (
		SELECT member, seq, amount, balance_after, lag(seq, 1, 0::bigint) OVER member_ledger AS seq_before,
			lag(balance_after, 1, 0::bigint) OVER member_ledger AS balance_before
		FROM ledger_entry WINDOW member_ledger AS (PARTITION BY member ORDER BY seq)
	) AS entry WHERE seq <> seq_before + 1 OR balance_after <> balance_before + amount OR balance_after < 0`

const balanceMismatchesSQL = `
	SELECT format('member %s: holds %s points from %s entries, and the ledger has %s from %s',
		number, balance, ledger_length, coalesce(points, 0), coalesce(entries, 0))
	FROM member LEFT JOIN (SELECT member AS number, sum(amount) AS points, count(*) AS entries FROM ledger_entry GROUP BY 1) AS ledger USING (number)
	WHERE balance <> coalesce(points, 0) OR ledger_length <> coalesce(entries, 0)`

const isSignInSQL = `kind IN ('SIGN_IN', 'RETROACTIVE_SIGN_IN') AND ` + member.IsNotVoidedSQL

const duplicateSignInsSQL = `
	SELECT format('member %s: %s was signed %s times', member, 'epoch'::date + date, count(*))
	FROM ledger_entry WHERE ` + isSignInSQL + ` GROUP BY member, date HAVING count(*) > 1`

const isRefundableSQL = `kind IN ('SPEND', 'DRAW_ENTRY', 'SHOP_ORDER')`

// refundMismatchesSQL compares sums by member, because refunds written before schema 22 name no entry.
const refundMismatchesSQL = `
	SELECT format('member %s: got %s points back for refunded spends of %s', member, refunded_points, spent_points) FROM (
		SELECT member, coalesce(sum(e.amount) FILTER (WHERE undone.amount IS NULL), 0) AS refunded_points, coalesce(sum(undone.amount), 0) AS spent_points
		FROM ledger_entry e LEFT JOIN undone_entry undone USING (member, seq)
		WHERE kind IN ('REFUND', 'DRAW_ENTRY_REFUND', 'SHOP_REFUND') OR ` + isRefundableSQL + ` AND undone.amount IS NOT NULL GROUP BY member
	) AS refunds WHERE refunded_points <> spent_points`

const (
	earnedAmountSQL = `CASE WHEN kind IN ('SIGN_IN', 'STREAK_REWARD', 'FULL_MONTH_REWARD', 'CAMPAIGN_GIFT', 'DAILY_TASK', 'ONE_OFF_TASK',
		'ADJUSTMENT', 'GRANT', 'COHORT_GIFT', 'PENDING_GRANT', 'FREE_SPIN_REWARD') THEN greatest(0, amount + coalesce(pending, 0)) ELSE 0 END`
	reversedAmountSQL = `coalesce(shortfall, 0) + coalesce(expired, 0) - amount - coalesce(pending, 0)`
)

// undoMismatchesSQL accepts a spend that no refund names: see refundMismatchesSQL.
const undoMismatchesSQL = `
	SELECT format('member %s: entry %s of %s points counts %s as undone, and later entries undo %s', member, seq, total, recorded, coalesce(actual, 0)) FROM (
		SELECT member, original_seq AS seq, sum(CASE kind WHEN 'REVERSAL' THEN ` + reversedAmountSQL + ` ELSE amount END) AS actual
		FROM ledger_entry WHERE original_seq IS NOT NULL OR kind = 'REVERSAL' GROUP BY 1, 2
	) AS undoing
	FULL JOIN (SELECT member, seq, amount AS recorded FROM undone_entry) AS undone USING (member, seq)
	LEFT JOIN (
		SELECT member, seq, ` + isRefundableSQL + ` AS is_spend,
			CASE WHEN ` + isRefundableSQL + ` THEN -amount ELSE ` + earnedAmountSQL + ` END AS total
		FROM ledger_entry
	) AS original USING (member, seq)
	WHERE total IS NULL OR recorded > total OR recorded IS DISTINCT FROM coalesce(actual, CASE WHEN is_spend THEN total END)`

const doubleCountedExpiriesSQL = `
	SELECT format('member %s: reversals count %s points as expired, and %s have expired', member, sum(expired), coalesce(-sum(amount) FILTER (WHERE kind = 'EXPIRY'), 0))
	FROM ledger_entry WHERE kind IN ('EXPIRY', 'REVERSAL') GROUP BY member HAVING sum(expired) > coalesce(-sum(amount) FILTER (WHERE kind = 'EXPIRY'), 0)`

const pendingMismatchesSQL = `
	SELECT format('member %s: holds %s points pending until %s, and the ledger has %s', number, coalesce(held, 0), 'epoch'::date + available_on, coalesce(recorded, 0)) FROM (
		SELECT number, "availableOn" AS available_on, sum(amount) AS held
		FROM member, jsonb_to_recordset(pending_lots) AS lot (amount bigint, "availableOn" integer) GROUP BY 1, 2
	) AS lots FULL JOIN (
		SELECT number, available_on, sum(pending) AS recorded FROM ledger_entry JOIN member ON number = ledger_entry.member WHERE pending IS NOT NULL GROUP BY 1, 2
	) AS ledger USING (number, available_on)
	WHERE coalesce(held, 0) <> coalesce(recorded, 0)`

const lifetimeMismatchesSQL = `
	SELECT format('member %s: counts %s points as earned, and the ledger has %s', number, lifetime, coalesce(points, 0))
	FROM member LEFT JOIN (
		SELECT member AS number, sum(CASE kind WHEN 'OPENING_BALANCE' THEN amount ELSE ` + earnedAmountSQL + ` - coalesce(undone_amount, 0) END) AS points
		FROM ledger_entry LEFT JOIN undone_entry AS undone (member, seq, undone_amount) USING (member, seq)
		WHERE NOT ` + isRefundableSQL + ` AND ` + member.IsNotVoidedSQL + ` GROUP BY 1
	) AS ledger USING (number)
	WHERE lifetime <> coalesce(points, 0)`

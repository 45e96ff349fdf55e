package integrity

import "luckyday/internal/loyalty/member"

const misplacedMultipliersSQL = `
	SELECT format('member %s: ledger entry %s of kind %s has the multiplier %s%%', member, seq, kind, multiplier_percent) FROM ledger_entry
	WHERE multiplier_percent IS NOT NULL AND (multiplier_percent <= 100 OR kind NOT IN ('SIGN_IN', 'DAILY_TASK', 'ONE_OFF_TASK'))`

// campaignGiftMismatchesSQL skips erased members, whose ledger outlives their gifts.
const campaignGiftMismatchesSQL = `
	SELECT format('member %s: was paid %s points by campaigns, and the steps reached give %s', number, coalesce(paid, 0), coalesce(owed, 0))
	FROM (
		SELECT member AS number, sum(amount) AS paid FROM ledger_entry WHERE kind = 'CAMPAIGN_GIFT' AND ` + member.IsNotVoidedSQL + ` GROUP BY 1
	) AS ledger FULL JOIN (
		SELECT member AS number, sum(gift_points) AS owed FROM (
			SELECT member, gift_points FROM campaign_gift JOIN campaign ON id = campaign_id
			UNION ALL
			SELECT member, gift_points FROM campaign_step_gift JOIN campaign_step USING (campaign_id, days)
		) AS reached GROUP BY 1
	) AS gifts USING (number) JOIN member USING (number)
	WHERE coalesce(paid, 0) <> coalesce(owed, 0)`

const cohortGiftCountMismatchesSQL = `
	SELECT format('cohort gift %s: is %s with %s members, %s given, %s in part and %s skipped, and lists %s in part and %s skipped',
		id, status, member_count, given_count, partial_count, skipped_count, partial_rows, skipped_rows)
	FROM cohort_gift, LATERAL (
		SELECT count(*) FILTER (WHERE partial) AS partial_rows, count(*) FILTER (WHERE NOT partial) AS skipped_rows
		FROM cohort_gift_skip WHERE cohort_gift_id = id
	) AS skips
	WHERE partial_rows <> partial_count OR skipped_rows <> skipped_count OR (status = 'COMPLETED') <> (given_count + skipped_count = member_count)`

const cohortGiftLedgerMismatchesSQL = `
	SELECT format('cohort gifts count %s points in %s payments, and the ledger has %s in %s', owed, payment_count, paid, entry_count)
	FROM (SELECT coalesce(sum(gift_points::numeric * given_count), 0) AS owed, coalesce(sum(given_count), 0) AS payment_count FROM cohort_gift WHERE gift_points > 0) AS jobs,
		(SELECT coalesce(sum(amount), 0) AS paid, count(*) AS entry_count FROM ledger_entry WHERE kind = 'COHORT_GIFT') AS ledger
	WHERE owed <> paid OR payment_count <> entry_count`

package integrity

import "luckyday/internal/loyalty/member"

// duplicateRewardsSQL holds under either reward scope. A reward's note is its streak length or its month.
// It skips erased members, whose notes are empty.
const duplicateRewardsSQL = `
	SELECT format('member %s: the reward "%s" was paid %s times in %s', member, note, count(*), month)
	FROM ledger_entry, to_char('epoch'::date + date, 'YYYY-MM') AS month
	WHERE kind IN ('STREAK_REWARD', 'FULL_MONTH_REWARD') AND note <> '' AND ` + member.IsNotVoidedSQL + `
	GROUP BY member, kind, note, month HAVING count(*) > 1`

package integrity

// codePoolMismatchesSQL accepts an issued code without an award, because erasure deletes the award. It
// ignores held codes, whose numbers are negative.
const codePoolMismatchesSQL = `
	SELECT format('prize %s: counts %s codes and %s issued, and has %s codes, with awards up to number %s',
		prize_id, added_count, issued_count, code_count, last_awarded_number)
	FROM code_pool pool,
		LATERAL (SELECT count(*) AS code_count, max(number) AS last_number FROM prize_code WHERE prize_id = pool.prize_id AND number > 0) AS codes,
		LATERAL (SELECT coalesce(max(code_number), 0) AS last_awarded_number FROM award WHERE prize_id = pool.prize_id) AS awards
	WHERE code_count <> added_count OR last_number <> added_count OR last_awarded_number > issued_count`

const inconsistentAwardsSQL = `
	SELECT format('member %s: award %s is more than one of issued, cancelled and handed over', member, seq)
	FROM award WHERE num_nonnulls(code_number, cancelled_at, handed_over_at) > 1`

const duplicateDrawAwardsSQL = `
	SELECT format('win %s: its prize was awarded %s times', source_id, count(*))
	FROM award WHERE source_kind = 'DRAW' GROUP BY source_id HAVING count(*) > 1`

package integrity

// seriesCursorMismatchesSQL finds a period that overlaps the next, or that its series would open again.
const seriesCursorMismatchesSQL = `
	SELECT format('series %s: the period of activity %s ends on day %s, and the next starts on day %s', series_id, activity_id, ends_on, next_start)
	FROM (
		SELECT series_id, activity_id, ends_on, lead(starts_on, 1, next_starts_on) OVER (PARTITION BY series_id ORDER BY starts_on) AS next_start
		FROM draw_series_period JOIN draw_series ON id = series_id
	) AS period
	WHERE next_start <= ends_on`

const seriesPeriodMismatchesSQL = `
	SELECT format('activity %s: is %s with %s participants, and its period has %s qualifiers and is_finished = %s',
		id, status, participant_count, coalesce(qualifier_count, 0), is_finished::text)
	FROM draw_series_period JOIN activity ON id = activity_id
	WHERE published_at IS NULL OR is_finished AND closed_at IS NULL OR qualifier_count > participant_count
		OR (pool_fixed_at IS NULL) <> (qualifier_count IS NULL)`

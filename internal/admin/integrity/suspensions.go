package integrity

// suspensionMismatchesSQL skips excluded participants, because an erasure removes the link and keeps the flag.
const suspensionMismatchesSQL = `
	SELECT format('participant %s: is marked suspended = %s, unlike their member', p.id, p.suspended::text)
	FROM participant p JOIN activity a ON a.id = p.activity_id
	LEFT JOIN guest g ON g.participant_id = p.id
	WHERE a.closed_at IS NULL AND NOT p.excluded AND p.suspended <> (
		coalesce(p.member_number, 0) IN (SELECT number FROM member WHERE suspended) OR
		coalesce(g.member_number, 0) IN (SELECT number FROM member WHERE suspended))`

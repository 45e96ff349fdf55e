package integrity

// outstandingJobsSQL selects the jobs in the outbox and the dead letters that an admin can still
// replay.
const outstandingJobsSQL = `(
	SELECT payload FROM outbox
	UNION ALL SELECT payload::jsonb FROM dead_letter WHERE kind IS NOT NULL AND replayed_at IS NULL
) AS job`

const orphanedDrawsSQL = `
	SELECT format('draw %s: is %s', id, status) FROM draw
	WHERE status IN ('QUEUED', 'COMMITTED', 'FAILED') AND NOT EXISTS (SELECT FROM ` + outstandingJobsSQL + ` WHERE payload ->> 'draw' = draw.id::text)`

const orphanedNotificationsSQL = `
	SELECT format('notification %s: is %s', id, state) FROM notification
	WHERE state = 'PENDING' AND NOT EXISTS (SELECT FROM ` + outstandingJobsSQL + ` WHERE payload ->> 'notification' = notification.id::text)`

const orphanedDeliveriesSQL = `
	SELECT format('webhook delivery %s: is %s', id, state) FROM webhook_delivery
	WHERE state = 'PENDING' AND webhook_id IN (SELECT id FROM webhook) AND NOT EXISTS (
		SELECT FROM ` + outstandingJobsSQL + `, jsonb_path_query(payload, '$.deliveries[*]') AS delivery_id WHERE delivery_id = to_jsonb(webhook_delivery.id))`

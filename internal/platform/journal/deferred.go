package journal

import (
	"context"
	"fmt"

	"luckyday/db"
)

// jobKindPrefix precedes a consumer's name in the kind of the jobs that hold the events that it failed on.
const jobKindPrefix = "journal."

// buildDeferredJobsSQL selects the payloads of the jobs and replayable dead letters whose kind is kindSQL.
func buildDeferredJobsSQL(kindSQL string) string {
	return `
		SELECT payload FROM outbox WHERE kind = ` + kindSQL + `
		UNION ALL SELECT payload::jsonb FROM dead_letter WHERE kind = ` + kindSQL + ` AND replayed_at IS NULL`
}

// buildDeferredEventsSQL selects each event of those payloads in the shape of a journal row.
func buildDeferredEventsSQL(kindSQL string) string {
	return `
		SELECT 0 AS id, (deferred ->> 'createdAt')::timestamptz AS created_at, decode(deferred ->> 'event', 'base64') AS events
		FROM (` + buildDeferredJobsSQL(kindSQL) + `) AS job, jsonb_array_elements(payload) AS deferred`
}

// HasDeferredEvents reports whether the consumer with consumerName has failed on an event that it has yet to consume.
func HasDeferredEvents(ctx context.Context, q db.Querier, consumerName string) (exists bool, err error) {
	if err := q.QueryRow(ctx, `SELECT EXISTS (`+buildDeferredJobsSQL(`$1`)+`)`, jobKindPrefix+consumerName).Scan(&exists); err != nil {
		return false, fmt.Errorf("find deferred events of consumer %s: %w", consumerName, err)
	}
	return exists, nil
}

package outbox

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
)

// Job is a row of the outbox table.
type Job struct {
	ID          int64
	Kind        string
	Key         string
	Payload     json.RawMessage
	Traceparent string
	// FailedAttempts counts the failed executions, and ClaimCount the times that a worker claimed the job.
	FailedAttempts, ClaimCount int
	// CrashCount counts the consecutive executions that recorded no outcome.
	CrashCount int
	// Reclaimed is true if the job was claimed after its Kafka delivery timeout or a worker's lease expired.
	Reclaimed bool
	// Origin describes how the job was delivered to this worker. The dispatcher sets it.
	Origin string `db:"-"`
}

// GetLeaseDuration returns how long a claim lasts without renewal, which is also how long a killed
// worker delays its jobs. It is longer for queues where a repeated execution sends a duplicate
// message.
func (q Queue) GetLeaseDuration() time.Duration {
	if q == Draws {
		return 3 * time.Second
	}
	return 15 * time.Second
}

const returningJobSQL = `
	RETURNING outbox.id, kind, key, payload, traceparent, attempts, claims, crashes, candidate.reclaimed`

// ClaimParams selects the jobs that ClaimDueJobs claims directly from the table.
type ClaimParams struct {
	Kind  *Definition
	Limit int
	// OnlyOverdue excludes the jobs in state 'ready', which have not been relayed to Kafka yet.
	OnlyOverdue bool
	// Jobs whose key is in ExcludedKeys or whose id is in ExcludedIDs are skipped.
	ExcludedKeys []string
	ExcludedIDs  []int64
}

// ClaimDueJobs leases up to params.Limit due jobs, oldest due time first.
func (o *Outbox) ClaimDueJobs(ctx context.Context, params ClaimParams) ([]Job, error) {
	return o.claimJobs(ctx, `
		WITH candidate AS MATERIALIZED (
			SELECT id, state <> 'ready' AS reclaimed FROM outbox
			WHERE kind = $1 AND due_at <= now() AND (state <> 'ready' OR NOT $2)
				AND key <> ALL (coalesce($3::text[], '{}')) AND id <> ALL (coalesce($4::bigint[], '{}'))
			ORDER BY due_at LIMIT $5 FOR UPDATE SKIP LOCKED
		)
		UPDATE outbox SET state = 'running', claims = claims + 1, due_at = now() + $6,
			crashes = crashes + (state = 'running' AND crashes < $7)::integer
		FROM candidate WHERE outbox.id = candidate.id`+returningJobSQL,
		params.Kind.Name, params.OnlyOverdue, params.ExcludedKeys, params.ExcludedIDs, params.Limit, params.Kind.Queue.GetLeaseDuration(), suspectCrashCount)
}

// ClaimRelayedJobs leases the jobs among ids, which Kafka delivered. It skips jobs that are finished,
// running or rescheduled, so a duplicate or late message has no effect.
func (o *Outbox) ClaimRelayedJobs(ctx context.Context, kind *Definition, ids []int64) ([]Job, error) {
	return o.claimJobs(ctx, `
		WITH candidate AS MATERIALIZED (
			SELECT id, false AS reclaimed FROM outbox WHERE id = ANY ($1) AND kind = $2 AND state = 'relayed' FOR UPDATE SKIP LOCKED
		)
		UPDATE outbox SET state = 'running', claims = claims + 1, due_at = now() + $3
		FROM candidate WHERE outbox.id = candidate.id`+returningJobSQL, ids, kind.Name, kind.Queue.GetLeaseDuration())
}

// ClaimJobsForRelay marks up to limit due jobs as relayed, for the caller to publish to Kafka. Each
// becomes due again after deliveryTimeout, in case Kafka never delivers it.
func (o *Outbox) ClaimJobsForRelay(ctx context.Context, kind *Definition, limit int, deliveryTimeout time.Duration) ([]Job, error) {
	return o.claimJobs(ctx, `
		WITH candidate AS MATERIALIZED (
			SELECT id, false AS reclaimed FROM outbox WHERE kind = $1 AND due_at <= now() AND state = 'ready'
			ORDER BY due_at LIMIT $2 FOR UPDATE SKIP LOCKED
		)
		UPDATE outbox SET state = 'relayed', due_at = now() + $3
		FROM candidate WHERE outbox.id = candidate.id`+returningJobSQL, kind.Name, limit, deliveryTimeout)
}

// ExpireRelayedJobs sets the due time of the relayed jobs among ids to now. Call it when publishing to
// Kafka fails.
func (o *Outbox) ExpireRelayedJobs(ctx context.Context, ids []int64) error {
	return o.updateDueTimes(ctx, ids, "relayed", 0)
}

// RenewLeases extends the leases of the running jobs among ids.
func (o *Outbox) RenewLeases(ctx context.Context, kind *Definition, ids []int64) error {
	return o.updateDueTimes(ctx, ids, "running", kind.Queue.GetLeaseDuration())
}

func (o *Outbox) updateDueTimes(ctx context.Context, ids []int64, state string, delay time.Duration) error {
	err := o.runAsyncCommitTx(ctx, func(tx *db.Tx) {
		tx.Queue(`
			UPDATE outbox SET due_at = now() + $3
			WHERE id = ANY (ARRAY (SELECT id FROM outbox WHERE id = ANY ($1) AND state = $2 FOR UPDATE SKIP LOCKED))`,
			ids, state, delay)
	})
	if err != nil {
		return fmt.Errorf("reschedule %s jobs: %w", state, err)
	}
	return nil
}

// GetOverdueDurations returns, for each kind that has a due job, the time since its oldest job became due.
func (o *Outbox) GetOverdueDurations(ctx context.Context) (map[string]time.Duration, error) {
	kindNames := make([]string, 0, len(o.kinds))
	for name := range o.kinds {
		kindNames = append(kindNames, name)
	}
	durations, err := db.QueryMap[string, time.Duration](ctx, o.db, `
		SELECT name, now() - due_at FROM unnest($1::text[]) AS name,
		LATERAL (SELECT due_at FROM outbox WHERE kind = name AND due_at <= now() ORDER BY due_at LIMIT 1) AS oldest`, kindNames)
	if err != nil {
		return nil, fmt.Errorf("query overdue jobs: %w", err)
	}
	return durations, nil
}

// CountUnfinishedJobs returns the number of jobs that are pending or running.
func (o *Outbox) CountUnfinishedJobs(ctx context.Context) (count int, err error) {
	if err := o.db.QueryRow(ctx, `SELECT count(*) FROM outbox`).Scan(&count); err != nil {
		return 0, fmt.Errorf("count unfinished jobs: %w", err)
	}
	return count, nil
}

func (o *Outbox) claimJobs(ctx context.Context, query string, args ...any) ([]Job, error) {
	var jobs []Job
	err := o.runAsyncCommitTx(ctx, func(tx *db.Tx) {
		tx.Queue(query, args...).Query(func(rows pgx.Rows) (err error) {
			jobs, err = pgx.CollectRows(rows, pgx.RowToStructByPos[Job])
			return err
		})
	})
	if err != nil {
		return nil, fmt.Errorf("claim jobs: %w", err)
	}
	return jobs, nil
}

// runAsyncCommitTx commits the statements that queueStatements queues in one round trip, with
// synchronous_commit off. A PostgreSQL crash may lose the change, which only causes a job to run
// again.
func (o *Outbox) runAsyncCommitTx(ctx context.Context, queueStatements func(*db.Tx)) error {
	return o.db.RunTx(ctx, func(tx *db.Tx) error {
		// The table is nearly empty whenever it is analysed, so the planner would choose a sequential
		// scan, which is slow once there is a backlog.
		tx.Queue(`SELECT set_config('synchronous_commit', 'off', true), set_config('enable_seqscan', 'off', true)`)
		queueStatements(tx)
		return nil
	})
}

package outbox

import (
	"context"
	"fmt"
	"time"

	"luckyday/internal/platform/apperror"
)

// A job that kills its worker also kills the jobs that run beside it. So a job whose lease has expired
// suspectCrashCount times in a row becomes a suspect: a process runs one suspect of a queue at a time,
// and counts only the runs that it starts. The CrashCount of a job that is still waiting does not increase.
const (
	suspectCrashCount = 2
	maxCrashCount     = 5
)

// runSuspectJob calls the handler in isolation from other suspects, or returns a permanent error if job
// has reached maxCrashCount.
func (o *Outbox) runSuspectJob(ctx context.Context, kind *Definition, job Job) error {
	if job.CrashCount >= maxCrashCount {
		return NewPermanentError(apperror.NewUserError(apperror.Internal, "JOB_CRASHED", "the worker died during {count} consecutive runs of this job", job.CrashCount))
	}
	select {
	case o.suspectSlots[kind.Queue] <- struct{}{}:
		defer func() { <-o.suspectSlots[kind.Queue] }()
	case <-ctx.Done():
		return NewRescheduleError(time.Now())
	}
	// The run is counted beforehand, and recording its outcome resets the count.
	if _, err := o.db.Exec(ctx, `UPDATE outbox SET crashes = crashes + 1 WHERE id = $1 AND claims = $2`, job.ID, job.ClaimCount); err != nil {
		return fmt.Errorf("count run of job %d: %w", job.ID, err)
	}
	return callHandler(ctx, kind, job)
}

package outbox

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
)

// TraceHeader is the W3C header that propagates a job's trace context.
const TraceHeader = "traceparent"

const (
	outageRetryDelay = 500 * time.Millisecond
	recordTimeout    = 10 * time.Second
	// retryJitter is the maximum fraction by which a retry delay varies, so that jobs that failed together
	// do not retry together.
	retryJitter = 0.2
)

// ShortBackoff allows five attempts in about 8 seconds, for jobs that users are waiting for.
var ShortBackoff = []time.Duration{500 * time.Millisecond, time.Second, 2 * time.Second, 4 * time.Second}

// LongBackoff allows nine attempts over about 28 hours, for jobs that depend on an external service.
var LongBackoff = []time.Duration{
	5 * time.Second, time.Minute, 5 * time.Minute, 30 * time.Minute, 2 * time.Hour, 5 * time.Hour, 10 * time.Hour, 10 * time.Hour,
}

type permanentError struct{ error }

func (e permanentError) Unwrap() error { return e.error }

// NewPermanentError marks err as not retryable. The job becomes a dead letter immediately.
func NewPermanentError(err error) error { return permanentError{err} }

type retryAfterError struct {
	error
	minDelay time.Duration
}

func (e retryAfterError) Unwrap() error { return e.error }

// NewRetryAfterError marks err as retryable no sooner than minDelay. It consumes an attempt.
func NewRetryAfterError(err error, minDelay time.Duration) error {
	return retryAfterError{err, minDelay}
}

type rescheduleError struct{ runAt time.Time }

func (e rescheduleError) Error() string { return "rescheduled for " + e.runAt.Format(time.RFC3339) }

// NewRescheduleError returns an error with which a handler reschedules its job for runAt, without
// consuming an attempt.
func NewRescheduleError(runAt time.Time) error { return rescheduleError{runAt} }

// Outcome classifies one execution of a job.
type Outcome string

// The outcomes.
const (
	Done     Outcome = "done"
	Waiting  Outcome = "waiting"
	Retrying Outcome = "retrying"
	Dead     Outcome = "dead"
)

// classifyAttempt applies the retry policy to a handler's err. failedAttempts excludes the current attempt.
func classifyAttempt(err error, failedAttempts int, retryDelays []time.Duration) (outcome Outcome, delay time.Duration) {
	if err == nil {
		return Done, 0
	}
	if reschedule, ok := errors.AsType[rescheduleError](err); ok {
		return Waiting, max(0, time.Until(reschedule.runAt))
	}
	switch _, isPermanent := errors.AsType[permanentError](err); {
	case !isPermanent && db.IsOutage(err):
		return Waiting, outageRetryDelay
	case isPermanent || failedAttempts >= len(retryDelays):
		return Dead, 0
	}
	retryAfter, _ := errors.AsType[retryAfterError](err)
	return Retrying, AddJitter(max(retryAfter.minDelay, time.Duration(float64(retryDelays[failedAttempts])*(1-retryJitter/2))))
}

// AddJitter returns delay lengthened by a random fraction of up to retryJitter.
func AddJitter(delay time.Duration) time.Duration {
	return time.Duration(float64(delay) * (1 + retryJitter*rand.Float64()))
}

// Result is the result of one execution of a job.
type Result struct {
	Outcome Outcome
	// HandlerErr is the error that the handler returned, or nil.
	HandlerErr error
}

// RunJob calls the handler of a claimed job and records the outcome. If recording fails, the job runs
// again when its lease expires, and no attempt is consumed.
func (o *Outbox) RunJob(ctx context.Context, job Job) (Result, error) {
	kind := o.kinds[job.Kind]
	ctx = propagation.TraceContext{}.Extract(ctx, propagation.MapCarrier{TraceHeader: job.Traceparent})
	ctx, span := o.tracer.Start(ctx, "process "+job.Kind, trace.WithSpanKind(trace.SpanKindConsumer),
		trace.WithAttributes(attribute.Int64("job.id", job.ID), attribute.String("job.origin", job.Origin)))
	defer span.End()

	runHandler := callHandler
	if job.CrashCount >= suspectCrashCount {
		runHandler = o.runSuspectJob
	}
	handlerErr := runHandler(ctx, kind, job)
	if handlerErr != nil && ctx.Err() != nil {
		handlerErr = NewRescheduleError(time.Now()) // A worker shutdown does not consume an attempt.
	}
	outcome, delay := classifyAttempt(handlerErr, job.FailedAttempts, kind.RetryDelays)
	if outcome == Retrying || outcome == Dead {
		span.SetStatus(codes.Error, handlerErr.Error())
	}

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
	defer cancel()
	var err error
	switch outcome {
	case Done:
		err = o.runAsyncCommitTx(ctx, func(tx *db.Tx) { tx.Queue(`DELETE FROM outbox WHERE id = $1`, job.ID) })
	case Waiting:
		err = o.rescheduleJob(ctx, job, job.FailedAttempts, delay)
	case Retrying:
		err = o.rescheduleJob(ctx, job, job.FailedAttempts+1, delay)
	case Dead:
		err = o.moveToDeadLetter(ctx, kind, job, handlerErr)
	}
	if err != nil {
		err = fmt.Errorf("record outcome %q of job %d: %w", outcome, job.ID, err)
	}
	return Result{Outcome: outcome, HandlerErr: handlerErr}, err
}

func callHandler(ctx context.Context, kind *Definition, job Job) (err error) {
	ctx, cancel := context.WithTimeout(context.WithValue(ctx, jobIDKey{}, job.ID), kind.Timeout)
	defer cancel()
	defer func() {
		if recovered := recover(); recovered != nil {
			err = fmt.Errorf("panic: %v\n%s", recovered, debug.Stack())
		}
	}()
	if err = kind.Handle(ctx, job.Payload); err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		// err is not wrapped: db.IsOutage is true for a query timeout, so the job would be retried indefinitely.
		return apperror.NewUserError(apperror.Internal, "JOB_TIMED_OUT", "the job took longer than {seconds} s", kind.Timeout.Seconds())
	}
	return err
}

func (o *Outbox) rescheduleJob(ctx context.Context, job Job, failedAttempts int, delay time.Duration) error {
	return o.runAsyncCommitTx(ctx, func(tx *db.Tx) {
		tx.Queue(`UPDATE outbox SET state = 'ready', attempts = $3, crashes = 0, due_at = now() + $4 WHERE id = $1 AND claims = $2`,
			job.ID, job.ClaimCount, failedAttempts, delay)
		tx.AfterCommit(func() { o.OnReady(job.Kind, delay) })
	})
}

// ExpediteJobs makes the waiting jobs of k with the given key due when tx commits.
func (k Kind[P]) ExpediteJobs(tx *db.Tx, key string) {
	tx.Queue(`UPDATE outbox SET due_at = now() WHERE kind = $1 AND key = $2 AND state = 'ready' AND due_at > now()`, k.name, key)
	tx.AfterCommit(func() { k.outbox.OnReady(k.name, 0) })
}

// Package outbox implements a transactional outbox. It stores jobs in the transaction that causes
// them, and manages their attempts, due times, dead letters and replay. Package workers dispatches the
// jobs, through Kafka or directly from the table.
//
// A job runs at least once, in no guaranteed order, so handlers must be idempotent.
package outbox

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"
	"go.opentelemetry.io/otel/trace/noop"

	"luckyday/db"
)

// Queue is a group of job kinds that share Kafka topics.
type Queue string

// The queues.
const (
	Draws         Queue = "draws"
	Notifications Queue = "notifications"
)

// Queues lists every queue.
var Queues = []Queue{Draws, Notifications}

const (
	defaultConcurrency       = 128
	defaultConcurrencyPerKey = 2
	defaultTimeout           = 2 * time.Minute
)

// Outbox is the job store and the registry of job kinds.
type Outbox struct {
	db    *db.DB
	kinds map[string]*Definition
	// suspectSlots has one semaphore for each queue. See runSuspectJob.
	suspectSlots map[Queue]chan struct{}
	// OnReady is called after a commit that schedules a job of kind to run after delay. Set it during
	// initialization. It must not block.
	OnReady func(kind string, delay time.Duration)
	// tracer records a span for each job execution. The default only propagates the trace context.
	tracer trace.Tracer
}

// New returns an Outbox with no registered kinds.
func New(database *db.DB, tracer trace.Tracer) *Outbox {
	if tracer == nil {
		tracer = noop.Tracer{}
	}
	suspectSlots := map[Queue]chan struct{}{}
	for _, queue := range Queues {
		suspectSlots[queue] = make(chan struct{}, 1)
	}
	return &Outbox{db: database, suspectSlots: suspectSlots, kinds: map[string]*Definition{}, OnReady: func(string, time.Duration) {}, tracer: tracer}
}

// Spec defines a job kind with payload type P. The payload is stored as JSON, and must contain ids,
// never personal data.
type Spec[P any] struct {
	// Name is persisted with each job and must never change.
	Name  string
	Queue Queue
	// Handle executes the job. An error consumes an attempt, unless it comes from NewPermanentError or
	// NewRescheduleError, or db.IsOutage is true for it. db.IsOutage is true for any network error, so
	// report the failure of an external service without wrapping it. Admins can read the error
	// message.
	Handle func(ctx context.Context, payload P) error
	// OnDeadLetter, if set, runs in the transaction that moves the job to the dead letter table.
	OnDeadLetter func(ctx context.Context, tx *db.Tx, payload P, reason string) error
	// OnReplay, if set, runs in the transaction that enqueues a dead letter again.
	OnReplay func(ctx context.Context, tx *db.Tx, payload P) error

	// RetryDelays are the delays between attempts. The default is ShortBackoff.
	RetryDelays []time.Duration
	// Timeout bounds one attempt. The default is 2 minutes.
	Timeout time.Duration
	// Concurrency is the maximum number of jobs of this kind that one worker has claimed (default
	// 128). ConcurrencyPerKey is the maximum number with the same key that it runs concurrently
	// (default 2).
	Concurrency, ConcurrencyPerKey int
}

// Definition is a registered Spec whose payload is undecoded JSON.
type Definition = Spec[json.RawMessage]

// Kind enqueues the jobs of one Spec.
type Kind[P any] struct {
	outbox *Outbox
	name   string
}

// RegisterKind registers spec and returns its Kind. Call it during initialization, in every process role.
func RegisterKind[P any](outbox *Outbox, spec Spec[P]) Kind[P] {
	kind := &Definition{
		Name: spec.Name, Queue: spec.Queue, RetryDelays: spec.RetryDelays,
		Timeout:           cmp.Or(spec.Timeout, defaultTimeout),
		Concurrency:       cmp.Or(spec.Concurrency, defaultConcurrency),
		ConcurrencyPerKey: cmp.Or(spec.ConcurrencyPerKey, defaultConcurrencyPerKey),
	}
	if kind.RetryDelays == nil {
		kind.RetryDelays = ShortBackoff
	}
	kind.Handle = func(ctx context.Context, encoded json.RawMessage) error {
		var payload P
		if err := json.Unmarshal(encoded, &payload); err != nil {
			return NewPermanentError(fmt.Errorf("the payload cannot be read: %w", err))
		}
		return spec.Handle(ctx, payload)
	}
	// The hooks are skipped for an undecodable payload, because it identifies no row to update.
	kind.OnDeadLetter = func(ctx context.Context, tx *db.Tx, encoded json.RawMessage, reason string) error {
		if payload := new(P); spec.OnDeadLetter != nil && json.Unmarshal(encoded, payload) == nil {
			return spec.OnDeadLetter(ctx, tx, *payload, reason)
		}
		return nil
	}
	kind.OnReplay = func(ctx context.Context, tx *db.Tx, encoded json.RawMessage) error {
		if payload := new(P); spec.OnReplay != nil && json.Unmarshal(encoded, payload) == nil {
			return spec.OnReplay(ctx, tx, *payload)
		}
		return nil
	}
	outbox.kinds[spec.Name] = kind
	return Kind[P]{outbox: outbox, name: spec.Name}
}

// ListKinds returns the registered kinds, in unspecified order.
func (o *Outbox) ListKinds() []*Definition { return slices.Collect(maps.Values(o.kinds)) }

// Request is one job to enqueue.
type Request[P any] struct {
	// Key identifies the job's subject, such as an activity. It determines the Kafka partition.
	Key     string
	Payload P
	// DueAt is the earliest start time, by the real clock. The zero value means immediately.
	DueAt time.Time
}

// Enqueue queues one statement on tx that inserts requests, and calls OnReady after tx commits. The
// trace context of ctx is propagated to the handler.
func (k Kind[P]) Enqueue(ctx context.Context, tx *db.Tx, requests ...Request[P]) error {
	if len(requests) == 0 {
		return nil
	}
	keys, payloads := make([]string, len(requests)), make([]string, len(requests))
	delays := make([]time.Duration, len(requests))
	for i, request := range requests {
		encoded, err := json.Marshal(request.Payload)
		if err != nil {
			return fmt.Errorf("encode payload of %s job: %w", k.name, err)
		}
		keys[i], payloads[i], delays[i] = request.Key, string(encoded), max(0, time.Until(request.DueAt))
	}
	k.outbox.insertJobs(ctx, tx, k.name, keys, payloads, delays)
	return nil
}

// insertJobs takes delays instead of timestamps, so that only PostgreSQL's clock determines when a job is due.
func (o *Outbox) insertJobs(ctx context.Context, tx *db.Tx, kind string, keys, payloads []string, delays []time.Duration) {
	carrier := propagation.MapCarrier{}
	propagation.TraceContext{}.Inject(ctx, carrier)
	tx.Queue(`
		INSERT INTO outbox (kind, traceparent, key, payload, due_at)
		SELECT $1, $2, key, payload::jsonb, now() + delay
		FROM unnest($3::text[], $4::text[], $5::interval[]) AS job (key, payload, delay)`,
		kind, carrier.Get(TraceHeader), keys, payloads, delays)
	tx.AfterCommit(func() { o.OnReady(kind, slices.Min(delays)) })
}

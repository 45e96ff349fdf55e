// Package workers dispatches outbox jobs to their handlers, through Kafka if it is available and directly
// otherwise, and runs periodic tasks.
package workers

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/time/rate"

	"luckyday/internal/platform/outbox"
)

const (
	// pollInterval is the interval of the poll for jobs that no commit signals: those lost by Kafka or a
	// worker, and those scheduled beyond timerHorizon.
	pollInterval = 500 * time.Millisecond
	// A job that is due within timerHorizon is dispatched by a dedicated timer.
	timerHorizon = 10 * time.Second
)

// Dispatcher dispatches the job kinds that were registered with the outbox before NewDispatcher was called.
type Dispatcher struct {
	outbox          *outbox.Outbox
	kafka           *Kafka
	runsJobs        bool
	log             *slog.Logger
	metrics         *metrics
	pools           map[string]*workerPool
	errorLogSampler rate.Sometimes
}

// Options configures a Dispatcher.
type Options struct {
	// Kafka may be nil.
	Kafka *Kafka
	// RunsJobs is false in an API-only process, which forwards the jobs that it enqueues and runs none.
	RunsJobs bool
	Log      *slog.Logger
	Metrics  prometheus.Registerer
}

// NewDispatcher creates a worker pool for each job kind, and sets jobOutbox.OnReady.
func NewDispatcher(jobOutbox *outbox.Outbox, options Options) *Dispatcher {
	d := &Dispatcher{
		outbox: jobOutbox, kafka: options.Kafka, runsJobs: options.RunsJobs, log: options.Log,
		pools: map[string]*workerPool{}, errorLogSampler: rate.Sometimes{Interval: 10 * time.Second},
	}
	d.metrics = newMetrics(options.Metrics, d)
	for _, kind := range jobOutbox.ListKinds() {
		d.pools[kind.Name] = &workerPool{
			Dispatcher: d, kind: kind, dispatchSignal: newWakeSignal(), claimSignal: newWakeSignal(),
			claimedIDs: map[int64]struct{}{}, keySemaphores: map[string]*keySemaphore{},
		}
	}
	jobOutbox.OnReady = d.scheduleDispatch
	return d
}

// Run dispatches jobs until ctx is canceled, then waits for the running jobs to finish.
func (d *Dispatcher) Run(ctx context.Context) {
	var loops sync.WaitGroup
	defer loops.Wait()
	startLoop := func(loop func(context.Context)) { loops.Go(func() { loop(ctx) }) }
	for _, pool := range d.pools {
		startLoop(pool.runDispatchLoop)
		if d.runsJobs {
			startLoop(pool.runClaimLoop)
		}
	}
	if d.runsJobs {
		startLoop(NewPeriodicLoop(d.log, "poll overdue jobs", pollInterval, d.pollOverdueJobs))
		startLoop(NewPeriodicLoop(d.log, "listen for jobs", time.Second, func(ctx context.Context) error {
			return d.outbox.ListenForNotifications(ctx, func(kind string) { d.scheduleDispatch(kind, 0) })
		}))
	}
	if d.kafka != nil {
		startLoop(d.monitorKafka)
	}
}

func (d *Dispatcher) scheduleDispatch(kind string, delay time.Duration) {
	switch pool := d.pools[kind]; {
	case pool == nil:
	case delay == 0:
		pool.dispatchSignal.notifyWaiter()
	case delay < timerHorizon:
		time.AfterFunc(delay, pool.dispatchSignal.notifyWaiter)
	}
}

func (d *Dispatcher) pollOverdueJobs(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	overdue, err := d.outbox.GetOverdueDurations(ctx)
	for kind := range overdue {
		d.pools[kind].dispatchSignal.notifyWaiter()
		d.pools[kind].requestOutboxScan()
	}
	return err
}

// runDispatchLoop routes ready jobs: to Kafka if it is ready, else to this pool if the process runs jobs,
// else to another process by a PostgreSQL notification.
func (p *workerPool) runDispatchLoop(ctx context.Context) {
	for p.dispatchSignal.awaitSignal(ctx) {
		queryCtx, cancel := context.WithTimeout(ctx, queryTimeout)
		switch {
		case p.kafka.isReady():
			p.logRetryableError("relay jobs", p.relayJobs(queryCtx))
		case p.runsJobs:
			p.requestOutboxScan()
		default:
			p.logRetryableError("notify workers", p.outbox.NotifyWorkers(queryCtx, p.kind.Name))
		}
		cancel()
	}
}

// logRetryableError logs, at a limited rate, an error that the next poll retries. It ignores nil and
// context.Canceled.
func (d *Dispatcher) logRetryableError(operation string, err error) {
	if err != nil && !errors.Is(err, context.Canceled) {
		d.errorLogSampler.Do(func() { d.log.Error("background task failed and will be retried", "task", operation, "error", err) })
	}
}

package workers

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"luckyday/db"
	"luckyday/internal/platform/outbox"
)

const (
	// maxBufferedDeliveries bounds the Kafka messages buffered for one pool. Further messages are dropped;
	// their jobs remain in the outbox and are claimed when they are overdue.
	maxBufferedDeliveries = 20_000
	maxClaimSize          = 32
	// shutdownGracePeriod is how long running jobs may continue after shutdown begins.
	shutdownGracePeriod = 5 * time.Second
	// queryTimeout prevents a stalled database connection from blocking a loop.
	queryTimeout = 5 * time.Second
)

// The paths by which a job reaches its handler.
const (
	pathKafka  = "kafka"
	pathDirect = "direct"
	pathRescue = "rescue"
)

// delivery identifies a job that this worker has read from Kafka.
type delivery struct {
	id                       int64
	key, origin, traceparent string
}

// workerPool runs the jobs of one kind, so that a slow kind does not block the others. Each job key has its
// own keySemaphore, so that a slow activity or endpoint does not block other keys.
type workerPool struct {
	*Dispatcher
	kind *outbox.Definition
	// dispatchSignal wakes runDispatchLoop, and claimSignal wakes runClaimLoop.
	dispatchSignal, claimSignal wakeSignal

	mu         sync.Mutex
	deliveries []delivery
	// needsOutboxScan is true if the outbox table may contain due jobs of this kind.
	needsOutboxScan bool
	claimedIDs      map[int64]struct{}
	keySemaphores   map[string]*keySemaphore
}

// keySemaphore limits the running jobs of one key to kind.PerKey. claimedCount also includes the jobs that
// are waiting for a slot.
type keySemaphore struct {
	claimedCount int
	slots        chan struct{}
}

func (p *workerPool) requestOutboxScan() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.needsOutboxScan = true
	p.claimSignal.notifyWaiter()
}

// enqueueDelivery never blocks, so a slow job cannot stall its partition.
func (p *workerPool) enqueueDelivery(job delivery) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.deliveries) < maxBufferedDeliveries {
		p.deliveries = append(p.deliveries, job)
	}
	p.claimSignal.notifyWaiter()
}

func (p *workerPool) runClaimLoop(ctx context.Context) {
	jobCtx, stopJobs := context.WithCancel(context.WithoutCancel(ctx))
	var leaseRenewal, runningJobs sync.WaitGroup
	leaseRenewal.Go(func() {
		NewPeriodicLoop(p.log, "renew leases", p.kind.Queue.GetLeaseDuration()/4, p.renewLeases)(jobCtx)
	})
	for p.claimSignal.awaitSignal(ctx) {
		for _, claim := range []func(context.Context) ([]outbox.Job, error){p.claimDeliveredJobs, p.claimDueJobs} {
			queryCtx, cancel := context.WithTimeout(jobCtx, queryTimeout)
			claimed, err := claim(queryCtx)
			cancel()
			p.logRetryableError("claim jobs", err)
			for _, job := range claimed {
				semaphore := p.trackJob(job)
				runningJobs.Go(func() { p.runJob(jobCtx, job, semaphore) })
			}
		}
	}
	defer time.AfterFunc(shutdownGracePeriod, stopJobs).Stop()
	runningJobs.Wait()
	stopJobs()
	leaseRenewal.Wait()
}

// getClaimLimit returns the maximum number of jobs for one claim. It is a fraction of kind.Concurrency, so
// that one key cannot fill the pool. The caller must hold p.mu.
func (p *workerPool) getClaimLimit() int {
	return min(p.kind.Concurrency-len(p.claimedIDs), max(1, p.kind.Concurrency/4), maxClaimSize)
}

func (p *workerPool) isKeyAtLimit(key string) bool {
	return p.keySemaphores[key] != nil && p.keySemaphores[key].claimedCount >= p.kind.ConcurrencyPerKey
}

// takeDeliveries removes and returns the oldest deliveries that can start now, by job id.
func (p *workerPool) takeDeliveries() map[int64]delivery {
	p.mu.Lock()
	defer p.mu.Unlock()
	taken, claimLimit, scannedCount := map[int64]delivery{}, p.getClaimLimit(), 0
	var skipped []delivery
	for ; scannedCount < len(p.deliveries) && len(taken) < claimLimit; scannedCount++ {
		job := p.deliveries[scannedCount]
		// A redelivered job is skipped until its previous run has been removed from claimedIDs.
		if _, isClaimed := p.claimedIDs[job.id]; isClaimed || p.isKeyAtLimit(job.key) {
			skipped = append(skipped, job)
		} else {
			taken[job.id] = job
		}
	}
	p.deliveries = p.deliveries[scannedCount-len(skipped):]
	copy(p.deliveries, skipped)
	return taken
}

func (p *workerPool) claimDeliveredJobs(ctx context.Context) ([]outbox.Job, error) {
	deliveries := p.takeDeliveries()
	if len(deliveries) == 0 {
		return nil, nil
	}
	p.claimSignal.notifyWaiter()
	jobs, err := p.outbox.ClaimRelayedJobs(ctx, p.kind, slices.Collect(maps.Keys(deliveries)))
	for i, job := range jobs {
		jobs[i].Origin, jobs[i].Traceparent = deliveries[job.ID].origin, deliveries[job.ID].traceparent
		p.metrics.jobsStarted.WithLabelValues(p.kind.Name, pathKafka).Inc()
	}
	return jobs, err
}

func (p *workerPool) claimDueJobs(ctx context.Context) ([]outbox.Job, error) {
	p.mu.Lock()
	claim := outbox.ClaimParams{Kind: p.kind, Limit: p.getClaimLimit(), OnlyOverdue: p.kafka.isReady(), ExcludedIDs: slices.Collect(maps.Keys(p.claimedIDs))}
	if !p.needsOutboxScan || claim.Limit == 0 {
		p.mu.Unlock()
		return nil, nil
	}
	for key := range p.keySemaphores {
		if p.isKeyAtLimit(key) {
			claim.ExcludedKeys = append(claim.ExcludedKeys, key)
		}
	}
	// Scan again when a running job ends, to find the jobs that this claim skips.
	p.needsOutboxScan = len(claim.ExcludedIDs) > 0
	p.mu.Unlock()

	jobs, err := p.outbox.ClaimDueJobs(ctx, claim)
	if len(jobs) == claim.Limit {
		p.requestOutboxScan()
	}
	for i, job := range jobs {
		jobs[i].Origin = pathDirect
		if job.Reclaimed {
			jobs[i].Origin = pathRescue
		}
		p.metrics.jobsStarted.WithLabelValues(p.kind.Name, jobs[i].Origin).Inc()
	}
	return jobs, err
}

func (p *workerPool) trackJob(job outbox.Job) *keySemaphore {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.claimedIDs[job.ID] = struct{}{}
	if p.keySemaphores[job.Key] == nil {
		p.keySemaphores[job.Key] = &keySemaphore{slots: make(chan struct{}, p.kind.ConcurrencyPerKey)}
	}
	p.keySemaphores[job.Key].claimedCount++
	return p.keySemaphores[job.Key]
}

func (p *workerPool) runJob(ctx context.Context, job outbox.Job, semaphore *keySemaphore) {
	semaphore.slots <- struct{}{}
	startTime := time.Now()
	result, err := p.outbox.RunJob(ctx, job)
	<-semaphore.slots

	p.logRetryableError("record job outcome", err)
	p.metrics.jobDuration.WithLabelValues(job.Kind, string(result.Outcome)).Observe(time.Since(startTime).Seconds())
	if result.Outcome == outbox.Retrying || result.Outcome == outbox.Dead {
		p.log.Warn("job failed", "kind", job.Kind, "job", job.ID, "attempt", job.FailedAttempts+1, "outcome", result.Outcome, "error", result.HandlerErr)
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.claimedIDs, job.ID)
	if semaphore.claimedCount--; semaphore.claimedCount == 0 {
		delete(p.keySemaphores, job.Key)
	}
	p.claimSignal.notifyWaiter()
}

func (p *workerPool) renewLeases(ctx context.Context) error {
	p.mu.Lock()
	ids := slices.Collect(maps.Keys(p.claimedIDs))
	p.mu.Unlock()
	if len(ids) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	return p.outbox.RenewLeases(db.WithoutWorkload(ctx), p.kind, ids)
}

package fanout

import (
	"bytes"
	"context"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"go.opentelemetry.io/otel/trace"

	"luckyday/graph/engine"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/pubsub"
)

const (
	// A snapshot is reused for new subscribers until it expires, or a hint or an event arrives. They miss no change,
	// because they also receive the events that follow it. It lasts snapshotTTLMultiplier times as long as it took to
	// read, so that a crowd with many documents does not spend its time reading them again.
	minSnapshotTTL, maxSnapshotTTL = 250 * time.Millisecond, 5 * time.Second
	snapshotTTLMultiplier          = 20

	eventBatchSize = 100

	// Polling detects changes whose hints were lost. The interval is multiplied by redisPollMultiplier
	// while Redis delivers hints, and grows with the number of groups so that an instance polls about once
	// per minPollSpacing at most.
	logPollInterval     = time.Second
	latestPollInterval  = 3 * time.Second
	redisPollMultiplier = 3
	minPollSpacing      = 4 * time.Millisecond
	sendsPerGoroutine   = 500
)

// group is the set of subscriptions that have the same StreamKey, and their shared execution.
type group struct {
	fanout        *Fanout
	key           engine.StreamKey
	cancel        context.CancelFunc
	pendingSignal chan struct{}

	// Guarded by fanout.mu.
	subscriberCount int
	pending         []*Subscription

	// The remaining fields are accessed only by the group's goroutine.
	stream  *engine.Stream
	watcher *pubsub.Watcher
	active  []*Subscription
	// lastSeq is the sequence number of the last event delivered to every active subscription.
	lastSeq  int64
	snapshot snapshot
	// needsRetry is true after a retryable read failure. It disables redisPollMultiplier.
	needsRetry bool
}

type snapshot struct {
	response  []byte
	seq       int64
	expiresAt time.Time
}

func (g *group) run(ctx context.Context, operation *engine.Operation) {
	f := g.fanout
	stream, errorResult := operation.OpenStream(ctx)
	if stream != nil && !f.tryAcquireTopicSlot(stream.Topic, operation.IsTrusted()) {
		stream, errorResult = nil, f.engine.BuildErrorResult(ctx, errTooManyGroups)
	}
	if stream == nil {
		// Ending the last subscription cancels ctx.
		for ctx.Err() == nil {
			endSubscriptions(g.takePending(), errorResult)
			select {
			case <-g.pendingSignal:
			case <-ctx.Done():
			}
		}
		return
	}
	defer f.releaseTopicSlot(stream.Topic)
	// Watch before the first read, so that no change between the two is missed.
	g.stream, g.watcher = stream, f.hub.Watch(stream.Topic)
	defer g.watcher.Stop()
	g.runEventLoop(ctx)
}

func (g *group) runEventLoop(ctx context.Context) {
	groupCount, pollInterval := &g.fanout.latestGroupCount, latestPollInterval
	if g.stream.LoadEventsAfter != nil {
		groupCount, pollInterval = &g.fanout.logGroupCount, logPollInterval
	}
	groupCount.Add(1)
	defer groupCount.Add(-1)
	pollTimer := time.NewTimer(g.computePollDelay(pollInterval, groupCount))
	defer pollTimer.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-g.pendingSignal:
			g.activateSubscriptions(ctx, g.takePending())
			continue
		case parentSpan := <-g.watcher.Notifications:
			g.snapshot.expiresAt = time.Time{}
			g.pushUpdates(ctx, parentSpan)
		case <-pollTimer.C:
			g.pushUpdates(ctx, trace.SpanContext{})
		}
		pollTimer.Reset(g.computePollDelay(pollInterval, groupCount))
	}
}

func (g *group) computePollDelay(interval time.Duration, groupCount *atomic.Int64) time.Duration {
	if g.fanout.hub.IsConnected() && !g.needsRetry {
		interval *= redisPollMultiplier
	}
	interval = max(interval, time.Duration(groupCount.Load())*minPollSpacing)
	return interval - rand.N(interval/5)
}

func (g *group) takePending() []*Subscription {
	g.fanout.mu.Lock()
	defer g.fanout.mu.Unlock()
	pending := g.pending
	g.pending = nil
	return pending
}

// activateSubscriptions sends one snapshot to the pending subscriptions and adds them to g.active.
func (g *group) activateSubscriptions(ctx context.Context, pending []*Subscription) {
	if len(pending) == 0 {
		return
	}
	if g.stream.LoadEventsAfter == nil || len(g.watcher.Notifications) > 0 || time.Now().After(g.snapshot.expiresAt) {
		if errorResult, ok := g.refreshSnapshot(ctx); !ok {
			endSubscriptions(pending, errorResult)
			return
		}
	}
	if len(g.active) == 0 {
		g.lastSeq = g.snapshot.seq
	}
	for _, subscription := range pending {
		subscription.snapshotSeq = g.snapshot.seq
	}
	broadcastResponse(pending, g.snapshot.response, broadcastSeq)
	g.active = append(g.active, pending...)
}

// refreshSnapshot reads and renders g.snapshot. For a latest-value feed, it also sends the response to
// g.active if it changed.
func (g *group) refreshSnapshot(ctx context.Context) (errorResult engine.Result, ok bool) {
	g.fanout.snapshotCounter.Inc()
	startedAt := time.Now()
	scopeCtx, cancel := g.stream.NewScope(ctx)
	defer cancel()
	item, err := g.stream.LoadSnapshot(scopeCtx)
	if err != nil {
		return g.fanout.engine.BuildErrorResult(ctx, err), false
	}
	result := g.stream.RenderItem(ctx, item)
	if result.Data == nil || result.IsUnavailable() {
		return result, false
	}
	response := result.EncodeJSON()
	if g.stream.LoadEventsAfter == nil && !bytes.Equal(response, g.snapshot.response) {
		broadcastResponse(g.active, response, broadcastSeq)
	}
	ttl := min(max(snapshotTTLMultiplier*time.Since(startedAt), minSnapshotTTL), maxSnapshotTTL)
	g.snapshot = snapshot{response: response, seq: item.Seq, expiresAt: time.Now().Add(ttl)}
	return engine.Result{}, true
}

// pushUpdates sends new events, or the changed value, to g.active.
func (g *group) pushUpdates(ctx context.Context, parentSpan trace.SpanContext) {
	g.active = slices.DeleteFunc(g.active, func(s *Subscription) bool { return s.ended.Load() })
	if len(g.active) == 0 {
		g.snapshot = snapshot{}
		return
	}
	if tracer := g.fanout.engine.Tracer; tracer != nil && parentSpan.IsValid() {
		var span trace.Span
		ctx, span = tracer.Start(trace.ContextWithSpanContext(ctx, parentSpan), "push")
		defer span.End()
	}
	push := g.refreshSnapshot
	if g.stream.LoadEventsAfter != nil {
		push = g.pushEvents
	}
	errorResult, ok := push(ctx)
	// Unavailable and internal errors are retried at the next poll. Any other error ends the subscriptions.
	g.needsRetry = !ok && (errorResult.IsUnavailable() || errorResult.Code() == apperror.Internal)
	if !ok && !g.needsRetry {
		endSubscriptions(g.active, errorResult)
		g.active = nil
	}
}

func (g *group) pushEvents(ctx context.Context) (errorResult engine.Result, ok bool) {
	for {
		scopeCtx, cancel := g.stream.NewScope(ctx)
		events, err := g.stream.LoadEventsAfter(scopeCtx, g.lastSeq, eventBatchSize)
		cancel()
		if err != nil || len(events) > 0 {
			g.snapshot = snapshot{}
		}
		if err != nil {
			return g.fanout.engine.BuildErrorResult(ctx, err), false
		}
		for _, event := range events {
			result := g.stream.RenderItem(ctx, event)
			if result.Data == nil || result.IsUnavailable() {
				return result, false
			}
			broadcastResponse(g.active, result.EncodeJSON(), event.Seq)
			g.lastSeq = event.Seq
		}
		if len(events) < eventBatchSize {
			return engine.Result{}, true
		}
	}
}

// broadcastSeq is greater than any snapshotSeq, so a response with it goes to every subscription.
const broadcastSeq = math.MaxInt64

// broadcastResponse sends response to the subscriptions whose snapshot did not include event seq. A large
// slice is split across goroutines, because the time is dominated by write system calls.
func broadcastResponse(subscriptions []*Subscription, response []byte, seq int64) {
	sendChunk := func(chunk []*Subscription) {
		for _, s := range chunk {
			if s.snapshotSeq < seq && !s.ended.Load() {
				s.subscriber.Send(response)
			}
		}
	}
	if len(subscriptions) < 2*sendsPerGoroutine {
		sendChunk(subscriptions)
		return
	}
	var senders sync.WaitGroup
	for chunk := range slices.Chunk(subscriptions, max(sendsPerGoroutine, len(subscriptions)/runtime.GOMAXPROCS(0)+1)) {
		senders.Go(func() { sendChunk(chunk) })
	}
	senders.Wait()
}

func endSubscriptions(subscriptions []*Subscription, reason engine.Result) {
	for _, s := range subscriptions {
		if s.unsubscribe() {
			s.subscriber.End(reason)
		}
	}
}

// Package fanout executes each distinct subscription once per event, and sends the same encoded response to
// all of its subscribers, on any transport.
package fanout

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"luckyday/graph/engine"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/pubsub"
	"luckyday/internal/platform/telemetry"
)

const (
	// MaxGroupsPerTopic is the maximum number of distinct subscriptions to one board or member on an
	// instance. Staff and the built-in pages are exempt, so that guests cannot block the host or the board.
	MaxGroupsPerTopic = 200
	// MaxGroups is the maximum number of distinct subscriptions on an instance.
	MaxGroups = 100_000
)

var errTooManyGroups = apperror.New(apperror.RateLimited,
	"This board or member already has %d distinct subscriptions. Any number of clients may share one: use the same query and variables.", MaxGroupsPerTopic)

// Subscriber receives the responses of one subscription. Its methods must not block on the client.
type Subscriber interface {
	// Send delivers an encoded response, which is shared and must not be modified.
	Send(response []byte)
	// End terminates the subscription. If reason.IsUnavailable(), the client should reconnect.
	End(reason engine.Result)
}

// Fanout holds this instance's subscriptions.
type Fanout struct {
	engine *engine.Engine
	hub    *pubsub.Hub

	subscriptionGauge prometheus.Gauge
	snapshotCounter   prometheus.Counter
	// logGroupCount and latestGroupCount count the groups by feed type, to scale their poll intervals.
	logGroupCount, latestGroupCount atomic.Int64
	runningGroups                   sync.WaitGroup

	mu                sync.Mutex
	groups            map[engine.StreamKey]*group
	groupCountByTopic map[pubsub.Topic]int
}

// New returns a Fanout with no subscriptions, and registers its metrics with e.Metrics.
func New(e *engine.Engine, hub *pubsub.Hub) *Fanout {
	f := &Fanout{engine: e, hub: hub, groups: map[engine.StreamKey]*group{}, groupCountByTopic: map[pubsub.Topic]int{}}
	factory := promauto.With(e.Metrics)
	f.subscriptionGauge = factory.NewGauge(prometheus.GaugeOpts{Name: "luckyday_subscriptions", Help: "Subscriptions that clients hold."})
	f.snapshotCounter = factory.NewCounter(prometheus.CounterOpts{
		Name: "luckyday_subscription_snapshots_total", Help: "Snapshots read from PostgreSQL; many subscribers can share one.",
	})
	factory.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "luckyday_subscriptions_distinct", Help: "Executions that serve those subscriptions.",
	}, func() float64 { return float64(f.logGroupCount.Load() + f.latestGroupCount.Load()) })
	return f
}

// Subscription is one subscriber's membership of a group.
type Subscription struct {
	subscriber Subscriber
	group      *group
	ended      atomic.Bool
	// snapshotSeq is the sequence number of the last event included in the subscriber's snapshot.
	snapshotSeq int64
}

// Subscribe adds subscriber to the group for operation, starting the group if needed. Subscriber methods
// are called from other goroutines. ctx supplies only the request id.
func (f *Fanout) Subscribe(ctx context.Context, operation *engine.Operation, subscriber Subscriber) (*Subscription, error) {
	key := operation.BuildStreamKey()
	f.mu.Lock()
	defer f.mu.Unlock()
	g := f.groups[key]
	if g == nil {
		if len(f.groups) >= MaxGroups {
			return nil, engine.ErrOverloaded
		}
		groupCtx, cancel := context.WithCancel(telemetry.WithRequestID(context.Background(), telemetry.GetRequestID(ctx)))
		g = &group{fanout: f, key: key, cancel: cancel, pendingSignal: make(chan struct{}, 1)}
		f.groups[key] = g
		f.runningGroups.Go(func() { g.run(groupCtx, operation) })
	}
	subscription := &Subscription{subscriber: subscriber, group: g}
	g.subscriberCount++
	g.pending = append(g.pending, subscription)
	f.subscriptionGauge.Inc()
	select {
	case g.pendingSignal <- struct{}{}:
	default:
	}
	return subscription, nil
}

// Cancel ends the subscription. A Send that is in progress may still complete.
func (s *Subscription) Cancel() { s.unsubscribe() }

// unsubscribe removes s from its group, and reports whether s was still active. Removing the last
// subscription stops the group.
func (s *Subscription) unsubscribe() bool {
	if s.ended.Swap(true) {
		return false
	}
	g, f := s.group, s.group.fanout
	f.subscriptionGauge.Dec()
	f.mu.Lock()
	defer f.mu.Unlock()
	if g.subscriberCount--; g.subscriberCount == 0 {
		delete(f.groups, g.key)
		g.cancel()
	}
	return true
}

// Wait blocks until every group has stopped. Call it after all subscriptions have ended.
func (f *Fanout) Wait() { f.runningGroups.Wait() }

// tryAcquireTopicSlot counts one more group for topic. It returns false if the limit is reached and isTrusted
// is false.
func (f *Fanout) tryAcquireTopicSlot(topic pubsub.Topic, isTrusted bool) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.groupCountByTopic[topic] >= MaxGroupsPerTopic && !isTrusted {
		return false
	}
	f.groupCountByTopic[topic]++
	return true
}

func (f *Fanout) releaseTopicSlot(topic pubsub.Topic) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.groupCountByTopic[topic]--; f.groupCountByTopic[topic] == 0 {
		delete(f.groupCountByTopic, topic)
	}
}

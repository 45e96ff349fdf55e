// Package pubsub notifies subscriptions, on every instance, that their data has changed. Notifications
// are best-effort and contain no data: subscribers always read from PostgreSQL, so a lost notification
// only delays an update until the next poll.
package pubsub

import (
	"context"
	"strconv"
	"sync"

	"github.com/cespare/xxhash/v2"
	"go.opentelemetry.io/otel/trace"

	"luckyday/internal/platform/cache"
)

// Topic identifies an entity that can change. It is a hash, so no id is sent to Redis, and a collision
// only causes a redundant query.
type Topic uint64

// NewTopic returns the topic of an entity with a string id: NewTopic("member", id).
func NewTopic(kind, id string) Topic {
	return Topic(xxhash.Sum64String(kind) ^ xxhash.Sum64String(id)*31)
}

// NewRowTopic returns the topic of an entity with an integer id: NewRowTopic("board", activityID).
func NewRowTopic(kind string, id int64) Topic { return NewTopic(kind, strconv.FormatInt(id, 10)) }

// Hub delivers change notifications from publishers to watchers.
type Hub struct {
	relay *relay // nil without Redis

	mu       sync.RWMutex
	watchers map[Topic]map[*Watcher]struct{}
}

// NewHub creates a Hub. If redis is not nil, notifications also reach other instances while Run is running.
func NewHub(redis *cache.Redis) *Hub {
	hub := &Hub{watchers: map[Topic]map[*Watcher]struct{}{}}
	if redis != nil {
		hub.relay = newRelay(hub, redis)
	}
	return hub
}

// Run exchanges notifications with other instances until ctx is done.
func (h *Hub) Run(ctx context.Context) {
	if h.relay != nil {
		h.relay.run(ctx)
	}
}

// Publish notifies the watchers of topics. Call it after the commit. It never blocks; ctx only
// supplies the span context that watchers receive.
func (h *Hub) Publish(ctx context.Context, topics ...Topic) {
	spanContext := trace.SpanContextFromContext(ctx)
	h.notifyWatchers(spanContext, topics)
	if h.relay != nil {
		h.relay.enqueueNotification(spanContext, topics)
	}
}

// IsConnected reports whether notifications from other instances are being received, in which case
// subscribers can poll less often.
func (h *Hub) IsConnected() bool { return h.relay != nil && h.relay.connected.Load() }

// Watcher receives the notifications of one topic. Notifications that arrive while one is pending are
// coalesced with it.
type Watcher struct {
	// Notifications receives the publisher's span context, which is zero if the change was not traced.
	Notifications chan trace.SpanContext

	hub   *Hub
	topic Topic
}

// Watch returns a Watcher for topic. The caller must call its Stop method.
func (h *Hub) Watch(topic Topic) *Watcher {
	watcher := &Watcher{Notifications: make(chan trace.SpanContext, 1), hub: h, topic: topic}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.watchers[topic] == nil {
		h.watchers[topic] = map[*Watcher]struct{}{}
	}
	h.watchers[topic][watcher] = struct{}{}
	return watcher
}

// Stop unregisters the watcher.
func (w *Watcher) Stop() {
	w.hub.mu.Lock()
	defer w.hub.mu.Unlock()
	delete(w.hub.watchers[w.topic], w)
	if len(w.hub.watchers[w.topic]) == 0 {
		delete(w.hub.watchers, w.topic)
	}
}

func (w *Watcher) notify(spanContext trace.SpanContext) {
	select {
	case w.Notifications <- spanContext:
	default:
	}
}

func (h *Hub) notifyWatchers(spanContext trace.SpanContext, topics []Topic) {
	h.mu.RLock()
	defer h.mu.RUnlock()
	for _, topic := range topics {
		for watcher := range h.watchers[topic] {
			watcher.notify(spanContext)
		}
	}
}

package pubsub

import (
	"context"
	"encoding/binary"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
	"go.opentelemetry.io/otel/trace"

	"luckyday/internal/platform/cache"
)

const (
	// The first notification after an idle period is sent immediately. Under load, one message
	// contains all the notifications queued during minPublishInterval.
	minPublishInterval = 5 * time.Millisecond
	// Notifications beyond maxQueuedBytes are dropped while Redis is slow; polling detects their changes.
	maxQueuedBytes = 1 << 20
	// An empty message is published every heartbeatInterval. Two intervals with no message mean that
	// Redis is unavailable.
	heartbeatInterval = 2 * time.Second
)

// relay exchanges notifications with other instances over one Redis channel.
type relay struct {
	hub        *Hub
	redis      *cache.Redis
	channel    string
	senderID   uint64
	connected  atomic.Bool
	wakeSignal chan struct{}

	mu     sync.Mutex
	queued []byte
}

func newRelay(hub *Hub, redis *cache.Redis) *relay {
	return &relay{hub: hub, redis: redis, channel: redis.BuildKey("hints"), senderID: rand.Uint64(), wakeSignal: make(chan struct{}, 1)}
}

func (r *relay) run(ctx context.Context) {
	var publisher sync.WaitGroup
	defer publisher.Wait()
	publisher.Go(func() { r.runPublisher(ctx) })
	r.runSubscriber(ctx)
}

func (r *relay) enqueueNotification(spanContext trace.SpanContext, topics []Topic) {
	r.mu.Lock()
	if len(r.queued) < maxQueuedBytes {
		r.queued = appendNotification(r.queued, spanContext, topics)
	}
	r.mu.Unlock()
	select {
	case r.wakeSignal <- struct{}{}:
	default:
	}
}

func (r *relay) runPublisher(ctx context.Context) {
	heartbeatTicker := time.NewTicker(heartbeatInterval)
	defer heartbeatTicker.Stop()
	var message []byte
	for {
		select {
		case <-ctx.Done():
			return
		case <-r.wakeSignal:
		case <-heartbeatTicker.C:
		}
		r.mu.Lock()
		message = append(binary.BigEndian.AppendUint64(message[:0], r.senderID), r.queued...)
		r.queued = r.queued[:0]
		r.mu.Unlock()
		r.redis.TryCommands(ctx, func(ctx context.Context, client redis.UniversalClient) error {
			return client.Publish(ctx, r.channel, message).Err()
		})
		time.Sleep(minPublishInterval)
	}
}

func (r *relay) runSubscriber(ctx context.Context) {
	for ctx.Err() == nil {
		subscription := r.redis.Subscribe(ctx, r.channel)
		stop := context.AfterFunc(ctx, func() { _ = subscription.Close() })
		r.receiveMessages(ctx, subscription)
		r.connected.Store(false)
		stop()
		_ = subscription.Close() // The subscription has already failed.
		select {
		case <-ctx.Done():
		case <-time.After(heartbeatInterval / 2):
		}
	}
}

// receiveMessages returns when subscription fails or receives nothing for two heartbeat intervals.
func (r *relay) receiveMessages(ctx context.Context, subscription *redis.PubSub) {
	for {
		received, err := subscription.ReceiveTimeout(ctx, 2*heartbeatInterval)
		if err != nil {
			r.redis.LogIfRejected(err)
			return
		}
		r.connected.Store(true)
		message, ok := received.(*redis.Message)
		if !ok {
			continue
		}
		if payload := []byte(message.Payload); len(payload) >= 8 && binary.BigEndian.Uint64(payload) != r.senderID {
			decodeNotifications(payload[8:], r.hub.notifyWatchers)
		}
	}
}

// notificationHeader precedes TopicCount topics of 8 bytes each.
type notificationHeader struct {
	TraceID    trace.TraceID
	SpanID     trace.SpanID
	Flags      trace.TraceFlags
	TopicCount uint32
}

func appendNotification(message []byte, spanContext trace.SpanContext, topics []Topic) []byte {
	traceID, spanID := spanContext.TraceID(), spanContext.SpanID()
	message = append(append(append(message, traceID[:]...), spanID[:]...), byte(spanContext.TraceFlags()))
	message = binary.BigEndian.AppendUint32(message, uint32(len(topics)))
	for _, topic := range topics {
		message = binary.BigEndian.AppendUint64(message, uint64(topic))
	}
	return message
}

// decodeNotifications calls onNotification for each record that appendNotification wrote to message.
// It stops at the first truncated record.
func decodeNotifications(message []byte, onNotification func(trace.SpanContext, []Topic)) {
	for {
		var header notificationHeader
		headerSize, err := binary.Decode(message, binary.BigEndian, &header)
		if err != nil || uint64(header.TopicCount)*8 > uint64(len(message)-headerSize) {
			return
		}
		message = message[headerSize:]
		topics := make([]Topic, header.TopicCount)
		for i := range topics {
			topics[i], message = Topic(binary.BigEndian.Uint64(message)), message[8:]
		}
		onNotification(trace.NewSpanContext(trace.SpanContextConfig{
			TraceID: header.TraceID, SpanID: header.SpanID, TraceFlags: header.Flags, Remote: true,
		}), topics)
	}
}

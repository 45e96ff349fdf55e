package pubsub

import (
	"bytes"
	"context"
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/otel/trace"

	"luckyday/internal/platform/cache"
	"luckyday/internal/testutil/servertest"
)

const waitTimeout = 90 * time.Second

var testSpanContext = trace.NewSpanContext(trace.SpanContextConfig{TraceID: trace.TraceID{1}, SpanID: trace.SpanID{2}, TraceFlags: 1, Remote: true})

func TestPublishNotifiesTopicWatchersAndCoalesces(t *testing.T) {
	t.Parallel()
	hub := NewHub(nil)
	boardWatcher, memberWatcher, stoppedWatcher := hub.Watch(NewRowTopic("board", 1)), hub.Watch(NewTopic("member", "1")), hub.Watch(NewRowTopic("board", 1))
	stoppedWatcher.Stop()

	hub.Publish(t.Context(), NewRowTopic("board", 1), NewRowTopic("board", 1))

	require.Len(t, boardWatcher.Notifications, 1)
	require.Empty(t, memberWatcher.Notifications)
	require.Empty(t, stoppedWatcher.Notifications)
}

func TestRelayResumesAfterRedisRestart(t *testing.T) {
	t.Parallel()
	server := servertest.StartRedis(t)
	startHub := func() *Hub {
		redis, err := cache.Open(server.URL, false, "test", slog.New(slog.DiscardHandler))
		require.NoError(t, err)
		t.Cleanup(redis.Close)
		hub := NewHub(redis)
		go hub.Run(t.Context())
		return hub
	}
	publisherHub, subscriberHub := startHub(), startHub()
	requireDelivery := func(topic Topic) {
		watcher := subscriberHub.Watch(topic)
		require.Eventually(t, func() bool {
			publisherHub.Publish(trace.ContextWithSpanContext(context.Background(), testSpanContext), topic)
			return len(watcher.Notifications) > 0
		}, waitTimeout, 20*time.Millisecond)
		require.Equal(t, testSpanContext, <-watcher.Notifications)
	}

	requireDelivery(1)
	server.Kill()
	require.Eventually(t, func() bool { return !subscriberHub.IsConnected() }, waitTimeout, 10*time.Millisecond)
	server.Start()
	requireDelivery(2)
}

func FuzzDecodeNotifications(f *testing.F) {
	validMessage := appendNotification(appendNotification(nil, testSpanContext, []Topic{1, 2}), trace.SpanContext{}, []Topic{3})
	f.Add(validMessage)
	f.Add(validMessage[:len(validMessage)-1])
	f.Fuzz(func(t *testing.T, message []byte) {
		reencoded := []byte{}
		decodeNotifications(message, func(spanContext trace.SpanContext, topics []Topic) {
			reencoded = appendNotification(reencoded, spanContext, topics)
		})
		require.True(t, bytes.HasPrefix(message, reencoded), "the re-encoded notifications must be a prefix of the message")
	})
}

func BenchmarkPublishWithoutWatchers(b *testing.B) {
	redis, err := cache.Open(servertest.GetSharedRedisURL(b), false, "benchmark", slog.New(slog.DiscardHandler))
	require.NoError(b, err)
	b.Cleanup(redis.Close)
	hub := NewHub(redis)
	go hub.Run(b.Context())
	for b.Loop() {
		hub.Publish(b.Context(), NewTopic("member", "ada"))
	}
}

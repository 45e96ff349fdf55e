package graph

import (
	"context"
	"math"
	"net/http"
	"sync/atomic"
	"time"

	"luckyday/graph/engine"
	"luckyday/internal/access/auth"
)

const (
	// A client is disconnected when its queue reaches either limit, or when one write exceeds
	// eventWriteTimeout.
	maxQueuedEvents     = 256
	maxQueuedEventBytes = 4 << 20
	eventWriteTimeout   = 30 * time.Second
	// keepAliveInterval is below the idle timeout of common proxies.
	keepAliveInterval = 20 * time.Second
)

var (
	nextEventPrefix  = []byte("event: next\ndata: ")
	eventTerminator  = []byte("\n\n")
	completeEvent    = []byte("event: complete\ndata:\n\n")
	keepAliveComment = []byte(":\n\n")
)

// eventQueue is the fanout.Subscriber of a server-sent events connection.
type eventQueue struct {
	responses   chan []byte
	queuedBytes atomic.Int64
	endReason   chan engine.Result
	disconnect  context.CancelFunc
}

func (q *eventQueue) Send(response []byte) {
	// Send is the only producer and is never called concurrently, so the channel send below cannot block.
	if len(q.responses) == cap(q.responses) || q.queuedBytes.Load() >= maxQueuedEventBytes {
		// Saturate queuedBytes so that later responses are dropped too; otherwise the client would see a
		// gap.
		q.queuedBytes.Store(math.MaxInt64 / 2)
		q.disconnect()
		return
	}
	q.queuedBytes.Add(int64(len(response)))
	q.responses <- response
}

func (q *eventQueue) End(reason engine.Result) { q.endReason <- reason }

// serveEventStream serves a subscription in graphql-sse's distinct connections mode. The client reconnects
// if the stream ends without a complete event.
func (x *httpExchange) serveEventStream(operation *engine.Operation, session auth.Session) error {
	if !x.hasConnectionCapacity() {
		return engine.ErrOverloaded
	}
	x.eventStreamCount.Add(1)
	defer x.eventStreamCount.Add(-1)

	ctx, disconnect := context.WithCancel(x.ctx)
	defer disconnect()
	if !session.ExpiresAt.IsZero() {
		defer time.AfterFunc(time.Until(session.ExpiresAt), disconnect).Stop()
	}
	if session.KeyContext != nil {
		defer context.AfterFunc(session.KeyContext, disconnect)()
	}
	queue := &eventQueue{responses: make(chan []byte, maxQueuedEvents), endReason: make(chan engine.Result, 1), disconnect: disconnect}
	subscription, err := x.fanout.Subscribe(ctx, operation, queue)
	if err != nil {
		return err
	}
	defer subscription.Cancel()

	x.setEventStreamHeaders()
	keepAliveTicker := time.NewTicker(keepAliveInterval)
	defer keepAliveTicker.Stop()
	for connected := x.writeEvents(keepAliveComment); connected; {
		select {
		case response := <-queue.responses:
			queue.queuedBytes.Add(-int64(len(response)))
			connected = x.writeEvents(nextEventPrefix, response, eventTerminator)
		case <-keepAliveTicker.C:
			connected = x.writeEvents(keepAliveComment)
		case reason := <-queue.endReason:
			for len(queue.responses) > 0 && x.writeEvents(nextEventPrefix, <-queue.responses, eventTerminator) {
			}
			if !reason.IsUnavailable() {
				x.writeEvents(nextEventPrefix, reason.EncodeJSON(), eventTerminator, completeEvent)
			}
			return nil
		case <-ctx.Done():
			return nil
		case <-x.shutdownStarted:
			return nil
		}
	}
	return nil
}

// writeResultAsEvents writes result for a client that accepts only text/event-stream.
func (x *httpExchange) writeResultAsEvents(result engine.Result) {
	x.setEventStreamHeaders()
	x.writeEvents(nextEventPrefix, result.EncodeJSON(), eventTerminator, completeEvent)
}

func (x *httpExchange) setEventStreamHeaders() {
	header := x.w.Header()
	header.Set("Content-Type", mediaTypeEventStream+"; charset=utf-8")
	header.Set("Cache-Control", "no-store")
	header.Set("X-Accel-Buffering", "no") // Disables nginx's response buffering.
}

// writeEvents writes and flushes chunks, and reports whether the client is still connected.
func (x *httpExchange) writeEvents(chunks ...[]byte) bool {
	controller := http.NewResponseController(x.w)
	_ = controller.SetWriteDeadline(time.Now().Add(eventWriteTimeout)) // Flush reports any deadline or write error.
	for _, chunk := range chunks {
		_, _ = x.w.Write(chunk)
	}
	return controller.Flush() == nil
}

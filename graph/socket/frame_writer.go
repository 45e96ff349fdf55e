package socket

import (
	"encoding/binary"
	"errors"
	"math"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gobwas/ws"
	"github.com/prometheus/client_golang/prometheus"
)

const (
	// A client is disconnected when the queue behind the frame being written reaches either limit.
	maxQueuedFrames = 1024
	maxQueuedBytes  = 4 << 20
	// frameWriteTimeout is the write timeout for one frame.
	frameWriteTimeout = 30 * time.Second
	// lingerTimeout is how long a client has to close the connection after it is sent a close frame.
	lingerTimeout = 2 * time.Second

	// Frames larger than maxDirectBytes skip the direct write, because the send buffer rarely accepts them
	// whole and the copy would be wasted.
	maxDirectBytes = 64 << 10
	maxReasonBytes = ws.MaxControlFramePayloadSize - 2
)

// frame is a WebSocket frame whose payload is in three slices, so that all queues share one event body.
type frame struct {
	opCode               ws.OpCode
	prefix, body, suffix []byte
}

func (f frame) size() int { return len(f.prefix) + len(f.body) + len(f.suffix) }

// appendHeader is ws.WriteHeader for an unmasked frame, without the allocation.
func (f frame) appendHeader(buffer []byte) []byte {
	const finBit = 0x80
	buffer = append(buffer, finBit|byte(f.opCode))
	switch size := f.size(); {
	case size < 126:
		return append(buffer, byte(size))
	case size <= math.MaxUint16:
		return binary.BigEndian.AppendUint16(append(buffer, 126), uint16(size))
	default:
		return binary.BigEndian.AppendUint64(append(buffer, 127), uint64(size))
	}
}

var frameBufferPool = sync.Pool{New: func() any { return new([]byte) }}

// frameWriter writes frames in order without blocking its callers. A frame is written directly if the send
// buffer has capacity; otherwise it is added to a bounded queue, which a separate goroutine drains.
type frameWriter struct {
	conn           net.Conn
	droppedCounter prometheus.Counter
	// closed is set once a close frame is written or queued, or the connection is aborted. Later frames are
	// discarded.
	closed atomic.Bool

	mu          sync.Mutex
	direct      directWriter
	draining    bool
	queue       []frame
	queuedBytes int
}

func (w *frameWriter) init(conn net.Conn, droppedCounter prometheus.Counter) {
	w.conn, w.droppedCounter = conn, droppedCounter
	w.direct.init(conn)
}

func (w *frameWriter) isClosed() bool { return w.closed.Load() }

func (w *frameWriter) sendFrame(f frame) { w.sendFrameUnless(&w.closed, f) }

// sendFrameUnless sends f unless cancelled is set. The check and the write are atomic under w.mu.
func (w *frameWriter) sendFrameUnless(cancelled *atomic.Bool, f frame) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case w.closed.Load() || cancelled.Load():
	case len(w.queue) >= maxQueuedFrames || w.queuedBytes >= maxQueuedBytes:
		w.droppedCounter.Inc()
		w.queue, w.queuedBytes = nil, 0
		w.closeLocked(closeTryAgain, "The client reads too slowly")
	default:
		w.writeLocked(f)
	}
}

// close sends a close frame after the queued frames. Calls after the first have no effect.
func (w *frameWriter) close(code ws.StatusCode, reason string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closeLocked(code, reason)
}

func (w *frameWriter) closeLocked(code ws.StatusCode, reason string) {
	if w.closed.Swap(true) {
		return
	}
	reason = strings.ToValidUTF8(reason[:min(len(reason), maxReasonBytes)], "")
	w.writeLocked(frame{opCode: ws.OpClose, body: ws.NewCloseFrameBody(code, reason)})
	if w.draining {
		_ = w.conn.SetReadDeadline(time.Now().Add(frameWriteTimeout)) // Fails only on a closed connection.
	} else {
		w.startLinger()
	}
}

// startLinger half-closes the connection, and gives the read loop lingerTimeout to observe the client's
// close.
func (w *frameWriter) startLinger() {
	if tcp, ok := w.conn.(*net.TCPConn); ok {
		_ = tcp.CloseWrite() // This call and the next fail only on a closed connection.
	}
	_ = w.conn.SetReadDeadline(time.Now().Add(lingerTimeout))
}

// abort closes the connection without a close frame, which also stops the read loop.
func (w *frameWriter) abort() {
	w.closed.Store(true)
	_ = w.conn.Close() // The connection may already be closed.
}

func (w *frameWriter) writeLocked(f frame) {
	if w.draining {
		w.queue = append(w.queue, f)
		w.queuedBytes += f.size()
		return
	}
	written := 0
	if f.size() <= maxDirectBytes {
		buffer := frameBufferPool.Get().(*[]byte)
		defer frameBufferPool.Put(buffer)
		*buffer = append(append(append(f.appendHeader((*buffer)[:0]), f.prefix...), f.body...), f.suffix...)
		if written = w.direct.write(*buffer); written == len(*buffer) {
			return
		}
	}
	w.draining = true
	go w.drainQueue(f, written)
}

// drainQueue writes f from byte offset written, then the queued frames, with blocking writes.
func (w *frameWriter) drainQueue(f frame, written int) {
	for hasFrame := true; hasFrame; f, hasFrame = w.dequeueFrame() {
		buffers := net.Buffers{f.appendHeader(nil), f.prefix, f.body, f.suffix}
		for i, buffer := range buffers {
			skip := min(written, len(buffer))
			buffers[i], written = buffer[skip:], written-skip
		}
		buffers = slices.DeleteFunc(buffers, func(buffer []byte) bool { return len(buffer) == 0 })
		_ = w.conn.SetWriteDeadline(time.Now().Add(frameWriteTimeout)) // On failure, WriteTo fails too.
		if _, err := buffers.WriteTo(w.conn); err != nil {
			if errors.Is(err, os.ErrDeadlineExceeded) && !w.isClosed() {
				w.droppedCounter.Inc()
			}
			w.abort()
			return
		}
	}
}

func (w *frameWriter) dequeueFrame() (next frame, ok bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.queue) > 0 {
		next, w.queue[0] = w.queue[0], frame{}
		w.queue, w.queuedBytes = w.queue[1:], w.queuedBytes-next.size()
		return next, true
	}
	w.draining, w.queue = false, nil
	_ = w.conn.SetWriteDeadline(time.Time{}) // Fails only on a closed connection.
	if w.isClosed() {
		w.startLinger()
	}
	return frame{}, false
}

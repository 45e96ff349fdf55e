// Package socket implements graphql-transport-ws, the protocol of the graphql-ws client.
//
// An idle connection uses one goroutine with a minimal stack and no buffer, and each event is written by
// the goroutine that rendered it. This lets one instance serve many boards.
package socket

import (
	"bytes"
	"context"
	"io"
	"maps"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/gobwas/ws"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"luckyday/graph/engine"
	"luckyday/graph/fanout"
	"luckyday/internal/platform/telemetry"
)

const (
	subprotocol = "graphql-transport-ws"

	// MaxOperations is the maximum number of active operations on one connection.
	MaxOperations = 100
	// MaxIDBytes bounds the length of an operation id, which is repeated in each of its messages.
	MaxIDBytes = 128

	initTimeout = 10 * time.Second
	// pingInterval is below the idle timeout of common proxies. A connection is closed after two unanswered
	// pings.
	pingInterval = 20 * time.Second
	// shutdownTimeout is how long Shutdown waits for operations to finish and clients to disconnect.
	shutdownTimeout = 10 * time.Second
)

// WebSocket close codes. graphql-ws reconnects after the first three only.
const (
	closeRestart       ws.StatusCode = 1012
	closeTryAgain      ws.StatusCode = 1013
	closeForbidden     ws.StatusCode = 4403
	closeBadRequest    ws.StatusCode = 4400
	closeUnauthorized  ws.StatusCode = 4401
	closeNoSubprotocol ws.StatusCode = 4406
	closeInitTimeout   ws.StatusCode = 4408
	closeDuplicateID   ws.StatusCode = 4409
	closeTooManyInits  ws.StatusCode = 4429
)

var upgrader = ws.HTTPUpgrader{Protocol: func(offered string) bool { return offered == subprotocol }, Timeout: initTimeout}

// Server manages the WebSocket connections of an instance.
type Server struct {
	engine          *engine.Engine
	fanout          *fanout.Fanout
	droppedCounter  prometheus.Counter
	openConnections sync.WaitGroup

	mu           sync.Mutex
	connections  map[*connection]struct{}
	shuttingDown bool
}

// NewServer returns a Server with no connections, and registers its metrics with e.Metrics.
func NewServer(e *engine.Engine, f *fanout.Fanout) *Server {
	s := &Server{engine: e, fanout: f, connections: map[*connection]struct{}{}}
	factory := promauto.With(e.Metrics)
	factory.NewGaugeFunc(prometheus.GaugeOpts{Name: "luckyday_sockets", Help: "Open WebSockets."},
		func() float64 { return float64(s.CountConnections()) })
	s.droppedCounter = factory.NewCounter(prometheus.CounterOpts{
		Name: "luckyday_sockets_dropped_total", Help: "WebSockets closed because the client stopped reading or answering.",
	})
	return s
}

// CountConnections returns the number of open connections.
func (s *Server) CountConnections() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.connections)
}

// AcceptConnection upgrades r and returns immediately, so that net/http can free its buffers. address is
// the client's rate limit key.
func (s *Server) AcceptConnection(ctx context.Context, w http.ResponseWriter, r *http.Request, address string) {
	conn, buffered, handshake, err := upgrader.Upgrade(r, w)
	if err != nil {
		if conn != nil {
			_ = conn.Close() // The upgrader has written the error response.
		}
		return
	}
	c := s.newConnection(conn, telemetry.GetRequestID(ctx), address)
	c.headerAuthorization = r.Header.Get("Authorization")
	if bufferedBytes, _ := buffered.Peek(buffered.Reader.Buffered()); len(bufferedBytes) > 0 {
		c.reader.Source = io.MultiReader(bytes.NewReader(bytes.Clone(bufferedBytes)), conn)
	}
	if handshake.Protocol == "" {
		c.writer.close(closeNoSubprotocol, "Subprotocol not acceptable: use "+subprotocol)
	}
	s.startConnection(c)
}

func (s *Server) newConnection(conn net.Conn, requestID, address string) *connection {
	c := &connection{server: s, requestID: requestID, address: address}
	c.reader.Source, c.reader.State, c.reader.CheckUTF8, c.reader.OnIntermediate = conn, ws.StateServerSide, true, c.handleControlFrame
	c.writer.init(conn, s.droppedCounter)
	return c
}

func (s *Server) startConnection(c *connection) {
	c.mu.Lock()
	c.timer = time.AfterFunc(initTimeout, c.handleTimer)
	c.mu.Unlock()

	s.mu.Lock()
	defer s.mu.Unlock()
	if s.shuttingDown {
		c.beginShutdown()
	} else {
		s.connections[c] = struct{}{}
		s.openConnections.Add(1)
	}
	go c.readNextFrame()
}

func (s *Server) removeConnection(c *connection) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, isRegistered := s.connections[c]; isRegistered {
		delete(s.connections, c)
		s.openConnections.Done()
	}
}

// Shutdown lets each connection finish its queries and mutations, then closes it with closeRestart so that
// the client reconnects to another instance. Connections still open after shutdownTimeout are aborted. It
// returns when all are closed.
func (s *Server) Shutdown() {
	s.mu.Lock()
	s.shuttingDown = true
	connections := slices.Collect(maps.Keys(s.connections))
	s.mu.Unlock()

	for _, c := range connections {
		c.beginShutdown()
	}
	abortTimer := time.AfterFunc(shutdownTimeout, func() {
		for _, c := range connections {
			c.writer.abort()
		}
	})
	defer abortTimer.Stop()
	s.openConnections.Wait()
}

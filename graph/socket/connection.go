package socket

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gobwas/ws"
	"github.com/gobwas/ws/wsutil"

	"luckyday/graph/engine"
	"luckyday/internal/access/auth"
	"luckyday/internal/platform/telemetry"
)

// connection is one WebSocket connection. Its messages are read and handled sequentially.
type connection struct {
	server             *Server
	requestID, address string
	// headerAuthorization is the Authorization header of the upgrade request, used if connection_init has
	// no credential.
	headerAuthorization string

	reader wsutil.Reader
	writer frameWriter
	// unansweredPings is reset by any frame from the client.
	unansweredPings atomic.Int32

	mu sync.Mutex
	// timer fires for the init timeout, and afterwards for pings and credential expiry.
	timer           *time.Timer
	acknowledged    bool
	session         auth.Session
	stopWatchingKey func() bool
	operations      map[string]*operation
	// executingCount is the number of running queries and mutations, for which a shutdown waits.
	executingCount int
	shuttingDown   bool
}

func (c *connection) newContext() context.Context {
	return telemetry.WithRequestID(context.Background(), c.requestID)
}

// readNextFrame handles one frame, then waits for the next in a new goroutine. The current goroutine's
// stack has grown by then, and would retain that memory while the connection is idle.
func (c *connection) readNextFrame() {
	header, err := c.reader.NextFrame()
	if err == nil {
		c.unansweredPings.Store(0)
		err = c.handleFrame(header)
	}
	if err != nil {
		c.tearDown(err)
		return
	}
	go c.readNextFrame()
}

func (c *connection) handleFrame(header ws.Header) error {
	if header.OpCode.IsControl() {
		return c.handleControlFrame(header, &c.reader)
	}
	if c.writer.isClosed() {
		return c.reader.Discard()
	}
	body, err := c.server.engine.ReadBody(c.session.Caller, &c.reader, header.Length)
	if err == nil {
		c.handleMessage(body)
	}
	return err
}

func (c *connection) handleControlFrame(header ws.Header, source io.Reader) error {
	payload, err := io.ReadAll(source)
	if err != nil {
		return err
	}
	switch header.OpCode {
	case ws.OpPing:
		c.writer.sendFrame(frame{opCode: ws.OpPong, body: payload})
	case ws.OpClose:
		code, reason := ws.ParseCloseFrameData(payload)
		if ws.CheckCloseFrameData(code, reason) != nil {
			code = ws.StatusNormalClosure
		}
		c.writer.close(code, "")
		return io.EOF
	}
	return nil
}

// tearDown releases the connection's resources after reading has failed with cause.
func (c *connection) tearDown(cause error) {
	_, isProtocolError := errors.AsType[ws.ProtocolError](cause)
	switch {
	case errors.Is(cause, engine.ErrTooLarge):
		c.writer.close(ws.StatusMessageTooBig, cause.Error())
	case errors.Is(cause, engine.ErrOverloaded):
		c.writer.close(closeTryAgain, cause.Error())
	case errors.Is(cause, wsutil.ErrInvalidUTF8):
		c.writer.close(ws.StatusInvalidFramePayloadData, "A message is not UTF-8")
	case isProtocolError:
		c.writer.close(ws.StatusProtocolError, cause.Error())
	}

	c.mu.Lock()
	c.timer.Stop()
	if c.stopWatchingKey != nil {
		c.stopWatchingKey()
	}
	for _, op := range c.operations {
		c.removeOperation(op)
	}
	c.mu.Unlock()

	if c.writer.isClosed() {
		// Closing with unread data would send a TCP reset, and the client might not receive the close code.
		_, _ = io.Copy(io.Discard, c.writer.conn)
	}
	c.writer.abort()
	c.server.removeConnection(c)
}

func (c *connection) handleTimer() {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch expiry := c.session.ExpiresAt; {
	case c.writer.isClosed():
	case !c.acknowledged:
		c.writer.close(closeInitTimeout, "Connection initialisation timeout")
	case !expiry.IsZero() && !expiry.After(time.Now()):
		c.writer.close(closeForbidden, "The credential has expired")
	case c.unansweredPings.Add(1) > 2:
		c.server.droppedCounter.Inc()
		c.writer.close(closeTryAgain, "No answer to pings")
	default:
		// Browsers answer ping frames natively, even while a tab's scripts are suspended.
		c.writer.sendFrame(frame{opCode: ws.OpPing})
		c.resetTimer()
	}
}

func (c *connection) resetTimer() {
	delay := pingInterval
	if !c.session.ExpiresAt.IsZero() {
		delay = min(delay, time.Until(c.session.ExpiresAt))
	}
	c.timer.Reset(delay)
}

func (c *connection) beginShutdown() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.shuttingDown = true
	c.closeIfDrained()
}

func (c *connection) closeIfDrained() {
	if c.shuttingDown && c.executingCount == 0 {
		c.writer.close(closeRestart, "The server is restarting")
	}
}

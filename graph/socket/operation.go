package socket

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/gobwas/ws"
	"github.com/vektah/gqlparser/v2/ast"

	"luckyday/graph/engine"
	"luckyday/internal/platform/apperror"
)

var errTooManyOperations = apperror.New(apperror.RateLimited, "A socket may have %d operations under way. Complete one first.", MaxOperations)

// operation is an active query, mutation or subscription on a connection.
type operation struct {
	connection *connection
	id         string
	// nextPrefix is the JSON that precedes the payload of each "next" message.
	nextPrefix []byte
	// ended is read under frameWriter.mu, so that no frame is sent for an id that the client has reused.
	ended atomic.Bool
	// started is set when the first response is sent.
	started atomic.Bool
	cancel  func()
}

func (c *connection) handleSubscribe(msg message, body *engine.Body) {
	op := &operation{connection: c, id: msg.ID}
	op.nextPrefix = op.buildMessagePrefix(`"next","payload":`)
	prepared := c.prepareOperation(op, msg.Payload)
	if prepared == nil || prepared.Kind() == ast.Subscription {
		defer body.Release()
	}
	if prepared == nil {
		return
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	// The client resends the operation after it reconnects to another instance.
	if c.shuttingDown {
		body.Release()
		return
	}
	if prepared.Kind() == ast.Subscription {
		subscription, err := c.server.fanout.Subscribe(c.newContext(), prepared, op)
		if err != nil {
			c.writer.close(closeTryAgain, err.Error())
			return
		}
		op.cancel = subscription.Cancel
	} else {
		var ctx context.Context
		ctx, op.cancel = context.WithCancel(c.newContext())
		c.executingCount++
		go func() {
			defer body.Release()
			op.sendResult(prepared.Execute(ctx))
		}()
	}
	if c.operations == nil {
		c.operations = map[string]*operation{}
	}
	c.operations[op.id] = op
}

// prepareOperation decodes and validates payload. On failure it sends an error message or closes the
// connection, and returns nil.
func (c *connection) prepareOperation(op *operation, payload json.RawMessage) *engine.Operation {
	var request engine.Request
	if err := engine.DecodeJSON("the payload", payload, &request); err != nil {
		c.writer.close(closeBadRequest, err.Error())
		return nil
	}
	c.mu.Lock()
	isDuplicate, activeCount := c.operations[op.id] != nil, max(len(c.operations), c.executingCount)
	c.mu.Unlock()
	switch {
	case !c.acknowledged:
		c.writer.close(closeUnauthorized, "Unauthorized")
		return nil
	case isDuplicate:
		c.writer.close(closeDuplicateID, "Subscriber for "+op.id+" already exists")
		return nil
	}

	var prepared *engine.Operation
	var err error = errTooManyOperations
	if activeCount < MaxOperations {
		prepared, err = c.server.engine.PrepareOperation(engine.Client{Caller: c.session.Caller, Address: c.address}, request)
	}
	if errors.Is(err, engine.ErrNoQuery) {
		c.writer.close(closeBadRequest, err.Error())
	} else if err != nil {
		op.sendError(c.server.engine.BuildErrorResult(c.newContext(), err))
	}
	return prepared
}

// handleComplete cancels the operation with the given id. An unknown id is ignored, because its operation
// may have just ended.
func (c *connection) handleComplete(id string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if op := c.operations[id]; op != nil {
		c.removeOperation(op)
	}
}

// removeOperation cancels op, frees its id, and reports whether op was still active. The caller must hold
// c.mu.
func (c *connection) removeOperation(op *operation) bool {
	if op.ended.Swap(true) {
		return false
	}
	delete(c.operations, op.id)
	op.cancel()
	return true
}

// sendResult sends the result of a query or mutation and completes the operation.
func (op *operation) sendResult(result engine.Result) {
	c, response := op.connection, result.EncodeJSON()
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case !c.removeOperation(op):
	case result.Data == nil:
		op.sendError(result)
	default:
		c.writer.sendFrame(frame{opCode: ws.OpText, prefix: op.nextPrefix, body: response, suffix: closingBrace})
		c.writer.sendFrame(frame{opCode: ws.OpText, prefix: op.buildMessagePrefix(`"complete"`), suffix: closingBrace})
	}
	c.executingCount--
	c.closeIfDrained()
}

// Send implements fanout.Subscriber.
func (op *operation) Send(response []byte) {
	op.started.Store(true)
	op.connection.writer.sendFrameUnless(&op.ended, frame{opCode: ws.OpText, prefix: op.nextPrefix, body: response, suffix: closingBrace})
}

// End implements fanout.Subscriber.
func (op *operation) End(reason engine.Result) {
	c := op.connection
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case !c.removeOperation(op):
	case reason.IsUnavailable():
		// graphql-ws retries an operation after a close frame, but not after an error message.
		c.writer.close(closeTryAgain, reason.Errors[0].Message)
	default:
		op.sendError(reason)
		// Close a connection whose last subscription was terminated, such as a board whose key was rotated.
		if op.started.Load() && len(c.operations) == 0 {
			c.writer.close(closeForbidden, reason.Errors[0].Message)
		}
	}
}

func (op *operation) sendError(result engine.Result) {
	op.connection.writer.sendFrame(frame{opCode: ws.OpText, prefix: op.buildMessagePrefix(`"error","payload":`), body: result.EncodeErrors(), suffix: closingBrace})
}

func (op *operation) buildMessagePrefix(typeAndPayloadKey string) []byte {
	id, _ := json.Marshal(op.id) // Cannot fail for a string.
	return slices.Concat([]byte(`{"id":`), id, []byte(`,"type":`), []byte(typeAndPayloadKey))
}

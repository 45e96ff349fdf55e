package socket

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/gobwas/ws"

	"luckyday/graph/engine"
	"luckyday/internal/platform/apperror"
)

// message is a client-to-server protocol message.
type message struct {
	Type    string          `json:"type"`
	ID      string          `json:"id"`
	Payload json.RawMessage `json:"payload"`
}

func parseMessage(text []byte) (msg message, err error) {
	if err := engine.DecodeJSON("the message", text, &msg); err != nil {
		return msg, err
	}
	if string(msg.Payload) == "null" {
		msg.Payload = nil
	}
	switch {
	case msg.Payload != nil && msg.Payload[0] != '{':
		return msg, apperror.New(apperror.BadUserInput, "A message's payload must be an object.")
	case (msg.Type == "subscribe" || msg.Type == "complete") && (msg.ID == "" || len(msg.ID) > MaxIDBytes):
		return msg, apperror.New(apperror.BadUserInput, "A %s message needs an id of 1 to %d bytes.", msg.Type, MaxIDBytes)
	case msg.Type == "subscribe" && msg.Payload == nil:
		return msg, apperror.New(apperror.BadUserInput, "A subscribe message needs a payload.")
	}
	return msg, nil
}

var closingBrace = []byte("}")

// handleMessage dispatches one message. It takes ownership of body and releases it.
func (c *connection) handleMessage(body *engine.Body) {
	msg, err := parseMessage(body.Bytes)
	if err == nil && msg.Type == "subscribe" {
		c.handleSubscribe(msg, body)
		return
	}
	body.Release()
	switch {
	case err != nil:
		c.writer.close(closeBadRequest, err.Error())
	case msg.Type == "connection_init":
		c.handleConnectionInit(msg.Payload)
	case msg.Type == "complete":
		c.handleComplete(msg.ID)
	case msg.Type == "ping":
		c.writer.sendFrame(frame{opCode: ws.OpText, body: []byte(`{"type":"pong"}`)})
	case msg.Type != "pong":
		c.writer.close(closeBadRequest, fmt.Sprintf("A client cannot send a message of type %.40q.", msg.Type))
	}
}

func (c *connection) handleConnectionInit(payload json.RawMessage) {
	if c.acknowledged {
		c.writer.close(closeTooManyInits, "Too many initialisation requests")
		return
	}
	var params struct {
		Authorization string `json:"authorization"`
	}
	if payload != nil {
		if err := engine.DecodeJSON("connectionParams", payload, &params); err != nil {
			c.writer.close(closeBadRequest, err.Error())
			return
		}
	}
	ctx, cancel := context.WithTimeout(c.newContext(), initTimeout)
	defer cancel()
	session, err := c.server.engine.Authenticate(ctx, cmp.Or(params.Authorization, c.headerAuthorization), c.address)
	c.headerAuthorization = ""
	if err != nil {
		errorResult, code := c.server.engine.BuildErrorResult(ctx, err), closeTryAgain
		if errorResult.Code() == apperror.Unauthenticated {
			code = closeForbidden
		}
		c.writer.close(code, errorResult.Errors[0].Message)
		return
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	c.session, c.acknowledged = session, true
	c.resetTimer()
	if session.KeyContext != nil {
		c.stopWatchingKey = context.AfterFunc(session.KeyContext, func() { c.writer.close(closeForbidden, "The API key was revoked or has expired") })
	}
	c.writer.sendFrame(frame{opCode: ws.OpText, body: []byte(`{"type":"connection_ack"}`)})
}

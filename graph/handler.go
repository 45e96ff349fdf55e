// Package graph serves the schema at one URL: over HTTP, server-sent events and WebSocket.
package graph

import (
	"context"
	"errors"
	"net/http"
	"net/netip"
	"strings"
	"sync/atomic"

	"github.com/rs/cors"
	"github.com/vektah/gqlparser/v2/ast"
	"go.opentelemetry.io/otel/propagation"

	"luckyday/graph/engine"
	"luckyday/graph/fanout"
	"luckyday/graph/socket"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/pubsub"
	"luckyday/internal/platform/telemetry"
)

const requestIDHeader = "X-Request-Id"

// Config holds the origin, proxy and connection settings of a Handler.
type Config struct {
	// PublicURL is the base URL of the server's web pages.
	PublicURL string
	// Origins are the allowed CORS origins. Each may contain one * wildcard.
	Origins []string
	// TrustedProxies are the networks whose X-Forwarded-For header is trusted.
	TrustedProxies []netip.Prefix
	// MaxConnections is the maximum combined number of WebSockets and event streams.
	MaxConnections int
}

// Handler serves /graphql.
type Handler struct {
	config  Config
	engine  *engine.Engine
	fanout  *fanout.Fanout
	sockets *socket.Server
	cors    *cors.Cors // nil if no other origin is allowed

	eventStreamCount atomic.Int64
	shutdownStarted  chan struct{}
}

// NewHandler returns a Handler that runs operations on e. Subscriptions receive change hints from hub.
func NewHandler(e *engine.Engine, hub *pubsub.Hub, config Config) *Handler {
	h := &Handler{config: config, engine: e, fanout: fanout.New(e, hub), shutdownStarted: make(chan struct{})}
	h.sockets = socket.NewServer(e, h.fanout)
	h.cors = newCORS(config.Origins)
	return h
}

// Shutdown closes the WebSockets and event streams so that their clients reconnect to another instance. It
// returns when every WebSocket has closed.
func (h *Handler) Shutdown() {
	close(h.shutdownStarted)
	h.sockets.Shutdown()
}

// Close waits for subscription executions to stop. Call it after the HTTP server has stopped.
func (h *Handler) Close() { h.fanout.Wait() }

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if h.cors != nil {
		h.cors.ServeHTTP(w, r, h.serveRequest)
	} else {
		h.serveRequest(w, r)
	}
}

// httpExchange is one HTTP request and its response.
type httpExchange struct {
	*Handler
	ctx      context.Context
	w        http.ResponseWriter
	r        *http.Request
	accepted acceptedMediaTypes
}

func (h *Handler) serveRequest(w http.ResponseWriter, r *http.Request) {
	id := getRequestID(r)
	w.Header()[requestIDHeader] = []string{id}
	x := httpExchange{Handler: h, ctx: telemetry.WithRequestID(r.Context(), id), w: w, r: r, accepted: parseAccept(r.Header.Get("Accept"))}
	if h.engine.Tracer != nil {
		x.ctx = propagation.TraceContext{}.Extract(x.ctx, propagation.HeaderCarrier(r.Header))
	}
	var err error
	switch {
	case strings.EqualFold(r.Header.Get("Upgrade"), "websocket"):
		err = x.upgradeToWebSocket()
	case r.Method != http.MethodPost && r.Method != http.MethodGet:
		w.Header().Set("Allow", "GET, POST")
		err = newStatusError(http.StatusMethodNotAllowed, "Send operations with POST, or queries with GET.")
	case x.accepted == acceptedMediaTypes{}:
		err = newStatusError(http.StatusNotAcceptable, "Accept must allow %s, %s or %s.", mediaTypeGraphQLResponse, mediaTypeJSON, mediaTypeEventStream)
	default:
		err = x.serveOperation()
	}
	if err != nil {
		x.writeResult(h.engine.BuildErrorResult(x.ctx, err), err)
	}
}

func (x *httpExchange) upgradeToWebSocket() error {
	if !x.isOriginAllowed(x.r) {
		return &statusError{http.StatusForbidden, apperror.New(apperror.Forbidden, "This page's origin is not among the server's --cors-origins.")}
	}
	if !x.hasConnectionCapacity() {
		return engine.ErrOverloaded
	}
	x.sockets.AcceptConnection(x.ctx, x.w, x.r, x.getClientAddress(x.r))
	return nil
}

func (h *Handler) hasConnectionCapacity() bool {
	return h.sockets.CountConnections()+int(h.eventStreamCount.Load()) < h.config.MaxConnections
}

// serveOperation runs the request's operation and writes the response. If it returns an error, no response
// has been written.
func (x *httpExchange) serveOperation() error {
	address := x.getClientAddress(x.r)
	session, err := x.engine.Authenticate(x.ctx, x.r.Header.Get("Authorization"), address)
	if err != nil {
		return err
	}
	request, body, err := x.readRequest(session.Caller)
	defer body.Release()
	if err != nil {
		return err
	}
	if body != nil && len(body.Bytes) >= largeBodyBytes {
		defer lowerGCPercent()()
	}
	operation, err := x.engine.PrepareOperation(engine.Client{Caller: session.Caller, Address: address}, request)
	switch {
	case errors.Is(err, engine.ErrNoQuery):
		return &statusError{http.StatusBadRequest, err}
	case err != nil:
		return err
	case operation.Kind() == ast.Mutation && x.r.Method != http.MethodPost:
		x.w.Header().Set("Allow", "POST")
		return newStatusError(http.StatusMethodNotAllowed, "Send mutations with POST.")
	case operation.Kind() != ast.Subscription:
		x.writeResult(operation.Execute(x.ctx), nil)
		return nil
	case !x.accepted.eventStream:
		return newStatusError(http.StatusNotAcceptable, "A subscription needs a WebSocket (graphql-ws) or Accept: %s (graphql-sse).", mediaTypeEventStream)
	}
	body.Release()
	return x.serveEventStream(operation, session)
}

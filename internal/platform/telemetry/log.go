// Package telemetry correlates log records with requests, and exports traces.
package telemetry

import (
	"context"
	"io"
	"log/slog"
	"math/rand/v2"
	"strconv"

	"go.opentelemetry.io/otel/trace"
)

type requestIDKey struct{}

// NewRequestID returns a random id, for a request that did not supply one.
func NewRequestID() string { return strconv.FormatUint(rand.Uint64(), 36) }

// WithRequestID returns a context whose log records have id as their request_id.
func WithRequestID(ctx context.Context, id string) context.Context {
	return context.WithValue(ctx, requestIDKey{}, id)
}

// GetRequestID returns the request id stored in ctx, or "" if there is none.
func GetRequestID(ctx context.Context) string {
	id, _ := ctx.Value(requestIDKey{}).(string)
	return id
}

// NewLogger returns a logger that adds the context's request and trace ids to each record. format is
// "text" or "json".
func NewLogger(w io.Writer, format string, level slog.Level) *slog.Logger {
	options := &slog.HandlerOptions{Level: level}
	if format == "json" {
		return slog.New(correlationHandler{slog.NewJSONHandler(w, options)})
	}
	return slog.New(correlationHandler{slog.NewTextHandler(w, options)})
}

type correlationHandler struct{ slog.Handler }

func (h correlationHandler) Handle(ctx context.Context, record slog.Record) error {
	if id := GetRequestID(ctx); id != "" {
		record.AddAttrs(slog.String("request_id", id))
	}
	if span := trace.SpanContextFromContext(ctx); span.IsSampled() {
		record.AddAttrs(slog.String("trace_id", span.TraceID().String()))
	}
	return h.Handler.Handle(ctx, record)
}

func (h correlationHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return correlationHandler{h.Handler.WithAttrs(attrs)}
}

func (h correlationHandler) WithGroup(name string) slog.Handler {
	return correlationHandler{h.Handler.WithGroup(name)}
}

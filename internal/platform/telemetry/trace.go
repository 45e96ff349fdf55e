package telemetry

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
)

// flushTimeout bounds how long an unavailable collector can delay shutdown.
const flushTimeout = 3 * time.Second

// NewTracer returns a tracer that exports spans in the background to the OTLP/HTTP collector at
// endpoint. The standard OTEL_ variables configure the sampler, headers and service name. stop flushes
// the buffered spans.
func NewTracer(ctx context.Context, endpoint string, log *slog.Logger) (tracer trace.Tracer, stop func(), err error) {
	collectorURL, err := url.Parse(endpoint)
	if err != nil || collectorURL.Host == "" || collectorURL.Scheme != "http" && collectorURL.Scheme != "https" {
		return nil, nil, errors.New("expected a URL such as http://localhost:4318")
	}
	serviceResource, err := resource.New(ctx, resource.WithAttributes(attribute.String("service.name", "luckyday")), resource.WithFromEnv())
	if err != nil {
		return nil, nil, fmt.Errorf("create trace resource: %w", err)
	}
	exporter, err := otlptracehttp.New(ctx, otlptracehttp.WithEndpointURL(collectorURL.JoinPath("v1", "traces").String()))
	if err != nil {
		return nil, nil, fmt.Errorf("create trace exporter: %w", err)
	}
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { log.Warn("could not export traces", "error", err) }))
	provider := sdk.NewTracerProvider(sdk.WithBatcher(exporter), sdk.WithResource(serviceResource))
	return provider.Tracer("luckyday"), func() {
		ctx, cancel := context.WithTimeout(context.Background(), flushTimeout)
		defer cancel()
		if err := provider.Shutdown(ctx); err != nil {
			otel.Handle(err)
		}
	}, nil
}

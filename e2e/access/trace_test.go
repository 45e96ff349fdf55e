package access_test

import (
	"encoding/hex"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	otlp "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"luckyday/e2e/fixture"
)

// spanCollector is a fake OpenTelemetry collector that stores the spans it receives over OTLP/HTTP.
type spanCollector struct {
	url string

	mu    sync.Mutex
	spans []*otlp.Span
}

func startSpanCollector(t *testing.T) *spanCollector {
	c := &spanCollector{}
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "/v1/traces", r.URL.Path)
		body, err := io.ReadAll(r.Body)
		assert.NoError(t, err)
		assert.NotContains(t, string(body), "example.com", "spans must not contain variable values")
		var batch otlp.TracesData
		assert.NoError(t, proto.Unmarshal(body, &batch))
		c.mu.Lock()
		defer c.mu.Unlock()
		for _, resource := range batch.ResourceSpans {
			for _, scope := range resource.ScopeSpans {
				c.spans = append(c.spans, scope.Spans...)
			}
		}
	}))
	t.Cleanup(server.Close)
	c.url = server.URL
	return c
}

// waitForChildSpan waits for the span named name whose parent is parentID, and returns it.
func (c *spanCollector) waitForChildSpan(t *testing.T, parentID, name string) (child *otlp.Span) {
	t.Helper()
	fixture.WaitUntil(t, "the span "+name, func() bool {
		c.mu.Lock()
		defer c.mu.Unlock()
		for _, span := range c.spans {
			if span.Name == name && hex.EncodeToString(span.ParentSpanId) == parentID {
				child = span
			}
		}
		return child != nil
	})
	return child
}

func TestTracePropagatesFromDrawMutationToPush(t *testing.T) {
	t.Parallel()
	const traceID, callerSpanID = "0af7651916cd43dd8448eb211c80319c", "b7ad6b7169203331"
	collector := startSpanCollector(t)
	api := fixture.StartServer(t, "--otlp-endpoint="+collector.url, "--role=api")
	worker := api.StartInstance("--role=all")
	activity := createPublishedActivity(api, 1)
	board := connectSocket(t, worker, "").subscribe("1", formatBoardSubscription(activity, "kind"))
	board.readBoardEvent()

	response := postQuery(t, api, `mutation { drawPrize(input: {tierId: "`+activity.TierIDs[0]+`", idempotencyKey: "once"}) { userErrors { code } } }`,
		"Authorization", "Bearer "+api.NewAdminClient().Token, "Traceparent", "00-"+traceID+"-"+callerSpanID+"-01")
	require.Empty(t, response.Code(), response.Raw)

	parentID := callerSpanID
	for _, name := range []string{"mutation drawPrize", "process draw", "push"} {
		span := collector.waitForChildSpan(t, parentID, name)
		require.Equal(t, traceID, hex.EncodeToString(span.TraceId))
		parentID = hex.EncodeToString(span.SpanId)
	}
}

package messaging_test

import (
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/e2e/fixture"
)

func (e *endpoint) updateWebhook(input string) {
	e.site.admin.MustMutatef("updateWebhook", "", "webhookId: %q, %s", e.id, input)
}

// waitForCause waits until the newest pending delivery has the given reason, and returns that delivery.
func (e *endpoint) waitForCause(reason string) (delivery gjson.Result) {
	fixture.WaitUntil(e.site.t, "a delivery with cause "+reason, func() bool {
		delivery = e.queryDeliveries("PENDING").Get("deliveries.nodes.0")
		return delivery.Get("cause.reason").String() == reason
	})
	return delivery
}

// waitForDeferredJobs waits until jobCount jobs are due more than 10 minutes from now.
func (s *site) waitForDeferredJobs(jobCount int) {
	fixture.WaitUntil(s.t, "jobs to be deferred", func() bool {
		return s.queryInt(`SELECT count(*) FROM outbox WHERE state = 'ready' AND due_at > now() + '10 minutes'`) == jobCount
	})
}

func TestPausedWebhookKeepsItsRetriesAndLog(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	e := s.startEndpoint("SIGNED_IN")
	s.signIn("ada")
	s.WaitUntilIdle()
	sentID := e.queryDeliveries("SENT").Get("deliveries.nodes.0.id").String()
	e.SetRejectStatus(http.StatusInternalServerError)
	s.signIn("bo")
	e.waitForCause("WEBHOOK_REJECTED")

	e.updateWebhook("enabled: false")
	fixture.ExpediteRetries(t, s.OpenDB())
	s.waitForDeferredJobs(1)
	require.Equal(t, "CANNOT_NOTIFY", s.admin.Mutatef("redeliverWebhook", "", "deliveryId: %q", sentID).Code())
	require.Equal(t, "CANNOT_NOTIFY", s.admin.Mutatef("pingWebhook", "", "webhookId: %q", e.id).Code())
	require.Equal(t, "[null,1]", e.queryDeliveries("SENT").Get("[goneAt,deliveries.totalCount]").Raw)
	s.RequireHealthy()

	e.SetRejectStatus(0)
	e.updateWebhook("enabled: true")
	fixture.WaitUntil(t, "the retry", func() bool { return e.queryDeliveries("SENT").Get("deliveries.totalCount").Int() == 2 })

	s.admin.MustMutate("erasePersonalData", "", `memberId: "ada"`)
	require.Equal(t, "CANNOT_NOTIFY", s.admin.Mutatef("redeliverWebhook", "", "deliveryId: %q", sentID).Code())
}

func TestGoneEndpointIsReportedUntilResumed(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	e := s.startEndpoint("SIGNED_IN")
	e.SetRejectStatus(http.StatusGone)
	s.signIn("ada")
	s.waitForDeferredJobs(1)
	e.waitForCause("WEBHOOK_GONE")
	webhook := e.queryDeliveries("PENDING")
	require.False(t, webhook.Get("enabled").Bool())
	require.NotEmpty(t, webhook.Get("goneAt").String())

	e.SetRejectStatus(0)
	e.updateWebhook("enabled: true")
	s.WaitUntilIdle()
	require.Equal(t, "[null,1]", e.queryDeliveries("SENT").Get("[goneAt,deliveries.totalCount]").Raw)
}

func TestRetryAfterDefersEveryDeliveryToTheEndpoint(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	e := s.startEndpoint("SIGNED_IN")
	e.retryAfter.Store("3600")
	e.SetRejectStatus(http.StatusTooManyRequests)
	s.signIn("ada")
	s.waitForDeferredJobs(1)
	s.signIn("bo")
	s.waitForDeferredJobs(2)
	e.WaitForItems(t, 1)

	e.SetRejectStatus(0)
	e.mustMutate("pingWebhook", "")
	require.Equal(t, "ping", e.WaitForItems(t, 2)[1].body.Get("type").String())

	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, s.URL+"/metrics", nil)
	require.NoError(t, err)
	request.Header.Set("Authorization", "Bearer "+s.admin.Token)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	metrics, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	require.Contains(t, string(metrics), `luckyday_delivery_duration_seconds_count{channel="webhook",outcome="throttled"} 1`)
}

package notification

import (
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// Metrics records the attempts of notifications and webhook deliveries.
type Metrics struct{ attemptDuration *prometheus.HistogramVec }

// NewMetrics registers the delivery metrics.
func NewMetrics(registry prometheus.Registerer) *Metrics {
	return &Metrics{attemptDuration: promauto.With(registry).NewHistogramVec(prometheus.HistogramOpts{
		Name: "luckyday_delivery_duration_seconds", Help: "Attempts to deliver a notification or a webhook, by outcome: sent, failed or throttled.",
	}, []string{"channel", "outcome"})}
}

// ObserveAttempt records an attempt on channel that began at startTime and returned err. isThrottled
// is true if err applies to every message on the channel or endpoint.
func (m *Metrics) ObserveAttempt(channel string, startTime time.Time, err error, isThrottled bool) {
	outcome := "sent"
	if isThrottled {
		outcome = "throttled"
	} else if err != nil {
		outcome = "failed"
	}
	m.attemptDuration.WithLabelValues(strings.ToLower(channel), outcome).Observe(time.Since(startTime).Seconds())
}

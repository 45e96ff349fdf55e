package workers

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"luckyday/internal/platform/pagination"
)

type metrics struct {
	jobsStarted *prometheus.CounterVec
	jobDuration *prometheus.HistogramVec
	consumerLag *prometheus.GaugeVec
}

func newMetrics(registry prometheus.Registerer, d *Dispatcher) *metrics {
	RegisterGauge(registry, "luckyday_outbox_age_seconds", "How long the oldest due job has waited.", func(ctx context.Context) (float64, error) {
		overdue, err := d.outbox.GetOverdueDurations(ctx)
		return slices.Max(append(slices.Collect(maps.Values(overdue)), 0)).Seconds(), err
	})
	RegisterGauge(registry, "luckyday_outbox_jobs", "Jobs that are waiting or running.", func(ctx context.Context) (float64, error) {
		count, err := d.outbox.CountUnfinishedJobs(ctx)
		return float64(count), err
	})
	RegisterGauge(registry, "luckyday_dead_letters", "Dead letters that were neither replayed nor discarded.", func(ctx context.Context) (float64, error) {
		letters, err := d.outbox.ListDeadLetters(ctx, false, pagination.Request{})
		if err != nil {
			return 0, err
		}
		count, err := letters.TotalCount(ctx)
		return float64(count), err
	})
	RegisterGauge(registry, "luckyday_kafka_ready", "1 while this process sends its jobs through Kafka.", func(context.Context) (float64, error) {
		if d.kafka.isReady() {
			return 1, nil
		}
		return 0, nil
	})
	factory := promauto.With(registry)
	return &metrics{
		jobsStarted: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "luckyday_jobs_started_total", Help: "Runs of jobs, by the path that brought them: kafka, direct or rescue.",
		}, []string{"kind", "path"}),
		jobDuration: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name: "luckyday_job_duration_seconds", Help: "Runs of jobs, by outcome: done, waiting, retrying or dead.",
		}, []string{"kind", "outcome"}),
		consumerLag: factory.NewGaugeVec(prometheus.GaugeOpts{
			Name: "luckyday_kafka_consumer_lag", Help: "Messages not yet read from the partitions that this worker owns.",
		}, []string{"topic", "partition"}),
	}
}

// RegisterGauge registers a gauge that calls readValue on each scrape, and reports NaN if it fails.
func RegisterGauge(registry prometheus.Registerer, name, help string, readValue func(context.Context) (float64, error)) {
	promauto.With(registry).NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 {
		ctx, cancel := context.WithTimeout(context.Background(), queryTimeout)
		defer cancel()
		value, err := readValue(ctx)
		if err != nil {
			return math.NaN()
		}
		return value
	})
}

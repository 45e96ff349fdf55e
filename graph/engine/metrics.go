package engine

import (
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

type metrics struct {
	latency     *prometheus.HistogramVec
	errors      *prometheus.CounterVec
	sharedReads prometheus.Counter
}

func newMetrics(registry prometheus.Registerer, runningCount *atomic.Int64) *metrics {
	factory := promauto.With(registry)
	factory.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "luckyday_operations_running", Help: "Queries and mutations under way.",
	}, func() float64 { return float64(runningCount.Load()) })
	return &metrics{
		latency: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name:    "luckyday_operation_duration_seconds",
			Help:    "Time to execute a query, a mutation or one event of a subscription, by its first root field.",
			Buckets: []float64{.001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 10},
		}, []string{"kind", "field"}),
		errors: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "luckyday_operation_errors_total", Help: "Responses with top-level errors, by the code of the first.",
		}, []string{"code"}),
		sharedReads: factory.NewCounter(prometheus.CounterOpts{
			Name: "luckyday_shared_reads_total", Help: "Board queries answered by the execution of an identical query.",
		}),
	}
}

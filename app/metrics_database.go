package app

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"luckyday/db"
)

// registerPoolMetrics exposes the statistics of database's connection pool.
func registerPoolMetrics(registry prometheus.Registerer, database *db.DB) {
	factory := promauto.With(registry)
	addGauge := func(name, help string, getValue func() int32) {
		factory.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(getValue()) })
	}
	addCounter := func(name, help string, getValue func() float64) {
		factory.NewCounterFunc(prometheus.CounterOpts{Name: name, Help: help}, getValue)
	}
	addGauge("luckyday_db_connections_max", "The size limit of the connection pool.",
		func() int32 { return database.Stat().MaxConns() })
	addGauge("luckyday_db_connections_in_use", "Pooled connections that are acquired.",
		func() int32 { return database.Stat().AcquiredConns() })
	addGauge("luckyday_db_connections_idle", "Pooled connections that are open and not acquired.",
		func() int32 { return database.Stat().IdleConns() })
	addCounter("luckyday_db_acquires_total", "Connections acquired from the pool.",
		func() float64 { return float64(database.Stat().AcquireCount()) })
	addCounter("luckyday_db_acquire_waits_total", "Acquisitions that found no idle connection.",
		func() float64 { return float64(database.Stat().EmptyAcquireCount()) })
	addCounter("luckyday_db_acquire_wait_seconds_total", "Time spent waiting for a connection.",
		func() float64 { return database.Stat().EmptyAcquireWaitTime().Seconds() })
	addCounter("luckyday_db_acquire_cancellations_total", "Acquisitions that were cancelled or timed out while waiting.",
		func() float64 { return float64(database.Stat().CanceledAcquireCount()) })

	for workload, budget := range database.Budgets {
		addBudgetGauge := func(name, help string, getValue func() int) {
			factory.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help, ConstLabels: prometheus.Labels{"workload": string(workload)}},
				func() float64 { return float64(getValue()) })
		}
		addBudgetGauge("luckyday_db_budget_max", "Connections that a workload may hold.", budget.GetLimit)
		addBudgetGauge("luckyday_db_budget_in_use", "Connections that a workload holds.", budget.CountInUse)
		addBudgetGauge("luckyday_db_budget_waiting", "Callers that wait because their workload holds its maximum.", budget.CountWaiting)
	}
}

package db

import (
	"context"
	"sync/atomic"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// Workload is a class of callers that may hold only a share of the pool, so that callers who wait for
// one lock cannot take every connection. The shares overlap, but any two leave connections free. Work
// with no Workload, such as a batch or a push to boards, is bounded by its own worker count and may
// use any connection.
type Workload string

// The workloads.
const (
	MemberWorkload Workload = "members"
	StaffWorkload  Workload = "staff"
	JobWorkload    Workload = "jobs"
)

// poolDivisors gives each workload's budget as a fraction of the pool.
var poolDivisors = map[Workload]int32{MemberWorkload: 2, StaffWorkload: 3, JobWorkload: 3}

type workloadKey struct{}

// WithWorkload returns a copy of ctx whose statements count against the budget of workload.
func WithWorkload(ctx context.Context, workload Workload) context.Context {
	return context.WithValue(ctx, workloadKey{}, workload)
}

// WithoutWorkload returns a copy of ctx whose statements count against no budget. It is for short
// statements that must not wait behind blocked jobs, such as a lease renewal.
func WithoutWorkload(ctx context.Context) context.Context { return WithWorkload(ctx, "") }

// Budget is the counting semaphore of one Workload.
type Budget struct {
	slots        chan struct{}
	waitingCount atomic.Int32
}

// GetLimit returns the number of connections that the workload may hold.
func (b *Budget) GetLimit() int { return cap(b.slots) }

// CountInUse returns the number of connections that the workload holds.
func (b *Budget) CountInUse() int { return len(b.slots) }

// CountWaiting returns the number of callers that are blocked by the limit.
func (b *Budget) CountWaiting() int { return int(b.waitingCount.Load()) }

// budgetTracer enforces the budgets in the pool's tracing hooks, which are the only code that every pgx
// and bun statement passes through.
type budgetTracer struct{ budgets map[Workload]*Budget }

// budgetDataKey is the key of the held *Budget in a connection's custom data.
const budgetDataKey = "budget"

type heldBudgetKey struct{}

func newBudgets(poolSize int32) map[Workload]*Budget {
	budgets := map[Workload]*Budget{}
	for workload, divisor := range poolDivisors {
		budgets[workload] = &Budget{slots: make(chan struct{}, max(poolSize/divisor, 1))}
	}
	return budgets
}

func (t budgetTracer) TraceAcquireStart(ctx context.Context, _ *pgxpool.Pool, _ pgxpool.TraceAcquireStartData) context.Context {
	workload, _ := ctx.Value(workloadKey{}).(Workload)
	budget := t.budgets[workload]
	if budget == nil {
		return ctx
	}
	budget.waitingCount.Add(1)
	defer budget.waitingCount.Add(-1)
	select {
	case budget.slots <- struct{}{}:
		return context.WithValue(ctx, heldBudgetKey{}, budget)
	case <-ctx.Done():
		return ctx // The pool returns ctx's error.
	}
}

func (budgetTracer) TraceAcquireEnd(ctx context.Context, _ *pgxpool.Pool, data pgxpool.TraceAcquireEndData) {
	budget, isHeld := ctx.Value(heldBudgetKey{}).(*Budget)
	switch {
	case isHeld && data.Conn == nil:
		<-budget.slots
	case isHeld:
		data.Conn.PgConn().CustomData()[budgetDataKey] = budget
	}
}

func (budgetTracer) TraceRelease(_ *pgxpool.Pool, data pgxpool.TraceReleaseData) {
	releaseBudget(data.Conn)
}

func releaseBudget(conn *pgx.Conn) {
	customData := conn.PgConn().CustomData()
	if budget, isHeld := customData[budgetDataKey].(*Budget); isHeld {
		delete(customData, budgetDataKey)
		<-budget.slots
	}
}

// pgx accepts only a tracer that also traces queries.

func (budgetTracer) TraceQueryStart(ctx context.Context, _ *pgx.Conn, _ pgx.TraceQueryStartData) context.Context {
	return ctx
}

func (budgetTracer) TraceQueryEnd(context.Context, *pgx.Conn, pgx.TraceQueryEndData) {}

// AcquireDedicated removes a connection from the pool and from any budget. The caller must close it.
func (d *DB) AcquireDedicated(ctx context.Context) (*pgx.Conn, error) {
	conn, err := d.Acquire(ctx)
	if err != nil {
		return nil, err
	}
	releaseBudget(conn.Conn())
	return conn.Hijack(), nil
}

package workers

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/otel/trace"

	"luckyday/db"
	"luckyday/internal/platform/outbox"
)

// TestDispatcherConformance runs the same cases on the direct path and the Kafka path.
func TestDispatcherConformance(t *testing.T) {
	t.Parallel()
	for name, testCase := range map[string]func(*testing.T, bool){
		"only committed jobs run, each once, from any process": testCommittedJobsRunOnce,
		"a failing job is retried, dead-lettered and replayed": testRetryDeadLetterAndReplay,
		"each error class has its own outcome":                 testErrorClassification,
		"a slow key does not block other keys":                 testSlowKeyIsolation,
		"a job waits until it is due":                          testDueTime,
		"the trace context reaches the handler":                testTracePropagation,
	} {
		for path, withKafka := range map[string]bool{pathDirect: false, pathKafka: true} {
			t.Run(path+"/"+name, func(t *testing.T) {
				t.Parallel()
				testCase(t, withKafka)
			})
		}
	}
}

func testCommittedJobsRunOnce(t *testing.T, withKafka bool) {
	f := newFixture(t, withKafka, handleSuccessfully)
	worker := f.startWorker()
	api := f.startInstance(false).waitUntilReady()

	require.Error(t, f.db.RunTx(t.Context(), func(tx *db.Tx) error {
		require.NoError(t, api.kind.Enqueue(t.Context(), tx, outbox.Request[string]{Payload: "rolled back"}))
		return errors.Join(tx.Flush(t.Context()), errors.New("forced rollback"))
	}))
	names := make([]string, 2*relayBatchSize+1)
	for i := range names {
		names[i] = strconv.Itoa(i)
	}
	api.enqueueJobs(names...)
	f.waitUntilOutboxEmpty()

	for _, name := range names {
		require.Equal(t, 1, f.countRuns(name), name)
	}
	require.Zero(t, f.countRuns("rolled back"))
	if withKafka {
		require.Positive(t, worker.countStartedJobs(pathKafka))
	} else {
		require.Equal(t, len(names), worker.countStartedJobs(pathDirect))
	}
}

func testRetryDeadLetterAndReplay(t *testing.T, withKafka bool) {
	f := newFixture(t, withKafka, func(_ context.Context, _ string, runNumber int) error {
		if runNumber <= 4 {
			return fmt.Errorf("failure %d", runNumber)
		}
		return nil
	})
	_, err := f.db.Exec(t.Context(), `CREATE TABLE hook (n serial, message text)`)
	require.NoError(t, err)
	f.spec.OnDeadLetter = func(_ context.Context, tx *db.Tx, name, reason string) error {
		tx.Queue(`INSERT INTO hook (message) VALUES ($1)`, name+" dead-lettered: "+reason)
		return nil
	}
	f.spec.OnReplay = func(_ context.Context, tx *db.Tx, name string) error {
		tx.Queue(`INSERT INTO hook (message) VALUES ($1)`, name+" replayed")
		return nil
	}
	worker := f.startWorker()
	worker.enqueueJobs("job")

	letter := worker.waitForDeadLetters(1)[0]
	require.Equal(t, []any{"failure 3", 3, "job", `"job"`}, []any{letter.Reason, letter.Attempts, letter.Key, letter.Payload})
	if withKafka {
		require.Equal(t, worker.kafka.getTopicName(outbox.Draws, retryTopic)+"/0@1", letter.Origin)
		require.Len(t, worker.readTopic(jobsTopic), 1)
		f.waitUntil("the dead-letter topic", func() bool { return len(worker.readTopic(deadTopic)) > 0 })
		require.Contains(t, worker.readTopic(deadTopic)[0], `"reason":"failure 3","attempts":3,"origin":"`+letter.Origin)
	} else {
		require.Equal(t, pathDirect, letter.Origin)
	}

	for range 2 {
		replayed, err := worker.outbox.ReplayDeadLetter(t.Context(), letter.ID)
		require.NoError(t, err)
		require.False(t, replayed.Replayable())
	}
	f.waitUntilOutboxEmpty()
	require.Equal(t, 5, f.countRuns("job"), "a replay resets the attempts, and a second replay is a no-op")
	worker.waitForDeadLetters(0)
	var hookMessages string
	require.NoError(t, f.db.QueryRow(t.Context(), `SELECT string_agg(message, '; ' ORDER BY n) FROM hook`).Scan(&hookMessages))
	require.Equal(t, "job dead-lettered: failure 3; job replayed", hookMessages)
}

func testErrorClassification(t *testing.T, withKafka bool) {
	f := newFixture(t, withKafka, func(ctx context.Context, name string, runNumber int) error {
		switch {
		case name == "permanent":
			return outbox.NewPermanentError(errors.New("invalid \x00 input"))
		case name == "panic":
			panic("test failure")
		case name == "hang":
			<-ctx.Done()
			return ctx.Err()
		case runNumber > 4:
			return nil
		case name == "outage":
			return &pgconn.PgError{Code: "57P01"}
		}
		return outbox.NewRescheduleError(time.Now().Add(time.Millisecond))
	})
	f.spec.Timeout = 200 * time.Millisecond
	worker := f.startWorker()
	worker.enqueueJobs("permanent", "panic", "hang", "outage", "wait")
	f.waitUntilOutboxEmpty()

	outcomes := map[string]string{}
	for _, letter := range worker.waitForDeadLetters(3) {
		outcomes[letter.Key] = fmt.Sprintf("%d: %.19s", letter.Attempts, letter.Reason)
	}
	require.Equal(t, map[string]string{
		"permanent": "1: invalid \uFFFD input", "panic": "3: panic: test failure", "hang": "3: the job took longer",
	}, outcomes)
	require.Equal(t, 5, f.countRuns("outage"))
	require.Equal(t, 5, f.countRuns("wait"))
}

func testSlowKeyIsolation(t *testing.T, withKafka bool) {
	release := make(chan struct{})
	f := newFixture(t, withKafka, func(ctx context.Context, name string, _ int) error {
		if name == "slow" {
			select {
			case <-release:
			case <-ctx.Done():
			}
		}
		return nil
	})
	f.spec.Concurrency = 8
	worker := f.startWorker()
	worker.enqueueJobs(slices.Repeat([]string{"slow"}, 30)...)
	f.waitUntil("the slow key to reach its concurrency limit", func() bool { return f.countRuns("slow") == 2 })

	worker.enqueueJobs("fast")
	f.waitUntil("the other key", func() bool { return f.countRuns("fast") == 1 })
	require.Equal(t, 2, f.countRuns("slow"))
	close(release)
	f.waitUntilOutboxEmpty()
	require.Equal(t, 30, f.countRuns("slow"))
}

func testDueTime(t *testing.T, withKafka bool) {
	f := newFixture(t, withKafka, handleSuccessfully)
	worker := f.startWorker()
	worker.enqueueRequests(t.Context(),
		outbox.Request[string]{Payload: "tomorrow", DueAt: time.Now().Add(24 * time.Hour)},
		outbox.Request[string]{Payload: "soon", DueAt: time.Now().Add(50 * time.Millisecond)})

	f.waitUntil("the job that is due", func() bool { return f.countRuns("soon") == 1 })
	require.Equal(t, 1, f.queryInt(`SELECT count(*) FROM outbox WHERE payload = '"tomorrow"' AND state = 'ready' AND claims = 0`))
}

func testTracePropagation(t *testing.T, withKafka bool) {
	traceIDs := make(chan trace.TraceID, 10)
	f := newFixture(t, withKafka, func(ctx context.Context, _ string, _ int) error {
		traceIDs <- trace.SpanContextFromContext(ctx).TraceID()
		return nil
	})
	span := trace.NewSpanContext(trace.SpanContextConfig{TraceID: trace.TraceID{7}, SpanID: trace.SpanID{9}, TraceFlags: trace.FlagsSampled})
	f.startWorker().enqueueRequests(trace.ContextWithSpanContext(t.Context(), span), outbox.Request[string]{})
	f.waitUntilOutboxEmpty()
	require.Equal(t, span.TraceID(), <-traceIDs)
}

func TestExpiredLeaseIsRescuedAndStaleFailureIgnored(t *testing.T) {
	t.Parallel()
	f := newFixture(t, false, func(ctx context.Context, _ string, runNumber int) error {
		if runNumber == 1 {
			return outbox.NewRescheduleError(time.Now().Add(time.Hour))
		}
		return outbox.NewPermanentError(errors.New("stale failure"))
	})
	killedWorker := f.startInstance(false)
	killedWorker.enqueueJobs("job")
	jobs, err := killedWorker.outbox.ClaimDueJobs(t.Context(), outbox.ClaimParams{Kind: killedWorker.outbox.ListKinds()[0], Limit: 1})
	require.NoError(t, err)

	liveWorker := f.startWorker()
	f.waitUntil("the rescue", func() bool { return f.queryInt(`SELECT count(*) FROM outbox WHERE state = 'ready'`) == 1 })
	require.Equal(t, 1, liveWorker.countStartedJobs(pathRescue))

	_, err = killedWorker.outbox.RunJob(t.Context(), jobs[0])
	require.NoError(t, err)
	liveWorker.waitForDeadLetters(0)
	require.Equal(t, 1, f.queryInt(`SELECT count(*) FROM outbox WHERE attempts = 0`))
}

func TestRunningJobRenewsLeaseAndIsRequeuedAtShutdown(t *testing.T) {
	t.Parallel()
	f := newFixture(t, false, func(ctx context.Context, _ string, _ int) error {
		<-ctx.Done()
		return errors.New("interrupted")
	})
	worker := f.startWorker()
	worker.enqueueJobs("job")
	f.waitUntil("the job to start", func() bool { return f.countRuns("job") == 1 })
	const leaseExpiryQuery = `SELECT (extract(epoch FROM due_at) * 1000)::bigint FROM outbox`
	initialExpiry := f.queryInt(leaseExpiryQuery)
	f.waitUntil("a lease renewal", func() bool { return f.queryInt(leaseExpiryQuery) > initialExpiry })

	worker.stop()
	require.Equal(t, 1, f.queryInt(`SELECT count(*) FROM outbox WHERE state = 'ready' AND attempts = 0`))
}

// BenchmarkCommitToHandler measures the dispatcher's part of a draw's latency, between two instances.
func BenchmarkCommitToHandler(b *testing.B) {
	for path, withKafka := range map[string]bool{pathDirect: false, pathKafka: true} {
		b.Run(path, func(b *testing.B) {
			handlerStarted := make(chan struct{})
			f := newFixture(b, withKafka, func(context.Context, string, int) error {
				handlerStarted <- struct{}{}
				return nil
			})
			f.startWorker()
			api := f.startInstance(false).waitUntilReady()
			var latencies []time.Duration
			for b.Loop() {
				startTime := time.Now()
				api.enqueueJobs("job")
				<-handlerStarted
				latencies = append(latencies, time.Since(startTime))
			}
			slices.Sort(latencies)
			b.ReportMetric(latencies[len(latencies)/2].Seconds()*1000, "p50-ms")
			b.ReportMetric(latencies[len(latencies)*99/100].Seconds()*1000, "p99-ms")
		})
	}
}

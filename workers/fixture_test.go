package workers

import (
	"context"
	"crypto/rand"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/segmentio/kafka-go"
	"github.com/stretchr/testify/require"

	"luckyday/db"
	"luckyday/internal/platform/outbox"
	"luckyday/internal/platform/pagination"
	"luckyday/internal/testutil/pgtest"
	"luckyday/internal/testutil/servertest"
)

const (
	waitTimeout = 90 * time.Second
	testKind    = "test"
)

// fixture is a database, optional Kafka topics, and one job kind whose payload is the job's name.
type fixture struct {
	t           testing.TB
	db          *db.DB
	kafkaConfig *KafkaConfig
	spec        outbox.Spec[string]

	mu        sync.Mutex
	runCounts map[string]int
	logOutput strings.Builder
}

// instance is the Dispatcher of one simulated server process.
type instance struct {
	*Dispatcher
	fixture *fixture
	kind    outbox.Kind[string]
	stop    func()
}

// newFixture returns a fixture whose jobs call handle. runNumber counts the runs of each job name, from 1.
func newFixture(t testing.TB, withKafka bool, handle func(ctx context.Context, name string, runNumber int) error) *fixture {
	f := &fixture{t: t, runCounts: map[string]int{}}
	if withKafka {
		// RescueAfter is long unless a test overrides it, so every job that runs was delivered through
		// Kafka.
		f.kafkaConfig = &KafkaConfig{
			Brokers: strings.Split(servertest.GetSharedKafkaBrokers(t), ","), Prefix: "test-" + rand.Text()[:10],
			Partitions: 1, Epoch: "current", RescueAfter: time.Hour,
		}
	}
	f.db = pgtest.Open(t)
	f.spec = outbox.Spec[string]{
		Name: testKind, Queue: outbox.Draws, RetryDelays: []time.Duration{time.Millisecond, time.Millisecond},
		Handle: func(ctx context.Context, name string) error {
			f.mu.Lock()
			f.runCounts[name]++
			runNumber := f.runCounts[name]
			f.mu.Unlock()
			return handle(ctx, name, runNumber)
		},
	}
	return f
}

func handleSuccessfully(context.Context, string, int) error { return nil }

func (f *fixture) startWorker() *instance { return f.startInstance(true).waitUntilReady() }

func (f *fixture) startInstance(runsJobs bool) *instance {
	jobOutbox := outbox.New(f.db, nil)
	node := &instance{fixture: f, kind: outbox.RegisterKind(jobOutbox, f.spec)}
	options := Options{RunsJobs: runsJobs, Log: slog.New(slog.NewTextHandler(f, nil)), Metrics: prometheus.NewRegistry()}
	if f.kafkaConfig != nil {
		options.Kafka = NewKafka(*f.kafkaConfig)
	}
	node.Dispatcher = NewDispatcher(jobOutbox, options)
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { node.Run(ctx) })
	node.stop = func() { cancel(); running.Wait() }
	f.t.Cleanup(node.stop)
	return node
}

// waitUntilReady waits until Kafka is ready, if it is configured.
func (node *instance) waitUntilReady() *instance {
	node.fixture.waitUntil("Kafka to be ready", func() bool { return node.kafka == nil || node.kafka.isReady() })
	return node
}

// enqueueJobs enqueues one job per name, with the name as its key and payload.
func (node *instance) enqueueJobs(names ...string) {
	requests := make([]outbox.Request[string], len(names))
	for i, name := range names {
		requests[i] = outbox.Request[string]{Key: name, Payload: name}
	}
	node.enqueueRequests(node.fixture.t.Context(), requests...)
}

func (node *instance) enqueueRequests(ctx context.Context, requests ...outbox.Request[string]) {
	require.NoError(node.fixture.t, node.fixture.db.RunTx(ctx, func(tx *db.Tx) error { return node.kind.Enqueue(ctx, tx, requests...) }))
}

func (node *instance) countStartedJobs(path string) int {
	return int(testutil.ToFloat64(node.metrics.jobsStarted.WithLabelValues(testKind, path)))
}

func (node *instance) waitForDeadLetters(expectedCount int) []*outbox.DeadLetter {
	var letters *outbox.DeadLetterPage
	node.fixture.waitUntil("dead letters", func() bool {
		var err error
		letters, err = node.outbox.ListDeadLetters(node.fixture.t.Context(), false, pagination.Request{First: 100})
		require.NoError(node.fixture.t, err)
		return len(letters.Nodes) >= expectedCount
	})
	require.Len(node.fixture.t, letters.Nodes, expectedCount)
	return letters.Nodes
}

// readTopic returns the message values in one of the draw queue's topics.
func (node *instance) readTopic(purpose string) (values []string) {
	response, err := node.kafka.client.Fetch(node.fixture.t.Context(), &kafka.FetchRequest{
		Topic: node.kafka.getTopicName(outbox.Draws, purpose), MaxBytes: maxFetchBytes, MaxWait: time.Millisecond,
	})
	require.NoError(node.fixture.t, err)
	for record, err := response.Records.ReadRecord(); err == nil; record, err = response.Records.ReadRecord() {
		value, err := kafka.ReadAll(record.Value)
		require.NoError(node.fixture.t, err)
		values = append(values, string(value))
	}
	return values
}

func (node *instance) injectMessages(values ...string) {
	messages := make([]kafka.Message, len(values))
	for i, value := range values {
		messages[i] = kafka.Message{Topic: node.kafka.getTopicName(outbox.Draws, jobsTopic), Key: []byte("injected"), Value: []byte(value)}
	}
	require.NoError(node.fixture.t, node.kafka.writeMessages(node.fixture.t.Context(), messages))
}

// Write records the log output of every instance.
func (f *fixture) Write(text []byte) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.logOutput.Write(text)
	return f.t.Output().Write(text)
}

func (f *fixture) waitForLogText(text string) {
	f.t.Helper()
	f.waitUntil("the log to contain "+text, func() bool {
		f.mu.Lock()
		defer f.mu.Unlock()
		return strings.Contains(f.logOutput.String(), text)
	})
}

func (f *fixture) countRuns(name string) int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.runCounts[name]
}

func (f *fixture) queryInt(query string) (value int) {
	require.NoError(f.t, f.db.QueryRow(f.t.Context(), query).Scan(&value))
	return value
}

func (f *fixture) waitUntilOutboxEmpty() {
	f.t.Helper()
	f.waitUntil("the outbox to empty", func() bool { return f.queryInt(`SELECT count(*) FROM outbox`) == 0 })
}

func (f *fixture) waitUntil(description string, condition func() bool) {
	f.t.Helper()
	for deadline := time.Now().Add(waitTimeout); !condition(); time.Sleep(20 * time.Millisecond) {
		require.True(f.t, time.Now().Before(deadline), "timed out waiting for %s", description)
	}
}

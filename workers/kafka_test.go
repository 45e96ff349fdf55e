package workers

import (
	"context"
	"net"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/stretchr/testify/require"

	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/outbox"
	"luckyday/internal/testutil/servertest"
)

func TestInvalidMessagesAreDeadLetteredAndOffsetAdvances(t *testing.T) {
	t.Parallel()
	f := newFixture(t, true, handleSuccessfully)
	worker := f.startWorker()
	worker.injectMessages("\xff\x00 not JSON", `{}`, `{"epoch":"current","id":1,"kind":"unregistered"}`)
	worker.enqueueJobs("after")
	f.waitUntilOutboxEmpty()

	letters := worker.waitForDeadLetters(3)
	require.Contains(t, letters[0].Reason, "unregistered")
	require.Contains(t, letters[1].Reason, "no epoch")
	require.Contains(t, letters[2].Reason, "cannot be decoded")
	require.Equal(t, worker.kafka.getTopicName(outbox.Draws, jobsTopic)+"/0@0", letters[2].Origin)
	f.waitUntil("the dead-letter topic", func() bool { return len(worker.readTopic(deadTopic)) >= 3 })
	_, err := worker.outbox.ReplayDeadLetter(t.Context(), letters[2].ID)
	require.True(t, apperror.HasCode(err, outbox.NotReplayable), err)
}

func TestDuplicateAndStaleMessagesAreIgnored(t *testing.T) {
	t.Parallel()
	f := newFixture(t, true, handleSuccessfully)
	worker := f.startWorker()
	worker.enqueueJobs("first")
	f.waitUntilOutboxEmpty()
	_, err := f.db.Exec(t.Context(), `
		INSERT INTO outbox (id, kind, key, payload, state, due_at) OVERRIDING SYSTEM VALUE
		VALUES (77, 'test', 'restored', '"restored"', 'relayed', now() + '1 hour')`)
	require.NoError(t, err)

	worker.injectMessages(worker.readTopic(jobsTopic)[0], `{"epoch":"previous","id":77,"kind":"test"}`)
	worker.enqueueJobs("last")
	f.waitUntil("the job after the injected messages", func() bool { return f.countRuns("last") == 1 })
	require.Equal(t, 1, f.countRuns("first"))
	require.Equal(t, 1, f.queryInt(`SELECT count(*) FROM outbox WHERE id = 77 AND claims = 0`))
	worker.waitForDeadLetters(0)
}

// waitForKafkaDelivery enqueues probe jobs until worker receives one through Kafka.
func waitForKafkaDelivery(f *fixture, worker *instance) {
	initialCount, probeCount := worker.countStartedJobs(pathKafka), 0
	f.waitUntil("a job to be delivered through Kafka", func() bool {
		probeCount++
		worker.waitUntilReady().enqueueJobs("probe " + strconv.Itoa(probeCount))
		f.waitUntilOutboxEmpty()
		return worker.countStartedJobs(pathKafka) > initialCount
	})
}

func TestJobsRunWhileKafkaIsDownOrHung(t *testing.T) {
	t.Parallel()
	for name, injectFault := range map[string]func(*servertest.Proxy){"down": (*servertest.Proxy).Disconnect, "hung": (*servertest.Proxy).Pause} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, true, handleSuccessfully)
			if len(f.kafkaConfig.Brokers) > 1 {
				t.Skip("one proxy cannot intercept several brokers")
			}
			proxy := servertest.StartProxy(t, f.kafkaConfig.Brokers[0])
			f.kafkaConfig.RescueAfter = time.Second
			f.kafkaConfig.Dial = func(ctx context.Context, network, _ string) (net.Conn, error) {
				return new(net.Dialer).DialContext(ctx, network, proxy.Addr)
			}
			worker := f.startWorker()
			waitForKafkaDelivery(f, worker)

			injectFault(proxy)
			kafkaJobCount := worker.countStartedJobs(pathKafka)
			for _, name := range []string{"at outage start", "during outage"} {
				worker.enqueueJobs(name)
				f.waitUntilOutboxEmpty()
				require.Equal(t, 1, f.countRuns(name))
			}
			require.Equal(t, kafkaJobCount, worker.countStartedJobs(pathKafka))
			require.Positive(t, worker.countStartedJobs(pathDirect))

			proxy.Resume()
			waitForKafkaDelivery(f, worker)
		})
	}
}

func TestDeletedTopicsAreRecreatedAndReadFromFirstOffset(t *testing.T) {
	t.Parallel()
	f := newFixture(t, true, handleSuccessfully)
	f.kafkaConfig.RescueAfter = time.Second
	worker := f.startWorker()
	// Advance the reader's offset beyond any offset that the recreated topic will reach.
	worker.enqueueJobs(strings.Fields(strings.Repeat("before ", 300))...)
	f.waitUntilOutboxEmpty()

	response, err := worker.kafka.client.DeleteTopics(t.Context(), &kafka.DeleteTopicsRequest{Topics: worker.kafka.transport.MetadataTopics})
	require.NoError(t, err)
	topic := worker.kafka.getTopicName(outbox.Draws, jobsTopic)
	require.NoError(t, response.Errors[topic])
	f.waitUntil("the broker to apply the deletion", func() bool {
		fetched, err := worker.kafka.client.Fetch(t.Context(), &kafka.FetchRequest{Topic: topic, MaxBytes: 1, MaxWait: time.Millisecond})
		return err != nil || fetched.Error != nil || fetched.HighWatermark < 300
	})
	worker.enqueueJobs("after deletion")
	f.waitUntilOutboxEmpty()
	require.Equal(t, 1, f.countRuns("after deletion"))

	waitForKafkaDelivery(f, worker)
	require.Less(t, len(worker.readTopic(jobsTopic)), 300)
}

func TestPartitionsAreReassignedWhenWorkerStops(t *testing.T) {
	t.Parallel()
	f := newFixture(t, true, handleSuccessfully)
	f.kafkaConfig.RescueAfter = time.Second
	first := f.startWorker()
	waitForKafkaDelivery(f, first)
	second := f.startWorker()

	first.stop()
	waitForKafkaDelivery(f, second)
}

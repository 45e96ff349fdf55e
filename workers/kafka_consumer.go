package workers

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/segmentio/kafka-go"

	"luckyday/internal/platform/outbox"
)

const (
	heartbeatInterval = sessionTimeout / 4
	// sessionTimeout is the minimum that a broker allows by default.
	sessionTimeout = 6 * time.Second
	// A fetch returns as soon as a message is available, so a long maxFetchWait adds no latency.
	maxFetchWait       = 4 * time.Second
	maxFetchBytes      = 1 << 20
	commitInterval     = time.Second
	consumerRetryDelay = 500 * time.Millisecond
)

// consumeQueue runs this worker's member of the consumer group for queue. If Kafka loses its data it also
// loses the group, which ends the generation and restarts the partition readers.
func (d *Dispatcher) consumeQueue(ctx context.Context, queue outbox.Queue) {
	group, err := kafka.NewConsumerGroup(kafka.ConsumerGroupConfig{
		ID: d.kafka.getGroupID(queue), Brokers: d.kafka.Brokers,
		Topics:            d.kafka.listConsumedTopics(queue),
		Dialer:            &kafka.Dialer{ClientID: "luckyday", Timeout: kafkaTimeout, TLS: d.kafka.TLS, SASLMechanism: d.kafka.SASL, DialFunc: d.kafka.Dial},
		HeartbeatInterval: heartbeatInterval, SessionTimeout: sessionTimeout, RebalanceTimeout: sessionTimeout,
		JoinGroupBackoff: consumerRetryDelay, StartOffset: kafka.FirstOffset,
	})
	if err != nil {
		d.log.Error("failed to create Kafka consumer group", "queue", queue, "error", err)
		return
	}
	defer closeConsumerGroup(group)
	for ctx.Err() == nil {
		generation, err := group.Next(ctx)
		if errors.Is(err, kafka.GroupAuthorizationFailed) {
			d.kafka.recordDenial("Read on group "+d.kafka.getGroupID(queue), joinDenialTTL)
		}
		if err != nil {
			d.log.Debug("failed to join Kafka consumer group", "queue", queue, "error", err)
			continue
		}
		for topic, assignments := range generation.Assignments {
			for _, assignment := range assignments {
				reader := &partitionReader{Dispatcher: d, queue: queue, generation: generation, topic: topic, partition: assignment.ID, offset: assignment.Offset}
				generation.Start(reader.run)
			}
		}
	}
}

// closeConsumerGroup waits at most kafkaTimeout for group to close. A hung broker removes the member itself
// after sessionTimeout.
func closeConsumerGroup(group *kafka.ConsumerGroup) {
	closed := make(chan error, 1)
	go func() { closed <- group.Close() }()
	select {
	case <-closed:
	case <-time.After(kafkaTimeout):
	}
}

// partitionReader delivers the messages of one partition to the worker pools. It advances its offset
// without waiting for the jobs, because the outbox stores each job until it completes.
type partitionReader struct {
	*Dispatcher
	queue      outbox.Queue
	generation *kafka.Generation
	topic      string
	partition  int
	offset     int64
}

func (r *partitionReader) run(generationCtx context.Context) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(generationCtx))
	defer cancel()
	context.AfterFunc(generationCtx, cancel)
	defer r.metrics.consumerLag.DeleteLabelValues(r.topic, strconv.Itoa(r.partition))

	for committedOffset, committedAt := r.offset, time.Now(); ctx.Err() == nil; {
		err := r.fetchRecords(ctx)
		if errors.Is(err, kafka.OffsetOutOfRange) {
			// The topic was recreated or truncated. Reading a job twice is harmless.
			r.offset = kafka.FirstOffset
		} else if err != nil {
			r.log.Debug("failed to read from Kafka", "topic", r.topic, "error", err)
			sleepContext(ctx, consumerRetryDelay)
		}
		if r.offset >= 0 && r.offset != committedOffset && (time.Since(committedAt) > commitInterval || ctx.Err() != nil) &&
			r.generation.CommitOffsets(map[string]map[int]int64{r.topic: {r.partition: r.offset}}) == nil {
			committedOffset, committedAt = r.offset, time.Now()
		}
	}
}

func (r *partitionReader) fetchRecords(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, maxFetchWait+kafkaTimeout)
	defer cancel()
	response, err := r.kafka.client.Fetch(ctx, &kafka.FetchRequest{
		Topic: r.topic, Partition: r.partition, Offset: r.offset, MinBytes: 1, MaxBytes: maxFetchBytes, MaxWait: maxFetchWait,
	})
	if err == nil {
		err = response.Error
	}
	if err != nil {
		return fmt.Errorf("fetch partition %d at offset %d: %w", r.partition, r.offset, err)
	}
	for {
		record, err := response.Records.ReadRecord()
		if errors.Is(err, io.EOF) {
			lag := response.HighWatermark - max(r.offset, response.LogStartOffset)
			r.metrics.consumerLag.WithLabelValues(r.topic, strconv.Itoa(r.partition)).Set(float64(max(0, lag)))
			return nil
		}
		if err != nil {
			return fmt.Errorf("read record from partition %d: %w", r.partition, err)
		}
		// A fetch returns whole batches, and the first may begin before the offset.
		if record.Offset >= r.offset {
			if err := r.handleRecord(ctx, record); err != nil {
				return err
			}
			r.offset = record.Offset + 1
		}
	}
}

// handleRecord delivers record to the pool for its job kind, or stores it as a dead letter if it is
// invalid. It returns an error only if reading record or storing the dead letter fails.
func (r *partitionReader) handleRecord(ctx context.Context, record *kafka.Record) error {
	key, keyErr := kafka.ReadAll(record.Key)
	value, valueErr := kafka.ReadAll(record.Value)
	if err := errors.Join(keyErr, valueErr); err != nil {
		return fmt.Errorf("read key and value at offset %d: %w", record.Offset, err)
	}
	origin := fmt.Sprintf("%s/%d@%d", r.topic, r.partition, record.Offset)
	var job envelope
	err := json.Unmarshal(value, &job)
	switch {
	case err != nil:
		err = fmt.Errorf("the message cannot be decoded: %w", err)
	case job.Epoch == "" || job.ID <= 0:
		err = errors.New("the message has no epoch or no job id")
	case job.Epoch != r.kafka.Epoch:
		return nil // The message predates a database restore, so its id may now identify another job.
	case r.pools[job.Kind] == nil:
		err = fmt.Errorf("job kind %q is not registered on this worker", job.Kind)
	}
	if err != nil {
		return r.outbox.StoreInvalidMessage(ctx, r.queue, origin, key, value, err)
	}
	jobDelivery := delivery{id: job.ID, key: string(key), origin: origin}
	for _, header := range record.Headers {
		if header.Key == outbox.TraceHeader {
			jobDelivery.traceparent = string(header.Value)
		}
	}
	r.pools[job.Kind].enqueueDelivery(jobDelivery)
	return nil
}

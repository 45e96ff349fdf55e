package workers

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/segmentio/kafka-go"
	"golang.org/x/sync/errgroup"

	"luckyday/internal/platform/outbox"
)

// relayBatchSize keeps one write well under Kafka's default limit of 1 MB.
const relayBatchSize = 200

// envelope is the Kafka message for a job. Workers run the job stored in the outbox; Payload is included
// only for operators who inspect the topic.
type envelope struct {
	Epoch    string          `json:"epoch"`
	ID       int64           `json:"id"`
	Kind     string          `json:"kind"`
	Attempts int             `json:"attempts"`
	Payload  json.RawMessage `json:"payload"`
}

// relayJobs writes one batch of ready jobs to Kafka. A job is written to the retry topic only when it is
// due, so consumers never delay a message.
func (p *workerPool) relayJobs(ctx context.Context) error {
	rescueTimeout := p.kafka.RescueAfter
	if p.kind.Queue != outbox.Draws {
		rescueTimeout *= 5
	}
	jobs, err := p.outbox.ClaimJobsForRelay(ctx, p.kind, relayBatchSize, rescueTimeout)
	if err != nil || len(jobs) == 0 {
		return err
	}
	ids, messages := make([]int64, len(jobs)), make([]kafka.Message, len(jobs))
	for i, job := range jobs {
		ids[i] = job.ID
		if messages[i], err = p.encodeJob(job); err != nil {
			return err
		}
	}
	if err := p.kafka.writeMessages(ctx, messages); err != nil {
		if p.kafka.ready.Swap(false) {
			p.log.Warn("failed to write jobs to Kafka; running jobs directly from the outbox", "reason", err)
		}
		defer p.dispatchSignal.notifyWaiter()
		return p.outbox.ExpireRelayedJobs(ctx, ids)
	}
	if len(jobs) == relayBatchSize {
		p.dispatchSignal.notifyWaiter()
	}
	return nil
}

func (p *workerPool) encodeJob(job outbox.Job) (kafka.Message, error) {
	message := kafka.Message{Topic: p.kafka.getTopicName(p.kind.Queue, jobsTopic), Key: []byte(job.Key)}
	if job.FailedAttempts > 0 {
		message.Topic = p.kafka.getTopicName(p.kind.Queue, retryTopic)
	}
	if job.Traceparent != "" {
		message.Headers = []kafka.Header{{Key: outbox.TraceHeader, Value: []byte(job.Traceparent)}}
	}
	var err error
	message.Value, err = json.Marshal(envelope{Epoch: p.kafka.Epoch, ID: job.ID, Kind: job.Kind, Attempts: job.FailedAttempts, Payload: job.Payload})
	if err != nil {
		return message, fmt.Errorf("encode job %d: %w", job.ID, err)
	}
	return message, nil
}

// publishDeadLetters copies new dead letters to their topics.
func (d *Dispatcher) publishDeadLetters(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, adminTimeout)
	defer cancel()
	return d.outbox.PublishDeadLetters(ctx, func(letters []outbox.DeadLetter) error {
		messages := make([]kafka.Message, len(letters))
		for i, letter := range letters {
			value, err := json.Marshal(struct {
				Epoch string `json:"epoch"`
				outbox.DeadLetter
			}{d.kafka.Epoch, letter})
			if err != nil {
				return fmt.Errorf("encode dead letter %d: %w", letter.ID, err)
			}
			messages[i] = kafka.Message{Topic: d.kafka.getTopicName(letter.Queue, deadTopic), Key: []byte(letter.Key), Value: value}
		}
		return d.kafka.writeMessages(ctx, messages)
	})
}

// writeMessages sends one produce request per partition, concurrently. A kafka.Writer would delay a single
// message until its batch timeout, and keep retrying after ctx is canceled.
func (k *Kafka) writeMessages(ctx context.Context, messages []kafka.Message) error {
	ctx, cancel := context.WithTimeout(ctx, kafkaTimeout)
	defer cancel()
	partitions, err := k.listPartitions(ctx)
	if err != nil {
		return err
	}
	type destination struct {
		topic     string
		partition int
	}
	batches := map[destination][]kafka.Record{}
	for _, message := range messages {
		if len(partitions[message.Topic]) == 0 {
			return fmt.Errorf("topic %s is missing", message.Topic)
		}
		target := destination{message.Topic, kafka.Murmur2Balancer{Consistent: true}.Balance(message, partitions[message.Topic]...)}
		batches[target] = append(batches[target], kafka.Record{Key: kafka.NewBytes(message.Key), Value: kafka.NewBytes(message.Value), Headers: message.Headers})
	}
	var writes errgroup.Group
	for target, records := range batches {
		writes.Go(func() error {
			response, err := k.client.Produce(ctx, &kafka.ProduceRequest{
				Topic: target.topic, Partition: target.partition, RequiredAcks: kafka.RequireAll, Records: kafka.NewRecordReader(records...),
			})
			if err == nil {
				err = response.Error
			}
			if errors.Is(err, kafka.TopicAuthorizationFailed) && !strings.HasSuffix(target.topic, deadTopic) {
				k.recordDenial("Write on topic "+target.topic, writeDenialTTL)
			}
			if err != nil {
				return fmt.Errorf("produce to %s/%d: %w", target.topic, target.partition, err)
			}
			return nil
		})
	}
	return writes.Wait()
}

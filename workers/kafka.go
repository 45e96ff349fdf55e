package workers

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"sync/atomic"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/sasl"

	"luckyday/internal/platform/outbox"
)

const (
	// kafkaTimeout bounds a write, so that jobs can still be rescued in time if the broker hangs.
	kafkaTimeout = 1500 * time.Millisecond
	// adminTimeout bounds administrative requests, on which no job waits.
	adminTimeout          = 10 * time.Second
	readyCheckInterval    = 2 * time.Second
	notReadyCheckInterval = 500 * time.Millisecond
)

// The three topics of each queue.
const (
	jobsTopic  = "jobs"
	retryTopic = "retry"
	deadTopic  = "dead"
)

// KafkaConfig holds the connection settings and topic layout for a Kafka cluster.
type KafkaConfig struct {
	Brokers []string
	// Prefix is prepended to the name of every topic and consumer group.
	Prefix string
	// Partitions is the partition count of a new jobs topic, and thus the maximum number of workers that
	// consume it.
	Partitions int
	// TLS and SASL may be nil.
	TLS  *tls.Config
	SASL sasl.Mechanism
	// Dial, if set, opens every connection.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
	// Epoch is the database's epoch. Messages with another epoch are ignored.
	Epoch string
	// RescueAfter is how long Kafka has to deliver a job of the draw queue before it is run directly from
	// the outbox. Other queues use five times this value.
	RescueAfter time.Duration
}

// Kafka is a client for a cluster that may be down, hung or wiped at any time. A nil *Kafka is never ready.
type Kafka struct {
	KafkaConfig
	transport *kafka.Transport
	client    *kafka.Client
	ready     atomic.Bool
	denial    atomic.Pointer[accessDenial]
}

// NewKafka returns a client without connecting, because the cluster may start later.
func NewKafka(config KafkaConfig) *Kafka {
	// The transport serves metadata from its cache, so MetadataTTL bounds how long a change goes
	// undetected.
	transport := &kafka.Transport{
		ClientID: "luckyday", TLS: config.TLS, SASL: config.SASL, DialTimeout: adminTimeout, MetadataTTL: 2 * readyCheckInterval,
		IdleTimeout: 5 * time.Minute, Dial: config.Dial,
	}
	k := &Kafka{KafkaConfig: config, transport: transport}
	for _, topic := range k.buildTopicConfigs() {
		transport.MetadataTopics = append(transport.MetadataTopics, topic.Topic)
	}
	k.client = &kafka.Client{Addr: kafka.TCP(config.Brokers...), Transport: transport, Timeout: adminTimeout}
	return k
}

func (k *Kafka) isReady() bool { return k != nil && k.ready.Load() }

func (k *Kafka) getGroupID(queue outbox.Queue) string { return k.Prefix + "." + string(queue) }

func (k *Kafka) getTopicName(queue outbox.Queue, purpose string) string {
	return k.getGroupID(queue) + "." + purpose
}

func (k *Kafka) listConsumedTopics(queue outbox.Queue) []string {
	return []string{k.getTopicName(queue, jobsTopic), k.getTopicName(queue, retryTopic)}
}

func (k *Kafka) buildTopicConfigs() (topics []kafka.TopicConfig) {
	const brokerDefault = -1
	for _, queue := range outbox.Queues {
		for purpose, partitions := range map[string]int{jobsTopic: k.Partitions, retryTopic: 1, deadTopic: 1} {
			topics = append(topics, kafka.TopicConfig{Topic: k.getTopicName(queue, purpose), NumPartitions: partitions, ReplicationFactor: brokerDefault})
		}
	}
	return topics
}

// listPartitions returns the partition ids of each existing topic of this site, from the cached metadata.
func (k *Kafka) listPartitions(ctx context.Context) (map[string][]int, error) {
	metadata, err := k.client.Metadata(ctx, &kafka.MetadataRequest{Topics: k.transport.MetadataTopics})
	if err != nil {
		return nil, fmt.Errorf("fetch topic metadata: %w", err)
	}
	partitions := map[string][]int{}
	for _, topic := range metadata.Topics {
		for _, partition := range topic.Partitions {
			partitions[topic.Name] = append(partitions[topic.Name], partition.ID)
		}
	}
	return partitions, nil
}

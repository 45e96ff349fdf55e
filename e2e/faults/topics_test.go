//go:build unix

package faults_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/e2e/fixture"
)

const (
	redeliveriesPerPartition = 25
	kafkaTimeout             = 10 * time.Second
)

// topicClient reads and writes a site's Kafka topics directly.
type topicClient struct {
	ctx             context.Context
	address, prefix string
}

func (c topicClient) listJobTopics() []string {
	return []string{c.prefix + ".draws.jobs", c.prefix + ".notifications.jobs"}
}

// retryUntilSuccess retries operation for up to outageTimeout, because a concurrent fault may make it fail.
func retryUntilSuccess(ctx context.Context, operation func() error) (err error) {
	ctx, cancel := context.WithTimeout(ctx, outageTimeout)
	defer cancel()
	for err = operation(); err != nil && sleepContext(ctx, 300*time.Millisecond); {
		err = operation()
	}
	return err
}

// runOnPartition calls operation with a connection to the partition's leader. It retries until the
// site has created topic.
func (c topicClient) runOnPartition(topic string, partition int, operation func(*kafka.Conn) error) error {
	return retryUntilSuccess(c.ctx, func() error {
		ctx, cancel := context.WithTimeout(c.ctx, kafkaTimeout)
		defer cancel()
		conn, err := kafka.DialLeader(ctx, "tcp", c.address, topic, partition)
		if err != nil {
			return err
		}
		defer conn.Close()
		return errors.Join(conn.SetDeadline(time.Now().Add(kafkaTimeout)), operation(conn))
	})
}

func (c topicClient) readLatestJobs() (jobs []kafka.Message, err error) {
	for _, topic := range c.listJobTopics() {
		for partition := range 2 {
			err = errors.Join(err, c.runOnPartition(topic, partition, func(conn *kafka.Conn) error {
				firstOffset, endOffset, err := conn.ReadOffsets()
				if err != nil || firstOffset == endOffset {
					return err
				}
				offset, err := conn.Seek(max(firstOffset, endOffset-redeliveriesPerPartition), kafka.SeekAbsolute)
				for ; offset < endOffset && err == nil; offset++ {
					var message kafka.Message
					message, err = conn.ReadMessage(1 << 20)
					if gjson.GetBytes(message.Value, "payload").IsObject() {
						jobs = append(jobs, message)
					}
				}
				return err
			}))
		}
	}
	return jobs, err
}

func (c topicClient) writeMessages(topic string, partition int, messages ...kafka.Message) error {
	return c.runOnPartition(topic, partition, func(conn *kafka.Conn) error {
		_, err := conn.WriteMessages(messages...)
		return err
	})
}

func fetchMetrics(t *testing.T, origin, adminToken string) string {
	exposition, err := sendRequest(t.Context(), http.MethodGet, origin+"/metrics", adminToken, nil)
	require.NoError(t, err)
	return string(exposition)
}

func waitForKafkaReady(t *testing.T, origin, adminToken string) {
	fixture.WaitUntil(t, origin+" to use Kafka", func() bool { return strings.Contains(fetchMetrics(t, origin, adminToken), "\nluckyday_kafka_ready 1") })
}

//go:build unix

package faults_test

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/segmentio/kafka-go"
	"github.com/tidwall/gjson"
)

// redeliverJobs shuffles the latest job messages and writes them again to a random partition. A worker
// drops a message whose outbox row is gone, so it also reinserts the rows to make the handlers run twice.
func (s *site) redeliverJobs(random *rand.Rand) error {
	var jobs []kafka.Message
	if err := retryUntilSuccess(s.ctx, func() (err error) {
		if jobs, err = s.topics.readLatestJobs(); err == nil && len(jobs) == 0 {
			return errors.New("no job has passed through Kafka")
		}
		return err
	}); err != nil {
		return err
	}
	random.Shuffle(len(jobs), func(a, b int) { jobs[a], jobs[b] = jobs[b], jobs[a] })
	var kinds, keys, payloads []string
	messagesByTopic := map[string][]kafka.Message{}
	for _, job := range jobs {
		messagesByTopic[job.Topic] = append(messagesByTopic[job.Topic], kafka.Message{Key: job.Key, Value: job.Value})
		kinds, keys = append(kinds, gjson.GetBytes(job.Value, "kind").String()), append(keys, string(job.Key))
		payloads = append(payloads, gjson.GetBytes(job.Value, "payload").Raw)
	}
	for topic, messages := range messagesByTopic {
		if err := s.topics.writeMessages(topic, random.IntN(2), messages...); err != nil {
			return err
		}
	}
	return retryUntilSuccess(s.ctx, func() error {
		_, err := s.db.Exec(s.ctx, `
			INSERT INTO outbox (kind, key, payload, due_at) SELECT *, now() FROM unnest($1::text[], $2::text[], $3::text[]::jsonb[])`, kinds, keys, payloads)
		return err
	})
}

// writePoisonMessages writes malformed messages, and waits for their dead letters so that a later Kafka
// wipe cannot delete them unread.
func (s *site) writePoisonMessages(random *rand.Rand) error {
	var markers []string
	for _, topic := range s.topics.listJobTopics() {
		var messages []kafka.Message
		for _, format := range []string{"\xff\x00%s", `{"epoch": %q`, `{"id": %q}`, `[%q]`} {
			marker := fmt.Sprintf("poison-%016x", random.Uint64())
			markers, messages = append(markers, marker), append(messages, kafka.Message{Value: fmt.Appendf(nil, format, marker)})
		}
		if err := s.topics.writeMessages(topic, random.IntN(2), messages...); err != nil {
			return err
		}
	}
	return retryUntilSuccess(s.ctx, func() error {
		var missingCount int
		err := s.db.QueryRow(s.ctx, `
			SELECT count(*) FROM unnest($1::text[]) AS mark WHERE NOT EXISTS (SELECT FROM dead_letter WHERE strpos(payload, mark) > 0)`, markers).Scan(&missingCount)
		if missingCount > 0 {
			return fmt.Errorf("%d poison messages did not become dead letters", missingCount)
		}
		return err
	})
}

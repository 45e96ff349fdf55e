package workers

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/segmentio/kafka-go"

	"luckyday/internal/platform/outbox"
)

// How long a denied request keeps Kafka not ready. Consumers repeat a denied join, so its denial is
// renewed; write access cannot be checked without writing a job.
const (
	joinDenialTTL  = 5 * time.Second
	writeDenialTTL = 30 * time.Second
)

// errAccessDenied wraps the failure of a check that only a change of ACLs can fix.
var errAccessDenied = errors.New("the account lacks a permission")

type accessDenial struct {
	err       error
	expiresAt time.Time
}

// checkReadAccess returns errAccessDenied if the account may not read a consumed topic. Group
// state does not reveal that, because a consumer is assigned partitions that it cannot fetch.
//
// The broker authorizes a request before validating it, so the probe fetches an offset that does not exist
// and ignores every other error.
func (k *Kafka) checkReadAccess(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, kafkaTimeout)
	defer cancel()
	for _, queue := range outbox.Queues {
		for _, topic := range k.listConsumedTopics(queue) {
			fetch, err := k.client.Fetch(ctx, &kafka.FetchRequest{Topic: topic, Offset: math.MaxInt64, MaxBytes: 1, MaxWait: time.Millisecond})
			if err == nil {
				err = fetch.Error
			}
			if errors.Is(err, kafka.TopicAuthorizationFailed) {
				return fmt.Errorf("%w: Read on topic %s", errAccessDenied, topic)
			}
		}
	}
	return nil
}

// recordDenial makes checkRecentDenial report permission, such as "Read on group NAME", for ttl.
func (k *Kafka) recordDenial(permission string, ttl time.Duration) {
	k.denial.Store(&accessDenial{fmt.Errorf("%w: %s", errAccessDenied, permission), time.Now().Add(ttl)})
}

func (k *Kafka) checkRecentDenial() error {
	if denial := k.denial.Load(); denial != nil && time.Now().Before(denial.expiresAt) {
		return denial.err
	}
	return nil
}

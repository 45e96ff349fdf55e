package workers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/segmentio/kafka-go"

	"luckyday/internal/platform/outbox"
)

// joinGracePeriod is how long the groups may take to form before that is logged.
const joinGracePeriod = 30 * time.Second

var (
	errNotJoined  = errors.New("no worker has finished joining the consumer groups")
	errUnassigned = errors.New("a partition has no consumer")
)

// monitorKafka creates missing topics, keeps the consumers running and updates Kafka.ready, until ctx is
// canceled.
func (d *Dispatcher) monitorKafka(ctx context.Context) {
	defer d.kafka.transport.CloseIdleConnections()
	var stopConsumers func()
	defer func() {
		if stopConsumers != nil {
			stopConsumers()
		}
	}()
	var loggedReason string
	var loggedAt time.Time
	readyAt := time.Now()
	for {
		partitions, err := d.kafka.ensureTopics(ctx)
		if err == nil && d.runsJobs {
			// A worker that cannot read leaves the groups, which tells the API instances not to write jobs.
			if err = d.kafka.checkReadAccess(ctx); err == nil && stopConsumers == nil {
				stopConsumers = d.startConsumers(ctx)
			} else if err != nil && stopConsumers != nil {
				stopConsumers()
				stopConsumers = nil
			}
		}
		if err == nil {
			err = cmp.Or(d.kafka.checkRecentDenial(), d.kafka.checkConsumers(ctx, partitions))
		}
		if ctx.Err() != nil {
			return
		}
		if wasReady := d.kafka.ready.Swap(err == nil); err == nil {
			readyAt = time.Now()
			if !wasReady {
				loggedReason = ""
				d.log.Info("Kafka is ready; dispatching jobs through Kafka")
			}
			if d.runsJobs {
				d.logRetryableError("publish dead letters", d.publishDeadLetters(ctx))
			}
			sleepContext(ctx, readyCheckInterval)
			continue
		}
		isJoining := errors.Is(err, errNotJoined) && time.Since(readyAt) < joinGracePeriod
		isNewDenial := errors.Is(err, errAccessDenied) && err.Error() != loggedReason
		if !isJoining && (isNewDenial || time.Since(loggedAt) > time.Minute) {
			d.log.Warn("Kafka is not ready; running jobs directly from the outbox", "reason", err)
			loggedReason, loggedAt = err.Error(), time.Now()
		}
		// A group that formed while a topic was missing or had fewer partitions keeps its assignment until
		// a member rejoins.
		if errors.Is(err, errUnassigned) && stopConsumers != nil {
			stopConsumers()
			stopConsumers = d.startConsumers(ctx)
		}
		sleepContext(ctx, notReadyCheckInterval)
	}
}

func (d *Dispatcher) startConsumers(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var consumers sync.WaitGroup
	for _, queue := range outbox.Queues {
		consumers.Go(func() { d.consumeQueue(ctx, queue) })
	}
	return func() {
		cancel()
		consumers.Wait()
	}
}

// ensureTopics creates only the missing topics, so an operator may create them instead. It returns the
// partition ids by topic.
func (k *Kafka) ensureTopics(ctx context.Context) (map[string][]int, error) {
	ctx, cancel := context.WithTimeout(ctx, adminTimeout)
	defer cancel()
	partitions, err := k.listPartitions(ctx)
	missing := slices.DeleteFunc(k.buildTopicConfigs(), func(topic kafka.TopicConfig) bool { return partitions[topic.Topic] != nil })
	if err != nil || len(missing) == 0 {
		return partitions, err
	}
	response, err := k.client.CreateTopics(ctx, &kafka.CreateTopicsRequest{Topics: missing})
	if err != nil {
		return nil, fmt.Errorf("create topics: %w", err)
	}
	for topic, err := range response.Errors {
		if err != nil && !errors.Is(err, kafka.TopicAlreadyExists) {
			return nil, fmt.Errorf("create topic %s: %w", topic, err)
		}
	}
	return k.listPartitions(ctx)
}

// checkConsumers returns an error unless every consumed partition is assigned, so that no job is written to
// a partition that has no reader.
func (k *Kafka) checkConsumers(ctx context.Context, partitions map[string][]int) error {
	ctx, cancel := context.WithTimeout(ctx, adminTimeout)
	defer cancel()
	for _, queue := range outbox.Queues {
		response, err := k.client.DescribeGroups(ctx, &kafka.DescribeGroupsRequest{GroupIDs: []string{k.getGroupID(queue)}})
		if err != nil {
			return fmt.Errorf("describe group %s: %w", k.getGroupID(queue), err)
		}
		assignedCounts := map[string]int{}
		for _, group := range response.Groups {
			if group.Error != nil && !errors.Is(group.Error, kafka.GroupIdNotFound) {
				return fmt.Errorf("describe group %s: %w", group.GroupID, group.Error)
			}
			if group.GroupState != "Stable" {
				return errNotJoined
			}
			for _, member := range group.Members {
				for _, topic := range member.MemberAssignments.Topics {
					assignedCounts[topic.Topic] += len(topic.Partitions)
				}
			}
		}
		for _, topic := range k.listConsumedTopics(queue) {
			if partitions[topic] == nil {
				return errNotJoined // The cached metadata does not include the topic yet.
			}
			if assignedCounts[topic] < len(partitions[topic]) {
				return errUnassigned
			}
		}
	}
	return nil
}

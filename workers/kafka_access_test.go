package workers

import (
	"errors"
	"testing"

	"github.com/segmentio/kafka-go"
	"github.com/stretchr/testify/require"

	"luckyday/internal/platform/outbox"
	"luckyday/internal/testutil/servertest"
)

// denyOperation allows everything on one resource except operation, and returns a function that undoes it.
func denyOperation(t *testing.T, k *Kafka, resourceType kafka.ResourceType, name string, operation kafka.ACLOperationType) (restoreAccess func()) {
	allow := kafka.ACLEntry{
		ResourceType: resourceType, ResourceName: name, ResourcePatternType: kafka.PatternTypeLiteral,
		Principal: "User:*", Host: "*", Operation: kafka.ACLOperationTypeAll, PermissionType: kafka.ACLPermissionTypeAllow,
	}
	deny := allow
	deny.Operation, deny.PermissionType = operation, kafka.ACLPermissionTypeDeny
	response, err := k.client.CreateACLs(t.Context(), &kafka.CreateACLsRequest{ACLs: []kafka.ACLEntry{allow, deny}})
	require.NoError(t, err)
	if err = errors.Join(response.Errors...); errors.Is(err, kafka.SecurityDisabled) {
		servertest.SkipMissingDependency(t, "the broker has no authorizer")
	}
	require.NoError(t, err)
	return func() {
		_, err := k.client.DeleteACLs(t.Context(), &kafka.DeleteACLsRequest{Filters: []kafka.DeleteACLsFilter{{
			ResourceTypeFilter: resourceType, ResourceNameFilter: name, ResourcePatternTypeFilter: kafka.PatternTypeLiteral,
			PrincipalFilter: deny.Principal, HostFilter: deny.Host, Operation: operation, PermissionType: kafka.ACLPermissionTypeDeny,
		}}})
		require.NoError(t, err)
	}
}

func TestKafkaIsNotReadyWithoutReadAccess(t *testing.T) {
	t.Parallel()
	for resourceKind, resourceType := range map[string]kafka.ResourceType{"topic": kafka.ResourceTypeTopic, "group": kafka.ResourceTypeGroup} {
		t.Run(resourceKind, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, true, handleSuccessfully)
			worker := f.startWorker()
			api := f.startInstance(false).waitUntilReady()
			name := worker.kafka.getGroupID(outbox.Draws)
			if resourceType == kafka.ResourceTypeTopic {
				name = worker.kafka.getTopicName(outbox.Draws, jobsTopic)
			}

			restoreAccess := denyOperation(t, worker.kafka, resourceType, name, kafka.ACLOperationTypeRead)
			f.waitForLogText("Read on " + resourceKind + " " + name)
			f.waitUntil("both instances to stop using Kafka", func() bool { return !worker.kafka.isReady() && !api.kafka.isReady() })
			api.enqueueJobs("denied")
			f.waitUntilOutboxEmpty()
			require.Equal(t, 1, worker.countStartedJobs(pathDirect))

			restoreAccess()
			waitForKafkaDelivery(f, worker)
		})
	}
}

func TestKafkaIsNotReadyAfterDeniedWrite(t *testing.T) {
	t.Parallel()
	f := newFixture(t, true, handleSuccessfully)
	worker := f.startWorker()
	topic := worker.kafka.getTopicName(outbox.Draws, jobsTopic)
	denyOperation(t, worker.kafka, kafka.ResourceTypeTopic, topic, kafka.ACLOperationTypeWrite)
	f.waitUntil("a write to be denied", func() bool {
		worker.enqueueJobs("job")
		f.waitUntilOutboxEmpty()
		return worker.kafka.checkRecentDenial() != nil
	})
	f.waitForLogText("Write on topic " + topic)
	require.False(t, worker.kafka.isReady())
}

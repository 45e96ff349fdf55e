package servertest

import (
	"net"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const clusterSlots = 16384

// StartRedisCluster runs a Redis Cluster of masterCount nodes, with evenly divided slots, until the test ends.
func StartRedisCluster(t testing.TB, masterCount int) []*Redis {
	t.Helper()
	nodes := make([]*Redis, masterCount)
	var meetCommand []any
	for i := range nodes {
		busPort := strconv.Itoa(FindFreePort(t))
		nodes[i] = StartRedis(t, "--cluster-enabled", "yes", "--cluster-port", busPort)
		client := nodes[i].NewClient()
		require.NoError(t, client.ClusterAddSlotsRange(t.Context(), i*clusterSlots/masterCount, (i+1)*clusterSlots/masterCount-1).Err())
		if i > 0 {
			require.NoError(t, client.Do(t.Context(), meetCommand...).Err())
			continue
		}
		host, port, err := net.SplitHostPort(nodes[i].Addr)
		require.NoError(t, err)
		meetCommand = []any{"cluster", "meet", host, port, busPort}
	}
	for _, node := range nodes {
		client := node.NewClient()
		require.Eventually(t, func() bool {
			return strings.Contains(client.ClusterInfo(t.Context()).Val(), "cluster_state:ok")
		}, time.Minute, 50*time.Millisecond, "the cluster did not reach cluster_state:ok")
	}
	return nodes
}

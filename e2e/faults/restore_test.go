//go:build unix

package faults_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/segmentio/kafka-go"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/e2e/fixture"
	"luckyday/internal/testutil/servertest"
)

// The test repeats the same steps after the restore, so that the site reuses IDs and versions for which
// Redis and Kafka still hold different data.
func TestRestoreIgnoresStaleRedisAndKafkaState(t *testing.T) {
	address, _, _ := strings.Cut(servertest.GetSharedKafkaBrokers(t), ",")
	topics := topicClient{t.Context(), address, "test-" + rand.Text()[:10]}
	server := fixture.StartServer(t, "--redis-url="+servertest.GetSharedRedisURL(t), "--kafka-prefix="+topics.prefix)
	server.SetClock("2030-01-01T12:00:00Z")
	activity := createPublishedActivity(server.NewAdminClient())
	mustRunCommand := func(args ...string) {
		output, err := server.RunCommand(args...)
		require.NoError(t, err, output)
	}
	signInAndDraw := func(member string, seats int) (cohort []string, seed string) {
		admin := server.NewAdminClient()
		waitForKafkaReady(t, server.URL, admin.Token)
		server.NewMemberClient(member).MustMutate("signIn", "", "")
		draw := activity.WithClient(admin).Draw(0, fmt.Sprint("count: ", seats))
		winners := fixture.GetStrings(draw, "winners.#.name")
		require.Len(t, winners, seats)
		server.WaitForJournal()
		state := admin.MustExecute(`query($key: String!) {
			board(key: $key) { winners { nodes { name } } }
			cohort(filter: {allOf: ["2030-01-01"]}) { members { nodes { id } } } }`, vars{"key": activity.BoardKey})
		require.Equal(t, winners, fixture.GetStrings(state, "board.winners.nodes.#.name"))
		receipt, err := sendRequest(t.Context(), http.MethodGet, server.URL+"/receipts/"+activity.BoardKey, "", nil)
		require.NoError(t, err)
		seeds := fixture.GetStrings(gjson.ParseBytes(receipt), "records.#.seed")
		require.Len(t, seeds, 1)
		return fixture.GetStrings(state, "cohort.members.nodes.#.id"), seeds[0]
	}
	backupPath := filepath.Join(t.TempDir(), "site.zip")
	mustRunCommand("backup", backupPath)

	server.NewMemberClient("early").MustMutate("updateProfile", "", `displayName: "Takes the first number"`)
	cohort, revealedSeed := signInAndDraw("lost", 3)
	require.Equal(t, []string{"lost"}, cohort)
	staleJobs, err := topics.readLatestJobs()
	require.NoError(t, err)
	require.NotEmpty(t, staleJobs)
	server.Stop()

	mustRunCommand("restore", "--overwrite", backupPath)
	server = server.StartInstance()
	for _, job := range staleJobs {
		// The poison message's dead letter proves that the worker has consumed the stale job before it.
		require.NoError(t, topics.writeMessages(job.Topic, job.Partition, kafka.Message{Key: job.Key, Value: job.Value}, kafka.Message{Value: []byte("poison")}))
	}
	fixture.WaitUntil(t, "the stale jobs to be read", func() bool {
		return server.NewAdminClient().MustExecute(`{ deadLetters { totalCount } }`).Get("*.totalCount").Int() == int64(len(staleJobs))
	})
	cohort, seed := signInAndDraw("kept", 2)
	require.Equal(t, []string{"kept"}, cohort)
	require.NotEqual(t, revealedSeed, seed)
	server.RequireHealthy()
}

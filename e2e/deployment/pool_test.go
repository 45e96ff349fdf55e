//go:build unix

package deployment_test

import (
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

func scrapeMetrics(t *testing.T, server *fixture.Server) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL+"/metrics", nil)
	require.NoError(t, err)
	request.Header.Set("Authorization", "Bearer "+server.NewAdminClient().Token)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return string(body)
}

func TestBlockedStaffRequestsLeaveConnectionsForMembers(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	lock := server.LockRows(`LOCK prize; SELECT 1`)
	var requests sync.WaitGroup
	defer requests.Wait()
	defer lock.Release()
	for range 25 {
		requests.Go(func() { assert.Empty(t, server.NewAdminClient().Mutate("createPrize", "", `name: "Kettle"`).Code()) })
	}
	fixture.WaitUntil(t, "the requests beyond the budget to queue", func() bool {
		return strings.Contains(scrapeMetrics(t, server), `luckyday_db_budget_waiting{workload="staff"} 19`)
	})
	metrics := scrapeMetrics(t, server)
	require.Contains(t, metrics, `luckyday_db_budget_in_use{workload="staff"} 6`)
	require.Contains(t, metrics, "luckyday_db_connections_max 18")

	server.NewMemberClient("ada").MustMutate("signIn", "", "")
	server.WaitForJournal()
	status, _ := fixture.Download(t, server.URL+"/readyz")
	require.Equal(t, http.StatusOK, status)
}

package operations_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
	"luckyday/internal/testutil/pgtest"
	"luckyday/internal/testutil/servertest"
)

// startDatabaseProxy starts a TCP proxy for databaseURL and returns the URL that connects through it.
func startDatabaseProxy(t *testing.T, databaseURL string) (string, *servertest.Proxy) {
	t.Helper()
	address, err := url.Parse(databaseURL)
	require.NoError(t, err)
	proxy := servertest.StartProxy(t, address.Host)
	address.Host = proxy.Addr
	return address.String(), proxy
}

func TestReadinessDependsOnlyOnPostgreSQL(t *testing.T) {
	t.Parallel()
	databaseURL, proxy := startDatabaseProxy(t, pgtest.CreateMigratedDatabase(t))
	unavailable := servertest.StartProxy(t, proxy.Addr)
	unavailable.Disconnect()
	server := fixture.StartServer(t, "--database-url="+databaseURL, "--redis-url=redis://"+unavailable.Addr, "--kafka-brokers="+unavailable.Addr)
	isReady := func() bool { return getStatusCode(t, server.URL+"/readyz") == http.StatusOK }
	fixture.WaitUntil(t, "readiness without Redis and Kafka", isReady)

	proxy.Disconnect()
	require.Equal(t, http.StatusServiceUnavailable, getStatusCode(t, server.URL+"/readyz"))
	require.Equal(t, http.StatusOK, getStatusCode(t, server.URL+"/healthz"))
	proxy.Resume()
	fixture.WaitUntil(t, "readiness to recover", isReady)
}

func TestWorkerServesOnlyProbes(t *testing.T) {
	t.Parallel()
	worker := fixture.StartServer(t, "--role=worker")
	require.Equal(t, http.StatusOK, getStatusCode(t, worker.URL+"/healthz"))
	require.Equal(t, http.StatusNotFound, getStatusCode(t, worker.URL+"/graphql?query={site{now}}"))
	require.Equal(t, http.StatusNotFound, getStatusCode(t, worker.URL+"/admin"))
}

func TestStartupLogHasLinksButNoToken(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t, "--public-url=https://lucky.example.com/")
	require.Contains(t, server.Output(), "https://lucky.example.com/admin\n")
	require.NotContains(t, server.Output(), "token=")
}

func TestConfigurationErrorNamesItsFlag(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t, "--sandbox=false")
	for _, invalidFlag := range []string{
		"--listen=8080", "--listen=127.0.0.1:99999", "--listen=" + strings.TrimPrefix(server.URL, "http://"),
		"--public-url=lucky.example.com", "--public-url=https://lucky.example.com/board",
		"--public-url=https://me:hunter2@lucky.example.com", "--public-url=ftp://lucky.example.com",
		"--database-url=postgres://me:hunter2@127.0.0.1:port/db", "--database-url=" + server.DatabaseURL + "&dbname=missing",
		"--redis-url=http://me:hunter2@127.0.0.1", "--role=boss", "--sandbox",
	} {
		err := runCLI(t, "--listen=127.0.0.1:0", "--database-url="+server.DatabaseURL, invalidFlag)
		flag, _, _ := strings.Cut(invalidFlag, "=")
		require.ErrorContains(t, err, flag)
		require.NotContains(t, err.Error(), "hunter2")
	}
}

func TestShutdownCompletesInFlightRequest(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	lock := server.LockRows(`SELECT FROM site FOR UPDATE`)

	replies := make(chan fixture.Reply, 1)
	go func() {
		defer close(replies)
		replies <- server.NewAdminClient().Mutate("setClock", "now", `now: "2030-01-02T03:04:05Z"`)
	}()
	lock.WaitForBlockedSession()
	go server.Stop()
	fixture.WaitUntil(t, "new connections to be refused", func() bool {
		response, err := http.Get(server.URL + "/healthz")
		return err != nil || response.Body.Close() != nil
	})

	lock.Release()
	require.Equal(t, "2030-01-02T03:04:05Z", (<-replies).Get("data.setClock.now").String())
}

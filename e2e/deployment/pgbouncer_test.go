//go:build unix

package deployment_test

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
	"luckyday/internal/testutil/pgtest"
	"luckyday/internal/testutil/servertest"
)

// startPgBouncer runs PgBouncer, with its default settings except settings, in front of the database at
// databaseURL. It returns the URL that connects through it.
func startPgBouncer(t *testing.T, databaseURL string, settings ...string) string {
	t.Helper()
	program, target, port := servertest.FindProgram(t, "pgbouncer"), parseURL(t, databaseURL), strconv.Itoa(servertest.FindFreePort(t))
	login := "user=" + target.User.Username()
	if password, ok := target.User.Password(); ok {
		login += " password=" + password
	}
	config := fmt.Sprintf("[databases]\n* = host=%s port=%s %s\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = %s\nunix_socket_dir =\nauth_type = any\n%s\n",
		target.Hostname(), target.Port(), login, port, strings.Join(settings, "\n"))
	configPath := filepath.Join(t.TempDir(), "pgbouncer.ini")
	require.NoError(t, os.WriteFile(configPath, []byte(config), 0o600))
	command := exec.Command(program, configPath)
	if os.Geteuid() == 0 {
		command.Args = append(command.Args, "--user=nobody")
	}
	target.Host = net.JoinHostPort("127.0.0.1", port)
	servertest.StartDaemon(t, command, target.Host)
	return target.String()
}

func TestPgBouncerDefaultPoolFitsOneProcess(t *testing.T) {
	t.Parallel()
	directURL := pgtest.CreateEmptyDatabase(t)
	server := fixture.StartServer(t, "--database-url="+startPgBouncer(t, directURL))
	activity := createPublishedActivity(server)
	activity.Draw(0, "count: 1")
	waitForReadiness(t, server, http.StatusOK)

	// With PgBouncer's 20 server connections, a 21st would wait while the other 20 stay open.
	database := fixture.OpenDB(t, startPgBouncer(t, directURL))
	require.NoError(t, database.CheckWritable())
	listener, err := database.Acquire(t.Context())
	require.NoError(t, err)
	defer listener.Hijack().Close(t.Context())
	for range database.Stat().MaxConns() {
		conn, err := database.Acquire(t.Context())
		require.NoError(t, err)
		defer conn.Release()
	}

	backupPath := createBackup(t, server.DatabaseURL)
	requireCLIError(t, "stop every instance", "restore", "--overwrite", backupPath, "--database-url="+server.DatabaseURL)
	server.RequireHealthy()
}

func TestExhaustedPgBouncerPoolIsReported(t *testing.T) {
	t.Parallel()
	pooledURL := startPgBouncer(t, pgtest.CreateEmptyDatabase(t), "default_pool_size = 2")
	database := fixture.OpenDB(t, pooledURL)
	require.NoError(t, database.Ping(t.Context()))
	require.NoError(t, database.CheckWritable())
	requireCLIError(t, "connection pooler has no free server connection", "serve", "--database-url="+pooledURL+"&connect_timeout=2")
}

func TestPgBouncerTransactionModeIsRejected(t *testing.T) {
	t.Parallel()
	directURL := pgtest.CreateEmptyDatabase(t)
	for _, settings := range [][]string{
		{"pool_mode = transaction"},
		{"pool_mode = transaction", "server_round_robin = 1", "min_pool_size = 3"},
		{"pool_mode = statement"},
	} {
		requireCLIError(t, "use its session mode", "serve", "--database-url="+startPgBouncer(t, directURL, settings...))
	}
	require.Equal(t, "f", executeSQL(t, directURL, "SELECT to_regclass('site') IS NOT NULL"))
}

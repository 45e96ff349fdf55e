//go:build unix

package deployment_test

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/e2e/fixture"
	"luckyday/internal/testutil/pgtest"
	"luckyday/internal/testutil/servertest"
)

// drawOnce draws one winner, and returns the seed that this revealed and the kinds of the chain's records.
func drawOnce(t *testing.T, server *fixture.Server, activity *fixture.Activity) (seed string, recordKinds []string) {
	t.Helper()
	activity.WithClient(server.NewAdminClient()).Draw(0, "count: 1")
	status, body := fixture.Download(t, server.URL+"/receipts/"+activity.BoardKey)
	require.Equal(t, http.StatusOK, status)
	receipt := gjson.ParseBytes(body)
	seeds := fixture.GetStrings(receipt, "records.#.seed")
	return seeds[len(seeds)-1], fixture.GetStrings(receipt, "records.#.kind")
}

// startStandby starts a streaming replica of c, which has every commit that c has made so far.
func (c *cluster) startStandby() *cluster {
	c.t.Helper()
	dataDir := filepath.Join(c.t.TempDir(), "standby")
	output, err := exec.Command(servertest.FindProgram(c.t, "pg_basebackup"), "--dbname="+c.URL, "--write-recovery-conf",
		"--checkpoint=fast", "--no-sync", "--pgdata="+filepath.Join(dataDir, "postgres", "data")).CombinedOutput()
	require.NoError(c.t, err, "%s", output)
	copyPath(c.t, filepath.Join(c.dataDir, "postgres", "password"), filepath.Join(dataDir, "postgres", "password"))
	return startClusterIn(c.t, dataDir)
}

func copyPath(t *testing.T, source, destination string) {
	t.Helper()
	output, err := exec.Command("cp", "-Rp", source, destination).CombinedOutput()
	require.NoError(t, err, "%s", output)
}

func TestFailoverRenewsRevealedSeed(t *testing.T) {
	t.Parallel()
	primary := startCluster(t)
	primaryURL := primary.createDatabase("site", "")
	setup := fixture.StartServer(t, "--database-url="+primaryURL)
	activity := createPublishedActivity(setup)
	setup.Stop()
	standby := primary.startStandby()
	standbyURL := standby.buildURL("site", "site")
	buildMultiHostURL := func(first, second *cluster) string {
		return strings.Replace(primaryURL, primary.getAddress(), first.getAddress()+","+second.getAddress(), 1)
	}

	requireCLIError(t, "the server is read-only", "serve", "--database-url="+standbyURL)
	mustRunCLI(t, "migrate", "--database-url="+buildMultiHostURL(standby, primary))
	mustRunCLI(t, "doctor", "--database-url="+standbyURL)
	createBackup(t, standbyURL)

	// The standby is promoted first, so it lacks the draw that the primary then commits.
	worker := setup.StartInstance("--role=worker", "--database-url="+buildMultiHostURL(primary, standby))
	api := worker.StartInstance("--role=api")
	require.Equal(t, "t", executeSQL(t, standby.URL, "SELECT pg_promote()"))
	revealedSeed, recordKinds := drawOnce(t, api, activity)
	require.Equal(t, []string{"RULES", "DRAW"}, recordKinds)

	// The previous primary keeps its connections open.
	primary.setParameter("default_transaction_read_only", "on")
	for _, server := range []*fixture.Server{api, worker} {
		fixture.WaitUntil(t, "the instance to detect the failover", func() bool {
			fixture.Download(t, server.URL+"/readyz")
			return strings.Contains(server.Output(), "renewing seeds")
		})
		waitForReadiness(t, server, http.StatusOK)
	}
	seed, recordKinds := drawOnce(t, api, activity)
	require.NotEqual(t, revealedSeed, seed)
	require.Equal(t, []string{"RULES", "RESTORE", "DRAW"}, recordKinds)
	api.RequireHealthy("--database-url=" + standbyURL)
}

// A snapshot of a running server starts exactly as a crashed server does.
func TestCrashRecoveryRenewsSeed(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	server := fixture.StartServer(t, "--database-url="+c.createDatabase("site", ""))
	activity := createPublishedActivity(server)

	pid, err := strconv.Atoi(executeSQL(t, c.URL, `SELECT split_part(pg_read_file('postmaster.pid'), E'\n', 1)`))
	require.NoError(t, err)
	require.NoError(t, syscall.Kill(pid, syscall.SIGQUIT)) // An immediate shutdown, after which c restarts PostgreSQL.
	fixture.WaitUntil(t, "the server to detect the recovery", func() bool { return strings.Contains(server.Output(), "renewing seeds") })
	waitForReadiness(t, server, http.StatusOK)
	_, recordKinds := drawOnce(t, server, activity)
	require.Equal(t, []string{"RULES", "RESTORE", "DRAW"}, recordKinds)
}

// A volume snapshot restores the files with their metadata, so the two runs differ in nothing but their time.
func TestRollbackOfStoppedServerRenewsSeed(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	server := fixture.StartServer(t, "--database-url="+c.URL)
	activity := createPublishedActivity(server)
	server.Stop()
	server = server.StartInstance()
	_, recordKinds := drawOnce(t, server, activity)
	require.Equal(t, []string{"RULES", "DRAW"}, recordKinds, "a restart of Luckyday alone keeps the seed")
	server.Stop()
	require.NoError(t, c.Close())
	snapshotDir := filepath.Join(t.TempDir(), "snapshot")
	copyPath(t, c.dataDir, snapshotDir)

	drawAfterStart := func() string {
		restarted := startClusterIn(t, c.dataDir)
		instance := server.StartInstance("--database-url=" + restarted.URL)
		seed, recordKinds := drawOnce(t, instance, activity)
		require.Equal(t, []string{"RULES", "DRAW", "RESTORE", "DRAW"}, recordKinds)
		instance.Stop()
		require.NoError(t, restarted.Close())
		return seed
	}
	revealedSeed := drawAfterStart()
	require.NoError(t, os.RemoveAll(c.dataDir))
	require.NoError(t, os.Rename(snapshotDir, c.dataDir))
	require.NotEqual(t, revealedSeed, drawAfterStart())
}

func TestReadinessRequiresWrites(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	server := fixture.StartServer(t, "--role=api", "--database-url="+c.createDatabase("site", ""))
	// temp_file_limit fails the same allocation that a full disk does.
	for _, fault := range []struct{ parameter, faultyValue, normalValue string }{
		{"default_transaction_read_only", "on", "off"},
		{"temp_file_limit", "0", "-1"},
	} {
		c.setParameter(fault.parameter, fault.faultyValue)
		waitForReadiness(t, server, http.StatusServiceUnavailable)
		c.setParameter(fault.parameter, fault.normalValue)
		waitForReadiness(t, server, http.StatusOK)
	}
	server.NewMemberClient("ada").MustMutate("signIn", "", "")
}

func TestUnfinishedRestoreIsNotServed(t *testing.T) {
	t.Parallel()
	source := fixture.StartServer(t)
	source.NewMemberClient("ada").MustMutate("signIn", "", "")
	backupPath := createBackup(t, source.DatabaseURL)
	// Like a kill, a damaged table ends the restore after it has created the database.
	content, err := os.ReadFile(backupPath)
	require.NoError(t, err)
	damagedPath := filepath.Join(t.TempDir(), "damaged.zip")
	require.NoError(t, os.WriteFile(damagedPath, []byte(strings.ReplaceAll(string(content), "tables/member.tsv", "tables/absent.tsv")), 0o600))

	for _, target := range []string{"--data-dir=" + filepath.Join(t.TempDir(), "data"), "--database-url=" + pgtest.CreateEmptyDatabase(t)} {
		requireCLIError(t, "table member cannot be loaded", "restore", damagedPath, target)
		requireCLIError(t, "a restore has not finished", "serve", target)
		mustRunCLI(t, "restore", backupPath, target)
		require.Contains(t, mustRunCLI(t, "export-sign-ins", target), "\nada,")
	}
}

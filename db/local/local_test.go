//go:build unix

package local

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
)

// newTestConfig returns a Config whose data directory has a parent with mode 0700, like a checkout in /root.
func newTestConfig(t *testing.T) Config {
	home := t.TempDir()
	require.NoError(t, os.Chmod(home, 0o700))
	return Config{DataDir: filepath.Join(home, "a data dir"), NoticeWriter: io.Discard, Ephemeral: true}
}

func mustOpen(t *testing.T, open func(context.Context, Config) (*Postgres, error), config Config) *Postgres {
	t.Helper()
	p, err := open(t.Context(), config)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, p.Close()) })
	return p
}

func queryValue(t *testing.T, p *Postgres, statement string) string {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), p.URL)
	require.NoError(t, err)
	defer conn.Close(t.Context())
	results, err := conn.PgConn().Exec(t.Context(), statement).ReadAll()
	require.NoError(t, err)
	return string(results[len(results)-1].Rows[0][0])
}

func TestDataDirectoryLifecycle(t *testing.T) {
	t.Parallel()
	config := newTestConfig(t)
	const selectWordSQL = `SELECT word FROM persisted`
	server := mustOpen(t, StartServer, config)
	queryValue(t, server, `CREATE TABLE persisted AS SELECT 'lucky' AS word; `+selectWordSQL)

	t.Run("rejects an incorrect password", func(t *testing.T) {
		invalidURL, err := url.Parse(server.URL)
		require.NoError(t, err)
		invalidURL.User = url.UserPassword(superuser, "postgres")
		_, err = pgx.Connect(t.Context(), invalidURL.String())
		require.ErrorContains(t, err, "password authentication failed")
		for _, secretPath := range []string{urlFile, clusterDir} {
			info, err := os.Stat(filepath.Join(config.DataDir, secretPath))
			require.NoError(t, err)
			require.Zero(t, info.Mode().Perm()&0o077, secretPath)
		}
	})
	t.Run("lower supports non-ASCII letters", func(t *testing.T) {
		require.Equal(t, "émile иван", queryValue(t, server, `SELECT lower('Émile Иван')`))
	})
	t.Run("rejects a second server", func(t *testing.T) {
		_, err := StartServer(t.Context(), config)
		require.ErrorIs(t, err, ErrInUse)
	})
	t.Run("a command attaches and does not stop PostgreSQL", func(t *testing.T) {
		command := mustOpen(t, AttachOrStartServer, config)
		require.Equal(t, server.URL, command.URL)
		require.NoError(t, command.Close())
		require.Equal(t, "lucky", queryValue(t, server, selectWordSQL))
	})
	t.Run("a command on a copy does not stop the original", func(t *testing.T) {
		const startTimeSQL = `SELECT pg_postmaster_start_time()`
		startTime := queryValue(t, server, `CHECKPOINT; `+startTimeSQL)
		copyConfig := newTestConfig(t)
		require.NoError(t, exec.Command("cp", "-Rp", config.DataDir, copyConfig.DataDir).Run())
		command := mustOpen(t, AttachOrStartServer, copyConfig)
		require.Equal(t, "copy", queryValue(t, command, `UPDATE persisted SET word = 'copy' RETURNING word`))
		require.NoError(t, command.Close())
		require.Equal(t, startTime, queryValue(t, server, startTimeSQL))
		require.Equal(t, "lucky", queryValue(t, server, selectWordSQL))
	})
	t.Run("restarts PostgreSQL after SIGKILL", func(t *testing.T) {
		const startTimeSQL = `SELECT pg_postmaster_start_time()`
		initialStartTime := queryValue(t, server, startTimeSQL)
		pid, err := strconv.Atoi(queryValue(t, server, `SELECT split_part(pg_read_file('postmaster.pid'), E'\n', 1)`))
		require.NoError(t, err)
		require.NoError(t, syscall.Kill(pid, syscall.SIGKILL))
		require.NoError(t, pollUntil(t.Context(), "the restart", func() (bool, error) {
			return syscall.Kill(pid, 0) != nil && canConnect(t.Context(), server.URL), nil
		}))
		require.NotEqual(t, initialStartTime, queryValue(t, server, startTimeSQL))
	})
	require.NoError(t, server.Close())
	require.False(t, canConnect(t.Context(), server.URL))

	t.Run("a server waits for a command that holds the owner lock", func(t *testing.T) {
		command := mustOpen(t, AttachOrStartServer, config)
		require.Equal(t, "lucky", queryValue(t, command, selectWordSQL))
		waitingConfig := config
		waitingConfig.NoticeWriter = callbackWriter(func() { require.NoError(t, command.Close()) })
		require.Equal(t, "lucky", queryValue(t, mustOpen(t, StartServer, waitingConfig), selectWordSQL))
	})
	t.Run("replaces an orphaned PostgreSQL process", func(t *testing.T) {
		c, err := openCluster(t.Context(), config)
		require.NoError(t, err)
		defer c.close()
		port, err := findFreePort()
		require.NoError(t, err)
		orphan, err := (&supervisor{cluster: c, port: port, url: c.buildURL(port)}).start(t.Context())
		require.NoError(t, err)
		require.Equal(t, "lucky", queryValue(t, mustOpen(t, StartServer, config), selectWordSQL))
		<-orphan.exited
	})
	t.Run("does not modify a cluster of another major version", func(t *testing.T) {
		versionPath := filepath.Join(config.DataDir, clusterDir, pgDataDir, "PG_VERSION")
		original, err := os.ReadFile(versionPath)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(versionPath, []byte("99\n"), 0o600))
		_, err = StartServer(t.Context(), config)
		require.ErrorContains(t, err, "PostgreSQL 99, which created this cluster, is not installed")

		require.NoError(t, os.WriteFile(versionPath, original, 0o600))
		require.Equal(t, "lucky", queryValue(t, mustOpen(t, StartServer, config), selectWordSQL))
	})
}

type callbackWriter func()

func (f callbackWriter) Write(p []byte) (int, error) {
	f()
	return len(p), nil
}

func TestStartPreservesUnrelatedFiles(t *testing.T) {
	t.Parallel()
	config := newTestConfig(t)
	unrelatedFile := filepath.Join(config.DataDir, clusterDir, "notes.txt")
	require.NoError(t, os.MkdirAll(filepath.Dir(unrelatedFile), 0o700))
	require.NoError(t, os.WriteFile(unrelatedFile, []byte("unrelated"), 0o600))

	_, err := StartServer(t.Context(), config)
	require.ErrorContains(t, err, "was not modified")
	remainingFiles, err := filepath.Glob(filepath.Join(config.DataDir, clusterDir, "*"))
	require.NoError(t, err)
	require.Equal(t, []string{unrelatedFile}, remainingFiles)
}

func TestDownloadReportsProgressAndRejectsChecksumMismatch(t *testing.T) {
	t.Parallel()
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "2000000")
		_, _ = w.Write(make([]byte, 2_000_000))
	}))
	defer mirror.Close()
	cacheDir := t.TempDir()
	var noticeWriter strings.Builder

	_, err := downloadBinaries(t.Context(), anyVersion, cacheDir, mirror.URL, &noticeWriter)
	require.ErrorContains(t, err, "SHA-256 mismatch")
	require.Contains(t, noticeWriter.String(), "Downloading PostgreSQL 17")
	require.Contains(t, noticeWriter.String(), " 50% of 2.0 MB")
	extractedFiles, err := filepath.Glob(filepath.Join(cacheDir, "*", "*"))
	require.NoError(t, err)
	require.Empty(t, extractedFiles)
}

func TestLoaderErrorSaysWhatToInstall(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.Symlink("/usr/bin/true", filepath.Join(dir, "initdb")))
	script := "#!/bin/sh\necho 'version GLIBC_2.36 not found' >&2\nexit 1\n"
	require.NoError(t, os.WriteFile(filepath.Join(dir, "postgres"), []byte(script), 0o700))
	for goos, expectedAdvice := range map[string]string{"linux": "glibc 2.36", "darwin": "brew install", "windows": "vc_redist"} {
		err := checkDownloadRuns(t.Context(), dir, account{}, goos)
		require.ErrorContains(t, err, expectedAdvice)
		require.ErrorContains(t, err, "GLIBC_2.36 not found")
	}
}

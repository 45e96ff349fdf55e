package local

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"
)

const pidFile = "postmaster.pid"

// readPIDFile returns the process ID and port in the cluster's pidFile, or zero values if PostgreSQL
// stopped cleanly.
func (c *cluster) readPIDFile() (pid int, port string) {
	const portLineIndex = 3
	content, _ := os.ReadFile(filepath.Join(c.dir.Name(), pgDataDir, pidFile)) // A missing file is treated as empty.
	lines := strings.Split(string(content), "\n")
	if len(lines) <= portLineIndex {
		return 0, ""
	}
	pid, _ = strconv.Atoi(strings.TrimSpace(lines[0]))
	return pid, strings.TrimSpace(lines[portLineIndex])
}

// releasePIDFile handles a pidFile that names a running server, which prevents PostgreSQL from starting.
// If that server runs in this directory, it is an orphan and is stopped: only Linux terminates a child
// with its parent. Otherwise this directory is a copy of that server's, and the copied file is removed.
func (c *cluster) releasePIDFile(ctx context.Context) error {
	_, port := c.readPIDFile()
	if port == "" {
		return nil
	}
	conn, err := pgx.Connect(ctx, c.buildURL(port))
	if err != nil {
		return nil //nolint:nilerr // PostgreSQL itself detects a stale file, and rejects that of a live process.
	}
	defer conn.Close(ctx)

	// A copy has the same password and system identifier, and data_directory may be /proc/self/fd/3 in both.
	dataDir := filepath.Join(c.dir.Name(), pgDataDir)
	probe, err := os.CreateTemp(dataDir, "probe-")
	if err != nil {
		return fmt.Errorf("create probe file: %w", err)
	}
	defer os.Remove(probe.Name())
	defer probe.Close()
	var isSameDirectory bool
	if conn.QueryRow(ctx, `SELECT size IS NOT NULL FROM pg_stat_file($1, true)`, filepath.Base(probe.Name())).Scan(&isSameDirectory) != nil {
		return nil //nolint:nilerr // The server is exiting.
	}
	if isSameDirectory {
		_ = c.requestShutdown() // It may already be exiting; launchProcess reports any conflict.
		return nil
	}
	return os.Remove(filepath.Join(dataDir, pidFile))
}

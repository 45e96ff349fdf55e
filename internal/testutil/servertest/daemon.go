package servertest

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// FindProgram returns the path of an installed program, or calls SkipMissingDependency. It also searches
// /usr/sbin, which is not on an ordinary user's PATH.
func FindProgram(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		path, err = exec.LookPath(filepath.Join("/usr/sbin", name))
	}
	if err != nil {
		SkipMissingDependency(t, name+" is not installed")
	}
	return path
}

// StartDaemon runs command until the test ends, and waits until it accepts TCP connections at address.
func StartDaemon(t testing.TB, command *exec.Cmd, address string) {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "daemon.log"))
	require.NoError(t, err)
	defer log.Close()
	command.Stdout, command.Stderr = log, log
	require.NoError(t, command.Start())
	t.Cleanup(func() {
		// Both errors only report that the process has exited.
		_ = command.Process.Kill()
		_ = command.Wait()
		if output, err := os.ReadFile(log.Name()); err == nil && t.Failed() {
			t.Logf("%s printed:\n%s", command.Path, output)
		}
	})
	require.Eventually(t, func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	}, time.Minute, 10*time.Millisecond, "%s did not listen on %s", command.Path, address)
}

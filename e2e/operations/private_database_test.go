//go:build unix

package operations_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

func TestPrivateDatabaseSurvivesSIGKILL(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "data")
	first := fixture.StartProcess(t, "--data-dir="+dir, "--sandbox")
	first.SetClock("2030-01-02T03:04:05Z")

	_, err := first.RunCommand("serve")
	require.ErrorContains(t, err, "--data-dir "+dir+": in use by another Luckyday server")

	first.Kill()
	second := first.Restart()
	require.Equal(t, "2030-01-02T03:04:05Z", second.NewAdminClient().MustExecute(`{ site { now } }`).Get("site.now").String())
	second.Stop()
	require.NoFileExists(t, filepath.Join(dir, "postgres", "data", "postmaster.pid"))
}

func TestNonRootUserCanServeWithoutFlags(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 {
		t.Skip("every other test already runs as a non-root user")
	}
	const nobody = 65534
	home, err := os.MkdirTemp("/tmp", "luckyday-home-")
	require.NoError(t, err)
	t.Cleanup(func() { os.RemoveAll(home) })
	require.NoError(t, os.Chown(home, nobody, nobody))
	require.NoError(t, exec.Command("install", fixture.GetBinaryPath(t), filepath.Join(home, "luckyday")).Run())

	command := exec.Command(filepath.Join(home, "luckyday"))
	command.Dir = home
	command.Env = []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "LUCKYDAY_LISTEN=127.0.0.1:0"}
	command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	server := fixture.StartCommand(t, command)
	require.Equal(t, 200, getStatusCode(t, server.URL+"/readyz"))
	require.DirExists(t, filepath.Join(home, "luckyday-data", "postgres"))
}

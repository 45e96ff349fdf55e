package local

import (
	"context"
	"os"
	"os/exec"
	"syscall"
)

// account is the OS user that runs the PostgreSQL binaries. On Windows it is always the current user.
type account struct{}

func selectAccount(string) (account, error) { return account{}, nil }

func (account) takeOwnership(string) error           { return nil }
func (account) passDirectory(*exec.Cmd, *os.File)    {}
func (account) getDirectoryPath(dir *os.File) string { return dir.Name() }
func (account) getCacheDir() (string, error)         { return getUserCacheDir() }

func (account) newCommand(ctx context.Context, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, program, args...)
	command.Env = append(os.Environ(), "LC_ALL=C")
	// In its own process group, PostgreSQL does not receive the console's Ctrl-C, and outlives
	// in-flight requests.
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	return command
}

//go:build unix

package local

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
)

// account is the OS user that runs the PostgreSQL binaries. credential is nil for the current user,
// and is set when the current user is root, which PostgreSQL rejects.
type account struct{ credential *syscall.Credential }

// selectAccount returns the account for the cluster at clusterPath. For root it prefers the cluster's
// owner, so that root can operate on any user's data directory.
func selectAccount(clusterPath string) (account, error) {
	if os.Geteuid() != 0 {
		return account{}, nil
	}
	info, err := os.Stat(clusterPath)
	if err != nil {
		return findUnprivilegedAccount()
	}
	if owner := info.Sys().(*syscall.Stat_t); owner.Uid != 0 {
		return account{&syscall.Credential{Uid: owner.Uid, Gid: owner.Gid}}, nil
	}
	// The directory is owned by root, for example because root copied it.
	a, err := findUnprivilegedAccount()
	if err != nil {
		return a, err
	}
	return a, a.takeOwnership(clusterPath)
}

func findUnprivilegedAccount() (account, error) {
	for _, name := range []string{"postgres", "nobody"} {
		systemUser, err := user.Lookup(name)
		if err != nil {
			continue
		}
		uid, uidErr := strconv.Atoi(systemUser.Uid)
		gid, gidErr := strconv.Atoi(systemUser.Gid)
		return account{&syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}}, errors.Join(uidErr, gidErr)
	}
	return account{}, errors.New(`PostgreSQL cannot run as root, and there is no user "postgres" or "nobody": run Luckyday as another user`)
}

// takeOwnership recursively changes the owner of dir to the account.
func (a account) takeOwnership(dir string) error {
	if a.credential == nil {
		return nil
	}
	return filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return os.Lchown(path, int(a.credential.Uid), int(a.credential.Gid))
	})
}

func (a account) newCommand(ctx context.Context, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, program, args...)
	command.Dir = "/"
	// The parent's environment contains secrets, and PostgreSQL's error messages are matched in English.
	command.Env = []string{"LC_ALL=C", "PATH=" + os.Getenv("PATH"), "LD_LIBRARY_PATH=" + os.Getenv("LD_LIBRARY_PATH")}
	// In its own process group, PostgreSQL does not receive the terminal's SIGINT, and outlives
	// in-flight requests.
	command.SysProcAttr = &syscall.SysProcAttr{Credential: a.credential, Setpgid: true}
	setParentDeathSignal(command.SysProcAttr)
	return command
}

// passDirectory passes the open directory dir to command as file descriptor 3.
func (a account) passDirectory(command *exec.Cmd, dir *os.File) { command.ExtraFiles = []*os.File{dir} }

// getDirectoryPath returns the path at which the account can access dir after passDirectory. Access
// through the file descriptor needs no search permission on parent directories, such as /root, so
// their permissions need not change.
func (a account) getDirectoryPath(dir *os.File) string {
	if a.credential != nil && runtime.GOOS == "linux" {
		return "/proc/self/fd/3"
	}
	return dir.Name()
}

// getCacheDir returns the directory for downloaded binaries. Other accounts cannot read root's home.
func (a account) getCacheDir() (string, error) {
	if a.credential != nil {
		return "/var/cache/luckyday", nil
	}
	return getUserCacheDir()
}

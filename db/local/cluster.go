package local

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const (
	superuser = "luckyday"
	// passwordFile and pgDataDir are inside clusterDir. One rename creates both, so both exist or neither does.
	passwordFile = "password"
	pgDataDir    = "data"
)

// cluster is an initialised database directory, with the binaries and the account that run it.
type cluster struct {
	Config
	dir      *os.File
	binDir   string
	account  account
	password string
}

func openCluster(ctx context.Context, config Config) (*cluster, error) {
	path, err := filepath.Abs(filepath.Join(config.DataDir, clusterDir))
	if err != nil {
		return nil, fmt.Errorf("resolve cluster path: %w", err)
	}
	c := &cluster{Config: config}
	if c.account, err = selectAccount(path); err != nil {
		return nil, fmt.Errorf("select the account for %s: %w", path, err)
	}
	if !HasCluster(config.DataDir) {
		if err := c.initialise(ctx, path); err != nil {
			return nil, err
		}
	}
	majorVersion, err := os.ReadFile(filepath.Join(path, pgDataDir, "PG_VERSION"))
	if err != nil {
		return nil, fmt.Errorf("%s contains no database that Luckyday can open, and was not modified: %w", path, err)
	}
	password, err := os.ReadFile(filepath.Join(path, passwordFile))
	if err != nil {
		return nil, fmt.Errorf("read cluster password: %w", err)
	}
	c.password = string(password)
	if c.binDir, err = findBinaries(ctx, strings.TrimSpace(string(majorVersion)), c.account, config.NoticeWriter); err != nil {
		return nil, err
	}
	if c.dir, err = os.Open(path); err != nil {
		return nil, fmt.Errorf("open cluster directory: %w", err)
	}
	return c, nil
}

func (c *cluster) close() error { return c.dir.Close() }

// initialise creates the cluster in a staging directory and renames it to path, so that an interrupted
// first start leaves no partial cluster at path.
func (c *cluster) initialise(ctx context.Context, path string) (err error) {
	if c.binDir, err = findBinaries(ctx, anyVersion, c.account, c.NoticeWriter); err != nil {
		return err
	}
	fmt.Fprintf(c.NoticeWriter, "Creating a new database in %s\n", filepath.Dir(path))
	stagingDir, err := os.MkdirTemp(filepath.Dir(path), "unfinished-")
	if err != nil {
		return fmt.Errorf("create staging directory: %w", err)
	}
	defer os.RemoveAll(stagingDir)
	if err := writeFileSync(filepath.Join(stagingDir, passwordFile), rand.Text()); err != nil {
		return fmt.Errorf("write cluster password: %w", err)
	}
	if err := c.account.takeOwnership(stagingDir); err != nil {
		return fmt.Errorf("change the owner of the staging directory: %w", err)
	}
	if c.dir, err = os.Open(stagingDir); err != nil {
		return fmt.Errorf("open staging directory: %w", err)
	}
	err = c.runInitdb(ctx)
	c.dir.Close() // Windows cannot rename an open directory.
	if err != nil {
		return err
	}
	return os.Rename(stagingDir, path)
}

// localeOptions are the initdb flags that give lower() Unicode support, which name searches require,
// in order of preference. All collate by byte value, so an OS upgrade cannot change an index's order.
// The first requires PostgreSQL 17; initdb rejects an unsupported option before it writes any file.
var localeOptions = [][]string{
	{"--locale-provider", "builtin", "--builtin-locale", "C.UTF-8"},
	{"--lc-ctype", "C.UTF-8"},
	{"--lc-ctype", "en_US.UTF-8"},
	{"--lc-ctype", "C"},
}

func (c *cluster) runInitdb(ctx context.Context) (err error) {
	args := []string{
		"--username", superuser, "--pwfile", c.getFilePath(passwordFile), "--auth", "scram-sha-256", "--encoding", "UTF8", "--locale", "C", "--data-checksums",
	}
	if c.Ephemeral {
		args = append(args, "--no-sync")
	}
	var output []byte
	for _, localeFlags := range localeOptions {
		if output, err = c.newCommand(ctx, "initdb", append(args, localeFlags...)...).CombinedOutput(); err == nil {
			return nil
		}
	}
	return fmt.Errorf("initdb: %w\n%s", err, output)
}

func writeFileSync(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL|os.O_SYNC, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = file.WriteString(text)
	return err
}

// getFilePath returns the path at which the cluster's account can access the named file.
func (c *cluster) getFilePath(name string) string {
	return filepath.Join(c.account.getDirectoryPath(c.dir), name)
}

func (c *cluster) newCommand(ctx context.Context, program string, args ...string) *exec.Cmd {
	command := c.account.newCommand(ctx, filepath.Join(c.binDir, program), append([]string{"-D", c.getFilePath(pgDataDir)}, args...)...)
	c.account.passDirectory(command, c.dir)
	return command
}

func (c *cluster) buildURL(port string) string {
	return "postgres://" + superuser + ":" + c.password + "@127.0.0.1:" + port + "/postgres?sslmode=disable"
}

// requestShutdown starts a fast shutdown, which rolls back open transactions. It does not wait for the exit.
func (c *cluster) requestShutdown() error {
	output, err := c.newCommand(context.Background(), "pg_ctl", "stop", "--mode", "fast", "--no-wait").CombinedOutput()
	if err != nil {
		return fmt.Errorf("pg_ctl stop: %w\n%s", err, output)
	}
	return nil
}

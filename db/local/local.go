// Package local runs a private PostgreSQL server in a data directory. The server listens on loopback
// and requires a random password that only the directory's owner can read. The package never deletes
// or reinitialises existing data.
package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/jackc/pgx/v5"
)

// The entries of a data directory.
const (
	clusterDir = "postgres"
	logFile    = "postgres.log"
	// urlFile exists while a Luckyday server runs, so that CLI commands can connect to its PostgreSQL.
	urlFile = "database-url"
	// serverLockFile excludes a second Luckyday server. ownerLockFile is held by the process that runs
	// PostgreSQL, which may be a CLI command. The OS releases both locks when their process exits.
	serverLockFile = "server.lock"
	ownerLockFile  = "owner.lock"
)

const (
	pollInterval = 25 * time.Millisecond
	// pollTimeout bounds every wait. Crash recovery may replay a long WAL on a slow disk.
	pollTimeout = 10 * time.Minute
)

// ErrInUse means that another Luckyday server holds the data directory's server lock.
var ErrInUse = errors.New("in use by another Luckyday server")

// Config configures a private PostgreSQL server.
type Config struct {
	DataDir string
	// NoticeWriter receives messages about slow or unusual operations, such as a download.
	NoticeWriter io.Writer
	// Ephemeral disables crash safety for speed, and raises max_connections. It is for tests and demos.
	Ephemeral bool
}

// Postgres is a running PostgreSQL server, owned by this process or by another.
type Postgres struct {
	// URL includes the password.
	URL string

	cleanups []func() error
}

// StartServer starts PostgreSQL for a Luckyday server, and publishes its URL for AttachOrStartServer.
// It returns ErrInUse if another Luckyday server uses the data directory.
func StartServer(ctx context.Context, config Config) (*Postgres, error) {
	return openDataDir(ctx, config, func(ctx context.Context, p *Postgres) error {
		if acquired, err := p.tryLockFile(config, serverLockFile); err != nil || !acquired {
			return cmp.Or(err, ErrInUse)
		}
		err := waitForDataDir(ctx, config, func() (bool, error) { return p.tryLockFile(config, ownerLockFile) })
		if err != nil {
			return err
		}
		if err := p.start(ctx, config); err != nil {
			return err
		}
		urlPath := filepath.Join(config.DataDir, urlFile)
		p.cleanups = append(p.cleanups, func() error { return os.Remove(urlPath) })
		return os.WriteFile(urlPath, []byte(p.URL), 0o600)
	})
}

// AttachOrStartServer returns the PostgreSQL of the running Luckyday server, or starts one if there is
// none. It is for CLI commands.
func AttachOrStartServer(ctx context.Context, config Config) (*Postgres, error) {
	return openDataDir(ctx, config, func(ctx context.Context, p *Postgres) error {
		return waitForDataDir(ctx, config, func() (bool, error) {
			if acquired, err := p.tryLockFile(config, ownerLockFile); err != nil {
				return false, err
			} else if acquired {
				return true, p.start(ctx, config)
			}
			publishedURL, err := os.ReadFile(filepath.Join(config.DataDir, urlFile))
			if errors.Is(err, fs.ErrNotExist) {
				return false, nil
			}
			p.URL = string(publishedURL)
			return err == nil && len(publishedURL) > 0 && canConnect(ctx, p.URL), err
		})
	})
}

// HasCluster reports whether dataDir contains a database cluster.
func HasCluster(dataDir string) bool {
	_, err := os.Lstat(filepath.Join(dataDir, clusterDir))
	return !errors.Is(err, fs.ErrNotExist)
}

// Close stops PostgreSQL if this process started it, and releases the data directory's locks.
func (p *Postgres) Close() (err error) {
	for i := len(p.cleanups) - 1; i >= 0; i-- {
		err = errors.Join(err, p.cleanups[i]())
	}
	p.cleanups = nil
	return err
}

func openDataDir(ctx context.Context, config Config, acquire func(context.Context, *Postgres) error) (*Postgres, error) {
	if err := os.MkdirAll(config.DataDir, 0o700); err != nil {
		return nil, fmt.Errorf("create data directory: %w", err)
	}
	p := &Postgres{}
	if err := acquire(ctx, p); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

func (p *Postgres) tryLockFile(config Config, name string) (bool, error) {
	lock := flock.New(filepath.Join(config.DataDir, name))
	acquired, err := lock.TryLock()
	if acquired {
		p.cleanups = append(p.cleanups, lock.Close)
	}
	if err != nil {
		return acquired, fmt.Errorf("lock %s: %w", name, err)
	}
	return acquired, nil
}

func (p *Postgres) start(ctx context.Context, config Config) error {
	// A killed server leaves a stale urlFile.
	if err := os.Remove(filepath.Join(config.DataDir, urlFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("remove stale URL file: %w", err)
	}
	cluster, err := openCluster(ctx, config)
	if err != nil {
		return err
	}
	p.cleanups = append(p.cleanups, cluster.close)
	clusterSupervisor, err := startSupervisor(ctx, cluster)
	if err != nil {
		return err
	}
	p.URL = clusterSupervisor.url
	p.cleanups = append(p.cleanups, clusterSupervisor.stop)
	return nil
}

func waitForDataDir(ctx context.Context, config Config, tryAcquire func() (bool, error)) error {
	if done, err := tryAcquire(); done || err != nil {
		return err
	}
	fmt.Fprintf(config.NoticeWriter, "Waiting for another Luckyday command that is using %s\n", config.DataDir)
	return pollUntil(ctx, "the other command", tryAcquire)
}

func pollUntil(ctx context.Context, description string, condition func() (done bool, err error)) error {
	ctx, cancel := context.WithTimeoutCause(ctx, pollTimeout, fmt.Errorf("timed out waiting for %s after %s", description, pollTimeout))
	defer cancel()
	for {
		if done, err := condition(); done || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pollInterval):
		}
	}
}

func canConnect(ctx context.Context, url string) bool {
	conn, err := pgx.Connect(ctx, url)
	return err == nil && conn.Close(ctx) == nil
}

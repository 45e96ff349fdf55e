package db

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/jackc/pgx/v5"
)

// instanceApplicationName identifies, in pg_stat_activity, the connections that are bound to an epoch.
const instanceApplicationName = "luckyday instance"

// Errors for a connection to a database whose epoch has changed since BindToEpoch.
var (
	ErrRestored  = errors.New("the database was restored from a backup after this process started: restart the process")
	ErrRecovered = errors.New("the database went through a restart, a failover or a recovery, and may have lost commits")
)

// epoch identifies a period in which the database has lost no commit. Cached data and unrevealed seeds
// are valid only in the epoch that produced them.
type epoch struct {
	// restoreID changes on every restore: Luckyday's stores a new site.epoch, and pg_restore, which
	// preserves that column, changes the table's OID or the cluster's system identifier.
	restoreID string
	// continuityToken changes on every recovery, which empties the table site_continuity, and on every start of
	// PostgreSQL: the files of a stopped server may have been rolled back, and nothing in them would show it.
	continuityToken string
}

func (e epoch) String() string { return e.restoreID + e.continuityToken }

// LoadEpoch returns the epoch of the site, which must exist. It starts a new one if the database cannot
// be shown to be continuous.
func (d *DB) LoadEpoch(ctx context.Context) (string, error) {
	conn, err := d.Acquire(ctx)
	if err != nil {
		return "", fmt.Errorf("acquire connection: %w", err)
	}
	defer conn.Release()
	current, err := loadEpoch(ctx, conn.Conn())
	return current.String(), err
}

func loadEpoch(ctx context.Context, conn *pgx.Conn) (current epoch, err error) {
	if _, err := conn.Exec(ctx, `INSERT INTO site_continuity (token) SELECT $1::text WHERE NOT EXISTS (SELECT FROM site_continuity) ON CONFLICT DO NOTHING`,
		pgx.QueryExecModeExec, rand.Text()[:8]); err != nil {
		return current, fmt.Errorf("check the database's continuity: %w", err)
	}
	if err := conn.QueryRow(ctx, `
		SELECT epoch || left(md5('site'::regclass::oid || ' ' || (pg_control_system()).system_identifier), 6),
			left(md5(token || extract(epoch FROM pg_postmaster_start_time())), 10)
		FROM site, site_continuity`, pgx.QueryExecModeExec).Scan(&current.restoreID, &current.continuityToken); err != nil {
		return current, fmt.Errorf("load site epoch: %w", err)
	}
	return current, nil
}

// epochFence rejects connections to a database whose epoch differs from epoch.
type epochFence struct {
	epoch      string
	onChange   func(error)
	reportOnce sync.Once
}

// BindToEpoch restricts the pool to a database with the given epoch. A restore is rejected while any
// of the pool's connections is open, and each new connection checks the epoch first, so an instance
// cannot continue with stale cached state. The first mismatch calls onChange with ErrRestored or
// ErrRecovered.
func (d *DB) BindToEpoch(ctx context.Context, epoch string, onChange func(error)) error {
	boundFence := &epochFence{epoch: epoch, onChange: onChange}
	d.epochFence.Store(boundFence)
	var err error
	for _, conn := range d.AcquireAllIdle(ctx) {
		err = errors.Join(err, boundFence.checkConnection(ctx, conn.Conn()))
		conn.Release()
	}
	return err
}

func (f *epochFence) checkConnection(ctx context.Context, conn *pgx.Conn) error {
	if f == nil {
		return nil
	}
	// The name is set first, so a restore, which locks the site table, either observes it or commits its
	// new epoch before the read.
	if _, err := conn.Exec(ctx, `SET application_name = '`+instanceApplicationName+`'`); err != nil {
		return fmt.Errorf("set application_name: %w", err)
	}
	current, err := loadEpoch(ctx, conn)
	if err != nil || current.String() == f.epoch {
		return err
	}
	if err = ErrRecovered; !strings.HasPrefix(f.epoch, current.restoreID) {
		err = ErrRestored
	}
	f.reportOnce.Do(func() { f.onChange(err) })
	return err
}

// HasConnectedInstances reports whether any process that called BindToEpoch is connected to the database.
func HasConnectedInstances(ctx context.Context, tx *Tx) (connected bool, err error) {
	tx.Queue(`SELECT pg_stat_clear_snapshot()`)
	err = tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND application_name = $1)`,
		instanceApplicationName).Scan(&connected)
	if err != nil {
		return false, fmt.Errorf("query connected instances: %w", err)
	}
	return connected, nil
}

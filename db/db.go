// Package db connects to PostgreSQL, the source of truth, and runs transactions and migrations.
package db

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"
	"golang.org/x/sync/singleflight"
)

// MinPostgresVersion is the lowest PostgreSQL major version that the schema supports.
const MinPostgresVersion = 15

const (
	defaultMaxConnections = 20
	// reservedConnections are outside the main pool: one for CheckWritable, and one for the outbox's LISTEN.
	reservedConnections   = 2
	defaultConnectTimeout = 5 * time.Second
)

// Querier is the interface common to DB and Tx: prepared pgx statements for static SQL, and bun's
// query builders for models and dynamic SQL.
type Querier interface {
	Exec(ctx context.Context, query string, args ...any) (pgconn.CommandTag, error)
	Query(ctx context.Context, query string, args ...any) (pgx.Rows, error)
	QueryRow(ctx context.Context, query string, args ...any) pgx.Row

	NewSelect() *bun.SelectQuery
	NewInsert() *bun.InsertQuery
	NewUpdate() *bun.UpdateQuery
	NewDelete() *bun.DeleteQuery
}

// DB is a connection pool shared by pgx and bun.
type DB struct {
	*pgxpool.Pool
	queryBuilder
	// Budgets must not be modified.
	Budgets map[Workload]*Budget

	readinessPool   *pgxpool.Pool
	readinessChecks singleflight.Group
	epochFence      atomic.Pointer[epochFence]
}

// Options adapt the connections to a command. The zero value suits a server.
type Options struct {
	// DisableTimeouts overrides the statement, lock, transaction and idle timeouts that the server sets.
	DisableTimeouts bool
	// AllowReadOnly accepts a standby. Otherwise the first host of the URL that accepts writes is used.
	AllowReadOnly bool
}

// Open is OpenWithOptions with the zero Options.
func Open(ctx context.Context, url string) (*DB, error) { return OpenWithOptions(ctx, url, Options{}) }

// OpenWithOptions connects to the database at url. The pool_max_conns parameter of url limits the
// connections, including reservedConnections, and defaults to defaultMaxConnections.
func OpenWithOptions(ctx context.Context, url string, options Options) (*DB, error) {
	d := &DB{}
	config, err := d.newPoolConfig(url, options)
	if err != nil {
		return nil, err
	}
	if err := checkSessionPooling(ctx, &config.ConnConfig.Config); err != nil {
		return nil, fmt.Errorf("connect to PostgreSQL: %w", err)
	}
	readinessConfig := config.Copy()
	readinessConfig.MaxConns, readinessConfig.MinConns, readinessConfig.MinIdleConns = 1, 0, 0
	if d.readinessPool, err = pgxpool.NewWithConfig(ctx, readinessConfig); err != nil {
		return nil, fmt.Errorf("create readiness pool: %w", err)
	}
	d.Budgets = newBudgets(config.MaxConns)
	config.ConnConfig.Tracer = budgetTracer{d.Budgets}
	if d.Pool, err = pgxpool.NewWithConfig(ctx, config); err != nil {
		d.readinessPool.Close()
		return nil, fmt.Errorf("create connection pool: %w", err)
	}
	sqlDB := stdlib.OpenDBFromPool(d.Pool)
	d.queryBuilder = queryBuilder{orm: bun.NewDB(sqlDB, pgdialect.New(), bun.WithDiscardUnknownColumns()), conn: unpreparedConn{sqlDB}}
	return d, nil
}

func (d *DB) newPoolConfig(url string, options Options) (*pgxpool.Config, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		// The parse error is discarded because it may contain the password.
		return nil, errors.New("expected postgres://user:password@host:port/database, with special characters percent-encoded")
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = defaultMaxConnections
	}
	config.MaxConns = max(config.MaxConns-reservedConnections, 1)
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = defaultConnectTimeout
	}
	config.ConnConfig.ValidateConnect = newServerValidator(options, config.ConnConfig.ValidateConnect)
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		if err := configureSession(ctx, conn.PgConn(), options); err != nil {
			return err
		}
		return d.epochFence.Load().checkConnection(ctx, conn)
	}
	if !options.AllowReadOnly {
		// A connection to a demoted primary is discarded, so that its replacement selects a host again.
		config.PrepareConn = func(_ context.Context, conn *pgx.Conn) (bool, error) { return !isReadOnly(conn.PgConn()), nil }
	}
	return config, nil
}

// Close waits until all acquired connections are released, then closes the pools.
func (d *DB) Close() {
	_ = d.orm.Close() // bun borrows all of its connections from the pool.
	d.Pool.Close()
	d.readinessPool.Close()
}

package db

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

const rollbackTimeout = 5 * time.Second

// ErrCommitUnknown means that the connection failed during COMMIT. The transaction may have committed,
// so it is not safe to retry unless it is idempotent.
var ErrCommitUnknown = errors.New("the outcome of the commit is unknown")

// Tx is a transaction. It is not safe for concurrent use. Statements execute in call order, whether
// they are queued, sent through pgx or built with bun.
type Tx struct {
	queryBuilder
	conn             *pgx.Conn
	queued           pgx.Batch
	flushErr         error
	afterCommitHooks []func()
}

// RunTx calls fn in a read-committed transaction, and commits unless fn returns an error.
func (d *DB) RunTx(ctx context.Context, fn func(*Tx) error) error {
	return d.runTxWithHooks(ctx, "BEGIN", fn)
}

// RunSnapshotTx calls fn in a read-only, repeatable-read transaction, so all of its statements see the
// same snapshot.
func (d *DB) RunSnapshotTx(ctx context.Context, fn func(*Tx) error) error {
	return d.runTxWithHooks(ctx, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", fn)
}

// RunTxWithResult is RunTx for an fn that returns a result. On error, it returns the zero value of T.
func RunTxWithResult[T any](ctx context.Context, d *DB, fn func(*Tx) (T, error)) (T, error) {
	var result, zero T
	err := d.RunTx(ctx, func(tx *Tx) (err error) {
		result, err = fn(tx)
		return err
	})
	if err != nil {
		return zero, err
	}
	return result, nil
}

func (d *DB) runTxWithHooks(ctx context.Context, beginSQL string, fn func(*Tx) error) error {
	tx := &Tx{}
	if err := tx.execute(ctx, d, beginSQL, fn); err != nil {
		return err
	}
	for _, hook := range tx.afterCommitHooks {
		hook()
	}
	return nil
}

func (t *Tx) execute(ctx context.Context, d *DB, beginSQL string, fn func(*Tx) error) error {
	sqlConn, err := d.orm.DB.Conn(ctx)
	if err != nil {
		return fmt.Errorf("acquire connection: %w", err)
	}
	defer sqlConn.Close()
	// The pgx connection remains acquired until sqlConn is closed.
	if err := sqlConn.Raw(func(driverConn any) error {
		t.conn = driverConn.(*stdlib.Conn).Conn()
		return nil
	}); err != nil {
		return err
	}
	defer t.rollBackIfOpen(ctx)

	t.queryBuilder = queryBuilder{orm: d.orm, conn: flushingConn{t, unpreparedConn{sqlConn}}}
	t.Queue(beginSQL)
	if err := fn(t); err != nil {
		// The failure of a queued statement is the root cause of any later error.
		return cmp.Or(t.flushErr, err)
	}
	return t.commit(ctx)
}

func (t *Tx) commit(ctx context.Context) error {
	if t.flushErr != nil {
		return t.flushErr
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	rolledBack := false
	t.Queue("COMMIT").Exec(func(tag pgconn.CommandTag) error {
		rolledBack = tag.String() == "ROLLBACK"
		return nil
	})
	err := t.Flush(ctx)
	if rolledBack {
		return pgx.ErrTxCommitRollback
	}
	if err != nil && t.conn.IsClosed() && !pgconn.SafeToRetry(err) {
		return fmt.Errorf("%w: %w", ErrCommitUnknown, err)
	}
	return err
}

func (t *Tx) rollBackIfOpen(ctx context.Context) {
	if t.conn.IsClosed() || t.conn.PgConn().TxStatus() == 'I' {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), rollbackTimeout)
	defer cancel()
	// If ROLLBACK fails, the pool discards the connection, which also rolls back.
	_, _ = t.conn.Exec(ctx, "ROLLBACK")
}

// Queue buffers a statement until the next Flush, direct statement or commit, so that several
// statements share one round trip. Call Flush if the statement's result determines whether to commit.
func (t *Tx) Queue(query string, args ...any) *pgx.QueuedQuery {
	return t.queued.Queue(query, args...)
}

// Flush sends the queued statements and runs their callbacks. After a failure, every later call
// returns the same error and the transaction cannot commit.
func (t *Tx) Flush(ctx context.Context) error {
	if t.flushErr == nil && t.queued.Len() > 0 {
		batch := t.queued
		t.queued = pgx.Batch{}
		t.flushErr = t.conn.SendBatch(ctx, &batch).Close()
	}
	return t.flushErr
}

// AfterCommit registers hook to run if and when the transaction commits. A crash may skip hook, so use
// it for best-effort notifications; required side effects go through the outbox.
func (t *Tx) AfterCommit(hook func()) { t.afterCommitHooks = append(t.afterCommitHooks, hook) }

// Exec flushes the queued statements, then executes query as a prepared statement.
func (t *Tx) Exec(ctx context.Context, query string, args ...any) (pgconn.CommandTag, error) {
	if err := t.Flush(ctx); err != nil {
		return pgconn.CommandTag{}, err
	}
	return t.conn.Exec(ctx, query, args...)
}

// Query flushes the queued statements, then executes query as a prepared statement and returns its rows.
func (t *Tx) Query(ctx context.Context, query string, args ...any) (pgx.Rows, error) {
	if err := t.Flush(ctx); err != nil {
		return nil, err
	}
	return t.conn.Query(ctx, query, args...)
}

// QueryRow is Query for at most one row.
func (t *Tx) QueryRow(ctx context.Context, query string, args ...any) pgx.Row {
	if err := t.Flush(ctx); err != nil {
		return errorRow{err}
	}
	return t.conn.QueryRow(ctx, query, args...)
}

// Conn flushes the queued statements and returns the underlying connection, for COPY.
func (t *Tx) Conn(ctx context.Context) (*pgx.Conn, error) { return t.conn, t.Flush(ctx) }

type errorRow struct{ err error }

func (r errorRow) Scan(...any) error { return r.err }

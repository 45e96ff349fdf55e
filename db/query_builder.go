package db

import (
	"context"
	"database/sql"

	"github.com/jackc/pgx/v5"
	"github.com/uptrace/bun"
)

// queryBuilder creates bun queries that run on conn, which is a pool or a transaction.
type queryBuilder struct {
	orm  *bun.DB
	conn bun.IConn
}

func (b queryBuilder) NewSelect() *bun.SelectQuery { return b.orm.NewSelect().Conn(b.conn) }
func (b queryBuilder) NewInsert() *bun.InsertQuery { return b.orm.NewInsert().Conn(b.conn) }
func (b queryBuilder) NewUpdate() *bun.UpdateQuery { return b.orm.NewUpdate().Conn(b.conn) }
func (b queryBuilder) NewDelete() *bun.DeleteQuery { return b.orm.NewDelete().Conn(b.conn) }

// unpreparedConn bypasses pgx's statement cache. bun interpolates arguments into the SQL, so each
// statement would be prepared, executed once, and evict a reusable statement.
type unpreparedConn struct{ conn bun.IConn }

func (c unpreparedConn) QueryContext(ctx context.Context, query string, _ ...any) (*sql.Rows, error) {
	return c.conn.QueryContext(ctx, query, pgx.QueryExecModeExec)
}

func (c unpreparedConn) QueryRowContext(ctx context.Context, query string, _ ...any) *sql.Row {
	return c.conn.QueryRowContext(ctx, query, pgx.QueryExecModeExec)
}

func (c unpreparedConn) ExecContext(ctx context.Context, query string, _ ...any) (sql.Result, error) {
	return c.conn.ExecContext(ctx, query, pgx.QueryExecModeExec)
}

// flushingConn flushes the statements queued on tx before it executes a bun statement, which preserves
// statement order.
type flushingConn struct {
	tx   *Tx
	conn unpreparedConn
}

func (c flushingConn) QueryContext(ctx context.Context, query string, _ ...any) (*sql.Rows, error) {
	if err := c.tx.Flush(ctx); err != nil {
		return nil, err
	}
	return c.conn.QueryContext(ctx, query)
}

func (c flushingConn) QueryRowContext(ctx context.Context, query string, _ ...any) *sql.Row {
	// A sql.Row cannot be constructed with an error. tx stores the flush error and will not commit.
	_ = c.tx.Flush(ctx)
	return c.conn.QueryRowContext(ctx, query)
}

func (c flushingConn) ExecContext(ctx context.Context, query string, _ ...any) (sql.Result, error) {
	if err := c.tx.Flush(ctx); err != nil {
		return nil, err
	}
	return c.conn.ExecContext(ctx, query)
}

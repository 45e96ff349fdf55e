package db

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

// sessionSettingsSQL overrides the server, database and role defaults that statements depend on. They
// are not startup parameters, because PgBouncer rejects most of those.
//
// Row locks serialize writers, which only read committed supports without retries. JIT compilation
// takes longer than any of this program's statements takes to execute. The TCP settings close the
// connection of an unreachable client, and release its locks, after 25 s instead of two hours.
//
// client_encoding is never set: a site in a non-UTF8 database holds UTF-8 bytes that were stored
// without conversion, and must be read in the same way.
const sessionSettingsSQL = `SET default_transaction_isolation = 'read committed'; SET jit = off;
	SET TimeZone = 'UTC'; SET DateStyle = ISO; SET IntervalStyle = postgres; SET extra_float_digits = 3;
	SET standard_conforming_strings = on; SET bytea_output = hex;
	SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3; SET tcp_user_timeout = '25s'`

// disableTimeoutsSQL goes through pg_settings because transaction_timeout exists only from PostgreSQL 17.
const disableTimeoutsSQL = `SELECT set_config(name, '0', false) FROM pg_settings WHERE name IN
	('statement_timeout', 'lock_timeout', 'transaction_timeout', 'idle_in_transaction_session_timeout', 'idle_session_timeout')`

var (
	errReadOnly        = errors.New("the server is read-only: name the primary, or list every node as in postgres://host1,host2/database")
	errPoolerExhausted = errors.New("the first statement got no reply: if a connection pooler has no free server connection, " +
		"raise its pool size or lower pool_max_conns")
	errTransactionPooling = errors.New("the connection pooler is in transaction or statement mode, which loses prepared statements, " +
		"session settings and LISTEN: use its session mode, or connect to PostgreSQL directly")
)

// newServerValidator returns the check that pgx applies to each host of the URL until one passes. It
// runs within connect_timeout.
func newServerValidator(options Options, validateTargetSession pgconn.ValidateConnectFunc) pgconn.ValidateConnectFunc {
	return func(ctx context.Context, conn *pgconn.PgConn) error {
		version := conn.ParameterStatus("server_version")
		major, _, _ := strings.Cut(version, ".")
		if majorNumber, err := strconv.Atoi(major); err == nil && majorNumber < MinPostgresVersion {
			return fmt.Errorf("server version %s is unsupported: Luckyday requires PostgreSQL %d or later", version, MinPostgresVersion)
		}
		readOnly, err := queryText(ctx, conn, `SHOW transaction_read_only`)
		switch {
		case pgconn.Timeout(err):
			// PgBouncer accepts the login, and then queues the first statement.
			return errPoolerExhausted
		case err != nil:
			return err
		case readOnly == "on" && !options.AllowReadOnly:
			return errReadOnly
		case validateTargetSession != nil:
			return validateTargetSession(ctx, conn)
		}
		return nil
	}
}

// isReadOnly reports, without a round trip, whether the server has made conn read-only.
func isReadOnly(conn *pgconn.PgConn) bool {
	return conn.ParameterStatus("default_transaction_read_only") == "on"
}

func configureSession(ctx context.Context, conn *pgconn.PgConn, options Options) error {
	script := sessionSettingsSQL
	if options.DisableTimeouts {
		// tcp_user_timeout also closes the connection of a client that reads slowly, such as a backup to a pipe.
		script += "; SET tcp_user_timeout = 0; " + disableTimeoutsSQL
	}
	if err := conn.Exec(ctx, script).Close(); err != nil {
		return fmt.Errorf("configure session: %w", err)
	}
	return nil
}

// checkSessionPooling returns errTransactionPooling if a pooler shares server sessions between its
// clients. It changes no session state, which such a pooler would pass to other programs.
func checkSessionPooling(ctx context.Context, config *pgconn.Config) error {
	const selectPIDSQL = `SELECT pg_backend_pid()`
	first, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return err
	}
	defer first.Close(ctx)
	firstPID, err := queryText(ctx, first, selectPIDSQL)
	// A pooler reports a process ID of its own at login.
	if err != nil || firstPID == strconv.FormatUint(uint64(first.PID()), 10) {
		return err
	}
	second, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return err
	}
	defer second.Close(ctx)
	// In session mode each client keeps one backend. Otherwise, whether the pooler reuses backends in
	// LIFO or round-robin order, one of these statements runs on a different one.
	pidsByConn := map[*pgconn.PgConn]string{first: firstPID}
	for _, conn := range []*pgconn.PgConn{second, second, first, first} {
		pid, err := queryText(ctx, conn, selectPIDSQL)
		if err != nil {
			return err
		}
		if previousPID, ok := pidsByConn[conn]; ok && pid != previousPID || conn == second && pid == firstPID {
			return errTransactionPooling
		}
		pidsByConn[conn] = pid
	}
	return nil
}

// queryText returns the single value that query selects. It prepares no statement.
func queryText(ctx context.Context, conn *pgconn.PgConn, query string) (string, error) {
	results, err := conn.Exec(ctx, query).ReadAll()
	if err != nil {
		return "", err
	}
	return string(results[0].Rows[0][0]), nil
}

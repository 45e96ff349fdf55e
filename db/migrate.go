package db

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

//go:embed migrations/*.sql
var migrationFiles embed.FS

// migrationLockID is "luckyday" in ASCII. With goose's default, a start would wait for other programs' migrations.
const migrationLockID int64 = 0x6c75636b79646179

// Migration is one schema change. A released migration must never be modified.
type Migration struct {
	Version int64
	// SQL is forward-only, and runs in a transaction.
	SQL string
}

// ListMigrations returns the embedded migrations in version order.
func ListMigrations() []Migration {
	// These calls cannot fail: the files are embedded, and goose rejects a file name without a version.
	fileNames, _ := fs.Glob(migrationFiles, "migrations/*.sql")
	migrations := make([]Migration, len(fileNames))
	for i, fileName := range fileNames {
		content, _ := migrationFiles.ReadFile(fileName)
		version, _ := goose.NumericComponent(fileName)
		migrations[i] = Migration{Version: version, SQL: string(content)}
	}
	return migrations
}

// GetLatestSchemaVersion returns the version that this build migrates to.
func GetLatestSchemaVersion() int64 {
	migrations := ListMigrations()
	return migrations[len(migrations)-1].Version
}

// Migrate applies the pending migrations, and calls ApplyPrivileges. An advisory lock serializes
// concurrent instances, and each migration commits atomically with its version, so a killed process
// leaves no partial migration. It fails if a migration is pending while an instance is connected.
func (d *DB) Migrate(ctx context.Context) error {
	version, err := LoadSchemaVersion(ctx, d)
	if err != nil {
		return err
	}
	if version < GetLatestSchemaVersion() {
		if err := d.applyMigrations(ctx); err != nil {
			return fmt.Errorf("migrate the database: %w", err)
		}
		if version, err = LoadSchemaVersion(ctx, d); err != nil {
			return err
		}
	}
	if err := CheckSchemaVersion("the database", version); err != nil {
		return err
	}
	return d.runMigrationTx(ctx, ApplyPrivileges)
}

func (d *DB) applyMigrations(ctx context.Context) error {
	if err := CheckCanCreateSchema(ctx, d); err != nil {
		return err
	}
	if err := d.runMigrationTx(ctx, checkNoOlderInstance); err != nil {
		return err
	}
	if err := d.runMigrationTx(ctx, moveSharedTableVersions); err != nil {
		return err
	}
	files, err := fs.Sub(migrationFiles, "migrations")
	if err != nil {
		return fmt.Errorf("open embedded migrations: %w", err)
	}
	const retryIntervalSeconds, maxAttempts = 1, 600
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockID(migrationLockID), lock.WithLockTimeout(retryIntervalSeconds, maxAttempts))
	if err != nil {
		return fmt.Errorf("create migration lock: %w", err)
	}
	// A migration may run for longer than the timeouts that apply to the pool's connections.
	sqlDB := stdlib.OpenDB(*d.Config().ConnConfig, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		return configureSession(ctx, conn.PgConn(), Options{DisableTimeouts: true})
	}))
	defer sqlDB.Close()
	provider, err := goose.NewProvider(goose.DialectPostgres, sqlDB, files, goose.WithTableName(versionTable), goose.WithSessionLocker(locker))
	if err != nil {
		return fmt.Errorf("create migration provider: %w", err)
	}
	_, err = provider.Up(ctx)
	if pgErr, ok := errors.AsType[*pgconn.PgError](err); ok {
		switch pgErr.Code {
		case "42P07": // duplicate_table
			return fmt.Errorf("another program uses the name of a Luckyday table: give Luckyday its own database or schema: %w", pgErr)
		case insufficientPrivilegeCode:
			return fmt.Errorf("run `luckyday migrate` as the role that owns the tables: %w", pgErr)
		}
	}
	return err
}

// checkNoOlderInstance returns an error if a migration is pending while an instance, which would fail on the new
// schema, is connected. tx must hold the migration lock, so that an instance that has just migrated is not counted.
func checkNoOlderInstance(ctx context.Context, tx *Tx) error {
	version, err := LoadSchemaVersion(ctx, tx)
	if err != nil || version == 0 || version >= GetLatestSchemaVersion() {
		return err
	}
	hasInstances, err := HasConnectedInstances(ctx, tx)
	if hasInstances {
		return fmt.Errorf("an older Luckyday is still using schema version %d: stop every instance and worker first", version)
	}
	return err
}

// runMigrationTx calls fn in a transaction that holds the migration lock.
func (d *DB) runMigrationTx(ctx context.Context, fn func(context.Context, *Tx) error) error {
	return d.RunTx(ctx, func(tx *Tx) error {
		if _, err := tx.Exec(ctx, `SET LOCAL lock_timeout = 0; SET LOCAL statement_timeout = 0`); err != nil {
			return fmt.Errorf("disable timeouts: %w", err)
		}
		tx.Queue(`SELECT pg_advisory_xact_lock($1)`, migrationLockID)
		return fn(ctx, tx)
	})
}

// CheckCanCreateSchema returns an error if the role cannot create tables, or if a database that has
// never been migrated cannot store Unicode text.
func CheckCanCreateSchema(ctx context.Context, q Querier) error {
	if err := checkCreatePrivilege(ctx, q); err != nil {
		return err
	}
	if version, err := LoadSchemaVersion(ctx, q); err != nil || version > 0 {
		return err
	}
	var serverEncoding, clientEncoding string
	if err := q.QueryRow(ctx, `SELECT current_setting('server_encoding'), current_setting('client_encoding')`).Scan(&serverEncoding, &clientEncoding); err != nil {
		return fmt.Errorf("read encodings: %w", err)
	}
	if serverEncoding != "UTF8" {
		return fmt.Errorf("the database's encoding is %s, and a new site requires UTF8: use `CREATE DATABASE luckyday ENCODING 'UTF8' TEMPLATE template0`", serverEncoding)
	}
	if clientEncoding != "UTF8" {
		return fmt.Errorf("client_encoding is %s, and a new site requires UTF8: add client_encoding=UTF8 to the URL", clientEncoding)
	}
	return nil
}

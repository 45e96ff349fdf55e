package backup

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/admin/privacy"
	"luckyday/internal/loyalty/gift"
	"luckyday/internal/platform/settings"
)

// Errors that Restore returns without modifying the database.
var (
	ErrSiteExists    = errors.New("the database already contains a site")
	ErrDatabaseInUse = errors.New("the database is in use: stop every instance and worker first")
)

// Archive is an open backup file with a schema version that this build supports.
type Archive struct {
	Manifest

	zipReader *zip.ReadCloser
}

// Open opens the backup at path and reads its manifest. The caller must close the archive.
func Open(path string) (*Archive, error) {
	zipReader, err := zip.OpenReader(path)
	if errors.Is(err, zip.ErrFormat) {
		return nil, fmt.Errorf("%s is not a Luckyday backup, or was cut short", path)
	} else if err != nil {
		return nil, err
	}
	a := &Archive{zipReader: zipReader}
	if err := a.readManifest(); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), zipReader.Close())
	}
	return a, nil
}

func (a *Archive) readManifest() error {
	data, err := fs.ReadFile(a.zipReader, manifestFileName)
	if err == nil {
		err = json.Unmarshal(data, &a.Manifest)
	}
	if err != nil {
		return fmt.Errorf("not a Luckyday backup: %w", err)
	}
	return db.CheckSchemaVersion("the backup", a.SchemaVersion)
}

// Close closes the backup file.
func (a *Archive) Close() error { return a.zipReader.Close() }

// Restore loads the backup into database, migrates it and assigns a new epoch. It returns
// ErrSiteExists if database contains a site and overwrite is false, and ErrDatabaseInUse if an
// instance is connected. The site is replaced in one transaction, so a corrupt file or a crash leaves
// the previous site intact.
func (a *Archive) Restore(ctx context.Context, database *db.DB, overwrite bool) error {
	// Check before migrating, so that a rejected restore neither migrates nor locks the existing site.
	if err := database.RunSnapshotTx(ctx, func(tx *db.Tx) error { return checkRestoreAllowed(ctx, tx, overwrite) }); err != nil {
		return err
	}
	// Migrate records the schema version that the database has when the transaction commits.
	if err := database.Migrate(ctx); err != nil {
		return err
	}
	return database.RunTx(ctx, func(tx *db.Tx) error {
		if _, err := tx.Exec(ctx, `LOCK site`); err != nil {
			return fmt.Errorf("lock site table: %w", err)
		}
		if err := checkRestoreAllowed(ctx, tx, overwrite); err != nil {
			return err
		}
		tombstones, err := privacy.LoadTombstones(ctx, tx)
		if err != nil {
			return err
		}
		if err := gift.PreserveIssuedCodes(ctx, tx, func() error { return a.replaceSite(ctx, tx) }); err != nil {
			return err
		}
		tombstones.QueueInsert(tx)
		return nil
	})
}

func checkRestoreAllowed(ctx context.Context, tx *db.Tx, overwrite bool) error {
	var tableExists, siteExists bool
	if err := tx.QueryRow(ctx, `SELECT to_regclass('site') IS NOT NULL`).Scan(&tableExists); err != nil {
		return fmt.Errorf("look up site table: %w", err)
	}
	if !tableExists {
		return nil
	}
	if err := tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM site)`).Scan(&siteExists); err != nil {
		return fmt.Errorf("look up existing site: %w", err)
	}
	if siteExists && !overwrite {
		return ErrSiteExists
	}
	hasInstances, err := db.HasConnectedInstances(ctx, tx)
	if hasInstances {
		return ErrDatabaseInUse
	}
	return err
}

func (a *Archive) replaceSite(ctx context.Context, tx *db.Tx) error {
	var dropStatements, backupMigrations, newerMigrations []string
	for _, object := range slices.Backward(db.ListSchemaObjects()) {
		dropStatements = append(dropStatements, "DROP "+object.Kind+" IF EXISTS "+object.Name+" CASCADE")
	}
	for _, migration := range db.ListMigrations() {
		if migration.Version <= a.SchemaVersion {
			backupMigrations = append(backupMigrations, migration.SQL)
		} else {
			newerMigrations = append(newerMigrations, migration.SQL)
		}
	}
	if err := execScripts(ctx, tx, slices.Concat(dropStatements, backupMigrations)...); err != nil {
		return fmt.Errorf("recreate schema version %d: %w", a.SchemaVersion, err)
	}
	if err := a.loadTables(ctx, tx); err != nil {
		return err
	}
	if err := execScripts(ctx, tx, newerMigrations...); err != nil {
		return fmt.Errorf("migrate from schema version %d: %w", a.SchemaVersion, err)
	}
	settings.RotateEpoch(tx)
	return db.ApplyPrivileges(ctx, tx)
}

// loadTables copies in every table and sets the sequences. It drops the foreign keys and secondary
// indexes first and adds them afterwards, so that each takes one pass, whatever the order of the tables.
func (a *Archive) loadTables(ctx context.Context, tx *db.Tx) error {
	tables, err := listTables(ctx, tx)
	if err != nil {
		return err
	}
	hasSameColumns := func(a, b Table) bool { return a.Name == b.Name && slices.Equal(a.Columns, b.Columns) }
	if len(tables) == 0 || !slices.EqualFunc(tables, a.Tables, hasSameColumns) {
		return fmt.Errorf("the backup's tables do not match schema version %d", a.SchemaVersion)
	}
	var dropForeignKeys, addForeignKeys []string
	if err := tx.QueryRow(ctx, `
		SELECT array_agg(format('ALTER TABLE %I DROP CONSTRAINT %I', relname, conname)),
			array_agg(format('ALTER TABLE %I ADD CONSTRAINT %I %s', relname, conname, pg_get_constraintdef(pg_constraint.oid)))
		FROM pg_constraint JOIN pg_class ON pg_class.oid = conrelid
		WHERE contype = 'f' AND relname = ANY($1) AND pg_table_is_visible(conrelid)`,
		listObjectNames()).Scan(&dropForeignKeys, &addForeignKeys); err != nil {
		return fmt.Errorf("list foreign keys: %w", err)
	}
	var dropIndexes, createIndexes []string
	if err := tx.QueryRow(ctx, `
		SELECT array_agg(format('DROP INDEX %s', indexrelid::regclass)), array_agg(pg_get_indexdef(indexrelid))
		FROM pg_index JOIN pg_class ON pg_class.oid = indrelid
		WHERE relname = ANY($1) AND pg_table_is_visible(indrelid) AND NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = indexrelid)`,
		listObjectNames()).Scan(&dropIndexes, &createIndexes); err != nil {
		return fmt.Errorf("list secondary indexes: %w", err)
	}
	// Truncate, because a migration may have inserted seed rows that the backup also contains.
	if err := execScripts(ctx, tx, slices.Concat(dropForeignKeys, dropIndexes, []string{"TRUNCATE " + joinTableNames(tables)})...); err != nil {
		return fmt.Errorf("drop foreign keys and indexes, and truncate tables: %w", err)
	}
	// A trigger cannot be dropped and checked later, so the tables whose references it checks are loaded last.
	loadRanks, err := db.QueryMap[string, int](ctx, tx, `
		SELECT relname::text, 1 FROM pg_trigger JOIN pg_class ON pg_class.oid = tgrelid WHERE tgname = 'check_inserted_references' AND pg_table_is_visible(tgrelid)`)
	if err != nil {
		return fmt.Errorf("list the tables that triggers check: %w", err)
	}
	if !a.IsUnconverted {
		tx.Queue(`SET LOCAL client_encoding = UTF8`)
	}
	conn, err := tx.Conn(ctx)
	if err != nil {
		return err
	}
	for _, table := range slices.SortedStableFunc(slices.Values(a.Tables), func(x, y Table) int { return loadRanks[x.Name] - loadRanks[y.Name] }) {
		if err := a.loadTable(ctx, conn, table); err != nil {
			return fmt.Errorf("the backup's table %s cannot be loaded: %w", table.Name, err)
		}
	}
	for name, lastValue := range a.Sequences {
		tx.Queue(`SELECT setval($1::text::regclass, $2)`, quoteIdentifier(name), lastValue)
	}
	if err := execScripts(ctx, tx, slices.Concat(createIndexes, addForeignKeys, []string{"ANALYZE " + joinTableNames(tables)})...); err != nil {
		return fmt.Errorf("restore sequences, indexes and foreign keys: %w", err)
	}
	return nil
}

func (a *Archive) loadTable(ctx context.Context, conn *pgx.Conn, table Table) error {
	file, err := a.zipReader.Open(table.archivePath())
	if err != nil {
		return err
	}
	defer file.Close()
	// The zip reader verifies the file's checksum at EOF.
	commandTag, err := conn.PgConn().CopyFrom(ctx, file, "COPY "+table.formatCopyTarget()+" FROM STDIN")
	if err == nil && commandTag.RowsAffected() != table.RowCount {
		return fmt.Errorf("it has %d rows of %d", commandTag.RowsAffected(), table.RowCount)
	}
	return err
}

func execScripts(ctx context.Context, tx *db.Tx, scripts ...string) error {
	for _, script := range scripts {
		if _, err := tx.Exec(ctx, script); err != nil {
			return err
		}
	}
	return nil
}

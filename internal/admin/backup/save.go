package backup

import (
	"archive/zip"
	"bufio"
	"compress/flate"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"luckyday/db"
)

// Save writes a consistent snapshot of the site to output, while the site keeps serving requests. It
// does not migrate database, so a new build can back up a site before upgrading it.
func Save(ctx context.Context, database *db.DB, output io.Writer) (*Manifest, error) {
	tables, err := listTables(ctx, database)
	if err != nil {
		return nil, err
	}
	if len(tables) == 0 {
		return nil, db.ErrNoSite
	}
	archive := zip.NewWriter(output)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	var manifest *Manifest
	err = database.RunSnapshotTx(ctx, func(tx *db.Tx) error {
		// Lock before the first read takes the snapshot: a table that a migration rewrites after that
		// point would appear empty.
		if _, err := tx.Exec(ctx, `LOCK `+joinTableNames(tables)+` IN ACCESS SHARE MODE`); err != nil {
			return fmt.Errorf("lock tables: %w", err)
		}
		if manifest, err = buildManifest(ctx, tx); err != nil {
			return err
		}
		return writeTables(ctx, tx, archive, manifest)
	})
	if err != nil {
		return nil, err
	}
	file, err := createArchiveFile(archive, manifestFileName, manifest)
	if err != nil {
		return nil, fmt.Errorf("create %s: %w", manifestFileName, err)
	}
	if err := json.NewEncoder(file).Encode(manifest); err != nil {
		return nil, fmt.Errorf("write %s: %w", manifestFileName, err)
	}
	if err := archive.Close(); err != nil {
		return nil, fmt.Errorf("close archive: %w", err)
	}
	return manifest, nil
}

func buildManifest(ctx context.Context, tx *db.Tx) (_ *Manifest, err error) {
	m := &Manifest{IsUnconverted: true}
	if m.SchemaVersion, err = db.LoadSchemaVersion(ctx, tx); err != nil {
		return nil, err
	}
	if err := db.CheckSchemaVersion("the database", m.SchemaVersion); err != nil {
		return nil, err
	}
	if m.Tables, err = listTables(ctx, tx); err != nil {
		return nil, err
	}
	// Sequences are not transactional, so each last_value is at least the highest value in the
	// snapshot.
	if err := tx.QueryRow(ctx, `
		SELECT now(), coalesce(jsonb_object_agg(sequencename, last_value), '{}') FROM pg_sequences
		WHERE schemaname = current_schema() AND last_value IS NOT NULL AND (sequencename = ANY($1) OR EXISTS (
			SELECT FROM pg_depend JOIN pg_class owner ON owner.oid = refobjid JOIN pg_class dependent ON dependent.oid = objid
			WHERE owner.relname = ANY($1) AND dependent.relname = sequencename))`,
		listObjectNames()).Scan(&m.TakenAt, &m.Sequences); err != nil {
		return nil, fmt.Errorf("read sequences: %w", err)
	}
	return m, nil
}

func writeTables(ctx context.Context, tx *db.Tx, archive *zip.Writer, manifest *Manifest) error {
	conn, err := tx.Conn(ctx)
	if err != nil {
		return err
	}
	for i, table := range manifest.Tables {
		file, err := createArchiveFile(archive, table.archivePath(), manifest)
		if err != nil {
			return fmt.Errorf("create %s: %w", table.archivePath(), err)
		}
		buffered := bufio.NewWriterSize(file, 64<<10) // CopyTo calls Write once per row.
		commandTag, err := conn.PgConn().CopyTo(ctx, buffered, "COPY "+table.formatCopyTarget()+" TO STDOUT")
		if err = errors.Join(err, buffered.Flush()); err != nil {
			return fmt.Errorf("copy table %s: %w", table.Name, err)
		}
		manifest.Tables[i].RowCount = commandTag.RowsAffected()
	}
	return nil
}

func createArchiveFile(archive *zip.Writer, name string, manifest *Manifest) (io.Writer, error) {
	return archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: manifest.TakenAt})
}

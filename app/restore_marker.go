package app

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"luckyday/db"
)

// A restore marker exists from the start of a restore until it succeeds. Without one, the target of an
// interrupted restore could not be told from a new database, and would be served as an empty site. In a
// data directory the marker is a file, because it must precede the cluster.
const (
	restoreMarkerFile  = "restore-unfinished"
	restoreMarkerTable = "luckyday_restore_unfinished"
)

// runMarkedRestore opens the database and calls restore, under a restore marker.
func (in *invocation) runMarkedRestore(restore func(*db.DB) error) error {
	isPrivate := in.flags.DatabaseURL == ""
	if isPrivate {
		if err := errors.Join(os.MkdirAll(in.flags.DataDir, 0o700), os.WriteFile(in.getRestoreMarkerPath(), nil, 0o600)); err != nil {
			return in.wrapDatabaseError(err)
		}
	}
	database, closeDatabase, err := in.openDatabase(createAccess)
	if err != nil {
		return err
	}
	defer closeDatabase()
	if !isPrivate {
		if err := db.CheckCanCreateSchema(in.ctx, database); err != nil {
			return in.wrapDatabaseError(err)
		}
		if _, err := database.Exec(in.ctx, `CREATE TABLE IF NOT EXISTS `+restoreMarkerTable+` ()`); err != nil {
			return fmt.Errorf("create restore marker: %w", err)
		}
	}
	err = restore(database)
	// A restore that fails leaves an existing site intact, and that site needs no marker.
	if db.RequireSite(in.ctx, database) != nil {
		return err
	}
	if isPrivate {
		return errors.Join(err, os.Remove(in.getRestoreMarkerPath()))
	}
	_, dropErr := database.Exec(in.ctx, `DROP TABLE IF EXISTS `+restoreMarkerTable)
	return errors.Join(err, dropErr)
}

// checkRestoreMarker returns an error if database has a restore marker and no site.
func (in *invocation) checkRestoreMarker(database *db.DB) error {
	if err := db.RequireSite(in.ctx, database); !errors.Is(err, db.ErrNoSite) {
		return err
	}
	var hasMarker bool
	removal := "drop the table " + restoreMarkerTable
	if in.flags.DatabaseURL == "" {
		_, err := os.Lstat(in.getRestoreMarkerPath())
		hasMarker, removal = !errors.Is(err, fs.ErrNotExist), "delete "+in.getRestoreMarkerPath()
	} else if err := database.QueryRow(in.ctx, `SELECT to_regclass($1) IS NOT NULL`, restoreMarkerTable).Scan(&hasMarker); err != nil {
		return fmt.Errorf("look up restore marker: %w", err)
	}
	if hasMarker {
		return in.wrapDatabaseError(fmt.Errorf("a restore has not finished: run it again, or %s to start an empty site", removal))
	}
	return nil
}

func (in *invocation) getRestoreMarkerPath() string {
	return filepath.Join(in.flags.DataDir, restoreMarkerFile)
}

package app

import (
	"fmt"

	"luckyday/db"
)

type migrateCommand struct {
	Check       bool    `env:"-" xor:"action" help:"Change nothing, and exit with 1 if a migration is pending."`
	RuntimeRole *string `env:"-" xor:"action" placeholder:"ROLE" help:"The PostgreSQL role that the server uses, if it does not own the tables. It is remembered, and keeps its privileges after every migration and restore."`
}

// Run creates no site, so the first server still decides whether the database is a sandbox.
func (c migrateCommand) Run(in *invocation) error {
	access := createAccess
	if c.Check {
		access = readAccess
	}
	// A private cluster that does not exist yet means a mistyped --data-dir: serve migrates a new one.
	access.requiresSite = in.flags.DatabaseURL == ""
	database, closeDatabase, err := in.openDatabase(access)
	if err != nil {
		return err
	}
	defer closeDatabase()

	version, err := db.LoadSchemaVersion(in.ctx, database)
	if err != nil {
		return err
	}
	latestVersion := db.GetLatestSchemaVersion()
	switch {
	case !c.Check:
		if err = database.Migrate(in.ctx); err == nil && c.RuntimeRole != nil {
			err = database.SetRuntimeRole(in.ctx, *c.RuntimeRole)
		}
	case version < latestVersion:
		err = fmt.Errorf("the database has schema version %d, and this build migrates it to %d", version, latestVersion)
	default:
		err = db.CheckSchemaVersion("the database", version)
	}
	if err != nil {
		return err
	}
	if version == latestVersion {
		_, err = fmt.Fprintf(in.stdout, "The database is up to date, at schema version %d.\n", version)
	} else {
		_, err = fmt.Fprintf(in.stdout, "Migrated the database from schema version %d to %d.\n", version, latestVersion)
	}
	return err
}

package app

import (
	"context"
	"errors"
	"fmt"

	"luckyday/db"
	"luckyday/db/local"
)

// postgresOpener is local.StartServer for the server and local.AttachOrStartServer for any other command.
type postgresOpener func(context.Context, local.Config) (*local.Postgres, error)

// databaseAccess is how a command opens the database.
type databaseAccess struct {
	openPostgres postgresOpener
	options      db.Options
	// requiresSite prevents a command from creating an empty site at a mistyped path.
	requiresSite bool
}

// The databaseAccess values of the commands other than serve. Their statements may run for any length of time.
var (
	createAccess = databaseAccess{openPostgres: local.AttachOrStartServer, options: db.Options{DisableTimeouts: true}}
	writeAccess  = databaseAccess{openPostgres: local.AttachOrStartServer, options: db.Options{DisableTimeouts: true}, requiresSite: true}
	readAccess   = databaseAccess{openPostgres: local.AttachOrStartServer, options: db.Options{DisableTimeouts: true, AllowReadOnly: true}, requiresSite: true}
)

// openDatabase connects to the site's database without migrating it.
func (in *invocation) openDatabase(access databaseAccess) (_ *db.DB, closeDatabase func(), _ error) {
	url, stopPostgres := in.flags.DatabaseURL, func() {}
	if url == "" {
		if access.requiresSite && !local.HasCluster(in.flags.DataDir) {
			return nil, nil, fmt.Errorf("--data-dir %s holds no site: give the server's own --data-dir or --database-url, or start the server once to create one", in.flags.DataDir)
		}
		postgres, err := access.openPostgres(in.ctx, local.Config{DataDir: in.flags.DataDir, NoticeWriter: in.stderr})
		if err != nil {
			return nil, nil, in.wrapDatabaseError(err)
		}
		url, stopPostgres = postgres.URL, func() { in.stopPostgres(postgres) }
	}
	database, err := db.OpenWithOptions(in.ctx, url, access.options)
	if err != nil {
		stopPostgres()
		return nil, nil, in.wrapDatabaseError(err)
	}
	closeDatabase = func() { database.Close(); stopPostgres() }
	if access.requiresSite {
		if err := db.RequireSite(in.ctx, database); err != nil {
			closeDatabase()
			if errors.Is(err, db.ErrNoSite) {
				err = fmt.Errorf("%w: check the location, or start the server once to create one", err)
			}
			return nil, nil, in.wrapDatabaseError(err)
		}
	}
	return database, closeDatabase, nil
}

func (in *invocation) stopPostgres(postgres *local.Postgres) {
	if err := postgres.Close(); err != nil {
		in.log.Error("the private PostgreSQL did not stop cleanly", "error", err)
	}
}

// wrapDatabaseError prefixes err with the flag that selects the database.
func (in *invocation) wrapDatabaseError(err error) error {
	if in.flags.DatabaseURL != "" {
		return fmt.Errorf("--database-url: %w", err)
	}
	return fmt.Errorf("--data-dir %s: %w", in.flags.DataDir, err)
}

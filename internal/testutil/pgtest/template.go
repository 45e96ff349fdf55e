package pgtest

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"luckyday/db"
)

// ensureTemplateDatabase returns the name of a template database with the current schema, and creates
// it if necessary. The name is a hash of the migrations, so all test processes on a server share the
// template and it is never stale.
func ensureTemplateDatabase(t testing.TB, serverURL string) string {
	t.Helper()
	ctx := t.Context()
	digest := sha256.Sum256(fmt.Append(nil, db.ListMigrations()))
	name := fmt.Sprintf("luckyday_template_%x", digest[:8])

	conn, err := pgx.Connect(ctx, serverURL)
	require.NoError(t, err)
	defer conn.Close(ctx) // Closing releases the advisory lock.
	_, err = conn.Exec(ctx, `SELECT pg_advisory_lock(hashtext($1))`, name)
	require.NoError(t, err)
	var isComplete bool
	require.NoError(t, conn.QueryRow(ctx, `SELECT EXISTS (SELECT FROM pg_database WHERE datname = $1 AND NOT datallowconn)`, name).Scan(&isComplete))
	if isComplete {
		return name
	}

	executeSQL(t, serverURL, "DROP DATABASE IF EXISTS "+name+" WITH (FORCE)")
	executeSQL(t, serverURL, "CREATE DATABASE "+name+" TEMPLATE template0")
	template, err := db.Open(ctx, buildDatabaseURL(t, serverURL, name))
	require.NoError(t, err)
	defer template.Close()
	require.NoError(t, template.Migrate(ctx))
	executeSQL(t, serverURL, "ALTER DATABASE "+name+" ALLOW_CONNECTIONS false")
	return name
}

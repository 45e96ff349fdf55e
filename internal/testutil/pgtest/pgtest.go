// Package pgtest creates an isolated database for each test, on the PostgreSQL server at
// LUCKYDAY_TEST_DATABASE_URL or, if that is unset, on a private server that runs only while tests use
// it.
package pgtest

import (
	"context"
	"crypto/rand"
	"net/url"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"luckyday/db"
)

// CreateEmptyDatabase creates an empty database and returns its URL. The database is dropped when the test ends.
func CreateEmptyDatabase(t testing.TB) string {
	t.Helper()
	return createDatabase(t, acquireServerURL(t), "template0")
}

// CreateMigratedDatabase is CreateEmptyDatabase with the current schema. It copies a template
// database, which is much faster than running the migrations.
func CreateMigratedDatabase(t testing.TB) string {
	t.Helper()
	serverURL := acquireServerURL(t)
	return createDatabase(t, serverURL, ensureTemplateDatabase(t, serverURL))
}

// CloneDatabase is CreateEmptyDatabase with the contents of the test database at sourceURL, whose
// connections it terminates.
func CloneDatabase(t testing.TB, sourceURL string) string {
	t.Helper()
	parsedURL, err := url.Parse(sourceURL)
	require.NoError(t, err)
	serverURL, name := acquireServerURL(t), strings.TrimPrefix(parsedURL.Path, "/")
	executeSQL(t, serverURL, "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE backend_type = 'client backend' AND datname = '"+name+"'")
	return createDatabase(t, serverURL, name)
}

func createDatabase(t testing.TB, serverURL, template string) string {
	t.Helper()
	name := "luckyday_test_" + strings.ToLower(rand.Text()[:12])
	executeSQL(t, serverURL, "CREATE DATABASE "+name+" TEMPLATE "+template)
	t.Cleanup(func() { executeSQL(t, serverURL, "DROP DATABASE "+name+" WITH (FORCE)") })
	return buildDatabaseURL(t, serverURL, name)
}

func buildDatabaseURL(t testing.TB, serverURL, name string) string {
	t.Helper()
	parsedURL, err := url.Parse(serverURL)
	require.NoError(t, err)
	parsedURL.Path = "/" + name
	return parsedURL.String()
}

// Open connects to a new, migrated database, and closes the pool when the test ends.
func Open(t testing.TB) *db.DB {
	t.Helper()
	database, err := db.Open(t.Context(), CreateMigratedDatabase(t))
	require.NoError(t, err)
	t.Cleanup(database.Close)
	return database
}

func executeSQL(t testing.TB, serverURL, statement string) {
	t.Helper()
	ctx := context.WithoutCancel(t.Context())
	conn, err := pgx.Connect(ctx, serverURL)
	require.NoError(t, err)
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	require.NoError(t, err)
}

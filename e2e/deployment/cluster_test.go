//go:build unix

// Package deployment_test runs the program with what operators put around it: restricted roles, shared
// and non-UTF8 databases, PgBouncer, standbys, disk copies and nginx.
package deployment_test

import (
	"bytes"
	"crypto/rand"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"luckyday/app"
	"luckyday/db/local"
	"luckyday/e2e/fixture"
)

const rolePassword = "password-of-the-test-roles"

// cluster is a PostgreSQL server that one test may reconfigure, copy or kill. Its URL is a superuser's.
type cluster struct {
	*local.Postgres
	t       *testing.T
	dataDir string
}

func startCluster(t *testing.T) *cluster {
	t.Helper()
	return startClusterIn(t, filepath.Join(t.TempDir(), "data"))
}

func startClusterIn(t *testing.T, dataDir string) *cluster {
	t.Helper()
	postgres, err := local.StartServer(t.Context(), local.Config{DataDir: dataDir, NoticeWriter: io.Discard, Ephemeral: true})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, postgres.Close()) })
	return &cluster{Postgres: postgres, t: t, dataDir: dataDir}
}

// createDatabase creates a role with no special attributes and a database that it owns, both called
// name, and returns the role's URL.
func (c *cluster) createDatabase(name, options string) string {
	c.t.Helper()
	executeSQL(c.t, c.URL, "CREATE ROLE "+name+" LOGIN PASSWORD '"+rolePassword+"'", "CREATE DATABASE "+name+" OWNER "+name+" "+options)
	return c.buildURL(name, name)
}

// buildURL returns the URL of database for role. An empty role means the superuser.
func (c *cluster) buildURL(role, database string) string {
	parsedURL := parseURL(c.t, c.URL)
	if parsedURL.Path = "/" + database; role != "" {
		parsedURL.User = url.UserPassword(role, rolePassword)
	}
	return parsedURL.String()
}

func (c *cluster) getAddress() string { return parseURL(c.t, c.URL).Host }

// setParameter changes a server setting and reloads the configuration.
func (c *cluster) setParameter(name, value string) {
	c.t.Helper()
	executeSQL(c.t, c.URL, "ALTER SYSTEM SET "+name+" = '"+value+"'", "SELECT pg_reload_conf()")
}

func parseURL(t *testing.T, text string) *url.URL {
	t.Helper()
	parsedURL, err := url.Parse(text)
	require.NoError(t, err)
	return parsedURL
}

// executeSQL runs statements on a new connection with the server's default settings. It returns the
// first value of the last row selected, as text.
func executeSQL(t *testing.T, databaseURL string, statements ...string) (value string) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), databaseURL)
	require.NoError(t, err)
	defer conn.Close(t.Context())
	for _, statement := range statements {
		results, err := conn.PgConn().Exec(t.Context(), statement).ReadAll()
		require.NoError(t, err, statement)
		if rows := results[len(results)-1].Rows; len(rows) > 0 {
			value = string(rows[len(rows)-1][0])
		}
	}
	return value
}

// runCLI runs the program in process and returns its standard output.
func runCLI(t *testing.T, args ...string) (string, error) {
	var stdout bytes.Buffer
	err := app.Run(t.Context(), append(args, "--listen=127.0.0.1:0"), &stdout, io.Discard)
	return stdout.String(), err
}

func mustRunCLI(t *testing.T, args ...string) string {
	t.Helper()
	output, err := runCLI(t, args...)
	require.NoError(t, err)
	return output
}

func requireCLIError(t *testing.T, expectedMessage string, args ...string) {
	t.Helper()
	_, err := runCLI(t, args...)
	require.ErrorContains(t, err, expectedMessage)
}

func createBackup(t *testing.T, databaseURL string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), rand.Text()+".zip")
	mustRunCLI(t, "backup", path, "--database-url="+databaseURL)
	return path
}

func waitForReadiness(t *testing.T, server *fixture.Server, expectedStatus int) {
	t.Helper()
	fixture.WaitUntil(t, "/readyz to return "+http.StatusText(expectedStatus), func() bool {
		status, _ := fixture.Download(t, server.URL+"/readyz")
		return status == expectedStatus
	})
}

func createPublishedActivity(server *fixture.Server) *fixture.Activity {
	return server.NewAdminClient().CreateActivity(fixture.ActivityOptions{Seats: []int{5}}).AddGuests(10).Publish()
}

// readDocumentedBlock returns the first code block of docs/pageName that is marked with language.
func readDocumentedBlock(t *testing.T, pageName, language string) string {
	t.Helper()
	page, err := os.ReadFile("../../docs/" + pageName)
	require.NoError(t, err)
	match := regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindSubmatch(page)
	require.NotNil(t, match, "docs/%s has no %s block", pageName, language)
	return strings.TrimSpace(string(match[1]))
}

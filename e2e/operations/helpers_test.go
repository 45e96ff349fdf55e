// Package operations_test tests what an operator runs: serve, demo, doctor, backup and restore,
// upgrades of stored sites, and the export and erasure of personal data.
package operations_test

import (
	"io"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"luckyday/app"
	"luckyday/db"
	"luckyday/e2e/fixture"
)

// dumpTables returns the sorted rows of every table as text, by table name.
func dumpTables(t *testing.T, q db.Querier) map[string][]string {
	t.Helper()
	tables := map[string][]string{}
	for _, object := range db.ListSchemaObjects() {
		if object.Kind == "TABLE" {
			rows, err := db.QueryRows(t.Context(), q, pgx.RowTo[string], `SELECT table_row::text FROM `+object.Name+` AS table_row ORDER BY table_row::text COLLATE "C"`)
			require.NoError(t, err)
			tables[object.Name] = rows
		}
	}
	return tables
}

// runCLI runs the program in process with args and discards its output.
func runCLI(t *testing.T, args ...string) error {
	return app.Run(t.Context(), args, io.Discard, io.Discard)
}

func getStatusCode(t *testing.T, url string) int {
	t.Helper()
	statusCode, _ := fixture.Download(t, url)
	return statusCode
}

package operations_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
	"luckyday/internal/testutil/pgtest"
)

func (s *site) createBackup() string {
	s.t.Helper()
	backupPath := filepath.Join(s.t.TempDir(), "site.zip")
	_, err := s.RunCommand("backup", backupPath)
	require.NoError(s.t, err)
	return backupPath
}

func TestBackupOfPrivateDatabaseRestoresIntoExternalDatabase(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "data")
	private := fixture.StartProcess(t, "--data-dir="+dir, "--sandbox", "--webhook-allow-private")
	address, err := os.ReadFile(filepath.Join(dir, "database-url"))
	require.NoError(t, err)
	private.DatabaseURL = strings.TrimSpace(string(address))
	source := seedSite(t, private.Server)
	sourceDB := source.OpenDB()
	before := dumpTables(t, sourceDB)
	backupPath := source.createBackup()
	private.Stop()

	externalURL := pgtest.CreateEmptyDatabase(t)
	database := fixture.OpenDB(t, externalURL)
	_, err = database.Exec(t.Context(), `CREATE TABLE neighbour AS SELECT 1`)
	require.NoError(t, err)
	require.NoError(t, runCLI(t, "restore", backupPath, "--database-url="+externalURL))

	after := dumpTables(t, database)
	require.NotEqual(t, before["site"], after["site"], "the epoch is new")
	// TestRestoreHoldsCodesThatMayHaveBeenIssued covers the tables of codes.
	for _, table := range []string{"site", "site_continuity", "code_pool", "prize_code"} {
		after[table] = before[table]
	}
	require.Equal(t, before, after)
	_, err = database.Exec(t.Context(), `SELECT FROM neighbour`)
	require.NoError(t, err)

	// The restored sequences yield unused IDs, and the activity's hash chain can be extended.
	restored := newSite(t, fixture.StartServer(t, "--database-url="+externalURL))
	restored.party = source.party.WithClient(restored.admin)
	restored.admin.MustMutate("signIn", "", `memberId: "newcomer"`)
	restored.party.MustMutate("addParticipants", "", `participants: [{ref: "late", name: "Late"}]`)
	restored.party.Draw(0, "count: 1")
	require.True(t, restored.findWinByRef("late").Exists())
	restored.RequireHealthy()
}

func TestRestoreRequiresOverwriteFlagStoppedSiteAndValidBackup(t *testing.T) {
	t.Parallel()
	s := startSeededSite(t)
	backupPath := s.createBackup()
	s.admin.MustMutate("signIn", "", `memberId: "after-the-backup"`)
	s.WaitUntilIdle()
	restore := func(args ...string) error { return runCLI(t, append(args, "--database-url="+s.DatabaseURL)...) }
	require.ErrorContains(t, restore("restore", backupPath, "--overwrite"), "stop every instance")
	s.Stop()
	database := s.OpenDB()
	fixture.WaitUntil(t, "the server's connections to close", func() bool {
		sessions, err := database.Exec(t.Context(), `SELECT FROM pg_stat_activity WHERE datname = current_database() AND application_name <> ''`)
		return err == nil && sessions.RowsAffected() == 0
	})
	before := dumpTables(t, database)

	require.ErrorContains(t, restore("restore", backupPath), "give --overwrite")
	require.ErrorContains(t, restore("backup", backupPath), "exists already")
	archiveBytes, err := os.ReadFile(backupPath)
	require.NoError(t, err)
	for expectedError, corrupt := range map[string][]byte{
		"was cut short": archiveBytes[:len(archiveBytes)/2],
		"table winner cannot be loaded: it has 0 rows of 5": rewriteBackup(t, backupPath, "tables/winner.tsv", `(?s).*`, ""),
		"run a newer Luckyday":                              rewriteBackup(t, backupPath, "luckyday.json", `"schemaVersion":\d+`, `"schemaVersion":9999`),
	} {
		path := filepath.Join(t.TempDir(), "damaged.zip")
		require.NoError(t, os.WriteFile(path, corrupt, 0o600))
		require.ErrorContains(t, restore("restore", path, "--overwrite"), expectedError)
	}
	require.Equal(t, before, dumpTables(t, database))

	require.NoError(t, restore("restore", backupPath, "--overwrite"))
	require.EqualValues(t, 2, s.StartInstance().NewAdminClient().MustExecute(`{ members { totalCount } }`).Get("members.totalCount").Int())
}

// rewriteBackup returns a copy of the archive at backupPath in which pattern is replaced within the entry
// called name.
func rewriteBackup(t *testing.T, backupPath, name, pattern, replacement string) []byte {
	t.Helper()
	original, err := zip.OpenReader(backupPath)
	require.NoError(t, err)
	defer original.Close()
	var result bytes.Buffer
	archive := zip.NewWriter(&result)
	for _, entry := range original.File {
		if entry.Name != name {
			require.NoError(t, archive.Copy(entry))
		}
	}
	text, err := fs.ReadFile(original, name)
	require.NoError(t, err)
	entryWriter, err := archive.Create(name)
	require.NoError(t, err)
	_, err = entryWriter.Write(regexp.MustCompile(pattern).ReplaceAll(text, []byte(replacement)))
	require.NoError(t, err)
	require.NoError(t, archive.Close())
	return result.Bytes()
}

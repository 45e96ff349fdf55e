//go:build unix

package deployment_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"luckyday/db"
	"luckyday/e2e/fixture"
	"luckyday/internal/testutil/pgtest"
)

// loadReleasedSite loads the dump that release 0.1.0 wrote into the empty database at databaseURL.
func loadReleasedSite(t *testing.T, databaseURL string) {
	t.Helper()
	dump, err := os.ReadFile("../upgrade/testdata/0.1.0/database.sql")
	require.NoError(t, err)
	// The release stored UTF-8 bytes without conversion, whatever the database's encoding.
	executeSQL(t, databaseURL, strings.Replace(string(dump), "SET client_encoding = 'UTF8';", "", 1))
}

// The subtests share one cluster, because they create roles.
func TestDatabaseConfigurations(t *testing.T) {
	t.Parallel()
	c := startCluster(t)

	t.Run("the documented grants suffice", func(t *testing.T) {
		executeSQL(t, c.URL, strings.Split(strings.NewReplacer("luckyday", "documented", "...", rolePassword).Replace(readDocumentedBlock(t, "postgresql.md", "sql")), "\n")...)
		databaseURL := c.buildURL("documented", "documented")
		server := fixture.StartServer(t, "--database-url="+databaseURL)
		createPublishedActivity(server).Draw(0, "count: 1")
		server.RequireHealthy()
	})

	t.Run("a missing privilege is named", func(t *testing.T) {
		ownerURL := c.createDatabase("shared", "")
		executeSQL(t, c.URL, "CREATE ROLE tenant LOGIN PASSWORD '"+rolePassword+"'")
		flag := "--database-url=" + c.buildURL("tenant", "shared")
		const grantSQL = "GRANT USAGE, CREATE ON SCHEMA public TO tenant"
		requireCLIError(t, grantSQL, "serve", flag)
		executeSQL(t, ownerURL, grantSQL)
		mustRunCLI(t, "migrate", flag)
		requireCLIError(t, "permission denied", "doctor", "--database-url="+ownerURL)
		_, err := runCLI(t, "doctor", "--database-url="+ownerURL)
		require.NotErrorIs(t, err, db.ErrNoSite)
	})

	t.Run("default grants are revoked", func(t *testing.T) {
		databaseURL := c.createDatabase("hosted", "")
		executeSQL(t, c.URL, "CREATE ROLE anon; CREATE ROLE analyst")
		executeSQL(t, databaseURL, `ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT ALL ON TABLES TO anon;
			ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO PUBLIC; ALTER DEFAULT PRIVILEGES GRANT ALL ON SEQUENCES TO anon;
			CREATE TABLE neighbour ()`)
		loadReleasedSite(t, databaseURL)
		listExposedRelations := func() string {
			return executeSQL(t, databaseURL, `SELECT string_agg(relname, ' ') FROM pg_class
				WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'S') AND has_table_privilege('anon', oid, 'SELECT')`)
		}
		require.Contains(t, listExposedRelations(), "activity")
		executeSQL(t, databaseURL, "GRANT SELECT ON member TO analyst")
		mustRunCLI(t, "migrate", "--database-url="+databaseURL)
		require.Equal(t, "neighbour", listExposedRelations())
		require.Equal(t, "t", executeSQL(t, databaseURL, "SELECT has_table_privilege('analyst', 'member', 'SELECT')"))

		mustRunCLI(t, "restore", "--overwrite", createBackup(t, databaseURL), "--database-url="+databaseURL)
		require.Equal(t, "neighbour", listExposedRelations())
	})

	t.Run("a runtime role keeps its privileges", func(t *testing.T) {
		ownerURL := c.createDatabase("separated", "")
		ownerFlag, runtimeFlag := "--database-url="+ownerURL, "--database-url="+c.buildURL("runtime", "separated")
		executeSQL(t, c.URL, "CREATE ROLE runtime LOGIN PASSWORD '"+rolePassword+"'; CREATE ROLE gateway")
		executeSQL(t, ownerURL, "ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO runtime, gateway")
		loadReleasedSite(t, ownerURL)
		mustRunCLI(t, "migrate", ownerFlag)
		requireCLIError(t, "`luckyday migrate --runtime-role runtime`", "serve", runtimeFlag)
		requireCLIError(t, `role "runtme" does not exist`, "migrate", "--runtime-role=runtme", ownerFlag)

		mustRunCLI(t, "migrate", "--runtime-role=runtime", ownerFlag)
		mustRunCLI(t, "migrate", ownerFlag)
		mustRunCLI(t, "restore", "--overwrite", createBackup(t, c.buildURL("runtime", "separated")), ownerFlag)
		server := fixture.StartServer(t, runtimeFlag)
		server.NewMemberClient("newcomer").MustMutate("signIn", "", "")
		createPublishedActivity(server).Draw(0, "count: 1")
		server.RequireHealthy()
		require.Equal(t, "0", executeSQL(t, ownerURL, "SELECT count(*) FROM information_schema.table_privileges WHERE grantee = 'gateway'"))
	})

	t.Run("a WIN1252 site keeps its names through a backup", func(t *testing.T) {
		databaseURL := c.createDatabase("western", "ENCODING 'WIN1252' LOCALE_PROVIDER libc LOCALE 'C' TEMPLATE template0")
		requireCLIError(t, "encoding is WIN1252, and a new site requires UTF8", "serve", "--database-url="+databaseURL)

		loadReleasedSite(t, databaseURL)
		const name = "Émile Ádám 张伟" // Á contains the byte 0x81, which WIN1252 does not define.
		executeSQL(t, databaseURL, `UPDATE member SET id = '`+name+`' WHERE id = 'ada'`)
		server := fixture.StartServer(t, "--role=api", "--database-url="+databaseURL)
		server.NewMemberClient("ada").MustMutatef("updateProfile", "", "displayName: %q", name)
		admin := server.NewAdminClient()
		// The member holds the most freezes allowed, so only a replay of the stored key succeeds.
		admin.MustMutatef("buyFreeze", "", `memberId: %q, idempotencyKey: "buy-freeze"`, name)
		admin.MustMutatef("erasePersonalData", "", "memberId: %q", name)
		server.Stop()
		backupPath := createBackup(t, databaseURL)
		for _, targetURL := range []string{pgtest.CreateEmptyDatabase(t), databaseURL} {
			mustRunCLI(t, "restore", "--overwrite", backupPath, "--database-url="+targetURL)
			restored := server.StartInstance("--database-url=" + targetURL)
			require.Equal(t, name, restored.NewMemberClient("ada").MustExecute(`{ me { displayName } }`).Get("me.displayName").String())
		}
	})
}

// setDatabaseDefault changes a setting for new connections to the database at databaseURL.
func setDatabaseDefault(t *testing.T, databaseURL, name, value string) {
	t.Helper()
	executeSQL(t, databaseURL, fmt.Sprintf("ALTER DATABASE %s SET %s = '%s'", strings.TrimPrefix(parseURL(t, databaseURL).Path, "/"), name, value))
}

func TestSessionDefaultsAreOverridden(t *testing.T) {
	t.Parallel()
	databaseURL := pgtest.CreateMigratedDatabase(t)
	for name, value := range map[string]string{
		"default_transaction_isolation": "repeatable read", "DateStyle": "German", "TimeZone": "Asia/Shanghai", "standard_conforming_strings": "off",
	} {
		setDatabaseDefault(t, databaseURL, name, value)
	}
	server := fixture.StartServer(t, "--database-url="+databaseURL)
	admin := server.NewAdminClient()
	const prizeName = `C:\new\'s`
	require.Equal(t, prizeName, admin.MustMutatef("createPrize", "prize { name }", "name: %q", prizeName).Get("prize.name").String())

	// Under repeatable read, a write that waited for another transaction's update of its row fails.
	server.NewMemberClient("ada").MustMutate("signIn", "", "")
	lock := server.LockRows(`UPDATE site SET settings_version = settings_version + 1`)
	replies := make(chan fixture.Reply, 1)
	go func() {
		defer close(replies)
		replies <- admin.Mutate("setClock", "now", `now: "2030-01-02T03:04:05Z"`)
	}()
	lock.WaitForBlockedSession()
	lock.Commit()
	admin.RequireSuccess(<-replies)
}

func TestCommandsOverrideServerTimeouts(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	lock := server.LockRows(`LOCK member; SELECT 1`)
	timeouts := []string{"statement_timeout", "lock_timeout", "idle_in_transaction_session_timeout"}
	if executeSQL(t, server.DatabaseURL, "SELECT current_setting('transaction_timeout', true) IS NOT NULL") == "t" {
		timeouts = append(timeouts, "transaction_timeout")
	}
	databaseURL := server.DatabaseURL + "&application_name=backup"
	for _, name := range timeouts {
		databaseURL += "&" + name + "=1500"
	}
	backupErr := make(chan error, 1)
	go func() {
		_, err := runCLI(t, "backup", filepath.Join(t.TempDir(), "site.zip"), "--database-url="+databaseURL)
		backupErr <- err
	}()
	fixture.WaitUntil(t, "the backup to outlast the timeouts", func() bool {
		return len(backupErr) > 0 || executeSQL(t, server.DatabaseURL, `SELECT count(*) FROM pg_stat_activity
			WHERE datname = current_database() AND application_name = 'backup' AND now() - xact_start > '1.6 s'`) == "1"
	})
	lock.Release()
	require.NoError(t, <-backupErr)
}

func TestAnotherProgramKeepsItsGooseTable(t *testing.T) {
	t.Parallel()
	const listVersionsSQL = `SELECT string_agg(version_id::text, ' ' ORDER BY version_id) FROM goose_db_version`
	t.Run("a new site", func(t *testing.T) {
		databaseURL := pgtest.CreateEmptyDatabase(t)
		executeSQL(t, databaseURL, `CREATE TABLE goose_db_version AS SELECT id, id - 1 AS version_id, true AS is_applied FROM generate_series(1, 4) id`)
		fixture.StartServer(t, "--database-url="+databaseURL).RequireHealthy()
		require.Equal(t, "0 1 2 3", executeSQL(t, databaseURL, listVersionsSQL))
	})
	t.Run("a released site", func(t *testing.T) {
		databaseURL := pgtest.CreateEmptyDatabase(t)
		loadReleasedSite(t, databaseURL)
		executeSQL(t, databaseURL, `INSERT INTO goose_db_version (version_id, is_applied) VALUES (20260101120000, true)`)
		createBackup(t, databaseURL)
		mustRunCLI(t, "migrate", "--database-url="+databaseURL)
		mustRunCLI(t, "doctor", "--database-url="+databaseURL)
		require.Equal(t, "0 20260101120000", executeSQL(t, databaseURL, listVersionsSQL))
	})
	t.Run("a table name conflict", func(t *testing.T) {
		databaseURL := pgtest.CreateEmptyDatabase(t)
		executeSQL(t, databaseURL, `CREATE TABLE site (name text)`)
		requireCLIError(t, "give Luckyday its own database or schema", "serve", "--database-url="+databaseURL)
	})
}

func TestMigrateCommand(t *testing.T) {
	t.Parallel()
	databaseURL := pgtest.CreateEmptyDatabase(t)
	flag, latestVersion := "--database-url="+databaseURL, db.GetLatestSchemaVersion()
	loadReleasedSite(t, databaseURL)

	olderInstance, err := pgx.Connect(t.Context(), databaseURL)
	require.NoError(t, err)
	defer olderInstance.Close(t.Context())
	_, err = olderInstance.Exec(t.Context(), `SET application_name = 'luckyday instance'`)
	require.NoError(t, err)
	requireCLIError(t, "stop every instance and worker first", "migrate", flag)
	requireCLIError(t, "stop every instance and worker first", "token", "--admin", flag)
	_, err = olderInstance.Exec(t.Context(), `RESET application_name`)
	require.NoError(t, err)

	requireCLIError(t, "has schema version 10", "migrate", "--check", flag)
	require.Contains(t, mustRunCLI(t, "migrate", flag), fmt.Sprintf("from schema version 10 to %d", latestVersion))
	require.Contains(t, mustRunCLI(t, "migrate", flag), "up to date")
	require.Contains(t, mustRunCLI(t, "migrate", "--check", flag), "up to date")
}

func TestCommandsCreateNoSiteAtMistypedLocation(t *testing.T) {
	t.Parallel()
	dataDir, databaseURL := filepath.Join(t.TempDir(), "mistyped"), pgtest.CreateEmptyDatabase(t)
	for _, command := range [][]string{
		{"export-sign-ins"}, {"doctor"}, {"backup", "-"}, {"token", "--admin"}, {"import-sign-ins", os.DevNull}, {"import-balances", os.DevNull},
	} {
		requireCLIError(t, "holds no site", append(command, "--data-dir="+dataDir)...)
		requireCLIError(t, "holds no Luckyday site", append(command, "--database-url="+databaseURL)...)
	}
	requireCLIError(t, "holds no site", "migrate", "--data-dir="+dataDir)
	require.NoDirExists(t, dataDir)
	require.Equal(t, "f", executeSQL(t, databaseURL, "SELECT to_regclass('site') IS NOT NULL"))
}

func TestUnfinishedExportHasNoFinalName(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t, "--role=api")
	lock := server.LockRows(`LOCK member; SELECT 1`)
	dir := t.TempDir()
	path, exportErr := filepath.Join(dir, "days.csv"), make(chan error, 1)
	go func() {
		_, err := server.RunCommand("export-sign-ins", path)
		exportErr <- err
	}()
	fixture.WaitUntil(t, "the export to create a file", func() bool {
		entries, err := os.ReadDir(dir)
		require.NoError(t, err)
		return len(entries) > 0
	})
	require.NoFileExists(t, path)
	lock.Release()
	require.NoError(t, <-exportErr)
	require.FileExists(t, path)
}

package operations_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/db"
	"luckyday/e2e/fixture"
	"luckyday/internal/testutil/pgtest"
)

var shouldUpdate = flag.Bool("update", false, "store a site of the current schema version in testdata")

const updateHint = "unless this schema version is released, run: go test ./e2e/operations -run TestStoredSites -update"

// storedQueries are saved in answers.json with their responses, so a new query runs only against sites
// stored after it was added.
var storedQueries = []string{
	`{ members(first: 5) { nodes {
		id displayName email phone timeZone balance lifetimePoints expiringPoints { amount expiresOn }
		streak { current longest total freezes } calendar { days { date status } } calendarYear(year: 2020) { signedDays }
		ledger { nodes { id kind amount balanceAfter date note createdAt } } timeline { nodes { kind date detail } }
		gifts { nodes { date campaign { title } } } tasks { count status task { title } }
		inbox { messages { nodes { title body } } } entries { nodes { activityName weight } }
	} } }`,
	`{ activities(first: 5) { nodes {
		id name status boardKey claimWithinMinutes joining { key mode joinedCount } entryOffer { price }
		tiers { name quantity held prize { name picture { id width } } }
		participants { nodes { ref name email weight status ticket columns { name value } member { id } } }
		draws(first: 5) { nodes { status manifestHash winners { name status reason ticket notifications { channel state } } } }
	} } }`,
	`{ claims(activityId: "1") { nodes { token status delivery { recipient address } } } people { nodes { id name email } } }`,
	`{ headCounts(from: "2030-03-01", to: "2030-03-04") { from count } leaderboard(by: POINTS_EVER) { entries { nodes { rank score displayName } } } }`,
	`{ apiKeys { nodes { name scopes } } auditLog { totalCount } notificationSettings { sendFromSandbox } webhooks { url events deliveries { totalCount } } }`,
}

type storedResponse struct {
	Query string          `json:"query"`
	Data  json.RawMessage `json:"data"`
}

func TestStoredSitesReturnStoredResponses(t *testing.T) {
	if !*shouldUpdate {
		t.Parallel()
	}
	currentDir := filepath.Join("testdata", fmt.Sprint("schema-", db.GetLatestSchemaVersion()))
	if *shouldUpdate {
		storeSite(t, currentDir)
	}
	dirs, err := filepath.Glob("testdata/schema-*")
	require.NoError(t, err)
	require.Contains(t, dirs, currentDir, updateHint)

	for _, dir := range dirs {
		t.Run(dir+" as a database", func(t *testing.T) {
			databaseURL := pgtest.CreateEmptyDatabase(t)
			database := fixture.OpenDB(t, databaseURL)
			_, err := database.Exec(t.Context(), string(readFile(t, dir, "database.sql")))
			require.NoError(t, err)
			requireStoredResponses(t, dir, databaseURL)
			require.Equal(t, describeSchema(t, pgtest.Open(t)), describeSchema(t, fixture.OpenDB(t, databaseURL)), "an upgraded database differs from a new one: "+updateHint)
		})
		t.Run(dir+" as a backup", func(t *testing.T) {
			databaseURL := pgtest.CreateEmptyDatabase(t)
			require.NoError(t, runCLI(t, "restore", filepath.Join(dir, "backup.zip"), "--database-url="+databaseURL), updateHint)
			requireStoredResponses(t, dir, databaseURL)
		})
	}
}

func TestLoadingSQLDumpRotatesSeeds(t *testing.T) {
	t.Parallel()
	dump := string(readFile(t, "testdata", fmt.Sprint("schema-", db.GetLatestSchemaVersion()), "database.sql"))
	databaseURL := pgtest.CreateEmptyDatabase(t)
	_, err := fixture.OpenDB(t, databaseURL).Exec(t.Context(), dump)
	require.NoError(t, err)
	admin := fixture.StartServer(t, "--database-url="+databaseURL).NewAdminClient()
	fixture.WaitUntil(t, "the RESTORE amendment", func() bool {
		return admin.MustExecute(`{ activity(id: "1") { board { amendments { nodes { kind } } } } }`).
			Get(`activity.board.amendments.nodes.#(kind=="RESTORE")`).Exists()
	})
}

func requireStoredResponses(t *testing.T, dir, databaseURL string) {
	t.Helper()
	// A worker would prune the logs, whose retention is measured by the wall clock.
	server := fixture.StartServer(t, "--database-url="+databaseURL, "--role=api")
	var responses []storedResponse
	require.NoError(t, json.Unmarshal(readFile(t, dir, "answers.json"), &responses))
	require.NotEmpty(t, responses)
	for _, stored := range responses {
		reply := server.NewAdminClient().Execute(stored.Query)
		require.JSONEq(t, `{"data":`+string(stored.Data)+`}`, reply.Raw, updateHint)
	}
	server.RequireHealthy()
}

// describeSchema lists the columns and indexes. Comparing them detects a migration that was edited
// after it was applied.
func describeSchema(t *testing.T, database *db.DB) (lines []string) {
	t.Helper()
	require.NoError(t, database.QueryRow(t.Context(), `
		SELECT array_agg(line ORDER BY line) FROM (
			SELECT concat_ws(' ', table_name, column_name, udt_name, is_nullable, column_default) FROM information_schema.columns WHERE table_schema = 'public'
			UNION ALL SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'
		) AS described (line)`).Scan(&lines))
	return lines
}

// nonPortableLinePattern matches pg_dump's comments, and its settings and psql commands, which vary by version.
var nonPortableLinePattern = regexp.MustCompile(`(?m)^(--.*|SET .*|SELECT pg_catalog.set_config.*|\\.*restrict .*|)\n`)

func storeSite(t *testing.T, dir string) {
	s := startSeededSite(t)
	s.admin.MustMutate("createPerson", "", `name: "Di", email: "di@example.com"`)
	s.erasePersonalData(`email: "di@example.com"`)
	var emptyTables []string
	for table, rows := range dumpTables(t, s.OpenDB()) {
		if len(rows) == 0 {
			emptyTables = append(emptyTables, table)
		}
	}
	require.ElementsMatch(t, []string{"journal", "outbox", "dead_letter", "member_search", "partial_insert"}, emptyTables, "seedSite must put rows in every other table")
	var responses []storedResponse
	for _, query := range storedQueries {
		responses = append(responses, storedResponse{regexp.MustCompile(`\s+`).ReplaceAllString(query, " "), json.RawMessage(s.admin.MustExecute(query).Raw)})
	}
	encoded, err := json.MarshalIndent(responses, "", " ")
	require.NoError(t, err)
	dump, err := exec.Command("pg_dump", "--inserts", "--no-owner", "--no-privileges", s.DatabaseURL).Output()
	require.NoError(t, err)

	require.NoError(t, os.MkdirAll(dir, 0o755))
	for name, content := range map[string][]byte{
		"answers.json": append(encoded, '\n'), "database.sql": nonPortableLinePattern.ReplaceAll(dump, nil), "backup.zip": readFile(t, s.createBackup()),
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), content, 0o644))
	}
}

func readFile(t *testing.T, path ...string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return content
}

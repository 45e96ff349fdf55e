package operations_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
	"luckyday/internal/testutil/pgtest"
)

func listParticipantNames(admin *fixture.Client, activityID string) string {
	return admin.MustExecute(`{ activity(id: "` + activityID + `") { participants { nodes { name } } } }`).Get("activity.participants.nodes.#.name").Raw
}

func getFirstParticipantID(a *fixture.Activity) string {
	return a.Query("participants { nodes { id } }").Get("participants.nodes.0.id").String()
}

func TestCorrectedPersonIsErasedFromCopiesAndLaterRosters(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	admin := server.NewAdminClient()
	const staysErased, isAdded = `["Erased","Bo"]`, `["Erased","Bo","Zelda Quill"]`
	for _, test := range []struct{ name, firstRoster, laterRoster, expectedNames string }{
		{"names only", "Name\nZelda Quil\nBo\n", "Name\nZelda Quill\nBo\n", staysErased},
		{"with a group", "Name,Department\nZelda Quil,Sales\nBo,IT\n", "Name,Department\nZelda Quill,Sales\nBo,IT\n", staysErased},
		{"with an email", "Name,Email\nZelda Quil,z@example.com\nBo,\n", "Name,Email\nzelda quill,Z@example.com\nBo,\n", staysErased},
		{"email column added", "Name\nZelda Quil\nBo\n", "Name,Email\nZelda Quill,z@example.com\nBo,\n", staysErased},
		{"ID column added", "Name\nZelda Quil\nBo\n", "ID,Name\n1,Zelda Quill\n2,Bo\n", staysErased},
		{"ID column removed", "ID,Name\nA1,Zelda Quil\nA2,Bo\n", "Name\nZelda Quill\nBo\n", staysErased},
		{"a second row is a namesake", "Name\nZelda Quil\nBo\n", "Name,Department\nZelda Quill,Sales\nBo,\nZelda Quill,IT\n", isAdded},
		{"another group is a namesake", "Name,Department\nZelda Quil,Sales\nBo,IT\n", "Name,Department\nZelda Quill,IT\nBo,IT\n", isAdded},
		{"another ID is a namesake", "ID,Name\nB1,Zelda Quil\nB2,Bo\n", "ID,Name\nB3,Zelda Quill\nB2,Bo\n", isAdded},
	} {
		party := admin.CreateActivity(fixture.ActivityOptions{Seats: []int{1}})
		importRoster(admin, party.ID, test.firstRoster)
		rehearsalID := party.MustMutate("copyActivity", "activity { id }", "rehearsal: true").Get("activity.id").String()
		participantID := getFirstParticipantID(party)
		admin.MustMutatef("updateParticipant", "", `participantId: %q, name: "Zelda Quill"`, participantID)

		admin.MustMutatef("erasePersonalData", "", "participantId: %q", participantID)
		importRoster(admin, party.ID, test.laterRoster)

		assert.Equal(t, staysErased, listParticipantNames(admin, rehearsalID), test.name)
		assert.Equal(t, test.expectedNames, listParticipantNames(admin, party.ID), test.name)
	}
	server.RequireHealthy()
}

func TestErasureSparesAnotherPersonWhoReusesTheIDInACopy(t *testing.T) {
	t.Parallel()
	admin := fixture.StartServer(t).NewAdminClient()
	party := admin.CreateActivity(fixture.ActivityOptions{Seats: []int{1}})
	importRoster(admin, party.ID, "ID,Name\n1,Zelda\n")
	nextYearID := party.MustMutate("copyActivity", "activity { id }", "rehearsal: false").Get("activity.id").String()
	importRoster(admin, nextYearID, "ID,Name\n1,Bo\n")
	admin.MustMutatef("erasePersonalData", "", "participantId: %q", getFirstParticipantID(party))
	require.Equal(t, `["Bo"]`, listParticipantNames(admin, nextYearID))
}

func TestErasureReachesACopyInProgress(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	admin, database := server.NewAdminClient(), server.OpenDB()
	party := admin.CreateActivity(fixture.ActivityOptions{Seats: []int{1}}).AddParticipants(fixture.Vars{"ref": "1", "name": "Zelda", "memberId": "zelda"})
	server.WaitUntilIdle()
	_, err := database.Exec(t.Context(), `
		CREATE FUNCTION delay_copy() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END';
		CREATE TRIGGER delay_copy AFTER INSERT ON participant EXECUTE FUNCTION delay_copy()`)
	require.NoError(t, err)
	lock := server.LockRows(`SELECT pg_advisory_xact_lock(1)`)
	copyReply, erasureReply := make(chan fixture.Reply, 1), make(chan fixture.Reply, 1)
	go func() { copyReply <- party.Mutate("copyActivity", "activity { id }", "") }()
	lock.WaitForBlockedSession()
	go func() { erasureReply <- admin.Mutate("erasePersonalData", "", `memberId: "zelda"`) }()
	fixture.WaitUntil(t, "the erasure to wait too", func() (isWaiting bool) {
		require.NoError(t, database.QueryRow(t.Context(),
			`SELECT count(*) > 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`).Scan(&isWaiting))
		return isWaiting
	})
	lock.Release()

	admin.RequireSuccess(<-erasureReply)
	require.Equal(t, `["Erased"]`, listParticipantNames(admin, admin.RequireSuccess(<-copyReply).Get("*.activity.id").String()))
}

func TestEmailInAProfileIsReportedButNotFollowed(t *testing.T) {
	t.Parallel()
	admin := fixture.StartServer(t).NewAdminClient()
	admin.MustMutate("updateProfile", "", `memberId: "ann", email: "Ann@example.com"`)
	admin.MustMutate("updateProfile", "", `memberId: "bo", email: "bo@example.com"`)
	getErasureReason := func(input string) string {
		return admin.Mutate("erasePersonalData", "userErrors { reason }", input).Payload().Get("userErrors.0.reason").String()
	}
	require.Equal(t, "EMAIL_ONLY_IN_PROFILE", getErasureReason(`email: "ann@example.com"`))
	require.Equal(t, "DIFFERENT_PEOPLE", getErasureReason(`email: "ann@example.com", memberId: "bo"`))

	admin.MustMutate("createPerson", "", `name: "Ann", email: "ann@example.com"`)
	preview := admin.MustExecute(`{ previewPersonalData(input: {email: "ann@example.com"}) { otherMemberIds reach { members } } }`)
	require.Equal(t, `[["ann"],0]`, preview.Get("*.[otherMemberIds,reach.members]").Raw)
	erased := admin.MustMutate("erasePersonalData", "erased { members people }", `email: "ann@example.com", memberId: "ann"`)
	require.Equal(t, "[1,1]", erased.Get("erased.[members,people]").Raw)
}

// loadReleasedSite returns the URL of a database with the site that release 0.1.0 stored, changed by script.
func loadReleasedSite(t *testing.T, script string) string {
	databaseURL := pgtest.CreateEmptyDatabase(t)
	_, err := fixture.OpenDB(t, databaseURL).Exec(t.Context(), string(readFile(t, "testdata", "schema-10", "database.sql"))+script)
	require.NoError(t, err)
	return databaseURL
}

func TestRestoreKeepsAMemberErasureOfTheFirstRelease(t *testing.T) {
	t.Parallel()
	// The participant is unlinked rather than erased, so that only the ledger shows that the member was erased.
	databaseURL := loadReleasedSite(t, `
		UPDATE participant SET member_number = NULL WHERE member_number = 2;
		SET session_replication_role = replica;
		DELETE FROM member WHERE number = 2;
		RESET session_replication_role`)
	require.NoError(t, runCLI(t, "restore", filepath.Join("testdata", "schema-10", "backup.zip"), "--overwrite", "--database-url="+databaseURL))
	members := fixture.StartServer(t, "--database-url="+databaseURL, "--role=api").NewAdminClient().MustExecute(`{ members { nodes { id } } }`)
	require.Equal(t, `["zelda-1"]`, members.Get("members.nodes.#.id").Raw)
}

func TestVerifyReportsAnErasedReason(t *testing.T) {
	t.Parallel()
	s := startSeededSite(t)
	party := s.admin.MustExecute(`{ activity(id: "1") { board { receiptUrl } participants(search: "Yves") { nodes { id } } } }`).Get("activity")
	s.admin.MustMutatef("erasePersonalData", "", "participantId: %q", party.Get("participants.nodes.0.id"))
	_, receipt := fixture.Download(t, party.Get("board.receiptUrl").String())
	receiptPath := filepath.Join(t.TempDir(), "receipt.json")
	require.NoError(t, os.WriteFile(receiptPath, receipt, 0o600))
	output, err := s.RunCommand("verify", receiptPath)
	require.NoError(t, err)
	require.Contains(t, output, "the reason was erased")
}

package operations_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

func importRoster(admin *fixture.Client, activityID, content string) {
	admin.RequireSuccess(admin.Upload(`mutation($id: ID!, $file: Upload!) {
		importParticipants(input: {activityId: $id, file: $file}) { userErrors { code message } }
	}`, fixture.Vars{"id": activityID}, "roster.csv", []byte(content)))
}

func TestErasureReachesCopiesButNotNamesakes(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	admin := server.NewAdminClient()
	listNames := func(activityID string) string {
		return admin.MustExecute(`{ activity(id: "` + activityID + `") { participants { nodes { name } } } }`).Get("activity.participants.nodes.#.name").Raw
	}
	for _, roster := range []string{"Name\nZelda\nBo\n", "ID,Name\n1,Zelda\n2,Bo\n"} {
		party, unrelated := admin.CreateActivity(fixture.ActivityOptions{Seats: []int{1}}), admin.CreateActivity(fixture.ActivityOptions{Seats: []int{1}})
		importRoster(admin, party.ID, roster)
		importRoster(admin, unrelated.ID, "Name\nZelda\n")
		rehearsalID := party.MustMutate("copyActivity", "activity { id }", "rehearsal: true").Get("activity.id").String()
		secondCopyID := admin.MustMutatef("copyActivity", "activity { id }", "activityId: %q, rehearsal: false", rehearsalID).Get("activity.id").String()

		admin.MustMutatef("erasePersonalData", "", "participantId: %q", party.Query("participants { nodes { id } }").Get("participants.nodes.0.id"))

		for _, activityID := range []string{party.ID, rehearsalID, secondCopyID} {
			require.Equal(t, `["Erased","Bo"]`, listNames(activityID), roster)
		}
		require.Equal(t, `["Zelda"]`, listNames(unrelated.ID), roster)
		importRoster(admin, party.ID, roster)
		require.Equal(t, `["Erased","Bo"]`, listNames(party.ID), "uploading the roster again must not restore the name")
	}
	server.RequireHealthy()
}

func TestIdentifiersOfDifferentPeopleAreRejected(t *testing.T) {
	t.Parallel()
	s := startSeededSite(t)
	s.admin.MustMutate("createPerson", "", `name: "Di", email: "di@example.com"`)
	for _, input := range []string{`memberId: "bo", email: "zelda@example.com"`, `memberId: "zelda-1", email: "di@example.com"`, `memberId: "bo", personId: "1"`} {
		require.Equal(t, "INVALID_INPUT", s.exportPersonalData(input).Code(), input)
		require.Equal(t, "DIFFERENT_PEOPLE", s.admin.Mutate("erasePersonalData", "userErrors { reason }", input).Payload().Get("userErrors.0.reason").String(), input)
	}

	const auditQuery = `{ auditLog { totalCount } }`
	auditBefore := s.admin.MustExecute(auditQuery).Raw
	preview := s.admin.MustExecute(`{ previewPersonalData(input: {email: "zelda@example.com"}) { records { memberId activityName name } } }`)
	require.JSONEq(t, `[["zelda-1", null], [null, null], [null, "Party"], [null, "Party"]]`, preview.Get("*.records.#.[memberId,activityName]").Raw)
	require.Equal(t, auditBefore, s.admin.MustExecute(auditQuery).Raw, "a preview is not an export")
}

func TestLaterCallsDoNotWriteAnErasedIDBack(t *testing.T) {
	t.Parallel()
	s := startSeededSite(t)
	s.erasePersonalData(`email: "zelda@example.com"`)

	require.Equal(t, "NOT_FOUND", s.exportPersonalData(`memberId: "zelda-1"`).Code())
	require.NotEmpty(t, s.admin.Mutate("adjustPoints", "", `memberId: "zelda-1", amount: -5, reason: "Correction", idempotencyKey: "late"`).Code())
	require.Equal(t, "INVALID_INPUT", s.party.Mutate("addParticipants", "", `participants: [{ref: "E-zelda", name: "Zelda Quill", memberId: "zelda-1"}]`).Code())
	s.admin.MustMutate("cancelRestDays", "", `memberId: "zelda-1", from: "2030-04-01", to: "2030-04-02"`)

	s.WaitUntilIdle()
	require.Empty(t, zeldaPattern.FindAllString(s.dumpStoredText(), -1))
}

func TestRestoreKeepsErasuresAndRevocations(t *testing.T) {
	t.Parallel()
	s := startSeededSite(t)
	key := s.NewAPIKeyClient("POINTS")
	backupPath := s.createBackup()
	keyID := s.admin.MustExecute(`{ apiKeys { nodes { id } } }`).Get("apiKeys.nodes.0.id")
	s.admin.MustMutatef("revokeApiKey", "", "apiKeyId: %q", keyID)
	s.erasePersonalData(`email: "zelda@example.com"`)
	s.admin.MustMutate("deletePerson", "", `personId: "2"`)
	s.Stop()

	// The second restore checks that the first one kept the tombstones.
	for range 2 {
		_, err := s.RunCommand("restore", backupPath, "--overwrite")
		require.NoError(t, err)
		require.Empty(t, zeldaPattern.FindAllString(fmt.Sprint(dumpTables(t, s.OpenDB())), -1))
	}

	restored := s.StartInstance()
	require.Equal(t, "UNAUTHENTICATED", restored.NewClient(key.Token).Execute(`{ caller { scopes } }`).Code())
	remaining := restored.NewAdminClient().MustExecute(`{ members { nodes { id } } people { nodes { name } } }`)
	require.Equal(t, `[["bo"],["Cy"]]`, remaining.Get("[members.nodes.#.id,people.nodes.#.name]").Raw, "a deletion is not an erasure")
	restored.RequireHealthy()
}

func TestRestoreDoesNotApplyAnotherSitesErasures(t *testing.T) {
	t.Parallel()
	backupPath := startSeededSite(t).createBackup()
	replaced := startSeededSite(t)
	replaced.erasePersonalData(`email: "zelda@example.com"`)
	replaced.Stop()

	_, err := replaced.RunCommand("restore", backupPath, "--overwrite")
	require.NoError(t, err)

	require.Equal(t, "Zelda Quill", replaced.StartInstance().NewAdminClient().MustExecute(`{ member(id: "zelda-1") { displayName } }`).Get("member.displayName").String())
}

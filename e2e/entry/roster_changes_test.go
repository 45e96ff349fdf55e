package entry_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/e2e/fixture"
)

const (
	countsSelection = `{ added updated unchanged missing erased }`
	contactRoster   = "Name,Email,Team\nAnn,ann@example.com,A\nBo,bo@example.com,A\nCy,cy@example.com,B\nDi,di@example.com,B\n"
)

func startDraftActivity(t *testing.T) *activity {
	server := fixture.StartServer(t)
	admin := server.NewAdminClient()
	return &activity{Server: server, Activity: admin.CreateActivity(fixture.ActivityOptions{Seats: []int{1}}), t: t, admin: admin}
}

func (a *activity) previewChanges(content string) gjson.Result {
	a.t.Helper()
	return a.admin.RequireSuccess(a.admin.Upload(fmt.Sprintf(`mutation($file: Upload!) {
		previewRoster(input: {activityId: %q, file: $file}) {
			changes {
				counts %s revision added { name } updated { name } unchanged { name } missing { name }
				proposedMatches { row inFile { name } onList { name } isUpdate isExcluded } updatingMatchCount excludedMatchCount
			}
			userErrors { code }
		}
	}`, a.ID, countsSelection), nil, "roster", []byte(content))).Get("*.changes")
}

// importAndCount returns the counts of added, updated, unchanged, missing and erased people.
func (a *activity) importAndCount(content, extraInput string) string {
	a.t.Helper()
	return a.admin.RequireSuccess(a.admin.Upload(fmt.Sprintf(`mutation($file: Upload!) {
		importParticipants(input: {activityId: %q, file: $file, %s}) { rosterCounts %s userErrors { code message } }
	}`, a.ID, extraInput, countsSelection), nil, "roster", []byte(content))).Get("*.rosterCounts.@values").Raw
}

func TestPreviewAndImportReportSameCounts(t *testing.T) {
	t.Parallel()
	a := startDraftActivity(t)
	assert.Equal(t, `[4,0,0,0,0]`, a.importAndCount(contactRoster, ""))

	const revised = "Name,Email,Team,Entries\nAnn,ann@example.com,,1\nBo,bo@example.com,C,1\nCy,cy@example.com,B,2\nEd,ed@example.com,B,1\n"
	changes := a.previewChanges(revised)
	assert.Equal(t, `[["Ed"],["Bo","Cy"],["Ann"],["Di"]]`, changes.Get("[added.#.name,updated.#.name,unchanged.#.name,missing.#.name]").Raw)
	input := "missing: REMOVE, revision: " + changes.Get("revision").Raw
	assert.Equal(t, changes.Get("counts.@values").Raw, a.importAndCount(revised, input))
	assert.Equal(t, `[0,0,4,0,0]`, a.importAndCount(revised, input), "repeated request")
	assert.Equal(t, `[["Ann",1],["Bo",1],["Cy",2],["Ed",1]]`, a.listParticipantFields("name,weight"))
	assert.JSONEq(t, `{"participantCount": 4, "headCount": 4}`, a.Query("participantCount headCount").Raw)
}

func TestCorrectedRowsDoNotAddSecondEntry(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 4)
	a.mustImportRoster(contactRoster, "")
	a.drawWinners(4)
	corrected := strings.NewReplacer("Ann,", "Anne,", "bo@example.com", "bo@example.org", "cy@", "cyrus@").Replace(contactRoster)

	assert.Equal(t, `[[2,"Anne","Ann"],[3,"Bo","Bo"],[4,"Cy","Cy"]]`, a.previewChanges(corrected).Get("proposedMatches.#.[row,inFile.name,onList.name]").Raw)
	assert.Equal(t, "MATCHES_UNCONFIRMED", a.importRoster(corrected, "matches: [{row: 2, samePerson: true}]").Code())
	assert.Equal(t, `[1,2,1,1,0]`, a.importAndCount(corrected, "matches: [{row: 4, samePerson: false}], acceptOtherMatches: true"))
	assert.Equal(t, `[0,0,4,1,0]`, a.importAndCount(corrected, ""))
	assert.JSONEq(t, `[["Anne", "ann@example.com", "WON"], ["Bo", "bo@example.org", "WON"], ["Cy", "cy@example.com", "WON"],
		["Di", "di@example.com", "WON"], ["Cy", "cyrus@example.com", "ELIGIBLE"]]`, a.listParticipantFields("name,email,status"))
}

func TestPreviewReportsOutcomeOfEachProposedMatch(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 1)
	a.mustImportRoster("Name,Email\nAnn,ann@example.com\nBo,bo@example.com\n", "")
	a.importAndCount("Name,Email\nAnn,ann@example.com\n", "missing: EXCLUDE")

	const revised = "Name,Email\nAnn,\nBob,bo@example.com\n"
	assert.Equal(t, `[[[false,false],[true,true]],1,1]`,
		a.previewChanges(revised).Get("[proposedMatches.#.[isUpdate,isExcluded],updatingMatchCount,excludedMatchCount]").Raw)
	assert.Equal(t, `[1,0,1,0,0]`, a.importAndCount(revised, "matches: [{row: 2, samePerson: true}, {row: 3, samePerson: false}]"))
}

func TestMissingPeopleAreExcludedOnlyAsPreviewed(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 1)
	a.mustImportRoster("Name\nAnn\nBo\n", "")
	joinActivity(a.NewClient(""), a.configureJoining(""), 1, `name: "Walk-in"`)
	const shortened = "Name\nAnn\n"
	staleRevision := a.previewChanges(shortened).Get("revision").Raw
	a.AddParticipants(vars{"ref": "late", "name": "Cy"})

	assert.Equal(t, "ROSTER_PREVIEW_STALE", a.importRoster(shortened, "missing: EXCLUDE, revision: "+staleRevision).Code())
	assert.Equal(t, "ACTIVITY_PUBLISHED", a.importRoster(shortened, "missing: REMOVE").Code())
	assert.Equal(t, `[0,0,1,2,0]`, a.importAndCount(shortened, "missing: EXCLUDE"))
	assert.Equal(t, `[["Ann","ELIGIBLE"],["Bo","EXCLUDED"],["Walk-in","ELIGIBLE"],["Cy","EXCLUDED"]]`, a.listParticipantFields("name,status"))
	assert.EqualValues(t, 2, a.Query("headCount").Get("headCount").Int())
}

// Release 0.1.0 stored these headers as extra columns, and derived each ref from the name alone.
func TestParticipantsMatchAfterColumnsGainRoles(t *testing.T) {
	t.Parallel()
	const file = "Name,User Email,Reference Number\nLi Na,li1@example.com,R1\nLi Na,li2@example.com,R2\n"
	for _, isDrawn := range []bool{false, true} {
		a := startActivity(t, 1)
		a.mustImportRoster(file, "columns: [{index: 1, role: EXTRA}, {index: 2, role: EXTRA}]")
		expectedRefs := `[["R1"],["R2"]]`
		if isDrawn {
			a.drawWinners(1)
			expectedRefs = a.listParticipantFields("ref")
		}
		assert.Equal(t, `[0,2,0,0,0]`, a.importAndCount(file, ""))
		assert.Equal(t, `[0,0,2,0,0]`, a.importAndCount(file, ""))
		assert.Equal(t, `[["li1@example.com"],["li2@example.com"]]`, a.listParticipantFields("email"))
		assert.Equal(t, expectedRefs, a.listParticipantFields("ref"))
		a.RequireHealthy()
	}
}

func TestImportCountsErasedPeopleWithoutRestoringThem(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 1)
	a.mustImportRoster(contactRoster, "")
	a.admin.MustMutate("erasePersonalData", "", `email: "ann@example.com"`)
	assert.Equal(t, `[0,0,3,0,1]`, a.importAndCount(contactRoster, "missing: EXCLUDE"))
	assert.NotContains(t, a.listParticipantFields("name,email"), "nn")
}

func TestWideRosterIsImportedAcrossBatches(t *testing.T) {
	t.Parallel()
	var file strings.Builder
	file.WriteString("Name")
	for column := range 99 {
		fmt.Fprint(&file, ",Answer ", column)
	}
	for row := range 1100 {
		fmt.Fprint(&file, "\nP", row, strings.Repeat(fmt.Sprint(",", row), 99))
	}
	a := startActivity(t, 1)
	require.Equal(t, `[1100,0,0,0,0]`, a.importAndCount(file.String(), ""))
	assert.Equal(t, `[0,0,1100,0,0]`, a.importAndCount(file.String(), ""))
	assert.JSONEq(t, `{"participantCount": 1100, "headCount": 1100}`, a.Query("participantCount headCount").Raw)
}

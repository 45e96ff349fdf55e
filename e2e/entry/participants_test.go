package entry_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"luckyday/e2e/fixture"
)

const staffRoster = "Staff list\nID;Name;Team;Weight\n007;Ann Lee;Sales;2\n008;Ann Lee;Legal;\n009;Bo;Sales;1\n"

func TestConcurrentRosterImportsAddEachParticipantOnce(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 1)
	assert.Equal(t, map[string]int{"": 6}, fixture.CountCodes(fixture.RunConcurrently(6, func(int) fixture.Reply { return a.importRoster(staffRoster, "") })))
	assert.JSONEq(t, `[["007", "Ann Lee", 2], ["008", "Ann Lee", 1], ["009", "Bo", 1]]`, a.listParticipantFields("ref,name,weight"))
	assert.JSONEq(t, `{"participantCount": 3, "columns": ["Team"]}`, a.Query("participantCount columns").Raw)
}

func TestRosterWithInvalidRowsIsRejectedAtomically(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 1)
	const invalidRoster = "id,name,weight\n1,Ann,1\n1,Bo,1\n3,Cy,1.5\nmember:1,Di,1\n5,Ed,999999999\n"
	assert.JSONEq(t, `[["file", "3"], ["file", "4"], ["file", "5"], ["file", "6"]]`, a.importRoster(invalidRoster, "").Get("data.*.userErrors.#.field").Raw)
	assert.Contains(t, a.importRoster("name\nJos\xe9\n", "").Raw, "encoding")
	assert.Zero(t, a.Query("participantCount").Get("*").Int())

	preview := a.admin.RequireSuccess(a.admin.Upload(`mutation($file: Upload!) {
		previewRoster(input: {file: $file, columns: [{index: 0, role: EXTRA}]}) { preview { rowCount columns { role } problems { row column } } userErrors { code } }
	}`, nil, "roster.csv", []byte(invalidRoster))).Get("*.preview")
	assert.JSONEq(t, `[5, ["EXTRA", "NAME", "WEIGHT"], [{"row": 4, "column": 2}, {"row": 6, "column": 2}]]`, preview.Get("[rowCount,columns.#.role,problems]").Raw)
}

func TestImportLinksMembersOnlyWithMemberIDColumn(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 1)
	const entriesQuery = `{ me { entries { totalCount nodes { name activityName } } } }`
	a.NewMemberClient("ann").MustMutate("signIn", "", "")
	a.mustImportRoster("id,name,account\nann,Ann,ann\n", "")
	assert.Zero(t, a.NewMemberClient("ann").MustExecute(entriesQuery).Get("me.entries.totalCount").Int())

	a.mustImportRoster("id,name,account\nann,Ann,ann\n", "columns: [{index: 2, role: MEMBER_ID}]")
	a.MustMutate("copyActivity", "", "")
	assert.JSONEq(t, `{"totalCount": 1, "nodes": [{"name": "Ann", "activityName": "Gala"}]}`, a.NewMemberClient("ann").MustExecute(entriesQuery).Get("me.entries").Raw)
}

func TestDirectoryPersonIsAddedOnce(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 1)
	personID := a.admin.MustExecute(createPersonMutation, vars{"name": "Cy", "email": "cy@example.com"}).Get("*.person.id").Raw
	addFromDirectory := func(ids string) fixture.Reply {
		return a.Mutate("addParticipantsFromDirectory", "added", "personIds: ["+ids+"]")
	}
	assert.Equal(t, `["personIds","1"]`, addFromDirectory(personID+`, "404"`).Get("data.*.userErrors.0.field").Raw)
	assert.EqualValues(t, 1, addFromDirectory(personID+","+personID).Get("data.*.added").Int())
	a.admin.MustMutate("updatePerson", "", `personId: `+personID+`, name: "Cyrus"`)
	assert.Equal(t, "0", addFromDirectory(personID).Get("data.*.added").Raw)
	a.admin.MustMutate("deletePerson", "", `personId: `+personID)
	assert.JSONEq(t, `[["Cyrus", "cy@example.com"]]`, a.listParticipantFields("name,email"))
}

func TestCohortAndCampaignParticipantsAreWeightedByDaysSigned(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 1)
	campaignID := a.admin.MustMutate("createCampaign", "campaign { id }",
		`title: "Week", startsOn: "2030-01-11", endsOn: "2030-01-13", condition: IN_TOTAL, days: 2, gift: {points: 1}`).Get("campaign.id").Raw
	for day, memberIDs := range [][]string{{"ann", "bo", "cy@example.com"}, {"ann", "bo"}, {"ann"}} {
		a.SetClock(fmt.Sprintf("2030-01-%dT12:00:00Z", 11+day))
		for _, id := range memberIDs {
			a.NewMemberClient(id).MustMutate("signIn", "", "")
		}
	}
	a.NewMemberClient("ann").MustMutate("updateProfile", "", `displayName: "Ann"`)
	a.mustImportRoster("id,name,account\n7,Bo Bell,bo\n", "columns: [{index: 2, role: MEMBER_ID}]")

	const weekFilter = `filter: {anyOf: ["2030-01-11", "2030-01-12", "2030-01-13"]}`
	assert.EqualValues(t, 2, a.MustMutate("addParticipantsFromCohort", "added", weekFilter).Get("added").Int())
	assert.Equal(t, "0", a.MustMutate("addParticipantsFromCohort", "added", weekFilter+", weightByDaysSigned: true").Get("added").Raw)
	assert.JSONEq(t, `[["Bo Bell", 2], ["Ann", 3], ["Member 3", 1]]`, a.listParticipantFields("name,weight"))

	qualifiers := createActivity(t, a.Server, 1)
	qualifiers.MustMutate("addParticipantsFromCampaign", "", "campaignId: "+campaignID+", weightByDaysSigned: true")
	assert.JSONEq(t, `[["Ann", 3], ["Member 2", 2]]`, qualifiers.listParticipantFields("name,weight"))
	assert.Equal(t, "NOT_FOUND", a.Mutate("addParticipantsFromCampaign", "", `campaignId: "404"`).Code())
}

func TestDirectoryRefreshKeepsWeights(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 1)
	personID := a.admin.MustExecute(createPersonMutation, vars{"name": "Cy", "email": "cy@example.com"}).Get("*.person.id").String()
	a.MustMutate("addParticipantsFromDirectory", "", "personIds: ["+personID+"]")
	a.MustMutate("addParticipants", "", `participants: [{ref: "person:`+personID+`", name: "Cy", weight: 4}]`)
	a.MustMutate("addParticipantsFromDirectory", "", "personIds: ["+personID+"]")
	assert.Equal(t, `[[4]]`, a.listParticipantFields("weight"))
}

func TestCallerRefCannotCollideWithMemberRef(t *testing.T) {
	t.Parallel()
	a := startEntrySale(t, "ann")
	rejected := a.Mutate("addParticipants", "", `participants: [{ref: "A", name: "A"}, {ref: "member:1", name: "Stranger"}]`)
	assert.Equal(t, `["participants","1","ref"]`, rejected.Get("data.*.userErrors.0.field").Raw)
	a.admin.RequireSuccess(a.buyEntries("ann", "a", ""))
	assert.JSONEq(t, `[["member:1", "Member 1"]]`, a.listParticipantFields("ref,name"))

	assert.Equal(t, `The member "ann" would be on the list twice, as "member:1" and as "E1".`,
		a.importRoster("id,name,account\nE1,Ann,ann\n", "columns: [{index: 2, role: MEMBER_ID}]").Get("data.*.userErrors.0.message").String())
}

func TestCopyOmitsErasedParticipantsAndResetsPresenceUnlessRehearsal(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 1)
	a.MustMutate("updateActivity", "", "presenceRequired: true")
	a.MustMutate("addParticipants", "", `participants: [{ref: "1", name: "Ann", memberId: "ann"}, {ref: "2", name: "Bo"}]`)
	a.MustMutate("setPresence", "", "participantIds: "+a.Query("participants { nodes { id } }").Get("participants.nodes.#.id").Raw)
	a.admin.MustMutate("erasePersonalData", "", `memberId: "ann"`)
	copyAndCount := func(input string) string {
		return a.MustMutate("copyActivity", "activity { participantCount headCount }", input).Get("activity.[participantCount,headCount]").Raw
	}
	assert.Equal(t, `[1,1]`, copyAndCount("rehearsal: true"))
	assert.Equal(t, `[1,0]`, copyAndCount("rehearsal: false"))
}

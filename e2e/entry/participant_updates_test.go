package entry_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSavingABuyerKeepsTheirWeight(t *testing.T) {
	t.Parallel()
	a := startEntrySale(t, "ann")
	id := a.admin.RequireSuccess(a.buyEntries("ann", "a", "count: 3")).Get("*.entry.id").Raw
	for range 2 {
		a.admin.MustMutate("updateParticipant", "", "participantId: "+id+`, name: "Ann", baseWeight: 0, email: "ann@example.com"`)
		a.AddParticipants(vars{"ref": "member:1", "name": "Ann Lee"})
	}
	assert.JSONEq(t, `[["Ann Lee", 3, 0, 3, "ann@example.com"]]`, a.listParticipantFields("name,weight,baseWeight,boughtEntries,email"))

	a.admin.MustMutate("updateParticipant", "", "participantId: "+id+`, baseWeight: 2, email: ""`)
	assert.JSONEq(t, `[["Ann Lee", 5, 2, null]]`, a.listParticipantFields("name,weight,baseWeight,email"))
}

func TestUpdateParticipantMergesColumns(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 1)
	a.AddParticipants(vars{"ref": "7", "name": "Ann", "columns": []vars{
		{"name": "Department", "value": "Sales"}, {"name": "Floor", "value": "2"}, {"name": "Team", "value": "Red"},
	}})
	id := a.Query("participants { nodes { id } }").Get("participants.nodes.0.id").Raw
	a.admin.MustMutate("updateParticipant", "", "participantId: "+id+`, columns: [
		{name: "Department", value: " Legal "}, {name: "Floor", value: ""}, {name: "Site", value: "Leeds"}]`)
	a.admin.MustMutate("updateParticipant", "", "participantId: "+id+`, name: "Ann Lee"`)

	stored := a.Query("columns participants { nodes { columns { value } } }")
	assert.JSONEq(t, `["Legal", "Leeds", "Red"]`, stored.Get("participants.nodes.0.columns.#.value").Raw)
	assert.Contains(t, stored.Get("columns").Raw, "Site")
}

func TestUpdateParticipantRejectsInvalidInput(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 1)
	id := a.AddGuests(1).Query("participants { nodes { id } }").Get("*.nodes.0.id").Raw
	assert.Contains(t, a.admin.RequireUserError(a.admin.Mutate("updateParticipant", "", "participantId: "+id+", baseWeight: 0"), "INVALID_INPUT"), "baseWeight:")
	assert.Contains(t, a.admin.RequireUserError(a.admin.Mutate("updateParticipant", "", "participantId: "+id+`, name: " "`), "INVALID_INPUT"), "name:")
	assert.Contains(t, a.admin.RequireUserError(a.admin.Mutate("updateParticipant", "", "participantId: 404"), "NOT_FOUND"), "participantId:")
}

func TestOnlyNewDoesNotOverwriteAParticipant(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 1)
	for range 2 {
		a.MustMutate("addParticipants", "", `onlyNew: true, participants: [{ref: "7", name: "Ann"}]`)
	}
	reply := a.Mutate("addParticipants", "", `onlyNew: true, participants: [{ref: "8", name: "Bo"}, {ref: "7", name: "Cy"}]`)
	assert.Contains(t, a.admin.RequireUserError(reply, "IDS_TAKEN"), "participants.1.ref:")
	assert.JSONEq(t, `[["7", "Ann"]]`, a.listParticipantFields("ref,name"))
}

func TestRepeatedCohortImportKeepsWeightsAndReportsCounts(t *testing.T) {
	t.Parallel()
	a := startEntrySale(t, "cy")
	signIn := func(memberIDs ...string) {
		for _, id := range memberIDs {
			a.NewMemberClient(id).MustMutate("signIn", "", "")
		}
	}
	importCohort := func(extraInput string) string {
		return a.MustMutate("addParticipantsFromCohort", "added updated unchanged",
			`filter: {anyOf: ["2030-01-10", "2030-01-11"]}, `+extraInput).Get("[added,updated,unchanged]").Raw
	}
	signIn("ann", "bo")
	assert.Equal(t, `[2,0,0]`, importCohort(""))
	a.SetClock("2030-01-11T12:00:00Z")
	signIn("ann")
	assert.Equal(t, `[0,1,1]`, importCohort("weightByDaysSigned: true"))
	assert.Equal(t, `[0,0,2]`, importCohort(""))
	assert.Equal(t, `[[2],[1]]`, a.listParticipantFields("weight"))

	a.admin.RequireSuccess(a.buyEntries("cy", "a", "count: 3"))
	signIn("cy")
	assert.Equal(t, `[0,1,2]`, importCohort(""), "a buyer gains the cohort's one chance")
	assert.Equal(t, `[[2],[1],[4]]`, a.listParticipantFields("weight"))
}

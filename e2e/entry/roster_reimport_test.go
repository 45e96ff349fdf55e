package entry_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestImportRejectsIDsOfOtherParticipantsUnlessRenaming(t *testing.T) {
	t.Parallel()
	const sales, finance = "ID,Name\n1,Ada\n2,Bo\n3,Cy\n", "ID,Name\n1,Di\n2,Ed\n3,Flo\n4,Gus\n"
	a := startActivity(t, 1)
	a.mustImportRoster(sales, "")

	assert.Equal(t, "IDS_TAKEN", a.importRoster(finance, "").Code())
	assert.Equal(t, `[["Ada"],["Bo"],["Cy"]]`, a.listParticipantFields("name"))

	a.mustImportRoster("ID,Name\n1,ADA\n2,Bob\n3,Cy\n", "")
	a.mustImportRoster(finance, "columns: [{index: 0, role: EXTRA}]")
	assert.Equal(t, `[["ADA"],["Bob"],["Cy"],["Di"],["Ed"],["Flo"],["Gus"]]`, a.listParticipantFields("name"))

	a.mustImportRoster("ID,Name\n1,艾达\n2,小波\n3,小赛\n", "rename: true")
	assert.Contains(t, a.listParticipantFields("name"), `[["艾达"],["小波"],["小赛"],["Di"]`)
}

func TestImportWithoutWeightColumnKeepsWeights(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 1)
	a.mustImportRoster("ID,Name,Weight\n1,Ada,5\n", "")
	a.mustImportRoster("ID,Name,Weight (kg)\n1,Ada,61\n2,Bo,74\n", "")
	assert.Equal(t, `[[5],[1]]`, a.listParticipantFields("weight"))
}

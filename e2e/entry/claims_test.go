package entry_test

import (
	"bytes"
	"encoding/base64"
	"encoding/csv"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"luckyday/e2e/fixture"
)

func claimPrize(client *fixture.Client, input string) fixture.Reply {
	return client.Mutate("claimPrize", "claim { status delivery { address } }", input)
}

func (a *activity) listClaimStatuses() string {
	return a.admin.MustExecute(`{ claims(activityId: "` + a.ID + `") { nodes { status } } }`).Get("claims.nodes.#.status").Raw
}

func TestPrizeIsClaimedThenHandedOver(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 1)
	a.MustMutate("addParticipants", "", `participants: [{ref: "1", name: "Ann", memberId: "ann"}]`)
	winner := a.drawWinners(1).Get("winners.0")
	byID, byToken := "winnerId: "+winner.Get("id").Raw, "token: "+winner.Get("claim.token").Raw
	assert.Equal(t, "NOT_FOUND", claimPrize(a.NewMemberClient("bo"), byID).Code())
	assert.Equal(t, "UNAUTHENTICATED", claimPrize(a.NewClient(""), byID).Code())
	assert.Equal(t, "NOT_FOUND", claimPrize(a.NewClient(""), `token: "guess"`).Code())
	assert.Equal(t, "UNAUTHENTICATED", a.NewClient("").Execute(`{ claim(`+byToken+`) { winner { id } } }`).Code())

	require.Empty(t, claimPrize(a.NewClient(""), byToken+`, delivery: {address: " 1 Elm St "}`).Code())
	assert.JSONEq(t, `{"status": "CLAIMED", "delivery": {"address": "1 Elm St"}}`, claimPrize(a.NewMemberClient("ann"), byID).Get("data.*.claim").Raw)
	a.admin.MustMutate("handOverPrize", "", byID)
	assert.Equal(t, "CLAIM_CLOSED", claimPrize(a.NewClient(""), byToken+`, delivery: {address: "Elsewhere"}`).Code())
	assert.JSONEq(t, `[{"status": "HANDED_OVER", "prize": {"name": "Kettle"}, "url": "`+a.URL+"/claim/"+winner.Get("claim.token").String()+`"}]`,
		a.NewMemberClient("ann").MustExecute(`{ me { wins { nodes { status prize { name } url } } } }`).Get("me.wins.nodes").Raw)

	a.admin.MustMutate("handOverPrize", "", byID+`, handedOver: false`)
	assert.Equal(t, `["CLAIMED"]`, a.listClaimStatuses())
}

func TestClaimDeadlineForfeitsEachUnclaimedSeatOnce(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 3)
	a.StartInstance()
	a.mustImportRoster(staffRoster, "")
	tokens := a.drawWinners(3).Get("winners.#.claim.token").Array()
	a.SetClock("2030-01-11T12:00:00Z")
	a.MustMutate("setClaimDeadline", "", "claimWithinMinutes: 10")
	assert.Equal(t, "2030-01-11T12:10:00Z", a.NewClient("").MustExecute(`{ claim(token: `+tokens[0].Raw+`) { deadline } }`).Get("claim.deadline").String())

	a.SetClock("2030-01-11T12:09:59Z")
	assert.Equal(t, map[string]int{"": 6}, fixture.CountCodes(fixture.RunConcurrently(6, func(int) fixture.Reply { return claimPrize(a.NewClient(""), "token: "+tokens[0].Raw) })))
	a.SetClock("2030-01-11T12:10:00Z")
	assert.Equal(t, "CLAIM_CLOSED", claimPrize(a.NewClient(""), "token: "+tokens[1].Raw).Code())
	fixture.WaitUntil(t, "the forfeits", func() bool { return a.listClaimStatuses() == `["CLAIMED","FORFEITED","FORFEITED"]` })
	assert.JSONEq(t, `["RUNNING", 2, 2]`,
		a.Query("status tiers { remaining } board { amendments { totalCount } }").Get("[status,tiers.0.remaining,board.amendments.totalCount]").Raw)
}

func TestWinnerExportWritesCellsAsText(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 2)
	a.mustImportRoster("id,name,team\n007,=1+1,研发\n", "")
	require.Empty(t, claimPrize(a.NewClient(""), "token: "+a.drawWinners(1).Get("winners.0.claim.token").Raw+`, delivery: {address: "1 Elm St"}`).Code())
	a.mustImportRoster("id,name\n008,Gone\n", "")
	a.admin.MustMutate("forfeitWin", "", `winnerId: `+a.drawWinners(1).Get("winners.0.id").Raw+`, reason: "Absent"`)
	exportWinners := func(extraInput string) *bytes.Reader {
		file := a.admin.MustExecute(fmt.Sprintf(`{ exportWinners(activityId: %q, %s) { base64 } }`, a.ID, extraInput))
		content, err := base64.StdEncoding.DecodeString(file.Get("*.base64").String())
		require.NoError(t, err)
		return bytes.NewReader(content)
	}

	workbook, err := excelize.OpenReader(exportWinners(`timeZone: "Asia/Shanghai"`))
	require.NoError(t, err)
	rows, err := workbook.GetRows(workbook.GetSheetName(0))
	require.NoError(t, err)
	require.Len(t, rows, 2)
	assert.Equal(t, []string{
		"Tier 0", "Kettle", "=1+1", "007", "", "", "", "研发", "CLAIMED", "", "2030-01-10 20:00:00", "2030-01-10 20:00:00", "", "", "", "1 Elm St",
	}, rows[1][:16])

	rows, err = csv.NewReader(exportWinners("format: CSV, includeForfeited: true")).ReadAll()
	require.NoError(t, err)
	require.Len(t, rows, 3)
	assert.Equal(t, "'=1+1", rows[1][2])
	assert.Equal(t, []string{"FORFEITED", "Absent"}, rows[2][8:10])

	a.admin.MustMutate("updateRules", "", `timeZone: "Asia/Tokyo"`)
	rows, err = csv.NewReader(exportWinners(`format: CSV, timeZone: "Etc/Unknown"`)).ReadAll()
	require.NoError(t, err)
	assert.Equal(t, []string{"Won at (Asia/Tokyo)", "2030-01-10 21:00:00"}, []string{rows[0][10], rows[1][10]})
}

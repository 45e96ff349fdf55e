package checkin_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

func TestSignInFileIsPreviewedAndImportedThroughTheAPI(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	server.SetClock("2030-03-10T12:00:00Z")
	admin := server.NewAdminClient()
	upload := func(options string) fixture.Reply {
		return admin.Upload(`mutation($file: Upload!) { importSignInFile(input: {file: $file, `+options+`}) {
			summary { rowCount skippedRowCount memberCount newDayCount sample { date } } userErrors { code field }
		} }`, nil, "dump.csv", []byte("user_id,created_at,done\nada,2030-03-01 16:30:00+00,1\nada,2030-03-02 16:30:00+00,0\nbo,2030-03-03 01:00:00+00,1\n"))
	}
	getTotal := func() int64 {
		return admin.MustExecute(`{ streak(memberId: "ada") { total } }`).Get("streak.total").Int()
	}
	require.Equal(t, `["timeZone"]`, upload("").Payload().Get("userErrors.0.field").Raw)
	require.Equal(t, `["statusColumn"]`, upload(`timeZone: "Asia/Shanghai"`).Payload().Get("userErrors.0.field").Raw)

	const options = `timeZone: "Asia/Shanghai", statusColumn: "done"`
	const expected = `{"rowCount": 2, "skippedRowCount": 1, "memberCount": 2, "newDayCount": 2, "sample": [{"date": "2030-03-02"}, {"date": "2030-03-03"}]}`
	// More previews than any connection budget has slots.
	for range 25 {
		require.JSONEq(t, expected, upload(options+", dryRun: true").Payload().Get("summary").Raw)
	}
	require.Zero(t, getTotal())
	require.JSONEq(t, expected, upload(options).Payload().Get("summary").Raw)
	require.EqualValues(t, 1, getTotal())
	require.Equal(t, "0", upload(options).Payload().Get("summary.newDayCount").Raw)
}

func TestOpeningBalancesAreImportedOnceAndCanBeCorrected(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	admin := server.NewAdminClient()
	importFile := func(content string, flags ...string) (string, error) {
		path := filepath.Join(t.TempDir(), "balances.csv")
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
		return server.RunCommand(append([]string{"import-balances", path}, flags...)...)
	}
	requireImport := func(content, expectedOutput string, flags ...string) {
		t.Helper()
		output, err := importFile(content, flags...)
		require.NoError(t, err)
		require.Contains(t, output, expectedOutput)
	}
	getWallets := func() string {
		return admin.MustExecute(`{ ada: member(id: "ada") { balance lifetimePoints } bo: member(id: "bo") { balance lifetimePoints } }`).
			Get("[ada.balance,ada.lifetimePoints,bo.balance,bo.lifetimePoints]").Raw
	}

	const original = "用户ID;积分\nada;1,200\nbo;50.00\ncy;0\nbo;50\n"
	requireImport(original, "Would import 2 new or corrected balances of 3, a change of 1250 points", "--dry-run")
	requireImport(original, "Imported 2 new or corrected balances of 3, a change of 1250 points")
	admin.MustMutate("spendPoints", "", `memberId: "ada", amount: 1000, reason: "Mug", idempotencyKey: "spend"`)
	requireImport(original, "Imported 0 new")
	require.Equal(t, "[200,1200,50,50]", getWallets())

	for content, expectedMessage := range map[string]string{
		"member,balance\nbo,60\nada,100\n":   `"ada" cannot be lowered that far`,
		"member,balance\nbo,60\nada,1.200\n": `Row 3: "1.200" is not a whole number`,
		"member,balance\nbo,60\nada,-5\n":    `Row 3: "-5" is not a whole number`,
		"member,balance\nbo,60\nbo,70\n":     `Rows 2 and 3 give "bo" different balances`,
		"member,level\nbo,60\n":              "No column is headed balance",
	} {
		_, err := importFile(content)
		require.ErrorContains(t, err, expectedMessage)
		require.Equal(t, "[200,1200,50,50]", getWallets(), "a rejected file must change nothing")
	}

	requireImport("ada,1100\nbo,80\n", "Imported 2 new or corrected balances of 2, a change of -70 points")
	require.Equal(t, "[100,1100,80,80]", getWallets())
	server.WaitForJournal()
	leaderboards := admin.MustExecute(`{
		week: leaderboard(by: POINTS_THIS_WEEK) { entries { totalCount } } ever: leaderboard(by: POINTS_EVER) { entries { nodes { score } } }
	}`)
	require.Equal(t, "[0,[1100,80]]", leaderboards.Get("[week.entries.totalCount,ever.entries.nodes.#.score]").Raw)
	server.RequireHealthy()
}

package growth_test

import (
	"bytes"
	"encoding/base64"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/e2e/fixture"
)

const pointFlowsSelection = "opening issued spent refunded expired reversed outstanding pending"

// queryReport returns the root field of the query `field { selection }`, once the journal is consumed.
func (s *site) queryReport(field, selection string) gjson.Result {
	s.t.Helper()
	s.WaitForJournal()
	return s.admin.MustExecute(`{ report: ` + field + ` { ` + selection + ` } }`).Get("report")
}

// queryPointsReport repeats the query while a settlement is still running, as a client does.
func (s *site) queryPointsReport(arguments, selection string) (report gjson.Result) {
	s.t.Helper()
	fixture.WaitUntil(s.t, "a complete points report", func() bool {
		report = s.queryReport("pointsReport("+arguments+")", "complete "+selection)
		return report.Get("complete").Bool()
	})
	return report
}

// listPointFlows returns "from opening issued spent refunded expired reversed outstanding pending" for each period with an entry.
func (s *site) listPointFlows(arguments string) (lines []string) {
	s.t.Helper()
	for _, period := range s.queryPointsReport(arguments, "periods { from "+pointFlowsSelection+" kinds { kind } }").Get("periods").Array() {
		if values := fixture.GetStrings(period, "@values"); period.Get("kinds.#").Int() > 0 {
			lines = append(lines, strings.Join(values[:len(values)-1], " "))
		}
	}
	return lines
}

func (s *site) decodeCSV(file gjson.Result) [][]string {
	s.t.Helper()
	content, err := base64.StdEncoding.DecodeString(file.Get("base64").String())
	require.NoError(s.t, err)
	records, err := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(content, []byte("\uFEFF")))).ReadAll()
	require.NoError(s.t, err)
	return records
}

func TestPointsReportFollowsTheLedger(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	const january = `from: "2030-01-01", to: "2030-01-31"`
	s.signIn("ada")
	grantID := s.grantPoints("ada", 500, "")
	s.grantPoints("dormant", 70, `expiresOn: "2030-01-04"`)
	s.grantPoints("dormant", 200, `availableOn: "2030-01-03", expiresOn: "2030-01-09"`)
	s.grantPoints("erased", 9, `expiresOn: "2030-01-06"`)
	s.grantPoints("erased", 40, "")
	s.grantPoints("erased", 5, `availableOn: "2030-06-01"`)

	// It is already the 3rd in Auckland.
	s.setClock("2030-01-02").setTimeZone("kiwi", "Pacific/Auckland")
	s.signIn("kiwi")
	spendID := s.spendPoints("ada", 100)
	s.admin.MustMutatef("refundPoints", "", `entryId: %q, amount: 30, reason: "=Broken", idempotencyKey: "refund"`, spendID)
	s.admin.MustMutatef("reversePoints", "", `entryId: %q, amount: 50, reason: "Returned", idempotencyKey: "reverse"`, grantID)
	s.admin.MustMutate("adjustPoints", "", formatPointsInput("ada", -4))
	s.setClock("2030-01-20").admin.MustMutate("erasePersonalData", "", `memberId: "erased"`)

	expectedFlows := []string{
		"2030-01-01 0 834 0 0 0 0 834 205",
		"2030-01-02 834 0 100 30 0 54 710 205",
		"2030-01-03 710 10 0 0 0 0 720 5",
		"2030-01-05 720 0 0 0 70 0 650 5",
		"2030-01-07 650 0 0 0 9 0 641 5",
		"2030-01-10 641 0 0 0 200 0 441 5",
		"2030-01-20 441 0 0 0 0 45 396 0",
	}
	require.Equal(t, expectedFlows, s.listPointFlows(january))
	require.Equal(t, 396, s.queryInt(`SELECT sum(balance) FROM member`))
	require.Equal(t, []string{"2030-01-03 710 10 0 0 70 0 650 5", "2030-01-07 650 0 0 0 9 0 641 5"},
		s.listPointFlows(`from: "2030-01-03", to: "2030-01-09", per: WEEK`))
	require.JSONEq(t, `[["ADJUSTMENT", 1, 0, 4], ["PENDING_RELEASE", 1, 0, 0], ["REFUND", 1, 30, 0], ["REVERSAL", 1, 0, 50], ["SIGN_IN", 1, 10, 0], ["SPEND", 1, 0, 100]]`,
		s.queryPointsReport(`from: "2030-01-02", to: "2030-01-03"`, "total { kinds { kind entryCount added removed } }").Get("total.kinds.#.@values").Raw)

	// A change of the site's zone moves no entry.
	s.updateRules(`timeZone: "Pacific/Honolulu"`)
	require.Equal(t, expectedFlows, s.listPointFlows(january))

	// The ledger lists the same entries.
	require.JSONEq(t, `[["2030-01-20", "ERASURE", -40, null], ["2030-01-10", "EXPIRY", -200, {"id": "dormant"}], ["2030-01-07", "EXPIRY", -9, null]]`,
		s.queryReport(`ledger(from: "2030-01-06", to: "2030-01-31")`, "nodes { madeOn kind amount member { id } }").Get("nodes.#.@values").Raw)

	require.Equal(t, [][]string{
		{"From", "To", "Opening", "Issued", "Spent", "Refunded", "Expired", "Reversed", "Outstanding", "Of which pending", "ERASURE", "EXPIRY"},
		{"2030-01-06", "2030-01-31", "650", "0", "0", "0", "209", "45", "396", "0", "-45", "-209"},
	}, s.decodeCSV(s.queryReport(`pointsReport(from: "2030-01-06", to: "2030-01-31", per: MONTH)`, "export(format: CSV) { base64 }").Get("export")))
	require.Equal(t, [][]string{
		{"\t1-4", "2030-01-02", "2030-01-02 12:00:00", "ada", "REFUND", "30", "0", "440", "'=Broken", "\t" + spendID},
		{"\t3-5", "2030-01-20", "2030-01-20 12:00:00", "", "ERASURE", "-40", "-5", "0", "", ""},
	}, s.decodeCSV(s.queryReport(`exportLedger(`+january+`, kinds: [REFUND, ERASURE], format: CSV)`, "base64"))[1:])

	for _, field := range []string{"pointsReport", "ledger", "exportLedger", "taskReport", "campaignReport"} {
		require.Contains(t, s.admin.Execute(`{ `+field+`(from: "2030-01-02", to: "2030-01-01") { __typename } }`).Raw, "is before from")
		require.Contains(t, s.admin.Execute(`{ `+field+`(from: "2020-01-01", to: "2030-01-01") { __typename } }`).Raw, "the most allowed is 1100")
	}

	s.RequireHealthy()

	_, err := s.OpenDB().Exec(t.Context(), `UPDATE ledger_total SET entry_count = 1000001 WHERE kind = 'SPEND'`)
	require.NoError(t, err)
	require.Contains(t, s.admin.Execute(`{ exportLedger(`+january+`, kinds: [SPEND]) { filename } }`).Raw, "1000001 entries match")
}

func TestCorrectionsCancelOnTheDayOfTheirEntries(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.grantPoints("ada", 70, `expiresOn: "2030-01-31"`)
	s.setClock("2030-03-01").signIn("ada")
	require.Equal(t, 1, s.setClock("2030-01-02").undoFutureDates(""))
	require.Equal(t, []string{"2030-01-01 0 70 0 0 0 0 70 0", "2030-02-01 70 0 0 70 70 0 70 0", "2030-03-01 70 10 0 0 0 10 70 0"},
		s.listPointFlows(`from: "2030-01-01", to: "2030-12-31"`))

	// The clock returns to the instant of an earlier report, which did not see this grant.
	const february = `from: "2030-02-01", to: "2030-02-28", per: MONTH`
	s.setClock("2030-02-10").listPointFlows(february)
	s.setClock("2030-01-02").grantPoints("bo", 3, `expiresOn: "2030-02-05"`)
	require.Equal(t, []string{"2030-02-01 73 0 0 70 143 0 0 0"}, s.setClock("2030-02-10").listPointFlows(february))
}

func TestSiteLedgerPagesAcrossBlocksAndDays(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.signIn("first")
	// The import fills more than two blocks, and then the sign-ins of two instances are appended.
	var balances bytes.Buffer
	for i := range 300 {
		fmt.Fprintf(&balances, "m%d,%d\n", i, i+1)
	}
	s.setClock("2030-01-02").admin.RequireSuccess(s.admin.Upload(
		`mutation($file: Upload!) { importBalanceFile(input: {file: $file}) { userErrors { code } } }`, nil, "balances.csv", balances.Bytes()))
	s.mutateConcurrently(100, "signIn", "", func(i int) string { return fmt.Sprintf(`memberId: "m%d"`, i) })
	s.WaitForJournal()
	s.signIn("last")

	listEntryIDs := func(kinds string) (ids []string) {
		for cursor := "null"; ; {
			page := s.queryReport(`ledger(from: "2030-01-01", to: "2030-01-02", first: 64, kinds: [`+kinds+`], after: `+cursor+`)`,
				"nodes { id } totalCount pageInfo { hasNextPage endCursor }")
			ids, cursor = append(ids, fixture.GetStrings(page, "nodes.#.id")...), page.Get("pageInfo.endCursor").Raw
			if !page.Get("pageInfo.hasNextPage").Bool() {
				require.Len(t, slices.Compact(slices.Sorted(slices.Values(ids))), int(page.Get("totalCount").Int()))
				return ids
			}
		}
	}
	ids := listEntryIDs("")
	require.Len(t, ids, 402)
	require.Equal(t, []string{"302-1", "1-1"}, []string{ids[0], ids[401]})
	require.Len(t, listEntryIDs("SIGN_IN"), 102)
	require.Empty(t, listEntryIDs("SPEND"))
	require.Equal(t, []string{"2030-01-02 10 46160 0 0 0 0 46170 0"}, s.listPointFlows(`from: "2030-01-02", to: "2030-01-02"`))
	s.RequireHealthy()
}

func TestReportCountsAnEntryThatCommitsAfterALaterOne(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.signIn("ada")
	// This transaction takes the lower journal id. Its event is EntryAdded for entry 1-2, of a kind that no code names.
	slowTx := s.LockRows(
		`INSERT INTO ledger_entry (member, seq, amount, balance_after, created_at, made_on, kind, time_zone, note)
			SELECT member, 2, -3, 7, created_at, made_on, 'NEW_KIND', time_zone, note FROM ledger_entry`,
		`UPDATE member SET balance = 7, ledger_length = 2`,
		`INSERT INTO journal (events) VALUES ('\x40'::bytea || int8send(1) || int4send(0) || int8send(0) || int8send(2))`)
	s.signIn("bo")
	const selection = "total { issued spent outstanding }"
	require.JSONEq(t, `[20, 0, 20]`, s.queryPointsReport(`from: "2030-01-01", to: "2030-01-01"`, selection).Get("total.@values").Raw)
	slowTx.Commit()
	require.JSONEq(t, `[20, 3, 17]`, s.queryPointsReport(`from: "2030-01-01", to: "2030-01-01"`, selection).Get("total.@values").Raw)
}

func TestWorkerWritesExpiriesOfDormantMembers(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t, "--sandbox=false", "--role=api")
	s := &site{Server: server, t: t, admin: server.NewAdminClient()}
	s.grantPoints("dormant", 70, "")
	// A real site's clock cannot be set, so the lot is stored: the varints of day 20,000 and 70 points.
	_, err := s.OpenDB().Exec(t.Context(), `UPDATE member SET lots = '\xc0b8028c01'`)
	require.NoError(t, err)

	s.StartInstance("--role=worker")

	database := s.OpenDB()
	fixture.WaitUntil(t, "the expiry to be counted, without any report being read", func() (isCounted bool) {
		require.NoError(t, database.QueryRow(t.Context(), `SELECT EXISTS (SELECT FROM ledger_total WHERE (day, kind, removed) = (20001, 'EXPIRY', 70))`).Scan(&isCounted))
		return isCounted
	})
}

func TestCompletionAndStreakReports(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	dailyID, claimedID := s.createTask("kind: DAILY"), s.createTask("kind: ONE_OFF, payout: ON_CLAIM")
	s.admin.MustMutatef("updateTask", "", `taskId: %q, archived: true`, s.createTask("kind: DAILY"))
	s.createCampaign(`title: "Three days", startsOn: "2030-01-05", endsOn: "2030-01-07", condition: IN_TOTAL,
		steps: [{days: 2, gift: {points: 1}}, {days: 3, gift: {points: 1}}]`)
	s.createCampaign(`title: "Later", startsOn: "2030-02-01", endsOn: "2030-02-02", gift: {points: 1}`)
	s.signIn("lapsed")
	s.admin.MustMutate("reportTaskProgress", "", formatReportInput(claimedID))
	for i, memberIDs := range [][]string{{"ada"}, {"ada", "bo"}, {"ada", "bo", "cy", "di"}} {
		s.setClock(fmt.Sprintf("2030-01-0%d", 5+i)).signIn(memberIDs...)
		s.admin.MustMutate("reportTaskProgress", "", formatReportInput(dailyID))
		s.admin.MustMutate("reportTaskProgress", "", formatReportInput(dailyID))
	}
	s.admin.MustMutate("claimTaskReward", "", formatClaimInput(claimedID))
	const dates, export = `from: "2030-01-01", to: "2030-01-08"`, " export(format: CSV) { base64 }"

	tasks := s.queryReport("taskReport("+dates+", per: WEEK)", "periods { from to } tasks { task { id } completionCount completionCounts }"+export)
	require.JSONEq(t, `[["2030-01-01", "2030-01-06"], ["2030-01-07", "2030-01-08"]]`, tasks.Get("periods.#.@values").Raw)
	require.JSONEq(t, `[["1", 3, [2, 1]], ["2", 1, [0, 1]]]`, tasks.Get("tasks.#.[task.id,completionCount,completionCounts]").Raw)
	require.Equal(t, []string{"2030-01-01", "2030-01-06", "1", "Read an article", "2"}, s.decodeCSV(tasks.Get("export"))[1])

	campaigns := s.queryReport("campaignReport("+dates+")", "campaigns { campaign { title } participantCount qualifierCount }"+export)
	require.JSONEq(t, `[["Three days", 4, 1]]`, campaigns.Get("campaigns.#.[campaign.title,participantCount,qualifierCount]").Raw)
	require.Equal(t, [][]string{
		{"1", "Three days", "2030-01-05", "2030-01-07", "4", "2", "2"}, {"1", "Three days", "2030-01-05", "2030-01-07", "4", "3", "1"},
	}, s.decodeCSV(campaigns.Get("export"))[1:])

	streaks := s.queryReport("streakReport", "memberCount buckets { minDays maxDays memberCount }"+export)
	require.JSONEq(t, `[4, [1, 1, 2], [2, 2, 1], [3, 6, 1], [7, 13, 0], [365, null, 0]]`,
		streaks.Get("[memberCount,buckets.0.@values,buckets.1.@values,buckets.2.@values,buckets.3.@values,buckets.8.@values]").Raw)
	require.Equal(t, []string{"3", "6", "1"}, s.decodeCSV(streaks.Get("export"))[3])

	const boardQuery = `{ leaderboard(by: STREAK) { entries(first: 1) { nodes { member { id } } } } }`
	require.Equal(t, "ada", s.admin.MustExecute(boardQuery).Get("leaderboard.entries.nodes.0.member.id").String())
	require.Equal(t, "FORBIDDEN", s.NewMemberClient("bo").Execute(boardQuery).Code())

	// The title makes the file larger than the limit on a response, which exempts one export.
	_, err := s.OpenDB().Exec(t.Context(), `UPDATE task SET title = repeat('x', 12100000) WHERE id = $1`, claimedID)
	require.NoError(t, err)
	growthClient := s.NewAPIKeyClient("GROWTH")
	executeExport := func(selection string) string {
		return growthClient.Execute(`{ taskReport(` + dates + `) { export(format: CSV) { ` + selection + ` } } }`).Code()
	}
	require.Empty(t, executeExport("base64"))
	require.Equal(t, "BAD_USER_INPUT", executeExport("base64 copy: base64"))

	const ledgerExportQuery = `{ exportLedger(` + dates + `) { filename } }`
	growthClient.MustExecute(ledgerExportQuery)
	require.Equal(t, "FORBIDDEN", s.NewAPIKeyClient("READ_ONLY").Execute(ledgerExportQuery).Code())
}

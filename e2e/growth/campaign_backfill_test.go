package growth_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

const threeDayTerms = `startsOn: "2030-01-01", endsOn: "2030-01-03"`

// runBackfillPass starts the next pass of every campaign's backfill now, and waits until it ends.
func (s *site) runBackfillPass(pass int) {
	s.t.Helper()
	database := s.OpenDB()
	defer database.Close()
	_, err := database.Exec(s.t.Context(), `UPDATE campaign SET backfill_due_at = now() WHERE backfill_pass = $1`, pass)
	require.NoError(s.t, err)
	fixture.WaitUntil(s.t, "the backfill pass to end", func() (isDone bool) {
		require.NoError(s.t, database.QueryRow(s.t.Context(), `SELECT bool_and(backfill_pass > $1) FROM campaign`, pass).Scan(&isDone))
		return isDone
	})
}

func TestDaysBeforeCreationEarnGiftOnce(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	for _, date := range []string{"2030-01-01", "2030-01-02", "2030-01-03"} {
		s.setClock(date).signIn("signed")
	}
	s.importDates("short", "2030-01-01", "2030-01-03")
	// The qualifiers span two batches of the scan.
	const importedCount = 1001
	histories := make([]string, importedCount)
	for i := range histories {
		histories[i] = fmt.Sprintf(`{memberId: "imported-%d", dates: $dates}`, i)
	}
	s.admin.MustExecute(`mutation($dates: [Date!]!) { importSignIns(input: {members: [`+strings.Join(histories, " ")+`]}) { userErrors { code } } }`,
		vars{"dates": []string{"2030-01-01", "2030-01-02", "2030-01-03"}})
	require.EqualValues(t, importedCount+1, s.admin.MustExecute(`{ immediateQualifierCount(`+threeDayTerms+`) }`).Get("immediateQualifierCount").Int())

	s.StartInstance()
	id := s.createCampaign(`title: "Late", gift: {points: 100, freezes: 1}, ` + threeDayTerms)

	for pass := 1; pass <= 2; pass++ {
		s.runBackfillPass(pass)
		require.EqualValues(t, importedCount+1, s.admin.MustExecute(`{ campaign(id: "`+id+`") { qualifierCount } }`).Get("campaign.qualifierCount").Int())
		s.assertFields("signed", "balance streak { freezes } campaigns { status } gifts { nodes { date } }",
			`{"balance": 130, "streak": {"freezes": 1}, "campaigns": [{"status": "QUALIFIED"}], "gifts": {"nodes": [{"date": "2030-01-03"}]}}`)
		s.assertFields("imported-1000", "balance", `{"balance": 100}`)
		s.assertFields("short", "balance campaigns { status }", `{"balance": 0, "campaigns": [{"status": "MISSED"}]}`)
	}
	s.RequireHealthy()
}

func TestImportAfterCreationEarnsGiftOnce(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.createCampaign(`title: "Ended", condition: IN_TOTAL, days: 2, gift: {points: 100}, ` + threeDayTerms)
	s.admin.MustMutatef("cancelCampaign", "", `campaignId: %q`, s.createCampaign(`title: "Cancelled", gift: {points: 7}, `+threeDayTerms))
	s.setClock("2030-01-10").importDates("ada", "2030-01-01", "2030-01-02")
	s.importDates("ada", "2030-01-03")

	require.Equal(t, []string{"CAMPAIGN_GIFT 100"}, s.listLedgerEntries("ada", ""))
	require.Equal(t, `[["QUALIFIED",2]]`, s.queryCampaignProgress("ada"))
}

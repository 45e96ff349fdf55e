package wheel_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/e2e/fixture"
	"luckyday/internal/testutil/pgtest"
)

// jsonValuePattern matches each scalar member of compact JSON whose strings have no escapes. Group 1 is the value.
var jsonValuePattern = regexp.MustCompile(`":("[^"]*"|\d+|true|false|null)`)

// alterValue returns a different value, of the same type and format if value has any.
func alterValue(value string) string {
	if number, err := strconv.Atoi(value); err == nil {
		return strconv.Itoa(number + 1)
	}
	if altered, isKeyword := map[string]string{"true": "false", "false": "true", "null": "1", `""`: `"1"`}[value]; isKeyword {
		return altered
	}
	if prefix := value[:len(value)-2]; value != prefix+`1"` {
		return prefix + `1"`
	}
	return value[:len(value)-2] + `2"`
}

func TestReceiptVerifiesOnlyUnaltered(t *testing.T) {
	s := startSite(t)
	wheelID := s.createWheel(`price: 0, slices: [{label: "Jackpot", ` + heavyWeight + `, gift: {points: 9}, stock: 2, winsPerMember: 1}, ` + emptyFallback + `]`)
	commitment := s.queryWheel(wheelID, "commitment").Get("commitment").String()
	var last gjson.Result
	for _, memberID := range []string{"zelda", "zelda", "yves", "zelda"} {
		last = s.mustSpin(wheelID, memberID)
	}
	spinID, zelda := last.Get("spin.id").String(), s.NewMemberClient("zelda")
	status, _ := s.downloadReceipt(commitment)
	require.Equal(t, http.StatusNotFound, status, "the seed is secret until the period ends")
	require.Empty(t, queryReceipt(zelda, spinID))
	const periodsSelection = `periods { nodes { commitment spinCount endReason seed head receiptUrl } }`
	s.assertValues(s.queryWheel(wheelID, periodsSelection), "periods.nodes.#.@values", fmt.Sprintf(`[[[%q,4,null,null,null,null]]]`, commitment))

	s.SetClock("2030-01-02T00:00:00Z")
	database := s.OpenDB()
	fixture.WaitUntil(t, "the worker to end the period", func() (hasEnded bool) {
		require.NoError(t, database.QueryRow(t.Context(), `SELECT count(*) = 2 FROM wheel_period`).Scan(&hasEnded))
		return hasEnded
	})
	receipt := queryReceipt(zelda, spinID)
	output, err := s.runVerify(receipt, "--head", last.Get("spin.hash").String(), "--ticket", last.Get("memberWheel.ticket").String())
	require.NoError(t, err, receipt)
	require.Regexp(t, `(?s)spin 1, .*: "Jackpot"\n.*"Jackpot" was at the member's limit\n.*"Jackpot" was sold out\n.*`+commitment, output)
	_, err = s.runVerify(receipt, "--head", s.queryWheel(wheelID, "commitment").Get("commitment").String())
	require.ErrorContains(t, err, "not that of the period you saw")
	_, err = s.runVerify(receipt, "--ticket", s.queryMemberWheel(wheelID, "yves", "ticket").Get("ticket").String())
	require.ErrorContains(t, err, "has no spins of the ticket")

	matches := jsonValuePattern.FindAllStringSubmatchIndex(receipt, -1)
	require.Len(t, matches, 9+2*10+2*3+1+3*8)
	for _, match := range matches {
		start, end := match[2], match[3]
		_, err := s.runVerify(receipt[:start] + alterValue(receipt[start:end]) + receipt[end:])
		require.Error(t, err, "altered the last value of %s", receipt[:end])
	}

	require.Empty(t, queryReceipt(s.NewMemberClient("yves"), spinID), "another member's spins are private")
	require.Equal(t, receipt, queryReceipt(s.NewAPIKeyClient("POINTS"), spinID))
	require.Equal(t, "BAD_USER_INPUT", zelda.Execute(fmt.Sprintf(`{ a: spinReceipt(spinId: %q) b: spinReceipt(spinId: %[1]q) }`, spinID)).Code())

	status, publicReceipt := fixture.Download(t, s.queryWheel(wheelID, periodsSelection).Get("periods.nodes.1.receiptUrl").String())
	require.Equal(t, http.StatusOK, status)
	require.NotRegexp(t, "zelda|yves|ticket|key", string(publicReceipt))
	s.admin.MustMutate("erasePersonalData", "", `memberId: "zelda"`)
	require.Equal(t, string(publicReceipt), s.verifyEndedPeriods(wheelID)[0].Raw)
	require.Empty(t, queryReceipt(s.admin, spinID))
	s.assertValues(s.mustSpin(wheelID, "zelda"), "spin.number,spin.fallbackReason", `[1,"SOLD_OUT"]`)
	s.RequireHealthy()
}

func TestSeedIsReplacedAfterARestoreAndWhenTheRecordIsFull(t *testing.T) {
	s := startSite(t, "--role=api")
	wheelID := s.createWheel(`price: 0, slices: [{label: "Mug", ` + heavyWeight + `, stock: 2}, ` + emptyFallback + `]`)
	first := s.mustSpin(wheelID, "ada").Get("spin.period.commitment").String()
	backupPath, restoredURL := filepath.Join(t.TempDir(), "site.zip"), pgtest.CreateEmptyDatabase(t)
	for _, args := range [][]string{{"backup", backupPath}, {"restore", backupPath, "--database-url=" + restoredURL}} {
		output, err := s.RunCommand(args...)
		require.NoError(t, err, output)
	}

	// With no worker, the spin itself must end the period.
	server := fixture.StartServer(t, "--role=api", "--database-url="+restoredURL)
	restored := &site{Server: server, t: t, admin: server.NewAdminClient()}
	spin := restored.mustSpin(wheelID, "bo")
	require.NotEqual(t, first, spin.Get("spin.period.commitment").String())
	s.assertValues(spin, "spin.slice.label", `["Mug"]`)
	_, err := restored.OpenDB().Exec(t.Context(), `UPDATE wheel_period SET win_count = 20000 WHERE ended_at IS NULL`)
	require.NoError(t, err)
	s.assertValues(restored.mustSpin(wheelID, "cy"), "spin.fallbackReason", `["SOLD_OUT"]`)
	receipts := restored.verifyEndedPeriods(wheelID)
	s.assertValues(receipts[0], "endReason,spinCount,slices.0.stock", `["RECORD_FULL",1,1]`)
	s.assertValues(receipts[1], "endReason,spinCount,slices.0.stock", `["RESTORE",1,2]`)
}

package growth_test

import (
	"crypto/rand"
	"fmt"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

// formatUndoInput returns the input of refundPoints or reversePoints, with a random idempotency key. It
// omits an amount of 0.
func formatUndoInput(entryID string, amount int) string {
	input := formatRefundInput(entryID, rand.Text())
	if amount != 0 {
		input += ", amount: " + strconv.Itoa(amount)
	}
	return input
}

func (s *site) grantPoints(memberID string, amount int, extraInput string) (entryID string) {
	s.t.Helper()
	return s.admin.MustMutate("grantPoints", "entry { id }", formatPointsInput(memberID, amount)+" "+extraInput).Get("entry.id").String()
}

func (s *site) spendPoints(memberID string, amount int) (entryID string) {
	s.t.Helper()
	return s.admin.MustMutate("spendPoints", "entry { id }", formatPointsInput(memberID, amount)).Get("entry.id").String()
}

// requireReversal reverses amount, and compares expected with "[amount,pendingAmount,expiredAmount,shortfall]".
func (s *site) requireReversal(entryID string, amount int, expected string) {
	s.t.Helper()
	payload := s.admin.MustMutate("reversePoints", "shortfall entry { amount pendingAmount expiredAmount }", formatUndoInput(entryID, amount))
	require.JSONEq(s.t, expected, payload.Get("[entry.amount,entry.pendingAmount,entry.expiredAmount,shortfall]").Raw)
}

// waitForScores waits until the boards of the week, the month and all time hold expected.
func (s *site) waitForScores(expected string) {
	s.t.Helper()
	fixture.WaitUntil(s.t, "the scores "+expected, func() bool {
		return expected == s.NewMemberClient("viewer").MustExecute(`{
			week: leaderboard(by: POINTS_THIS_WEEK) { entries { nodes { score } } }
			month: leaderboard(by: POINTS_THIS_MONTH) { entries { nodes { score } } }
			ever: leaderboard(by: POINTS_EVER) { entries { nodes { score } } }
		}`).Get("[week,month,ever].#.entries.nodes.#.score").Raw
	})
}

func TestReversalStopsAtZeroAndReportsShortfall(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	backend := s.NewAPIKeyClient("POINTS")
	grantID, spendID := s.grantPoints("ada", 100, ""), s.spendPoints("ada", 70)

	const selection = "shortfall entry { id kind amount reversedAmount originalEntryId } member { balance lifetimePoints }"
	input := formatUndoInput(grantID, 40)
	for range 2 {
		require.JSONEq(t, fmt.Sprintf(`[10, {"id": "1-3", "kind": "REVERSAL", "amount": -30, "reversedAmount": 40, "originalEntryId": %q}, {"balance": 0, "lifetimePoints": 60}]`, grantID),
			backend.MustMutate("reversePoints", selection, input).Get("[shortfall,entry,member]").Raw)
	}
	s.requireFieldError("IDEMPOTENCY_KEY_REUSED", "idempotencyKey", "reversePoints", input+"0")
	s.requireFieldError("AMOUNT_TOO_LARGE", "amount", "reversePoints", formatUndoInput(grantID, 61))
	s.requireFieldError("INVALID_INPUT", "amount", "reversePoints", formatUndoInput(grantID, -1))
	s.requireFieldError("NOT_REVERSIBLE", "entryId", "reversePoints", formatUndoInput(spendID, 1))
	s.requireFieldError("NOT_REVERSIBLE", "entryId", "reversePoints", formatUndoInput("1-3", 1))
	s.requireFieldError("NOT_FOUND", "entryId", "reversePoints", formatUndoInput("1-4", 1))
	require.Equal(t, "FORBIDDEN", s.NewMemberClient("ada").Mutate("reversePoints", "", formatUndoInput(grantID, 1)).Code())

	backend.MustMutate("refundPoints", "", formatUndoInput(spendID, 25))
	s.requireFieldError("AMOUNT_TOO_LARGE", "amount", "refundPoints", formatUndoInput(spendID, 46))
	s.assertFields("ada", "ledger(filter: {kinds: [GRANT, SPEND]}) { nodes { reversibleAmount refundableAmount } }",
		`{"ledger": {"nodes": [{"reversibleAmount": 0, "refundableAmount": 45}, {"reversibleAmount": 60, "refundableAmount": 0}]}}`)
	s.requireReversal(grantID, 0, `[-25, 0, 0, 35]`)
	s.requireFieldError("ALREADY_REVERSED", "entryId", "reversePoints", formatUndoInput(grantID, 0))

	exported := s.admin.MustExecute(`{ exportPersonalData(input: {memberId: "ada"}) { json } }`).Get("exportPersonalData.json|@fromstr")
	require.JSONEq(t, `[["1-1", 10], ["1-1", 35]]`, exported.Get(`members.0.ledger.#(kind=="REVERSAL")#.[originalEntryId,shortfall]`).Raw)
	s.grantPoints("ada", 5, `availableOn: "2030-02-01"`)
	s.admin.MustMutate("erasePersonalData", "", `memberId: "ada"`)
	s.requireFieldError("NOT_FOUND", "entryId", "reversePoints", input)
	s.RequireHealthy()
}

func TestReversalLowersOnlyThePeriodsThatCountedThePoints(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	lastMonthID := s.grantPoints("ada", 1000, "")
	lastWeekID := s.setClock("2030-02-01").grantPoints("ada", 100, "")
	thisWeekID := s.setClock("2030-02-05").grantPoints("ada", 10, `availableOn: "2030-03-01"`)
	s.spendPoints("ada", 1100)
	s.waitForScores(`[[10],[110],[1110]]`)

	s.requireReversal(lastMonthID, 500, `[0, 0, 0, 500]`)
	s.requireReversal(lastWeekID, 50, `[0, 0, 0, 50]`)
	s.requireReversal(thisWeekID, 4, `[0, -4, 0, 0]`)
	s.waitForScores(`[[6],[56],[556]]`)
}

func TestExpiredPointsAreNotTakenTwice(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.grantPoints("ada", 1000, "")
	grantID, spendID := s.grantPoints("ada", 100, `expiresOn: "2030-01-05"`), s.spendPoints("ada", 70)

	// The reversal itself writes the EXPIRY entry of the 30 unspent points.
	s.setClock("2030-01-06").requireReversal(grantID, 40, `[-10, 0, 30, 0]`)
	// The refunded points last through January 7, and then expire too.
	s.setClock("2030-01-07").admin.MustMutate("refundPoints", "", formatUndoInput(spendID, 20))
	s.setClock("2030-01-08").requireReversal(grantID, 0, `[-40, 0, 20, 0]`)
	s.assertFields("ada", "balance lifetimePoints", `{"balance": 950, "lifetimePoints": 1000}`)
}

func TestReversalOfEntryWithoutRecordedExpiry(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	permanentID, couponID := s.grantPoints("ada", 500, ""), s.grantPoints("ada", 80, `expiresOn: "2030-01-03"`)
	s.updateRules("pointsExpireAfterDays: 5")
	ruleID := s.grantPoints("ada", 100, "")
	s.spendPoints("ada", 30)
	onlyID := s.grantPoints("bo", 50, "neverExpires: true")
	// This is how the migration leaves the entries of release 0.1.0.
	_, err := s.OpenDB().Exec(t.Context(), `UPDATE ledger_entry SET expires_on = -1`)
	require.NoError(t, err)
	s.grantPoints("bo", 50, "")

	s.setClock("2030-01-10").requireReversal(ruleID, 0, `[0, 0, 100, 0]`)
	s.requireReversal(onlyID, 0, `[-50, 0, 0, 0]`)
	s.updateRules("pointsExpireAfterDays: 0")
	s.requireReversal(permanentID, 100, `[-100, 0, 0, 0]`)
	s.requireReversal(permanentID, 100, `[-100, 0, 0, 0]`)
	s.requireReversal(couponID, 0, `[-30, 0, 50, 0]`)
	s.RequireHealthy()
}

func TestInferredExpiryIsOfALotThatHeldTheEntry(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.updateRules("pointsExpireAfterDays: 30")
	s.grantPoints("ada", 500, "neverExpires: true")
	couponID := s.grantPoints("ada", 100, `expiresOn: "2030-01-03"`)
	s.signIn("ada")
	s.grantPoints("bo", 10, `expiresOn: "2030-01-03"`)
	spentID := s.grantPoints("bo", 100, "")
	s.setClock("2030-01-05").spendPoints("bo", 100)
	_, err := s.OpenDB().Exec(t.Context(), `UPDATE ledger_entry SET expires_on = -1`)
	require.NoError(t, err)

	s.requireReversal(couponID, 0, `[0, 0, 100, 0]`)
	s.requireReversal(spentID, 0, `[0, 0, 0, 100]`)
	s.RequireHealthy()
}

func TestPendingPointsBecomeAvailableInTheMembersZone(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.updateRules("pointsExpireAfterDays: 10")
	s.admin.MustMutate("setTimeZone", "", `memberId: "ada", timeZone: "Asia/Tokyo"`)
	s.requireFieldError("INVALID_INPUT", "expiresOn", "grantPoints", formatPointsInput("ada", 5)+`, availableOn: "2030-01-15", expiresOn: "2030-01-14"`)
	s.requireFieldError("INVALID_INPUT", "availableOn", "grantPoints", formatPointsInput("ada", 5)+`, availableOn: "2041-01-01"`)
	grantID := s.grantPoints("ada", 100, `availableOn: "2030-01-15"`)
	s.requireReversal(grantID, 30, `[0, -30, 0, 0]`)

	const selection = "balance pendingPoints { amount availableOn } nextExpiry { expiresOn }"
	s.setClock("2030-01-14T14:59").assertFields("ada", selection, `{"balance": 0, "pendingPoints": [{"amount": 70, "availableOn": "2030-01-15"}], "nextExpiry": null}`)
	require.Equal(t, "INSUFFICIENT_POINTS", s.admin.Mutate("spendPoints", "", formatPointsInput("ada", 1)).Code())
	s.setClock("2030-01-14T15:00").assertFields("ada", selection, `{"balance": 70, "pendingPoints": [], "nextExpiry": {"expiresOn": "2030-01-25"}}`)

	// The release and the expiry leave the balance as it was stored, and are written all the same.
	s.setClock("2030-02-01")
	require.Equal(t, []string{"EXPIRY -70", "PENDING_RELEASE 70", "REVERSAL 0", "PENDING_GRANT 0"}, s.listLedgerEntries("ada", ""))
	s.assertFields("ada", "ledger(filter: {kinds: [PENDING_RELEASE]}) { nodes { createdAt pendingAmount } }",
		`{"ledger": {"nodes": [{"createdAt": "2030-01-14T15:00:00Z", "pendingAmount": -70}]}}`)
	s.requireReversal(grantID, 0, `[0, 0, 70, 0]`)
	s.RequireHealthy()
}

func TestReleaseUnderWrongClockIsUndone(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.grantPoints("ada", 100, `availableOn: "2030-01-15", expiresOn: "2030-01-20"`)
	require.Len(t, s.setClock("2031-01-01").listLedgerEntries("ada", ""), 3)

	require.Equal(t, 1, s.setClock("2030-01-02").undoFutureDates(""))

	s.assertFields("ada", "balance lifetimePoints pendingPoints { amount }", `{"balance": 0, "lifetimePoints": 100, "pendingPoints": [{"amount": 100}]}`)
	s.RequireHealthy()
	s.setClock("2030-01-15").assertFields("ada", "balance nextExpiry { expiresOn }", `{"balance": 100, "nextExpiry": {"expiresOn": "2030-01-20"}}`)
}

func TestConcurrentPartsNeverExceedTheEntry(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.grantPoints("ada", 1000, "")
	grantID := s.grantPoints("ada", 100, `expiresOn: "2030-01-01"`)
	s.spendPoints("ada", 60)
	s.grantPoints("bo", 100, "")
	spendID := s.spendPoints("bo", 100)
	s.setClock("2030-01-02")

	for mutation, entryID := range map[string]string{"reversePoints": grantID, "refundPoints": spendID} {
		codes, _ := s.mutateConcurrently(12, mutation, "", func(int) string { return formatUndoInput(entryID, 30) })
		require.Equal(t, map[string]int{"": 3, "AMOUNT_TOO_LARGE": 9}, codes, mutation)
	}
	s.assertFields("ada", "balance lifetimePoints", `{"balance": 950, "lifetimePoints": 1010}`)
	s.assertFields("bo", "balance", `{"balance": 90}`)
	s.RequireHealthy()
}

//go:build unix

package faults_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

const (
	spinsPerSession = 3
	wheelPrice      = 10
	wheelStock      = 25
	wheelDailyStock = 4
	wheelCodeCount  = 15
	// One session in sessionsPerEdit changes a weight between its spins, which ends the period.
	sessionsPerEdit = 15
)

// wheelWorkload has the members of runSpinSession race on one wheel. site.mu guards the slices.
type wheelWorkload struct {
	wheelID, prizeID string
	// spins has one line for each acknowledged spin, in the format of storedSpinsSQL.
	spins   []string
	spinIDs []string
}

const storedSpinsSQL = `
	SELECT concat_ws(' ', s.wheel_id || '-' || s.seq, member.id, s.price, slices -> given_index::integer ->> 'label', code)
	FROM wheel_spin s JOIN member ON member.number = s.member JOIN wheel_period p ON (p.wheel_id, p.number) = (s.wheel_id, s.period)
	LEFT JOIN award ON (award.member, award.seq) = (s.member, s.award_seq) LEFT JOIN prize_code c ON (c.prize_id, c.number) = (award.prize_id, code_number)`

func (w *wheelWorkload) listSlices(fallbackWeight int) []vars {
	return []vars{
		{"label": "Total", "weight": 20, "stock": wheelStock},
		{"label": "Daily", "weight": 20, "stockPerDay": wheelDailyStock},
		{"label": "Code", "weight": 20, "gift": vars{"prizeId": w.prizeID}},
		{"label": "Once", "weight": 30, "winsPerMember": 1},
		{"label": "Point", "weight": fallbackWeight, "gift": vars{"points": 1}, "fallback": true},
	}
}

func (w *memberWorkload) prepareWheel() {
	w.wheel.prizeID = w.executeWithRetry(0, w.adminToken, `mutation { createPrize(input: {name: "Wheel coupon"}) { prize { id } } }`, nil).Get("prize.id").String()
	codes := make([]string, wheelCodeCount)
	for i := range codes {
		codes[i] = fmt.Sprint("WHEEL-", i)
	}
	w.mustExecute(`mutation($id: ID!, $codes: [String!]) { addPrizeCodes(input: {prizeId: $id, codes: $codes}) { userErrors { code } } }`, vars{"id": w.wheel.prizeID, "codes": codes})
	w.wheel.wheelID = w.executeWithRetry(0, w.adminToken, `mutation($input: CreateWheelInput!) { createWheel(input: $input) { wheel { id } } }`,
		vars{"input": vars{"name": "Wheel", "price": wheelPrice, "freeSpinsPerDay": 1, "spinsPerDay": spinsPerSession, "slices": w.wheel.listSlices(10)}}).Get("wheel.id").String()
}

// runSpinSession makes every spin of one day for a new member, and one too many.
func (w *memberWorkload) runSpinSession(sessionIndex int, pickIndexes func() []int) {
	// The checks of the other members' ledgers skip ids that start with "scripted".
	memberID := fmt.Sprint("scripted-spinner-", w.dayIndex, "-", sessionIndex)
	w.executeWithRetry(0, w.adminToken, `mutation($member: ID!, $key: String!) {
		grantPoints(input: {memberId: $member, amount: 100, reason: "To spin", idempotencyKey: $key}) { userErrors { code } } }`, vars{"member": memberID, "key": memberID})
	for spinIndex := range spinsPerSession + 1 {
		if spinIndex == 1 && sessionIndex%sessionsPerEdit == 0 {
			if result := w.executeWithRetry(sessionIndex, w.adminToken, `mutation($id: ID!, $slices: [WheelSliceInput!]) {
				updateWheel(input: {wheelId: $id, slices: $slices}) { userErrors { code } } }`,
				vars{"id": w.wheel.wheelID, "slices": w.wheel.listSlices(11 + sessionIndex/sessionsPerEdit%9)}); !result.isSuccess() {
				w.recordViolation("updateWheel returned %s", result.Raw)
			}
		}
		results := w.executeOnInstances(pickIndexes(), w.adminToken, `mutation($wheel: ID!, $member: ID!, $key: String!) {
			spin(input: {wheelId: $wheel, memberId: $member, idempotencyKey: $key}) { spin { id slice { label } award { code } } userErrors { code } } }`,
			vars{"wheel": w.wheel.wheelID, "member": memberID, "key": strconv.Itoa(spinIndex)})
		spinID := w.getAcceptedID(memberID, results, "spin.id", "LIMIT_REACHED")
		if (spinID == "") != (spinIndex == spinsPerSession) {
			w.recordViolation("spin %d of %s returned %v", spinIndex, memberID, results)
		}
		if spinID != "" {
			w.recordSpin(memberID, min(spinIndex, 1)*wheelPrice, results[0].Get("spin"))
		}
	}
}

func (w *memberWorkload) recordSpin(memberID string, expectedPrice int, spin gjson.Result) {
	line := fmt.Sprint(spin.Get("id").String(), " ", memberID, " ", expectedPrice, " ", spin.Get("slice.label").String())
	if code := spin.Get("award.code").String(); code != "" {
		line += " " + code
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.wheel.spins, w.wheel.spinIDs = append(w.wheel.spins, line), append(w.wheel.spinIDs, spin.Get("id").String())
}

// checkWheel leaves the ledger's agreement with the spins to `doctor`.
func (c checker) checkWheel(t *testing.T) {
	requireSameElements(t, "spins", c.wheel.spins, c.queryStrings(t, storedSpinsSQL))
	requireNoViolations(t, c.queryStrings(t, `
		SELECT format('%s was given %s times in %s', label, count(*), scope) FROM (
			SELECT label, CASE label WHEN 'Daily' THEN 'day ' || spun_at WHEN 'Once' THEN 'member ' || member ELSE 'all' END AS scope
			FROM wheel_spin s JOIN wheel_period p ON (p.wheel_id, p.number) = (s.wheel_id, s.period),
				jsonb_extract_path_text(slices, given_index::text, 'label') AS label
		) AS wins GROUP BY label, scope
		HAVING count(*) > CASE label WHEN 'Total' THEN $1::integer WHEN 'Daily' THEN $2 WHEN 'Code' THEN $3 WHEN 'Once' THEN 1 END`, wheelStock, wheelDailyStock, wheelCodeCount))

	// The edit ends the last period.
	c.executeWithRetry(0, c.adminToken, `mutation($id: ID!, $slices: [WheelSliceInput!]) { updateWheel(input: {wheelId: $id, slices: $slices}) { userErrors { code } } }`,
		vars{"id": c.wheel.wheelID, "slices": c.wheel.listSlices(1)})
	require.NoError(t, context.Cause(c.ctx))
	receiptPath := filepath.Join(t.TempDir(), "receipt.json")
	verifyReceipt := func(receipt []byte) {
		require.NoError(t, os.WriteFile(receiptPath, receipt, 0o600))
		c.mustRunCommand(t, "verify", receiptPath)
	}
	var spinCount int64
	commitments := c.queryStrings(t, `SELECT encode(commitment, 'hex') FROM wheel_period WHERE ended_at IS NOT NULL`)
	for _, commitment := range commitments {
		receipt, err := sendRequest(c.ctx, http.MethodGet, c.apis[0].url+"/receipts/wheels/"+commitment, "", nil)
		require.NoError(t, err)
		verifyReceipt(receipt)
		spinCount += gjson.GetBytes(receipt, "spinCount").Int()
	}
	require.EqualValues(t, len(c.wheel.spins), spinCount)
	const maxMemberReceipts = 20
	for spinIDs := range slices.Chunk(c.wheel.spinIDs, 1+len(c.wheel.spinIDs)/maxMemberReceipts) {
		verifyReceipt([]byte(c.executeWithRetry(0, c.adminToken, `query($id: ID!) { spinReceipt(spinId: $id) }`, vars{"id": spinIDs[0]}).String()))
	}
	t.Logf("%d periods verify", len(commitments))
}

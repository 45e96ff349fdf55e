package growth_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"luckyday/e2e/fixture"
)

const (
	newYearFilter = `filter: {anyOf: ["2030-01-01"]}`
	// largeCohortSize spans three batches of a cohort gift.
	largeCohortSize = 1100
)

// importLargeCohort creates the members "m-0000" and up, numbered in that order, who all match newYearFilter.
func (s *site) importLargeCohort() {
	s.t.Helper()
	histories := make([]vars, largeCohortSize)
	for i := range histories {
		histories[i] = vars{"memberId": fmt.Sprintf("m-%04d", i), "dates": []string{"2030-01-01"}}
	}
	s.admin.MustExecute(`mutation($members: [MemberHistoryInput!]!) { importSignIns(input: {members: $members}) { userErrors { code } } }`, vars{"members": histories})
}

func (s *site) giveCohortGift(gift string) string {
	s.t.Helper()
	return s.admin.MustMutatef("giveCohortGift", "cohortGift { id }", newYearFilter+`, title: "Thank you", gift: %s, idempotencyKey: %[1]q`, gift).Get("cohortGift.id").String()
}

// waitForCohortGift waits until job id has the expected JSON array of status, givenCount, partialCount and skippedCount.
func (s *site) waitForCohortGift(id, expected string) {
	s.t.Helper()
	fixture.WaitUntil(s.t, "cohort gift "+id+" to be "+expected, func() bool {
		return s.admin.MustExecute(`{ cohortGift(id: `+id+`) { status givenCount partialCount skippedCount } }`).Get("cohortGift.@values").Raw == expected
	})
}

func (s *site) listSkips(id string) string {
	s.t.Helper()
	return s.admin.MustExecute(`{ cohortGift(id: ` + id + `) { skips { nodes { reason partial member { id } } } } }`).Get("cohortGift.skips.nodes.#.[reason,partial,member.id]").Raw
}

func TestCohortGiftPaysEachMemberOnce(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.importLargeCohort()
	s.admin.MustMutate("grantFreezes", "", `memberId: "m-0001", count: 2, idempotencyKey: "full"`)

	// The locked member stops the job before its second batch.
	lock := s.LockRows(`SELECT FROM member WHERE id = 'm-0999' FOR UPDATE`)
	codeCounts, replies := s.mutateConcurrently(6, "giveCohortGift", "cohortGift { id memberCount }",
		repeatInput(newYearFilter+`, title: "Thank you", gift: {points: 70, freezes: 1}, idempotencyKey: "thanks"`))
	require.Equal(t, map[string]int{"": 6}, codeCounts)
	for _, reply := range replies {
		require.JSONEq(t, `{"id": "1", "memberCount": 1100}`, reply.Payload().Get("cohortGift").Raw)
	}
	s.waitForCohortGift("1", `["RUNNING",500,1,0]`)

	s.signIn("newcomer")
	s.setClock("2030-01-02").signIn("m-0600")
	s.admin.MustMutate("suspendMember", "", `memberId: "m-1050", reason: "Review"`)
	s.admin.MustMutate("erasePersonalData", "", `memberId: "m-1051"`)

	// The job loses its connection in the middle of a batch, then its instance, and two others resume it.
	database := s.OpenDB()
	fixture.WaitUntil(t, "a batch to block on the member", func() (isTerminated bool) {
		require.NoError(t, database.QueryRow(t.Context(), `
			SELECT count(pg_terminate_backend(pid)) > 0 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`).Scan(&isTerminated))
		return isTerminated
	})
	s.Stop()
	s.Server = s.StartInstance()
	s.admin = s.StartInstance().NewAdminClient()
	lock.Release()

	s.waitForCohortGift("1", `["COMPLETED",1098,1,2]`)
	require.Equal(t, `[["FREEZE_LIMIT_REACHED",true,"m-0001"],["SUSPENDED",false,"m-1050"],["ERASED",false]]`, s.listSkips("1"))
	for _, memberID := range []string{"m-0000", "m-0001", "m-0499", "m-0500", "m-0999", "m-1099"} {
		require.Equal(t, []string{"COHORT_GIFT 70"}, s.listLedgerEntries(memberID, ""), memberID)
	}
	s.assertFields("m-0600", "lifetimePoints streak { freezes } ledger(first: 1) { nodes { note } }",
		`{"lifetimePoints": 80, "streak": {"freezes": 1}, "ledger": {"nodes": [{"note": "Thank you"}]}}`)
	require.Equal(t, []string{"SIGN_IN 10"}, s.listLedgerEntries("newcomer", ""))
	s.RequireHealthy()
}

func TestCancelledCohortGiftPaysNobodyElse(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.importLargeCohort()
	lock := s.LockRows(`SELECT FROM member WHERE id = 'm-0999' FOR UPDATE`)
	cancelledID := s.giveCohortGift(`{points: 70}`)
	s.waitForCohortGift(cancelledID, `["RUNNING",500,0,0]`)
	s.admin.MustMutatef("cancelCohortGift", "", `cohortGiftId: %q`, cancelledID)
	lock.Release()

	// A later job completes, so the worker has had its turns at the cancelled one.
	laterID := s.giveCohortGift(`{points: 1}`)
	s.waitForCohortGift(laterID, `["COMPLETED",1100,0,0]`)
	s.waitForCohortGift(cancelledID, `["CANCELLED",500,0,0]`)
	s.assertFields("m-0499", "balance", `{"balance": 71}`)
	s.assertFields("m-0500", "balance", `{"balance": 1}`)
	require.Equal(t, "COMPLETED", s.admin.MustMutatef("cancelCohortGift", "cohortGift { status }", `cohortGiftId: %q`, laterID).Get("cohortGift.status").String())
	s.RequireHealthy()
}

func TestCohortGiftSkipsAndExport(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.signIn("ada")
	s.signIn("bo")
	s.admin.MustMutate("updateProfile", "", `memberId: "ada", displayName: "=1+1", email: "ada@example.com"`)
	s.admin.MustMutate("grantFreezes", "", `memberId: "bo", count: 2, idempotencyKey: "full"`)

	exportCohort := func(format string) []byte {
		content, err := base64.StdEncoding.DecodeString(s.admin.MustExecute(`{ cohort(` + newYearFilter + `) { membersExport(format: ` + format + `) { base64 } } }`).Get("cohort.membersExport.base64").String())
		require.NoError(t, err)
		return content
	}
	require.Equal(t, []string{"\uFEFFMember,Name,Email,Phone,Days signed,Streak,Balance,Status", "ada,'=1+1,ada@example.com,,1,1,10,Active", "bo,,,,1,1,10,Active", ""},
		strings.Split(string(exportCohort("CSV")), "\r\n"))
	workbook, err := excelize.OpenReader(bytes.NewReader(exportCohort("XLSX")))
	require.NoError(t, err)
	rows, err := workbook.GetRows(workbook.GetSheetName(0))
	require.NoError(t, err)
	require.Equal(t, []string{"ada", "=1+1", "ada@example.com", "", "1", "1", "10", "Active"}, rows[1])
	require.Equal(t, `["membersExport","membersExport"]`, s.admin.MustExecute(`{ auditLog(first: 2) { nodes { mutation } } }`).Get("auditLog.nodes.#.mutation").Raw)
	require.Equal(t, "FORBIDDEN", s.NewAPIKeyClient("READ_ONLY").Execute(`{ cohort(`+newYearFilter+`) { membersExport { base64 } } }`).Code())

	freezesID := s.giveCohortGift(`{freezes: 1}`)
	s.waitForCohortGift(freezesID, `["COMPLETED",1,0,1]`)
	require.Equal(t, `[["FREEZE_LIMIT_REACHED",false,"bo"]]`, s.listSkips(freezesID))

	_, err = s.OpenDB().Exec(t.Context(), `UPDATE member SET lifetime = 9007199254740991 WHERE id = 'bo'`)
	require.NoError(t, err)
	prizeID := s.admin.MustMutate("createPrize", "prize { id }", `name: "Mug"`).Get("prize.id").String()
	overflowID := s.giveCohortGift(`{points: 5, prizeId: ` + prizeID + `}`)
	s.waitForCohortGift(overflowID, `["COMPLETED",1,0,1]`)
	require.Equal(t, `[["POINTS_OVERFLOW",false,"bo"]]`, s.listSkips(overflowID))
	s.assertFields("ada", "balance awards { nodes { prizeName } }", `{"balance": 15, "awards": {"nodes": [{"prizeName": "Mug"}]}}`)

	require.Contains(t, s.admin.MustExecute(`{ exportPersonalData(input: {memberId: "bo"}) { json } }`).Get("exportPersonalData.json").String(), "POINTS_OVERFLOW")
	s.admin.MustMutate("erasePersonalData", "", `memberId: "bo"`)
	require.Equal(t, `[["ERASED",false]]`, s.listSkips(overflowID))

	s.requireFieldError("INVALID_INPUT", "filter", "giveCohortGift", `filter: {anyOf: ["2029-01-01"]}, title: "X", gift: {points: 1}, idempotencyKey: "new"`)
	s.requireFieldError("INVALID_INPUT", "gift", "giveCohortGift", newYearFilter+`, title: "X", gift: {}, idempotencyKey: "new"`)
	s.requireFieldError("INVALID_INPUT", "title", "giveCohortGift", newYearFilter+`, title: "", gift: {points: 1}, idempotencyKey: "new"`)
	s.requireFieldError("IDEMPOTENCY_KEY_REUSED", "idempotencyKey", "giveCohortGift", newYearFilter+`, title: "X", gift: {points: 1}, idempotencyKey: "{freezes: 1}"`)
	s.requireFieldError("NOT_FOUND", "cohortGiftId", "cancelCohortGift", `cohortGiftId: "999"`)
}

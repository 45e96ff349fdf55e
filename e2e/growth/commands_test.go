package growth_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

func (s *site) queryInt(query string) (value int) {
	s.t.Helper()
	require.NoError(s.t, s.OpenDB().QueryRow(s.t.Context(), query).Scan(&value))
	return value
}

func TestPurchaseAtStalePriceIsRejected(t *testing.T) {
	t.Parallel()
	s := newSite(t).setClock("2030-01-10")
	s.updateRules(`freezePrice: 500, retroactivePrices: [20, 40]`)
	s.admin.MustMutate("grantPoints", "", formatPointsInput("ada", 1000))

	s.requireFieldError("PRICE_CHANGED", "price", "buyFreeze", `memberId: "ada", idempotencyKey: "k", price: 100`)
	s.admin.MustMutate("retroactiveSignIn", "", `memberId: "ada", date: "2030-01-01", price: 20`)
	s.requireFieldError("PRICE_CHANGED", "price", "retroactiveSignIn", `memberId: "ada", date: "2030-01-03", price: 20`)
	s.assertFields("ada", `balance streak { freezes total }`, `{"balance": 980, "streak": {"freezes": 0, "total": 1}}`)

	s.admin.MustMutate("buyFreeze", "", `memberId: "ada", idempotencyKey: "k", price: 500`)
	s.updateRules(`freezePrice: 50`)
	s.admin.MustMutate("buyFreeze", "", `memberId: "ada", idempotencyKey: "k", price: 500`)
	s.assertFields("ada", `balance streak { freezes }`, `{"balance": 480, "streak": {"freezes": 1}}`)
}

func TestGrantFreezesReportsCountAdded(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.updateRules(`maxFreezes: 2`)
	for _, step := range []struct{ key, expected string }{{"first", "2"}, {"second", "0"}, {"first", "2"}} {
		payload := s.admin.MustMutatef("grantFreezes", "freezesGranted", `memberId: "ada", count: 5, idempotencyKey: %q`, step.key)
		require.Equal(t, step.expected, payload.Get("freezesGranted").Raw, "key %s", step.key)
	}
}

func TestSpendTakesExpiringPointsFirst(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.admin.MustMutate("grantPoints", "", formatPointsInput("ada", 100))
	s.admin.MustMutate("grantPoints", "", formatPointsInput("ada", 100)+`, expiresOn: "2030-01-05"`)
	entryID := s.admin.MustMutate("spendPoints", "entry { id }", formatPointsInput("ada", 130)).Get("entry.id").String()
	s.assertFields("ada", `balance expiringPoints { amount }`, `{"balance": 70, "expiringPoints": []}`)

	s.admin.MustMutatef("refundPoints", "", `entryId: %q, reason: "Returned", idempotencyKey: "refund"`, entryID)
	s.assertFields("ada", `balance expiringPoints { amount expiresOn }`, `{"balance": 200, "expiringPoints": [{"amount": 100, "expiresOn": "2030-01-05"}]}`)
}

func TestRetryAfterErasureHasNoEffect(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.updateRules(`freezePrice: 5, maxFreezes: 5`)
	taskID := s.admin.MustMutate("createTask", "task { id }", `title: "Read", kind: DAILY, points: 5`).Get("task.id").String()
	calls := [][2]string{
		{"grantPoints", formatPointsInput("ada", 100)},
		{"spendPoints", formatPointsInput("ada", 10)},
		{"adjustPoints", formatPointsInput("ada", 10)},
		{"grantFreezes", `memberId: "ada", count: 1, idempotencyKey: "k"`},
		{"buyFreeze", `memberId: "ada", idempotencyKey: "k"`},
		{"reportTaskProgress", fmt.Sprintf(`memberId: "ada", taskId: %q, idempotencyKey: "k"`, taskID)},
	}
	for _, call := range calls {
		s.admin.MustMutate(call[0], "", call[1])
	}
	s.admin.MustMutate("erasePersonalData", "", `memberId: "ada"`)
	retryCalls := func() {
		for _, call := range calls {
			s.requireFieldError("NOT_FOUND", "idempotencyKey", call[0], call[1])
		}
	}

	retryCalls()
	require.Zero(t, s.queryInt(`SELECT count(*) FROM member`))

	s.signIn("ada")
	retryCalls()
	require.Equal(t, []string{"SIGN_IN 10"}, s.listLedgerEntries("ada", ""))
}

func TestRejectedCallsAllocateNoMemberNumber(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	for _, call := range [][2]string{
		{"spendPoints", formatPointsInput("ada", 10)},
		{"retroactiveSignIn", `memberId: "ada", date: "2031-01-01"`},
		{"updateProfile", `memberId: "ada", email: "invalid"`},
		{"claimTaskReward", `memberId: "ada", taskId: "99"`},
		{"importSignIns", `members: [{memberId: "bob", dates: ["2029-01-01"]}, {memberId: "ada", dates: ["2031-01-01"]}]`},
	} {
		require.NotEmpty(t, s.admin.Mutate(call[0], "", call[1]).Payload().Get("userErrors").Array(), call[0])
	}
	s.signIn("eve")
	require.Equal(t, 1, s.queryInt(`SELECT max(number) FROM member`))
}

func TestSharedKeyIsAcceptedForOneMember(t *testing.T) {
	t.Parallel()
	codes, _ := newSite(t).mutateConcurrently(20, "grantPoints", "", func(i int) string {
		return fmt.Sprintf(`memberId: "m%d", amount: 1, reason: "Sample", idempotencyKey: "order-%d"`, i, i/4)
	})
	require.Equal(t, map[string]int{"": 5, "IDEMPOTENCY_KEY_REUSED": 15}, codes)
}

func TestBackendCallsAreAttributedInLedgerInsteadOfAuditLog(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.NewAPIKeyClient("POINTS").MustMutate("grantPoints", "", formatPointsInput("ada", 1))
	s.admin.MustMutate("grantPoints", "", formatPointsInput("ada", 2))

	result := s.admin.MustExecute(`{
		member(id: "ada") { ledger { nodes { amount apiKey { scopes } } } }
		auditLog(mutation: "grantPoints") { totalCount }
	}`)
	require.JSONEq(t, `[{"amount": 2, "apiKey": null}, {"amount": 1, "apiKey": {"scopes": ["POINTS"]}}]`, result.Get("member.ledger.nodes").Raw)
	require.EqualValues(t, 1, result.Get("auditLog.totalCount").Int())
	require.Equal(t, "FORBIDDEN", s.NewMemberClient("ada").Execute(`{ me { ledger { nodes { apiKey { name } } } } }`).Code())
}

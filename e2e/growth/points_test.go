package growth_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

func formatRefundInput(entryID, key string) string {
	return fmt.Sprintf(`entryId: %q, reason: "Order cancelled", idempotencyKey: %q`, entryID, key)
}

func TestPointsKeyGrantsSpendsAndRefunds(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	backend := s.NewAPIKeyClient("POINTS")

	grantID := backend.MustMutate("grantPoints", "entry { id }", formatPointsInput("ada", 100)).Get("entry.id").String()
	spendID := backend.MustMutate("spendPoints", "entry { id }", formatPointsInput("ada", 70)).Get("entry.id").String()
	require.Equal(t, "INSUFFICIENT_POINTS", backend.Mutate("spendPoints", "", formatPointsInput("ada", 31)).Code())
	s.assertFields("ada", "balance lifetimePoints", `{"balance": 30, "lifetimePoints": 100}`)

	refundReply := backend.Mutate("refundPoints", "entry { id amount note } member { balance }", formatRefundInput(spendID, "a"))
	require.JSONEq(t, `[70, "Order cancelled", 100]`, refundReply.Payload().Get("[entry.amount,entry.note,member.balance]").Raw)
	require.Equal(t, refundReply.Raw, backend.Mutate("refundPoints", "entry { id amount note } member { balance }", formatRefundInput(spendID, "a")).Raw)
	require.Equal(t, "ALREADY_REFUNDED", backend.Mutate("refundPoints", "", formatRefundInput(spendID, "b")).Code())
	require.Equal(t, "NOT_REFUNDABLE", backend.Mutate("refundPoints", "", formatRefundInput(grantID, "c")).Code())
	s.assertFields("ada", "balance lifetimePoints", `{"balance": 100, "lifetimePoints": 100}`)
	require.Equal(t, []string{"REFUND 70", "SPEND -70", "GRANT 100"}, s.listLedgerEntries("ada", ""))

	for _, mutation := range []string{"grantPoints", "spendPoints", "adjustPoints"} {
		require.Equal(t, "FORBIDDEN", s.NewMemberClient("ada").Mutate(mutation, "", formatPointsInput("ada", 1)).Code())
	}
	require.Equal(t, "FORBIDDEN", s.NewMemberClient("ada").Mutate("refundPoints", "", formatRefundInput(spendID, "d")).Code())
}

func TestInvalidPointsInputReportsField(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.requireFieldError("INVALID_INPUT", "amount", "grantPoints", formatPointsInput("ada", 0))
	s.requireFieldError("INVALID_INPUT", "amount", "spendPoints", formatPointsInput("ada", -5))
	s.requireFieldError("INVALID_INPUT", "expiresOn", "grantPoints", formatPointsInput("ada", 5)+`, expiresOn: "2029-12-31"`)
	s.requireFieldError("INVALID_INPUT", "expiresOn", "grantPoints", formatPointsInput("ada", 5)+`, expiresOn: "2030-02-01", neverExpires: true`)
	s.requireFieldError("INVALID_INPUT", "reason", "grantPoints", `memberId: "ada", amount: 5, reason: "", idempotencyKey: "k"`)
	s.requireFieldError("INVALID_INPUT", "idempotencyKey", "grantPoints", `memberId: "ada", amount: 5, reason: "Sample", idempotencyKey: ""`)
	s.requireFieldError("NOT_FOUND", "entryId", "refundPoints", formatRefundInput("no such entry", "k"))
	require.Empty(t, s.listLedgerEntries("ada", ""))
}

func TestIdempotencyKeyAppliesOnceAndIsNotConsumedByUserError(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	const spendInput = `memberId: "ada", reason: "Sample", idempotencyKey: "order-1", amount: `
	require.Equal(t, "INSUFFICIENT_POINTS", s.admin.Mutate("spendPoints", "", spendInput+"40").Code())

	codes, replies := s.mutateConcurrently(12, "grantPoints", "entry { id }", repeatInput(formatPointsInput("ada", 100)))
	require.Equal(t, map[string]int{"": 12}, codes)
	for _, reply := range replies {
		require.Equal(t, replies[0].Raw, reply.Raw)
	}
	codes, _ = s.mutateConcurrently(12, "spendPoints", "", repeatInput(spendInput+"40"))
	require.Equal(t, map[string]int{"": 12}, codes)
	require.Equal(t, "IDEMPOTENCY_KEY_REUSED", s.admin.Mutate("spendPoints", "", spendInput+"41").Code())
	require.Equal(t, []string{"SPEND -40", "GRANT 100"}, s.listLedgerEntries("ada", ""))
}

func TestConcurrentSpendsNeverOverdrawAndRefundsPayOnce(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.admin.MustMutate("grantPoints", "", formatPointsInput("ada", 100))
	codes, _ := s.mutateConcurrently(12, "spendPoints", "", func(int) string { return formatPointsInput("ada", 30) })
	require.Equal(t, map[string]int{"": 3, "INSUFFICIENT_POINTS": 9}, codes)

	spendID := s.NewMemberClient("ada").MustExecute(`{ me { ledger(first: 1) { nodes { id } } } }`).Get("me.ledger.nodes.0.id").String()
	codes, _ = s.mutateConcurrently(12, "refundPoints", "", func(i int) string { return formatRefundInput(spendID, fmt.Sprint(i)) })
	require.Equal(t, map[string]int{"": 1, "ALREADY_REFUNDED": 11}, codes)
	s.assertFields("ada", "balance lifetimePoints", `{"balance": 40, "lifetimePoints": 100}`)
}

func TestOnlyUnspentPointsExpireAndOnlyOnce(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.admin.MustMutate("grantPoints", "", formatPointsInput("ada", 100)+`, expiresOn: "2030-01-10"`)
	s.admin.MustMutate("spendPoints", "", formatPointsInput("ada", 80))
	s.admin.MustMutate("grantPoints", "", formatPointsInput("ada", 50))

	const selection = "balance lifetimePoints nextExpiry { amount expiresOn }"
	s.setClock("2030-01-10T23:59").assertFields("ada", selection, `{"balance": 70, "lifetimePoints": 150, "nextExpiry": {"amount": 20, "expiresOn": "2030-01-10"}}`)
	s.setClock("2030-01-11T00:00").assertFields("ada", selection, `{"balance": 50, "lifetimePoints": 150, "nextExpiry": null}`)

	s.setClock("2030-03-01")
	codes, _ := s.mutateConcurrently(8, "setTimeZone", "member { ledger { totalCount } }", repeatInput(`memberId: "ada", timeZone: "UTC"`))
	require.Equal(t, map[string]int{"": 8}, codes)
	require.Equal(t, []string{"EXPIRY -20", "GRANT 50", "SPEND -80", "GRANT 100"}, s.listLedgerEntries("ada", ""))
	s.assertFields("ada", "ledger(first: 1) { nodes { date createdAt balanceAfter } }",
		`{"ledger": {"nodes": [{"date": "2030-01-10", "createdAt": "2030-01-11T00:00:00Z", "balanceAfter": 50}]}}`)
}

func TestLedgerPaginationAndFilters(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	for day := 1; day <= 5; day++ {
		s.setClock(fmt.Sprintf("2030-01-%02d", day)).signIn("ada", "ben")
		s.admin.MustMutate("spendPoints", "", formatPointsInput("ada", day))
	}
	require.Equal(t, []string{"SPEND -3", "SIGN_IN 10", "SPEND -2", "SIGN_IN 10"}, s.listLedgerEntries("ada", `from: "2030-01-02", to: "2030-01-03"`))
	require.Equal(t, []string{"SPEND -5", "SPEND -4"}, s.listLedgerEntries("ada", `kinds: [SPEND, REFUND], from: "2030-01-04"`))
	require.Len(t, s.listLedgerEntries("ada", `kinds: []`), 10)

	const query = `query($after: String) { me { ledger(first: 3, after: $after) { nodes { balanceAfter } pageInfo { hasNextPage endCursor } } } }`
	var balances []string
	for after, hasNextPage := any(nil), true; hasNextPage; {
		page := s.NewMemberClient("ada").MustExecute(query, vars{"after": after}).Get("me.ledger")
		balances = append(balances, page.Get("nodes.#.balanceAfter").Raw)
		after, hasNextPage = page.Get("pageInfo.endCursor").Value(), page.Get("pageInfo.hasNextPage").Bool()
		s.admin.MustMutate("grantPoints", "", formatPointsInput("ada", 1)) // A new entry must not shift later pages.
	}
	require.Equal(t, []string{"[35,40,30]", "[34,24,27]", "[17,19,9]", "[10]"}, balances)

	ledgers := s.admin.MustExecute(`{ members { nodes { ledger(first: 2, filter: {kinds: [SIGN_IN]}) { totalCount nodes { balanceAfter } } } } }`)
	require.JSONEq(t, `[[5, [40, 34]], [5, [50, 40]]]`, ledgers.Get("members.nodes.#.ledger.[totalCount,nodes.#.balanceAfter]").Raw)
	require.Equal(t, "BAD_USER_INPUT", s.NewMemberClient("ada").Execute(`{ me { ledger(filter: {from: "2030-01-02", to: "2030-01-01"}) { totalCount } } }`).Code())
}

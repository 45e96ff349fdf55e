package access_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

func TestCheckInsKeyActsForAnyMemberWithoutAuditEntries(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	backend, admin := server.NewAPIKeyClient("CHECK_INS"), server.NewAdminClient()

	signedIn := backend.MustMutate("signIn", "entries { amount } gifts { id } member { balance streak { current } }", `memberId: "ada"`)
	require.JSONEq(t, `[[10],10,1]`, signedIn.Get("[entries.#.amount,member.balance,member.streak.current]").Raw)
	backend.MustMutate("grantFreezes", "freezesGranted", `memberId: "ada", count: 1, idempotencyKey: "a"`)
	backend.MustMutate("updateProfile", "member { displayName }", `memberId: "ada", displayName: "Ada"`)
	backend.MustMutate("setTimeZone", "", `memberId: "ada", timeZone: "Etc/UTC"`)
	read := backend.MustExecute(`{ streak(memberId: "ada") { freezes } calendar(memberId: "ada") { signedDays } member(id: "ada") { displayName } }`)
	require.JSONEq(t, `[1,1,"Ada"]`, read.Get("[streak.freezes,calendar.signedDays,member.displayName]").Raw)
	require.Equal(t, "FORBIDDEN", backend.Mutate("retroactiveSignIn", "", `memberId: "ada", date: "2020-01-01"`).Code())

	server.NewAPIKeyClient("SUPPORT").MustMutate("updateProfile", "", `memberId: "ada", displayName: "Ada L."`)
	records := admin.MustExecute(`{ auditLog(memberId: "ada") { nodes { apiKey { scopes } } } member(id: "ada") { timeline { nodes { detail } } } }`)
	require.JSONEq(t, `[["SUPPORT"]]`, records.Get("auditLog.nodes.#.apiKey.scopes").Raw)
	require.Contains(t, records.Get("member.timeline").Raw, "Granted with API key 1: 1 more")
}

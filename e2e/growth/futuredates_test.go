package growth_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

func (s *site) undoFutureDates(input string) int {
	s.t.Helper()
	return int(s.admin.MustMutate("undoFutureDates", "memberCount", input).Get("memberCount").Int())
}

func TestUndoFutureDates(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.updateRules(`pointsExpireAfterDays: 30`)
	s.createCampaign(`title: "Next year", startsOn: "2033-01-02", endsOn: "2033-01-02", gift: {points: 100}`)
	taskID := s.admin.MustMutate("createTask", "task { id }", `title: "Read", kind: DAILY, points: 5`).Get("task.id")
	s.signIn("signer", "reader", "worker", "unaffected")
	s.admin.MustMutate("grantFreezes", "", `memberId: "signer", count: 2, idempotencyKey: "k"`)

	// Three years ahead, a sign-in also archives the current year.
	s.setClock("2033-01-02").signIn("signer", "newcomer")
	require.Equal(t, []string{"EXPIRY -10", "SIGN_IN 10"}, s.listLedgerEntries("reader", ""))
	s.admin.MustMutatef("reportTaskProgress", "", `taskId: %q, memberId: "worker", idempotencyKey: "k"`, taskID)
	s.RequireHealthy()

	s.setClock("2030-01-02")
	s.admin.RequireUserError(s.admin.Mutate("signIn", "", `memberId: "signer"`), "ALREADY_SIGNED_IN")
	report, err := s.RunCommand("doctor")
	require.Error(t, err)
	for _, expected := range []string{"member 1: the calendar is marked up to 2033-01-02", "member 2: points valid until 2030-01-31 have expired", "member 3: a task is dated 2033-01-02"} {
		require.Contains(t, report, expected)
	}
	require.Equal(t, []string{"signer", "reader", "worker", "newcomer"},
		fixture.GetStrings(s.admin.MustExecute(`{ futureDatedMembers { nodes { id } } }`), "futureDatedMembers.nodes.#.id"))

	require.Equal(t, 0, s.undoFutureDates(`memberId: "unaffected"`))
	require.Equal(t, 1, s.undoFutureDates(`memberId: "reader"`))
	require.Equal(t, 3, s.undoFutureDates(""))
	require.Equal(t, 0, s.undoFutureDates(""))

	const selection = "today balance lifetimePoints nextExpiry { amount expiresOn } gifts { totalCount } streak { current total freezes }"
	s.assertFields("signer", selection, `{"today": "2030-01-02", "balance": 10, "lifetimePoints": 10, "nextExpiry": {"amount": 10, "expiresOn": "2030-01-31"},
		"gifts": {"totalCount": 0}, "streak": {"current": 1, "total": 1, "freezes": 2}}`)
	s.assertFields("newcomer", "balance streak { total }", `{"balance": 0, "streak": {"total": 0}}`)
	require.Equal(t, []string{"CORRECTION 10", "EXPIRY -10", "SIGN_IN 10"}, s.listLedgerEntries("reader", ""))
	require.Equal(t, []string{"FUTURE_DATES_UNDONE", "FREEZES_GAINED", "SIGNED_IN"}, s.listTimelineKinds("signer"))
	require.Contains(t, s.admin.MustExecute(`{ auditLog(first: 1) { nodes { mutation } } }`).Raw, "undoFutureDates")
	s.signIn("signer", "newcomer")
	s.WaitForJournal()
	s.RequireHealthy()

	s.setClock("2030-01-03").assertFields("worker", "tasks { status }", `{"tasks": [{"status": "OPEN"}]}`)
	s.setClock("2033-01-02").signIn("signer")
	s.assertFields("signer", "balance streak { total }", `{"balance": 110, "streak": {"total": 3}}`)
	s.WaitForJournal()
	s.RequireHealthy()
}

func TestUndoneStreakRewardCanBeEarnedAgain(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.updateRules(`rewardScope: UNBROKEN, streakRewards: [{days: 2, points: 50}], maxFreezes: 5`)
	s.signIn("ada")
	s.admin.MustMutate("grantFreezes", "", `memberId: "ada", count: 5, idempotencyKey: "k"`)
	s.setClock("2030-01-06").signIn("ada")
	s.admin.MustMutate("spendPoints", "", formatPointsInput("ada", 40))

	require.Equal(t, 1, s.setClock("2030-01-02").undoFutureDates(""))

	s.assertFields("ada", "balance streak { freezes todayPays }", `{"balance": 0, "streak": {"freezes": 5, "todayPays": 60}}`)
	s.WaitForJournal()
	s.RequireHealthy()
}

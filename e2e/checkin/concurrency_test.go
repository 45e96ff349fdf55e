package checkin_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

const signInMutation = `mutation { signIn { date member { id balance } userErrors { code } } }`

// countConcurrentCodes runs count calls concurrently and returns the number of replies for each code.
func countConcurrentCodes(count int, call func(i int) fixture.Reply) map[string]int {
	return fixture.CountCodes(fixture.RunConcurrently(count, call))
}

func TestConcurrentSignInsOnTwoInstancesPayOnce(t *testing.T) {
	t.Parallel()
	const memberCount, attemptCount = 30, 6
	primary := fixture.StartServer(t)
	instances := []*fixture.Server{primary, primary.StartInstance()}

	for _, date := range []string{"2030-01-01", "2030-01-02", "2030-01-03"} {
		primary.SetClock(date + "T08:00:00Z")
		require.Equal(t, map[string]int{"": memberCount, "ALREADY_SIGNED_IN": memberCount * (attemptCount - 1)}, countConcurrentCodes(memberCount*attemptCount, func(i int) fixture.Reply {
			return instances[i%2].NewMemberClient(fmt.Sprint("sample-", i/attemptCount)).Execute(signInMutation)
		}))
	}

	nodes := primary.NewAdminClient().MustExecute(`{ members { nodes { balance streak { current } ledger { nodes { amount } } } } }`).Get("members.nodes").Array()
	require.Len(t, nodes, memberCount)
	for _, m := range nodes {
		require.JSONEq(t, `[50, 3, [20, 10, 10, 10]]`, m.Get(`[balance,streak.current,ledger.nodes.#.amount]`).Raw)
	}
}

func TestConcurrentMakeUpsRespectLimitPricesAndBalance(t *testing.T) {
	t.Parallel()
	primary := fixture.StartServer(t)
	instances := []*fixture.Server{primary, primary.StartInstance()}
	buyTenDays := func(m *testMember) map[string]int {
		return countConcurrentCodes(10, func(i int) fixture.Reply {
			return instances[i%2].NewMemberClient(m.id).Execute(`mutation($date: Date!) { retroactiveSignIn(input: {date: $date}) { userErrors { code } } }`,
				vars{"date": fmt.Sprintf("2030-01-%02d", 1+2*i)})
		})
	}

	highBalance := newTestMember(t, primary).setClock("2030-01-25").adjustPoints(1000)
	require.Equal(t, map[string]int{"": 3, "RETROACTIVE_LIMIT_REACHED": 7}, buyTenDays(highBalance))
	highBalance.assertFields(fieldValues{"balance": 860, "total": 3})

	lowBalance := newTestMember(t, primary).adjustPoints(139)
	require.Equal(t, map[string]int{"": 2, "INSUFFICIENT_POINTS": 8}, buyTenDays(lowBalance))
	lowBalance.assertFields(fieldValues{"balance": 79, "total": 2})
}

func TestFailingSignInDoesNotFailItsBatch(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	maxBalance := newTestMember(t, server).adjustPoints(1<<53 - 1)
	_, err := server.OpenDB().Exec(t.Context(), `ALTER TABLE member ADD CHECK (id <> 'violates-check')`)
	require.NoError(t, err)

	require.Equal(t, map[string]int{"": 120, "INVALID_INPUT": 15, "INTERNAL_SERVER_ERROR": 15}, countConcurrentCodes(150, func(i int) fixture.Reply {
		id := fmt.Sprint("sample-", i)
		switch i % 10 {
		case 3:
			id = maxBalance.id
		case 7:
			id = "violates-check"
		}
		return server.NewMemberClient(id).Execute(signInMutation)
	}))
	maxBalance.assertFields(fieldValues{"total": 0})
}

func TestLockedMemberWaitsWithoutBlockingOthers(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	existing := newTestMember(t, server).adjustPoints(1)
	lockedIDs := []string{existing.id, "uncommitted"}
	lock := server.LockRows(`SELECT FROM member FOR UPDATE`, `
		INSERT INTO member (id, last_marked, settled_through, days_from, era)
		SELECT 'uncommitted', last_marked, settled_through, days_from, era FROM member`)
	lockedCodes := make(chan map[string]int, 1)
	go func() {
		lockedCodes <- countConcurrentCodes(len(lockedIDs), func(i int) fixture.Reply {
			return server.NewMemberClient(lockedIDs[i]).Execute(signInMutation)
		})
	}()
	server.WaitForRunningOperations(len(lockedIDs))

	require.Equal(t, map[string]int{"": 40}, countConcurrentCodes(40, func(i int) fixture.Reply {
		return server.NewMemberClient(fmt.Sprint("sample-", i)).Execute(signInMutation)
	}))
	// Both locked sign-ins were running before the others started, and must still be running.
	server.WaitForRunningOperations(len(lockedIDs))
	require.Empty(t, lockedCodes)
	lock.Commit()

	require.Equal(t, map[string]int{"": len(lockedIDs)}, <-lockedCodes)
	existing.assertFields(fieldValues{"balance": 11})
}

func TestCommandsOfLockedMemberHoldNoConnection(t *testing.T) {
	t.Parallel()
	const updateCount = 100 // Five times the connection pool.
	server := fixture.StartServer(t)
	locked := newTestMember(t, server).adjustPoints(1)
	lock := server.LockRows(`SELECT FROM member FOR UPDATE`)
	replies := make(chan []fixture.Reply, 1)
	go func() {
		replies <- fixture.RunConcurrently(updateCount, func(i int) fixture.Reply {
			return locked.client.Mutatef("updateProfile", "member { displayName }", `displayName: "name %d"`, i)
		})
	}()
	server.WaitForRunningOperations(updateCount)

	newTestMember(t, server).adjustPoints(1).assertFields(fieldValues{"balance": 1})
	require.Empty(t, replies)

	lock.Release()
	for i, reply := range <-replies {
		require.Equal(t, fmt.Sprint("name ", i), reply.Payload().Get("member.displayName").String(), "each command has its own snapshot")
	}
}

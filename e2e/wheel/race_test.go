package wheel_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

func TestLimitsHoldWhileMembersRaceAcrossEdits(t *testing.T) {
	const memberCount, attemptsPerMember, spinsPerDay, price, editCount = 200, 5, 4, 10, 6
	s := startSite(t)
	clients := []*fixture.Client{s.admin, s.StartInstance().NewAdminClient()}
	// Each limited slice is sampled far more often than its limit allows.
	slicesFormat := fmt.Sprintf(`slices: [
		{label: "Total", weight: 20, stock: 15}, {label: "Daily", weight: 20, stock: 1000, stockPerDay: 12},
		{label: "Code", weight: 20, gift: {prizeId: %s}}, {label: "Once", weight: 30, winsPerMember: 1},
		{label: "Point", weight: %%d, gift: {points: 1}, fallback: true}]`, s.createPrize(10))
	wheelID := s.createWheel(`price: %d, freeSpinsPerDay: 1, spinsPerDay: %d, `+slicesFormat, price, spinsPerDay, 1)
	fixture.RunConcurrently(memberCount, func(i int) bool { s.grantPoints(fmt.Sprint("m", i), 100); return true })

	// Each member's requests are concurrent, and the last repeats the key of the first.
	const requestsPerMember = attemptsPerMember + 1
	replies := fixture.RunConcurrently(memberCount, func(i int) []fixture.Reply {
		return fixture.RunConcurrently(requestsPerMember, func(j int) fixture.Reply {
			if j == 2 && i%(memberCount/editCount) == 1 {
				clients[i%2].MustMutatef("updateWheel", "", `wheelId: %s, `+slicesFormat, wheelID, 2+i/(memberCount/editCount))
			}
			return clients[j%2].Mutatef("spin", `spin { id slice { label } award { code } }`, `wheelId: %s, memberId: "m%d", idempotencyKey: "%d"`, wheelID, i, j%attemptsPerMember)
		})
	})

	givenCounts, codes, memberSpinIDs := map[string]int{}, map[string]bool{}, make([]string, memberCount)
	for i, memberReplies := range replies {
		require.Equal(t, memberReplies[0].Raw, memberReplies[attemptsPerMember].Raw)
		require.Equal(t, map[string]int{"": spinsPerDay, "LIMIT_REACHED": 1}, fixture.CountCodes(memberReplies[:attemptsPerMember]))
		memberCounts := map[string]int{}
		for _, reply := range memberReplies[:attemptsPerMember] {
			if spin := reply.Payload().Get("spin"); spin.IsObject() {
				givenCounts[spin.Get("slice.label").String()]++
				memberCounts[spin.Get("slice.label").String()]++
				codes[spin.Get("award.code").String()], memberSpinIDs[i] = true, spin.Get("id").String()
			}
		}
		require.LessOrEqual(t, memberCounts["Once"], 1)
		require.EqualValues(t, 100-(spinsPerDay-1)*price+memberCounts["Point"], s.admin.MustExecute(fmt.Sprintf(`{ member(id: "m%d") { balance } }`, i)).Get("member.balance").Int())
	}
	delete(codes, "")
	require.Equal(t, []int{15, 12, 10, 10}, []int{givenCounts["Total"], givenCounts["Daily"], givenCounts["Code"], len(codes)})
	s.assertValues(s.queryWheel(wheelID, `slices { givenCount }`), "slices.#.givenCount", fmt.Sprintf(`[[15,12,10,%d,%d]]`, givenCounts["Once"], givenCounts["Point"]))

	s.SetClock("2030-01-02T00:00:00Z")
	var spinCount int64
	for _, receipt := range s.verifyEndedPeriods(wheelID) {
		spinCount += receipt.Get("spinCount").Int()
	}
	require.EqualValues(t, memberCount*spinsPerDay, spinCount)
	for _, spinID := range memberSpinIDs[:20] {
		_, err := s.runVerify(queryReceipt(s.admin, spinID))
		require.NoError(t, err)
	}
	s.RequireHealthy()
}

// The edit holds the period's lock when the spin arrives, and commits while the spin waits for it.
func TestSpinThatWaitsForThePeriodsEndUsesTheNextSeed(t *testing.T) {
	s := startSite(t)
	const slicesFormat = `slices: [{label: "A", weight: %d}, ` + emptyFallback + `]`
	wheelID := s.createWheel(`price: 0, `+slicesFormat, 1)
	revealedCommitment := s.mustSpin(wheelID, "ada").Get("spin.period.commitment").String()
	sliceLock := s.LockRows(`SELECT FROM wheel_slice FOR UPDATE`)
	edited, spun := make(chan fixture.Reply, 1), make(chan fixture.Reply, 1)
	go func() { edited <- s.admin.Mutatef("updateWheel", "", `wheelId: %s, `+slicesFormat, wheelID, 2) }()
	sliceLock.WaitForBlockedSession()
	go func() { spun <- s.sendSpin(wheelID, "ada", "") }()
	database := s.OpenDB()
	fixture.WaitUntil(t, "the spin to wait for the period", func() (isWaiting bool) {
		require.NoError(t, database.QueryRow(t.Context(), `SELECT EXISTS (SELECT FROM pg_stat_activity
			WHERE datname = current_database() AND wait_event_type = 'Lock' AND query LIKE '%FROM wheel_period%')`).Scan(&isWaiting))
		return isWaiting
	})
	s.NewMemberClient("newcomer").MustMutate("signIn", "", "")

	sliceLock.Release()
	s.admin.RequireSuccess(<-edited)
	require.NotEqual(t, revealedCommitment, s.admin.RequireSuccess(<-spun).Get("spin.spin.period.commitment").String())
	s.assertValues(s.verifyEndedPeriods(wheelID)[0], "endReason,spinCount", `["SLICES_CHANGED",1]`)
}

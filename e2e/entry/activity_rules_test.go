package entry_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"luckyday/e2e/fixture"
)

func TestManualActivitySellsNoEntries(t *testing.T) {
	t.Parallel()
	a := startEntrySale(t, "ann")
	a.Activity = a.WithPayload(a.MustMutate("copyActivity", fixture.ActivitySelection, "rehearsal: false"))
	a.MustMutate("updateActivity", "", "method: MANUAL")
	a.Publish()
	assert.Equal(t, "ENTRIES_NOT_FOR_SALE", a.buyEntries("ann", "a", "").Code())
	assert.Equal(t, "INVALID_INPUT", a.Mutate("setEntryPrice", "", "price: 10").Code())
	assert.EqualValues(t, 1, a.NewMemberClient("ann").MustExecute(`{ entryOffers { totalCount } }`).Get("*.totalCount").Int(), "only the original")
}

func TestLabelColumnMustExistOnceThereAreParticipants(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 1)
	a.MustMutate("updateActivity", "", `labelColumn: "Desk"`)
	a.AddGuests(1).MustMutate("updateActivity", "", `name: "Party", labelColumn: "Desk"`)
	assert.Contains(t, a.admin.RequireUserError(a.Mutate("updateActivity", "", `labelColumn: "Taem"`), "INVALID_INPUT"), "labelColumn:")
	a.MustMutate("updateActivity", "", `labelColumn: "Team"`)
}

func TestCreationsAreIdempotentByKey(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 1)
	for _, test := range []struct{ mutation, entity, inputFormat string }{
		{"createActivity", "activity", `tiers: [], name: %q`},
		{"copyActivity", "activity", `activityId: ` + a.ID + `, name: %q`},
		{"addTier", "tier", `activityId: ` + a.ID + `, tier: {name: %q, quantity: 1, prizeId: ` + a.PrizeID + `}`},
	} {
		send := func(name string) fixture.Reply {
			return a.admin.Mutatef(test.mutation, test.entity+" { id }", test.inputFormat+`, idempotencyKey: "key"`, name)
		}
		replies := fixture.RunConcurrently(4, func(int) fixture.Reply { return send("First") })
		for _, reply := range replies {
			assert.Equal(t, replies[0].Payload().Raw, a.admin.RequireSuccess(reply).Get("*").Raw)
		}
		assert.Equal(t, "IDEMPOTENCY_KEY_REUSED", send("Second").Code(), test.mutation)
	}
	assert.EqualValues(t, 3, a.admin.MustExecute(`{ activities { totalCount } }`).Get("*.totalCount").Int())
	assert.Len(t, a.Query("tiers { id }").Get("tiers").Array(), 2)
}

func TestCopyDoesNotBlockWritesToItsSource(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 1)
	a.AddParticipants(vars{"ref": "1", "name": "Ann", "memberId": "ann"})
	lock := a.LockRows(blockReferencesSQL) // Blocks the copy after it has inserted its participants.
	replies := make(chan fixture.Reply, 1)
	go func() { replies <- a.Mutate("copyActivity", "activity { participantCount }", "") }()
	lock.WaitForBlockedSession()
	a.AddGuests(1)
	lock.Release()
	assert.EqualValues(t, 1, a.admin.RequireSuccess(<-replies).Get("*.activity.participantCount").Int())
}

func TestWaitingWritersDoNotExhaustTheConnectionPool(t *testing.T) {
	t.Parallel()
	const writerCount = 60
	a := startActivity(t, 1)
	a.AddGuests(1)
	token := a.drawWinners(1).Get("winners.0.claim.token").Raw
	a.WaitUntilIdle()
	lock := a.LockRows(`SELECT FROM activity FOR NO KEY UPDATE`)
	replies := make(chan []fixture.Reply, 1)
	go func() {
		replies <- fixture.RunConcurrently(writerCount, func(int) fixture.Reply { return claimPrize(a.admin, "token: "+token) })
	}()
	lock.WaitForBlockedSession()
	for range 20 {
		a.admin.MustExecute(`{ activities { totalCount } }`)
	}
	var waitingCount int
	assert.NoError(t, a.OpenDB().QueryRow(t.Context(),
		`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`).Scan(&waitingCount))
	assert.LessOrEqual(t, waitingCount, 2)
	lock.Release()
	assert.Equal(t, map[string]int{"": writerCount}, fixture.CountCodes(<-replies))
}

package entry_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"luckyday/e2e/fixture"
)

// startEntrySale returns an activity that sells up to 3 entries per member at 10 points each, and grants
// 100 points to each of memberIDs.
func startEntrySale(t *testing.T, memberIDs ...string) *activity {
	a := startActivity(t, 5)
	a.MustMutate("setEntryPrice", "", "price: 10, maxPerMember: 3")
	for _, id := range memberIDs {
		a.admin.MustMutatef("grantPoints", "", `memberId: %q, amount: 100, reason: "Welcome", idempotencyKey: %[1]q`, id)
	}
	return a
}

func (a *activity) buyEntries(memberID, idempotencyKey, input string) fixture.Reply {
	return a.WithClient(a.NewMemberClient(memberID)).Mutate("buyEntries", "entry { id weight } offer { bought } member { balance }", fmt.Sprintf("idempotencyKey: %q, %s", idempotencyKey, input))
}

func (a *activity) queryBalances(memberIDs ...string) (balances []int64) {
	for _, id := range memberIDs {
		balances = append(balances, a.NewMemberClient(id).MustExecute(`{ me { balance } }`).Get("me.balance").Int())
	}
	return balances
}

func TestConcurrentPurchasesAreIdempotentAndRespectLimit(t *testing.T) {
	t.Parallel()
	a := startEntrySale(t, "ann", "bo")
	assert.Equal(t, map[string]int{"": 8}, fixture.CountCodes(fixture.RunConcurrently(8, func(int) fixture.Reply { return a.buyEntries("ann", "0", "count: 2") })))
	assert.Equal(t, map[string]int{"": 3, "ENTRY_LIMIT_REACHED": 5},
		fixture.CountCodes(fixture.RunConcurrently(8, func(i int) fixture.Reply { return a.buyEntries("bo", fmt.Sprint(i), "") })))
	assert.Equal(t, []int64{80, 70}, a.queryBalances("ann", "bo"))
	assert.Equal(t, `[[2],[3]]`, a.listParticipantFields("weight"))
	assert.JSONEq(t, `[{"price": 10, "bought": 2, "tiers": [{"prize": {"name": "Kettle"}}]}]`,
		a.NewMemberClient("ann").MustExecute(`{ entryOffers { nodes { price bought tiers { prize { name } } } } }`).Get("*.nodes").Raw)
}

func TestRejectedPurchaseHasNoEffect(t *testing.T) {
	t.Parallel()
	a := startEntrySale(t, "ann")
	assert.Equal(t, "INSUFFICIENT_POINTS", a.buyEntries("penniless", "a", "").Code())
	assert.Equal(t, "ENTRIES_NOT_FOR_SALE", a.buyEntries("ann", "a", "price: 9").Code())
	assert.Equal(t, "INVALID_INPUT", a.buyEntries("ann", "a", "count: -1").Code())
	assert.Equal(t, "FORBIDDEN", a.buyEntries("thief", "a", `memberId: "ann"`).Code())
	assert.Equal(t, `[]`, a.listParticipantFields("name"))

	assert.Equal(t, `[1,1,90]`, a.buyEntries("ann", "a", "price: 10").Get("data.*.[entry.weight,offer.bought,member.balance]").Raw)
	assert.Equal(t, "IDEMPOTENCY_KEY_REUSED", a.buyEntries("ann", "a", "count: 2").Code())
	a.drawWinners(1)
	assert.Equal(t, "NOT_ELIGIBLE", a.buyEntries("ann", "b", "").Code())
	assert.Equal(t, []int64{90}, a.queryBalances("ann"))
}

func TestCohortRefreshKeepsPurchasedEntries(t *testing.T) {
	t.Parallel()
	a := startEntrySale(t, "ann")
	a.NewMemberClient("ann").MustMutate("signIn", "", "")
	a.admin.RequireSuccess(a.buyEntries("ann", "a", "count: 2"))
	for range 2 {
		a.MustMutate("addParticipantsFromCohort", "", `filter: {allOf: ["2030-01-10"]}`)
		assert.Equal(t, `[[3]]`, a.listParticipantFields("weight"))
	}
}

func TestCloseDuringPurchasesRefundsEachOnce(t *testing.T) {
	t.Parallel()
	memberIDs := []string{"ann", "bo", "cy", "di"}
	a := startEntrySale(t, memberIDs...)
	a.admin.RequireSuccess(a.buyEntries("ann", "first", ""))
	codes := fixture.CountCodes(fixture.RunConcurrently(12, func(i int) fixture.Reply {
		if i%3 == 2 {
			return a.Mutate("closeActivity", "", "")
		}
		return a.buyEntries(memberIDs[i/3], fmt.Sprint(i), "")
	}))
	assert.Equal(t, 12, codes[""]+codes["ENTRIES_NOT_FOR_SALE"], codes)
	assert.Equal(t, []int64{100, 100, 100, 100}, a.queryBalances(memberIDs...))
}

func TestCloseRefundsOnlyEntriesThatWereInNoDraw(t *testing.T) {
	t.Parallel()
	a := startEntrySale(t, "ann", "bo", "excluded", "late")
	for _, id := range []string{"ann", "bo"} {
		a.admin.RequireSuccess(a.buyEntries(id, "a", ""))
	}
	excludedID := a.buyEntries("excluded", "a", "").Get("data.*.entry.id").Raw
	a.MustMutate("excludeParticipants", "", "participantIds: ["+excludedID+"]")
	a.drawWinners(1)
	// The purchase by the winner, ann or bo, is rejected. The other's second entry misses the first draw.
	fixture.RunConcurrently(3, func(i int) fixture.Reply { return a.buyEntries([]string{"ann", "bo", "late"}[i], "b", "") })
	a.admin.MustMutate("voidDraw", "", `drawId: `+a.drawWinners(1).Get("id").Raw+`, reason: "Wrong tier"`)
	assert.ElementsMatch(t, []int64{80, 90, 90, 90}, a.queryBalances("ann", "bo", "excluded", "late"))

	a.MustMutate("closeActivity", "", "")
	assert.Equal(t, []int64{90, 90, 100, 100}, a.queryBalances("ann", "bo", "excluded", "late"))
}

func TestCopyOmitsPurchasedEntries(t *testing.T) {
	t.Parallel()
	a := startEntrySale(t, "ann", "bo")
	a.MustMutate("addParticipants", "", `participants: [{ref: "1", name: "Ann", memberId: "ann"}]`)
	for _, id := range []string{"ann", "bo"} {
		a.admin.RequireSuccess(a.buyEntries(id, "a", "count: 2"))
	}
	copied := a.MustMutate("copyActivity", "activity { headCount entryOffer { price } participants { nodes { name weight } } }", "rehearsal: false")
	assert.JSONEq(t, `[1, 10, [{"name": "Ann", "weight": 1}]]`, copied.Get("activity.[headCount,entryOffer.price,participants.nodes]").Raw)
}

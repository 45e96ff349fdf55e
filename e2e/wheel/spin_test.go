package wheel_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/e2e/fixture"
)

func TestSpinUsesFreeSpinsThenGiftsThenPoints(t *testing.T) {
	s := startSite(t)
	wheelID := s.createWheel(`price: 30, freeSpinsPerDay: 1, spinsPerDay: 4, slices: [
		{label: "Five", weight: 1, gift: {points: 5}}, {label: "Also five", weight: 3, gift: {points: 5}, fallback: true}]`)
	s.admin.MustMutatef("createCampaign", "", `title: "Day one", startsOn: "2030-01-01", endsOn: "2030-01-01", gift: {spins: 1, wheelId: %s}`, wheelID)
	s.admin.MustMutate("signIn", "", `memberId: "ada"`)
	s.assertValues(s.queryMemberWheel(wheelID, "ada", `nextPrice freeSpins spinsLeftToday slices { slice { probability } }`),
		"nextPrice,freeSpins,spinsLeftToday,slices.#.slice.probability", `[0,2,4,[0.25,0.75]]`)

	const paths = "spin.number,spin.payment,spin.price,member.balance,member.lifetimePoints,memberWheel.nextPrice,memberWheel.freeSpins"
	s.assertValues(s.mustSpin(wheelID, "ada"), paths, `[1,"FREE",0,15,15,0,1]`)
	s.assertValues(s.mustSpin(wheelID, "ada"), paths, `[2,"GIFT",0,20,15,30,0]`)
	require.Equal(t, "INSUFFICIENT_POINTS", s.sendSpin(wheelID, "ada", "").Code())
	s.grantPoints("ada", 100)
	require.Equal(t, "PRICE_CHANGED", s.sendSpin(wheelID, "ada", "price: 0").Code())
	s.assertValues(s.mustSpin(wheelID, "ada"), paths, `[3,"POINTS",30,95,115,30,0]`)

	input := fmt.Sprintf(`wheelId: %s, price: 30, spinCount: 3, idempotencyKey: "lost reply"`, wheelID)
	first := s.NewMemberClient("ada").MustMutate("spin", spinSelection, input)
	require.Equal(t, "LIMIT_REACHED", s.sendSpin(wheelID, "ada", "").Code())
	s.assertValues(s.NewMemberClient("bo").MustMutatef("spin", spinSelection, `wheelId: %s, idempotencyKey: "lost reply"`, wheelID), "spin.number,spin.payment", `[1,"FREE"]`)
	s.updateWheel(wheelID, `archived: true`)
	require.Equal(t, first.Raw, s.NewMemberClient("ada").MustMutate("spin", spinSelection, input).Raw, "a retry returns the first spin, and charges nothing")
	require.Equal(t, "WHEEL_NOT_AVAILABLE", s.sendSpin(wheelID, "bo", "").Code())
	require.Equal(t, "NOT_FOUND", s.sendSpin("99", "bo", "").Code())
	require.Equal(t, "IDEMPOTENCY_KEY_REUSED", s.admin.Mutate("spin", "", `wheelId: 99, memberId: "ada", idempotencyKey: "lost reply"`).Code())

	s.assertValues(s.queryWheel(wheelID, `expectedPayout results { spinCount paidSpinCount pointsSpent pointsWon } spins(first: 2) { totalCount nodes { member { id } } }`),
		"expectedPayout,results.@values,spins.totalCount,spins.nodes.#.member.id", `[5,[5,2,60,25],5,["bo","ada"]]`)
	ada := s.NewMemberClient("ada")
	page := ada.MustExecute(`{ me { spins(first: 3) { nodes { number wheel { name } } pageInfo { endCursor } } ledger(first: 2) { nodes { kind amount note } } } }`).Get("me")
	s.assertValues(page, "spins.nodes.#.number,spins.nodes.0.wheel.name,ledger.nodes.#.@values", `[[4,3,2],"Lucky",[["WHEEL_PAYOUT",5,"Lucky"],["WHEEL_SPIN",-30,"Lucky"]]]`)
	s.assertValues(ada.MustExecute(`{ me { spins(after: `+page.Get("spins.pageInfo.endCursor").Raw+`) { nodes { number } } } }`), "me.spins.nodes.#.number", `[[1]]`)
	s.RequireHealthy()
}

func TestSpinIsRejectedUnlessTheWheelIsAsTheMemberSawIt(t *testing.T) {
	s := startSite(t)
	const slicesFormat = `slices: [{label: "A", weight: %d}, ` + emptyFallback + `]`
	wheelID := s.createWheel(`price: 0, paused: true, startsOn: "2030-01-02", endsOn: "2030-01-03", `+slicesFormat, 1)
	requireUnavailable := func() {
		t.Helper()
		require.Equal(t, "WHEEL_NOT_AVAILABLE", s.sendSpin(wheelID, "ada", "").Code())
		require.False(t, s.queryMemberWheel(wheelID, "ada", "").Exists())
	}
	s.SetClock("2030-01-02T12:00:00Z")
	requireUnavailable()
	s.updateWheel(wheelID, `paused: false, startsOn: "2030-01-03"`)
	requireUnavailable()
	s.updateWheel(wheelID, `startsOn: null`)

	commitment := "commitment: " + s.queryWheel(wheelID, "commitment").Get("commitment").Raw
	s.updateWheel(wheelID, `name: "Renamed", revision: 7, `+slicesFormat, 1)
	require.Empty(t, s.sendSpin(wheelID, "ada", "revision: 1, "+commitment).Code(), "the same slices are no change")
	s.SetClock("2030-01-03T00:00:00Z")
	require.Equal(t, "PERIOD_ENDED", s.sendSpin(wheelID, "ada", commitment).Code())
	require.Empty(t, s.sendSpin(wheelID, "ada", "revision: 1, spinCount: 1").Code())
	require.Equal(t, "SPIN_COUNT_CHANGED", s.sendSpin(wheelID, "ada", "spinCount: 1").Code())
	s.updateWheel(wheelID, `revision: 1, `+slicesFormat, 2)
	require.Equal(t, "ODDS_CHANGED", s.sendSpin(wheelID, "ada", "revision: 1").Code())
	require.Equal(t, "ODDS_CHANGED", s.sendSpin(wheelID, "ada", commitment).Code())
	require.Equal(t, "ODDS_CHANGED", s.admin.Mutatef("updateWheel", "", `wheelId: %s, revision: 1, `+slicesFormat, wheelID, 3).Code())

	s.admin.MustMutate("suspendMember", "", `memberId: "ada", reason: "A bot"`)
	require.Equal(t, "MEMBER_SUSPENDED", s.sendSpin(wheelID, "ada", "").Code())
	s.SetClock("2030-01-04T00:00:00Z")
	requireUnavailable()
	s.assertValues(s.queryWheel(wheelID, `results { spinCount }`), "results.spinCount", `[2]`)
}

func TestUnavailableSliceGivesTheFallback(t *testing.T) {
	s := startSite(t)
	const outcomePaths = "spin.slice.label,spin.fallbackReason"
	const slicesFormat = `slices: [{label: %q, ` + heavyWeight + `, gift: {prizeId: %s}, stock: %d, stockPerDay: 2, winsPerMember: 1}, ` + emptyFallback + `]`
	mugID := s.createPrize(0)
	wheelID := s.createWheel(`price: 10, freeSpinsPerDay: 3, `+slicesFormat, "Mug", mugID, 3)
	s.assertValues(s.mustSpin(wheelID, "ada"), outcomePaths+",spin.award.status", `["Mug",null,"UNCLAIMED"]`)
	s.assertValues(s.mustSpin(wheelID, "ada"), outcomePaths+",spin.sampledSlice.label,spin.award", `["Thanks","MEMBER_LIMIT","Mug",null]`)
	s.assertValues(s.mustSpin(wheelID, "bo"), outcomePaths, `["Mug",null]`)
	s.assertValues(s.mustSpin(wheelID, "cy"), outcomePaths, `["Thanks","SOLD_OUT"]`)
	require.Equal(t, "PRIZE_IN_USE", s.admin.Mutatef("deletePrize", "", `prizeId: %s`, mugID).Code())

	// Neither removing the slice for a while nor renaming it resets its counts.
	s.updateWheel(wheelID, `slices: [{label: "Other", weight: 1}, `+emptyFallback+`]`)
	s.updateWheel(wheelID, slicesFormat, "Mug", mugID, 5)
	s.updateWheel(wheelID, slicesFormat, "Blue mug", mugID, 3)
	s.assertValues(s.queryWheel(wheelID, `slices { remainingStock remainingStockToday sampledCount givenCount }`), "slices.#.@values", `[[[1,0,4,2],[null,null,0,2]]]`)
	s.assertValues(s.mustSpin(wheelID, "ada"), outcomePaths+",memberWheel.soldOut", `["Thanks","SOLD_OUT",true]`)
	s.grantPoints("ada", 10)
	require.Equal(t, "SOLD_OUT", s.sendSpin(wheelID, "ada", "").Code(), "only an empty fallback is left")
	itemID := s.admin.MustMutatef("createShopItem", "item { id }", `name: "A spin", price: 10, gift: {spins: 1, wheelId: %s}`, wheelID).Get("item.id").String()
	s.NewMemberClient("ada").MustMutatef("redeem", "", `itemId: %s, idempotencyKey: "spin"`, itemID)
	require.Equal(t, "SOLD_OUT", s.sendSpin(wheelID, "ada", "").Code(), "a bought spin is not consumed either")
	s.assertValues(s.queryMemberWheel(wheelID, "ada", `freeSpins soldOut`), "freeSpins,soldOut", `[1,true]`)

	s.SetClock("2030-01-02T00:00:00Z")
	s.assertValues(s.queryMemberWheel(wheelID, "ada", `slices { unavailableReason }`), "slices.#.unavailableReason", `[["MEMBER_LIMIT",null]]`)
	s.assertValues(s.mustSpin(wheelID, "cy"), outcomePaths, `["Blue mug",null]`)
	s.assertValues(s.mustSpin(wheelID, "di"), outcomePaths, `["Thanks","SOLD_OUT"]`)

	couponID := s.createPrize(1)
	wheelID = s.createWheel(`price: 0, spinsPerDay: 2, slices: [{label: "Coupon", `+heavyWeight+`, gift: {prizeId: %s}}, {label: "Point", weight: 1, gift: {points: 1}, fallback: true}]`, couponID)
	s.assertValues(s.mustSpin(wheelID, "ed"), outcomePaths+",spin.award.code", `["Coupon",null,"CODE-2-0"]`)
	s.assertValues(s.queryMemberWheel(wheelID, "ed", `slices { unavailableReason }`), "slices.#.unavailableReason", `[["OUT_OF_CODES",null]]`)
	s.assertValues(s.mustSpin(wheelID, "ed"), outcomePaths+",member.balance", `["Point","OUT_OF_CODES",1]`)
	s.WaitUntilIdle()
	s.assertValues(s.NewMemberClient("ed").MustExecute(`{ me { spins { nodes { award { code } } } inbox { unreadCount } } }`),
		"me.spins.nodes.#.award,me.inbox.unreadCount", `[[null,{"code":"CODE-2-0"}],1]`)
	s.RequireHealthy()
}

func TestChangeOfZoneNeverRepeatsADaysSpins(t *testing.T) {
	s := startSite(t)
	wheelID := s.createWheel(`price: 100, freeSpinsPerDay: 1, slices: [{label: "A", weight: 1}, ` + emptyFallback + `]`)
	requireFreeSpins := func(memberID, zone string, expectedCount int) {
		t.Helper()
		s.NewMemberClient(memberID).MustMutatef("setTimeZone", "", `timeZone: %q`, zone)
		for range expectedCount {
			s.mustSpin(wheelID, memberID)
		}
		require.Equal(t, "INSUFFICIENT_POINTS", s.sendSpin(wheelID, memberID, "").Code(), "%s in %s", memberID, zone)
	}
	// It is January 2 in Kiritimati. Until a member has signed in, a move only relabels the day.
	requireFreeSpins("new", "UTC", 1)
	requireFreeSpins("new", "Pacific/Kiritimati", 0)
	requireFreeSpins("new", "UTC", 0)

	s.admin.MustMutate("signIn", "", `memberId: "signed"`)
	requireFreeSpins("signed", "UTC", 1)
	requireFreeSpins("signed", "Pacific/Kiritimati", 1)
	requireFreeSpins("signed", "UTC", 0)
	s.SetClock("2030-01-02T12:00:00Z")
	requireFreeSpins("signed", "UTC", 0)
	requireFreeSpins("new", "UTC", 1)
	s.SetClock("2030-01-03T00:00:00Z")
	requireFreeSpins("signed", "UTC", 1)
}

func TestRejectionDoesNotDependOnTheSample(t *testing.T) {
	s := startSite(t)
	wheelID := s.createWheel(`price: 0, spinsPerDay: 1, slices: [{label: "Jackpot", weight: 1, gift: {points: 1000}}, {label: "Thanks", ` + heavyWeight + `, fallback: true}]`)
	s.grantPoints("rich", 1)
	_, err := s.OpenDB().Exec(t.Context(), `UPDATE member SET lifetime = (1::bigint << 53) - 1000`)
	require.NoError(t, err)
	reply := s.sendSpin(wheelID, "rich", "")
	require.Contains(t, s.admin.RequireUserError(reply, "INVALID_INPUT"), "cannot earn more", "the jackpot would overflow, so no sample may be tried")
	s.assertValues(reply.Payload(), "spin,memberWheel", `[null,null]`)
}

func TestInvalidWheelIsRejectedWithItsField(t *testing.T) {
	s := startSite(t)
	const validSlices = `slices: [{label: "A", weight: 1}, ` + emptyFallback + `]`
	formatSlice := func(fields string) string { return `price: 1, slices: [` + emptyFallback + `, {` + fields + `}]` }
	for input, expectedField := range map[string]string{
		`price: -1, ` + validSlices:                                                                      "price",
		`price: 9007199254740991, ` + validSlices:                                                        "price",
		`price: 1, spinsPerDay: 0, ` + validSlices:                                                       "spinsPerDay",
		`price: 1, spinsPerDay: 1, freeSpinsPerDay: 2, ` + validSlices:                                   "freeSpinsPerDay",
		`price: 1, startsOn: "2030-01-02", endsOn: "2030-01-01", ` + validSlices:                         "endsOn",
		`price: 1, slices: [` + emptyFallback + `]`:                                                      "slices",
		`price: 1, slices: [` + strings.Repeat(`{label: "A", weight: 1}`, 24) + emptyFallback + `]`:      "slices",
		`price: 1, slices: [{label: "A", weight: 1}, {label: "B", weight: 1}]`:                           "slices",
		`price: 1, slices: [{label: "A", weight: 1}, {label: "B", weight: 1, fallback: true, stock: 1}]`: "slices.1.stock",
		formatSlice(`label: "A", weight: 1, fallback: true`):                                             "slices",
		formatSlice(`label: " ", weight: 1`):                                                             "slices.1.label",
		formatSlice(`label: "` + strings.Repeat("长", 41) + `", weight: 1`):                               "slices.1.label",
		formatSlice(`label: "A", weight: 0`):                                                             "slices.1.weight",
		formatSlice(`label: "A", weight: 1, stock: -1`):                                                  "slices.1.stock",
		formatSlice(`label: "A", weight: 1, winsPerMember: 0`):                                           "slices.1.winsPerMember",
		formatSlice(`label: "A", weight: 1, id: 1`):                                                      "slices.1.id",
		formatSlice(`label: "A", weight: 1, gift: {points: -1}`):                                         "slices.1.gift.points",
		formatSlice(`label: "A", weight: 1, gift: {prizeId: 9}`):                                         "slices.1.gift.prizeId",
		formatSlice(`label: "A", weight: 1, gift: {spins: 1, wheelId: 99}`):                              "slices.1.gift.wheelId",
	} {
		reply := s.admin.Mutate("createWheel", "", `name: "Lucky", `+input)
		require.Equal(t, expectedField, strings.Join(fixture.GetStrings(reply.Payload(), "userErrors.0.field"), "."), "%s: %s", input, reply.Raw)
	}
	require.Zero(t, s.admin.MustExecute(`{ wheels { totalCount } }`).Get("wheels.totalCount").Int())

	const unknownWheel = `gift: {spins: 1, wheelId: 99}`
	for mutation, input := range map[string]string{
		"createCampaign": `title: "A", startsOn: "2030-01-01", endsOn: "2030-01-01", ` + unknownWheel,
		"createTask":     `title: "A", kind: DAILY, ` + unknownWheel,
		"createShopItem": `name: "A", price: 1, ` + unknownWheel,
		"updateRules":    `streakRewards: [{days: 3, ` + unknownWheel + `}]`,
	} {
		require.Contains(t, s.admin.RequireUserError(s.admin.Mutate(mutation, "", input), "NOT_FOUND"), "gift.wheelId")
	}

	var unconstrainedTables []string
	require.NoError(t, s.OpenDB().QueryRow(t.Context(), `SELECT array_agg(attrelid::regclass::text) FROM pg_attribute WHERE attname = 'gift_wheel_id'
		AND NOT EXISTS (SELECT FROM pg_constraint WHERE conrelid = attrelid AND conkey = ARRAY[attnum] AND confrelid = 'wheel'::regclass)`).Scan(&unconstrainedTables))
	require.Empty(t, unconstrainedTables, "each gift_wheel_id needs a foreign key")

	wheelID := s.createWheel(`price: 1, ` + validSlices)
	require.Equal(t, "INVALID_INPUT", s.admin.Mutatef("updateWheel", "", `wheelId: %s, name: " ", %s`, wheelID, formatSlice(`label: "B", weight: 1`)).Code())
	s.assertValues(s.queryWheel(wheelID, `revision periods { totalCount }`), "revision,periods.totalCount", `[1,1]`)
}

func TestSpinPostsAWebhook(t *testing.T) {
	s := startSite(t, "--webhook-allow-private")
	var bodies fixture.Recorder[gjson.Result]
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if body, err := io.ReadAll(r.Body); err == nil {
			bodies.AddItem(gjson.ParseBytes(body))
		}
	}))
	t.Cleanup(receiver.Close)
	s.admin.MustMutate("updateNotificationSettings", "", `sendFromSandbox: true`)
	s.admin.MustMutatef("createWebhook", "", `url: %q, events: [WHEEL_SPUN]`, receiver.URL)
	wheelID := s.createWheel(`price: 7, slices: [{label: "Mug", `+heavyWeight+`, gift: {points: 2, prizeId: %s}}, `+emptyFallback+`]`, s.createPrize(0))
	s.grantPoints("ada", 7)
	spin := s.mustSpin(wheelID, "ada").Get("spin")
	body := bodies.WaitForItems(t, 1)[0]
	require.Equal(t, "wheel.spun", body.Get("type").String())
	require.JSONEq(t, fmt.Sprintf(`{"memberId": "ada", "spinId": %s, "wheelId": %q, "sliceId": %s, "sliceLabel": "Mug", "payment": "POINTS", "price": 7, "points": 2, "awardId": %s}`,
		spin.Get("id").Raw, wheelID, spin.Get("slice.id").Raw, spin.Get("award.id").Raw), body.Get("data").Raw)
}

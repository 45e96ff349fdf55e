package growth_test

import (
	"crypto/rand"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/e2e/fixture"
)

// createShopItem returns the ID of a new item named Sample. input must contain its price and gift.
func (s *site) createShopItem(inputFormat string, args ...any) string {
	s.t.Helper()
	return s.admin.MustMutatef("createShopItem", "item { id }", `name: "Sample", `+inputFormat, args...).Get("item.id").String()
}

// createShopPrize returns the ID of a new prize with codeCount codes, or of goods if codeCount is 0.
func (s *site) createShopPrize(codeCount int) string {
	s.t.Helper()
	id := s.admin.MustMutate("createPrize", "prize { id }", `name: "Mug"`).Get("prize.id").String()
	var codes strings.Builder
	for i := range codeCount {
		fmt.Fprintf(&codes, `"CODE-%s-%d" `, id, i)
	}
	if codeCount > 0 {
		s.admin.MustMutatef("addPrizeCodes", "", `prizeId: %q, codes: [%s]`, id, &codes)
	}
	return id
}

func formatRedeemInput(memberID, itemID string) string {
	return fmt.Sprintf(`memberId: %q, itemId: %q, idempotencyKey: %q`, memberID, itemID, rand.Text())
}

// redeem sends redeem with a new idempotency key, and returns the code of its error, or "".
func (s *site) redeem(memberID, itemID string) string {
	s.t.Helper()
	return s.admin.Mutate("redeem", "", formatRedeemInput(memberID, itemID)).Code()
}

// mustRedeem returns the ID of the new order.
func (s *site) mustRedeem(memberID, itemID string) string {
	s.t.Helper()
	return s.admin.MustMutate("redeem", "order { id }", formatRedeemInput(memberID, itemID)).Get("order.id").String()
}

func (s *site) queryShopOffer(memberID, itemID string) gjson.Result {
	s.t.Helper()
	return s.NewMemberClient(memberID).MustExecute(`{ shopOffers { nodes { status remainingForMember item { id remainingStock availableCount } } } }`).
		Get(fmt.Sprintf(`shopOffers.nodes.#(item.id==%q)`, itemID))
}

func TestShopHoldsItsLimitsUnderRaces(t *testing.T) {
	t.Parallel()
	const memberCount = 200
	s := newSite(t)
	formatMemberID := func(i int) string { return fmt.Sprint("m", i) }
	clients := []*fixture.Client{s.admin, s.StartInstance().NewAdminClient()}
	mutateAll := func(mutation, selection string, formatInput func(i int) string) []fixture.Reply {
		return fixture.RunConcurrently(memberCount, func(i int) fixture.Reply { return clients[i%2].Mutate(mutation, selection, formatInput(i)) })
	}
	redeemAll := func(itemID string, getMemberID func(i int) string) map[string]int {
		return fixture.CountCodes(mutateAll("redeem", "", func(i int) string { return formatRedeemInput(getMemberID(i), itemID) }))
	}
	require.Equal(t, map[string]int{"": memberCount},
		fixture.CountCodes(mutateAll("grantPoints", "", func(i int) string { return formatPointsInput(formatMemberID(i), 1000) })))

	// Two items share one prize, so only the prize's lock can keep a code from being issued twice.
	prizeID := s.createShopPrize(10)
	codeItemIDs := []string{s.createShopItem(`price: 30, gift: {prizeId: %q}`, prizeID), s.createShopItem(`price: 30, gift: {prizeId: %q}`, prizeID)}
	replies := mutateAll("redeem", "award { code }", func(i int) string { return formatRedeemInput(formatMemberID(i), codeItemIDs[i/2%2]) })
	require.Equal(t, map[string]int{"": 10, "SOLD_OUT": memberCount - 10}, fixture.CountCodes(replies))
	balances := s.admin.MustExecute(`{ members(first: 1000) { nodes { id balance } } }`).Get("members.nodes")
	codes := map[string]bool{}
	for i, reply := range replies {
		expectedBalance := 1000
		if code := reply.Payload().Get("award.code").String(); code != "" {
			codes[code], expectedBalance = true, 970
		}
		require.EqualValues(t, expectedBalance, balances.Get(fmt.Sprintf(`#(id==%q).balance`, formatMemberID(i))).Int())
	}
	require.Len(t, codes, 10)
	require.Equal(t, "SOLD_OUT", s.queryShopOffer("m0", codeItemIDs[0]).Get("status").String())

	// Every tenth request is an edit, which must neither restore stock nor lose an order.
	stockItemID := s.createShopItem(`price: 1, gift: {points: 1}, stock: 25`)
	replies = fixture.RunConcurrently(memberCount, func(i int) fixture.Reply {
		if i%10 == 9 {
			return clients[i/10%2].Mutatef("updateShopItem", "", `itemId: %q, name: "Edit %d", stock: 25, gift: {points: %d}`, stockItemID, i, i)
		}
		return clients[i%2].Mutate("redeem", "", formatRedeemInput(formatMemberID(i), stockItemID))
	})
	require.Equal(t, map[string]int{"": 25 + 20, "SOLD_OUT": 155}, fixture.CountCodes(replies))
	s.requireFieldError("INVALID_INPUT", "stock", "updateShopItem", fmt.Sprintf(`itemId: %q, stock: 24`, stockItemID))
	s.admin.MustMutatef("updateShopItem", "", `itemId: %q, stock: 30`, stockItemID)
	require.Equal(t, map[string]int{"": 5, "SOLD_OUT": memberCount - 5}, redeemAll(stockItemID, formatMemberID))

	// Each of 10 members sends 20 requests, to both instances.
	getRepeatedID := func(i int) string { return formatMemberID(i / 20) }
	limitItemID := s.createShopItem(`price: 1, gift: {points: 1}, limitPerMember: 2`)
	require.Equal(t, map[string]int{"": 20, "LIMIT_REACHED": 180}, redeemAll(limitItemID, getRepeatedID))
	s.admin.MustMutatef("updateShopItem", "", `itemId: %q, limitPerMember: 3, limitPeriod: DAY`, limitItemID)
	require.Equal(t, map[string]int{"": 10, "LIMIT_REACHED": 190}, redeemAll(limitItemID, getRepeatedID))

	// One request that is delivered many times, and one cancellation likewise.
	itemID := s.createShopItem(`price: 400, gift: {prizeId: %q}, stock: 5`, s.createShopPrize(0))
	s.admin.MustMutate("grantPoints", "", formatPointsInput("ada", 1000))
	replies = mutateAll("redeem", "order { id } award { id } member { balance }", repeatInput(formatRedeemInput("ada", itemID)))
	for _, reply := range replies {
		require.Equal(t, replies[0].Raw, reply.Raw)
	}
	require.EqualValues(t, 600, replies[0].Payload().Get("member.balance").Int())
	require.Equal(t, map[string]int{"": memberCount}, fixture.CountCodes(mutateAll("cancelShopOrder", "", repeatInput("orderId: "+replies[0].Payload().Get("order.id").Raw))))
	require.Equal(t, []string{"SHOP_REFUND 400", "SHOP_ORDER -400", "GRANT 1000"}, s.listLedgerEntries("ada", ""))
	require.EqualValues(t, 5, s.queryShopOffer("ada", itemID).Get("item.remainingStock").Int())
	s.RequireHealthy()
}

func TestRedeemGivesEverythingOrNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t).setClock("2030-01-10")
	s.updateRules(`maxFreezes: 3`)
	for _, id := range []string{"ada", "bo"} {
		s.admin.MustMutate("grantPoints", "", formatPointsInput(id, 100))
	}
	ada := s.NewMemberClient("ada")
	itemID := s.createShopItem(`price: 60, gift: {points: 70, freezes: 2, prizeId: %q}, stock: 9, startsOn: "2030-01-11", endsOn: "2030-01-12"`, s.createShopPrize(5))
	requireRejection := func(expectedCode, expectedStatus string) {
		t.Helper()
		require.Equal(t, expectedCode, s.redeem("ada", itemID))
		require.Equal(t, expectedStatus, s.queryShopOffer("ada", itemID).Get("status").String())
	}

	requireRejection("NOT_ON_SALE", "UPCOMING")
	s.setClock("2030-01-11")
	s.requireFieldError("PRICE_CHANGED", "price", "redeem", formatRedeemInput("ada", itemID)+", price: 50")
	s.requireFieldError("NOT_FOUND", "itemId", "redeem", formatRedeemInput("ada", "999"))
	require.Equal(t, "INSUFFICIENT_POINTS", s.redeem("newcomer", itemID), "the gift's points must not pay the price")
	s.admin.MustMutate("suspendMember", "", `memberId: "ada", reason: "A bot"`)
	require.Equal(t, "MEMBER_SUSPENDED", s.redeem("ada", itemID))
	s.admin.MustMutate("reinstateMember", "", `memberId: "ada", reason: "Not a bot"`)

	input := fmt.Sprintf(`itemId: %q, idempotencyKey: "shared"`, itemID)
	const selection = `order { id price } award { id code } member { balance lifetimePoints streak { freezes } }`
	first := ada.MustMutate("redeem", selection, input+", price: 60")
	require.JSONEq(t, `{"balance": 110, "lifetimePoints": 100, "streak": {"freezes": 2}}`, first.Get("member").Raw)
	require.Equal(t, "CODE-1-0", first.Get("award.code").String())
	require.Equal(t, "CODE-1-1", s.NewMemberClient("bo").MustMutate("redeem", selection, input).Get("award.code").String(), "keys are scoped to the member")
	requireRejection("FREEZE_LIMIT_REACHED", "FREEZE_LIMIT_REACHED")
	require.JSONEq(t, `{"id": "1", "remainingStock": 7, "availableCount": 3}`, s.queryShopOffer("ada", itemID).Get("item").Raw)

	s.admin.MustMutatef("updateShopItem", "", `itemId: %q, price: 5, paused: true, gift: {prizeId: %q}`, itemID, s.createShopPrize(1))
	requireRejection("NOT_ON_SALE", "")
	require.Equal(t, first.Raw, ada.MustMutate("redeem", selection, input+", price: 5").Raw, "a retry returns the first order, whatever has changed")
	s.admin.MustMutatef("updateShopItem", "", `itemId: %q, paused: false`, itemID)
	require.Equal(t, "CODE-2-0", ada.MustMutate("redeem", selection, formatRedeemInput("ada", itemID)).Get("award.code").String())
	requireRejection("SOLD_OUT", "SOLD_OUT")
	s.setClock("2030-01-13")
	requireRejection("NOT_ON_SALE", "")
	require.Equal(t, []string{"SHOP_ORDER -5", "SHOP_GIFT 70", "SHOP_ORDER -60", "GRANT 100"}, s.listLedgerEntries("ada", ""))

	ada.RequireUserError(ada.Mutatef("redeem", "", `itemId: %q, idempotencyKey: "shared"`, s.createShopItem(`price: 1, gift: {points: 1}`)), "IDEMPOTENCY_KEY_REUSED")
	for field, input := range map[string]string{
		"price":          `price: 1000000000001, gift: {points: 1}`,
		"gift":           `price: 1, gift: {}`,
		"stock":          `price: 1, gift: {points: 1}, stock: -1`,
		"limitPerMember": `price: 1, gift: {points: 1}, limitPerMember: 0`,
		"endsOn":         `price: 1, gift: {points: 1}, startsOn: "2030-02-02", endsOn: "2030-02-01"`,
	} {
		s.requireFieldError("INVALID_INPUT", field, "createShopItem", `name: "Invalid", `+input)
	}
	require.EqualValues(t, 2, s.admin.MustExecute(`{ shopItems { totalCount } }`).Get("shopItems.totalCount").Int())
	s.RequireHealthy()
}

func TestShopLimitGivesEachPeriodOnce(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	setZone := func(memberID, zone string) {
		s.admin.MustMutatef("setTimeZone", "", `memberId: %q, timeZone: %q`, memberID, zone)
	}
	// 1 April 2030 is a Monday, so it starts a day, a week and a month.
	for _, test := range []struct{ period, lastDate, nextDate string }{
		{"DAY", "2030-04-01", "2030-04-02"}, {"WEEK", "2030-04-07", "2030-04-08"}, {"MONTH", "2030-04-30", "2030-05-01"},
	} {
		itemID := s.createShopItem(`price: 0, gift: {points: 1}, limitPerMember: 1, limitPeriod: %s`, test.period)
		westbound, eastbound := "west "+test.period, "east "+test.period
		s.setClock("2030-03-31T20:00")
		setZone(westbound, "Asia/Tokyo")
		s.mustRedeem(westbound, itemID)
		setZone(westbound, "UTC")
		require.Equal(t, "LIMIT_REACHED", s.redeem(westbound, itemID), test.period)
		s.mustRedeem(eastbound, itemID)
		setZone(eastbound, "Asia/Tokyo")
		require.Equal(t, "LIMIT_REACHED", s.redeem(eastbound, itemID), test.period)

		s.setClock(test.lastDate)
		require.Equal(t, "LIMIT_REACHED", s.redeem(westbound, itemID), test.period)
		require.Equal(t, `["LIMIT_REACHED",0]`, s.queryShopOffer(westbound, itemID).Get("[status,remainingForMember]").Raw, test.period)
		s.setClock(test.nextDate)
		require.Equal(t, `["AVAILABLE",1]`, s.queryShopOffer(westbound, itemID).Get("[status,remainingForMember]").Raw, test.period)
		s.mustRedeem(westbound, itemID)

		s.admin.MustMutatef("updateShopItem", "", `itemId: %q, limitPerMember: 2, limitPeriod: TOTAL`, itemID)
		require.Equal(t, "LIMIT_REACHED", s.redeem(westbound, itemID), "earlier orders count toward a new limit")
		s.admin.MustMutatef("updateShopItem", "", `itemId: %q, limitPerMember: null, stock: 100`, itemID)
		s.mustRedeem(westbound, itemID)
	}
}

func TestCancelShopOrder(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.updateRules(`maxFreezes: 3`)
	requireNotCancellable := func(orderID, expectedMessage string) {
		t.Helper()
		require.Contains(t, s.admin.RequireUserError(s.admin.Mutatef("cancelShopOrder", "", `orderId: %q`, orderID), "NOT_CANCELLABLE"), expectedMessage)
	}
	goodsID := s.createShopPrize(0)
	itemID := s.createShopItem(`price: 60, gift: {points: 20, freezes: 1, prizeId: %q}, stock: 1, limitPerMember: 1`, goodsID)
	s.admin.MustMutate("grantPoints", "", formatPointsInput("ada", 100)+`, expiresOn: "2030-06-01"`)
	orderID := s.mustRedeem("ada", itemID)
	s.requireFieldError("NOT_REFUNDABLE", "entryId", "refundPoints", fmt.Sprintf(`entryId: %q, reason: "Bypass", idempotencyKey: "k"`, orderID))
	s.admin.MustMutatef("updateShopItem", "", `itemId: %q, price: 10, gift: {prizeId: %q}`, itemID, goodsID)

	s.NewAPIKeyClient("SUPPORT").MustMutatef("cancelShopOrder", "", `orderId: %q, reason: "Out of mugs"`, orderID)
	s.assertFields("ada", `balance lifetimePoints expiringPoints { amount } streak { freezes } awards { nodes { status } } ledger(first: 1) { nodes { note } }`, `{
		"balance": 100, "lifetimePoints": 100, "expiringPoints": [{"amount": 100}], "streak": {"freezes": 0},
		"awards": {"nodes": [{"status": "CANCELLED"}]}, "ledger": {"nodes": [{"note": "Out of mugs"}]}}`)

	handedOver := s.admin.MustMutate("redeem", "order { id } award { id }", formatRedeemInput("ada", itemID))
	s.admin.MustMutate("handOverAward", "", "awardId: "+handedOver.Get("award.id").Raw)
	requireNotCancellable(handedOver.Get("order.id").String(), "handed over")
	requireNotCancellable(s.mustRedeem("ada", s.createShopItem(`price: 10, gift: {prizeId: %q}`, s.createShopPrize(1))), "code")
	s.requireFieldError("NOT_FOUND", "orderId", "cancelShopOrder", `orderId: "1-1"`)

	pointsOrderID := s.mustRedeem("ada", s.createShopItem(`price: 10, gift: {points: 50}, stock: 1`))
	s.admin.MustMutate("spendPoints", "", formatPointsInput("ada", 81))
	requireNotCancellable(pointsOrderID, "50 points")
	s.admin.MustMutate("grantPoints", "", formatPointsInput("ada", 1))
	require.Zero(t, s.admin.MustMutatef("cancelShopOrder", "member { balance }", `orderId: %q`, pointsOrderID).Get("member.balance").Int())

	freeItemID := s.createShopItem(`price: 0, gift: {freezes: 1}`)
	s.signIn("bo")
	s.admin.MustMutatef("cancelShopOrder", "", `orderId: %q`, s.mustRedeem("bo", freeItemID))
	freezeOrderID := s.mustRedeem("bo", freeItemID)
	s.setClock("2030-01-03")
	requireNotCancellable(freezeOrderID, "freezes")
	s.admin.MustMutate("erasePersonalData", "", `memberId: "bo"`)
	requireNotCancellable(freezeOrderID, "erased")

	orders := s.admin.MustExecute(fmt.Sprintf(`{
		byItem: shopOrders(itemId: %q) { nodes { price awardStatus } }
		byMember: shopOrders(memberId: "ada") { totalCount }
		newest: shopOrders(first: 1) { totalCount nodes { member { id } } } }`, itemID))
	require.JSONEq(t, `{
		"byItem": {"nodes": [{"price": 10, "awardStatus": "HANDED_OVER"}, {"price": 60, "awardStatus": "CANCELLED"}]},
		"byMember": {"totalCount": 4}, "newest": {"totalCount": 6, "nodes": [{"member": null}]}}`, orders.Raw)

	wheelID := s.admin.MustMutate("createWheel", "wheel { id }",
		`name: "Sample", price: 5, slices: [{label: "A", weight: 1}, {label: "B", weight: 1, fallback: true}]`).Get("wheel.id").String()
	spinsItemID := s.createShopItem(`price: 0, gift: {spins: 2, wheelId: %q}`, wheelID)
	s.admin.MustMutatef("cancelShopOrder", "", `orderId: %q`, s.mustRedeem("cy", spinsItemID))
	spinsOrderID := s.mustRedeem("cy", spinsItemID)
	s.admin.MustMutatef("spin", "", `wheelId: %q, memberId: "cy", idempotencyKey: "k"`, wheelID)
	requireNotCancellable(spinsOrderID, "spins")
	s.RequireHealthy()
}

func TestShopSellsNoSpinsOfAWheelThatIsOver(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.admin.MustMutate("createWheel", "",
		`name: "Sample", price: 5, endsOn: "2030-01-02", slices: [{label: "A", weight: 1}, {label: "B", weight: 1, fallback: true}]`)
	itemID := s.createShopItem(`price: 0, gift: {spins: 1, wheelId: 1}`)
	requireSale := func(expectedCode string) {
		t.Helper()
		require.Equal(t, expectedCode, s.redeem("ada", itemID))
		require.Equal(t, expectedCode == "", s.queryShopOffer("ada", itemID).Exists())
	}
	s.setClock("2030-01-02")
	requireSale("")
	s.setClock("2030-01-03")
	requireSale("NOT_ON_SALE")
	s.admin.MustMutate("updateWheel", "", `wheelId: 1, endsOn: null`)
	requireSale("")
	s.admin.MustMutate("updateWheel", "", `wheelId: 1, archived: true`)
	requireSale("NOT_ON_SALE")
}

func TestLockedShopItemDelaysNoOtherCommand(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	itemID := s.createShopItem(`price: 0, gift: {points: 1}, stock: 1`)
	s.admin.MustMutate("grantPoints", "", formatPointsInput("ada", 1))
	lock := s.LockRows(`SELECT FROM shop_item FOR UPDATE`)
	redeemCode := make(chan string, 1)
	go func() { redeemCode <- s.redeem("ada", itemID) }()
	lock.WaitForBlockedSession()
	s.signIn("ada", "newcomer")
	lock.Release()
	require.Empty(t, <-redeemCode)
}

//go:build unix

package faults_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// contestedStock is less than the number of scripted members of one day, so some of them must be rejected.
const contestedStock = 25

// prepareShop creates the item that commandScript orders and cancels, and the item that all scripted members
// race for. The second is free and has only a prize, so that its winners' balances equal the others'.
func (w *memberWorkload) prepareShop() {
	prizeID := w.executeWithRetry(0, w.adminToken, `mutation { createPrize(input: {name: "Badge", idempotencyKey: "badge"}) { prize { id } } }`, nil).Get("prize.id").String()
	for name, item := range map[string]vars{
		"item":          {"price": 25, "gift": vars{"points": 4, "freezes": 1}, "limitPerMember": 1},
		"contestedItem": {"price": 0, "gift": vars{"prizeId": prizeID}, "stock": contestedStock},
	} {
		item["name"], item["idempotencyKey"] = name, name
		w.scriptIDs[name] = w.executeWithRetry(0, w.adminToken,
			`mutation($item: CreateShopItemInput!) { createShopItem(input: $item) { item { id } } }`, vars{"item": item}).Get("item.id").String()
	}
}

// raceForStock orders the contested item, and returns the ID of the order, or "" if it was sold out.
func (w *memberWorkload) raceForStock(memberID string, random *rand.Rand) string {
	results := w.executeOnInstances(pickAPIIndexes(random), w.adminToken, `mutation($item: ID!, $member: ID!) {
		redeem(input: {itemId: $item, memberId: $member, idempotencyKey: "race"}) { order { id } userErrors { code } } }`,
		vars{"item": w.scriptIDs["contestedItem"], "member": memberID})
	return w.getAcceptedID("the order of "+memberID, results, "order.id", "SOLD_OUT")
}

func (c checker) checkContestedStock(t *testing.T) {
	var expected []string
	for _, m := range c.scriptedMembers {
		if m.contestedOrderID != "" {
			expected = append(expected, m.contestedOrderID)
		}
	}
	require.Len(t, expected, min(contestedStock, len(c.scriptedMembers)))
	requireSameElements(t, "orders of the contested item", expected,
		c.queryStrings(t, `SELECT member || '-' || seq FROM shop_order WHERE item_name = 'contestedItem'`))
}

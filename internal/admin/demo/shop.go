package demo

import "fmt"

// addShop puts a coupon, freezes, spins and goods on sale. shopperID has one claimed and one cancelled order of the goods.
// It returns the item that gives spins.
func (c *client) addShop(wheelID string) (spinsItemID string) {
	ticketID, codes := c.createPrize("cinema ticket"), make([]string, 20)
	for i := range codes {
		codes[i] = fmt.Sprintf("SAMPLE-CINEMA-%02d", i+1)
	}
	c.runMutation("addPrizeCodes", "AddPrizeCodesInput", object{"prizeId": ticketID, "codes": codes}, "", nil)
	c.createShopItem(object{"name": "Sample cinema ticket", "price": 150, "gift": object{"prizeId": ticketID}, "limitPerMember": 1, "limitPeriod": "WEEK"})
	c.createShopItem(object{"name": "Sample holiday pack", "description": "For a weekend away.", "price": 180, "gift": object{"freezes": 2}})
	spinsItemID = c.createShopItem(object{"name": "Sample three spins", "price": 50, "gift": object{"spins": 3, "wheelId": wheelID}, "limitPerMember": 1, "limitPeriod": "DAY"})
	bottleItemID := c.createShopItem(object{"name": "Sample water bottle", "price": 100, "gift": object{"prizeId": c.createPrize("water bottle")}, "stock": 5})
	var purchases [2]struct{ Order, Award createdNode }
	for i := range purchases {
		c.runMutation("redeem", "RedeemInput", object{"itemId": bottleItemID, "memberId": shopperID, "idempotencyKey": fmt.Sprint("bottle-", i)},
			"order { id } award { id }", &purchases[i])
	}
	c.runMutation("claimAward", "ClaimAwardInput", object{
		"awardId": purchases[0].Award.ID, "delivery": object{"recipient": "Sample Panda", "address": "1 Sample Street"},
	}, "", nil)
	c.runMutation("cancelShopOrder", "CancelShopOrderInput", object{"orderId": purchases[1].Order.ID, "reason": "A sample mistake"}, "", nil)
	return spinsItemID
}

func (c *client) createShopItem(input object) (id string) {
	var payload struct{ Item createdNode }
	c.runMutation("createShopItem", "CreateShopItemInput", input, "item { id }", &payload)
	return payload.Item.ID
}

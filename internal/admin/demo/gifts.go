package demo

import (
	"fmt"
	"strings"
)

// addGiftRewards makes the streak rewards give a coupon and a bag, so that simulateSignIns leaves codes that are
// running out and goods to hand over.
func (c *client) addGiftRewards() {
	couponID := c.createPrize("coffee coupon")
	codes := make([]string, len(animals))
	for i := range codes {
		codes[i] = fmt.Sprintf("SAMPLE-COFFEE-%02d", i+1)
	}
	c.runMutation("addPrizeCodes", "AddPrizeCodesInput", object{"prizeId": couponID, "codes": codes}, "", nil)
	c.runMutation("updateRules", "UpdateRulesInput", object{"maxFreezes": 5, "streakRewards": []object{
		{"days": 3, "gift": object{"points": 20, "prizeId": couponID}},
		{"days": 7, "gift": object{"points": 50, "prizeId": c.createPrize("tote bag")}},
		{"days": 15, "points": 100},
	}}, "", nil)
}

// createPrize creates the prize "Sample NAME", with the picture of that name.
func (c *client) createPrize(name string) (id string) {
	var payload struct{ Prize createdNode }
	c.runMutation("createPrize", "CreatePrizeInput", object{
		"name": "Sample " + name, "pictureId": c.uploadPicture(strings.ReplaceAll(name, " ", "-")),
	}, "prize { id }", &payload)
	return payload.Prize.ID
}

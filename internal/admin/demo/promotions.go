package demo

import "time"

// addPromotions adds multipliers for today and for the next weekend, and a gift to the members
// who stopped signing in.
func (c *client) addPromotions(today time.Time) {
	c.runMutation("createMultiplier", "CreateMultiplierInput", object{
		"title": "Sample bonus day", "percent": 150, "startsOn": formatDate(today, 0), "endsOn": formatDate(today, 0),
	}, "", nil)
	daysToSaturday := 1 + int(time.Saturday-today.AddDate(0, 0, 1).Weekday())
	c.runMutation("createMultiplier", "CreateMultiplierInput", object{
		"title": "Sample double weekend", "percent": 200, "startsOn": formatDate(today, daysToSaturday), "endsOn": formatDate(today, daysToSaturday+1),
	}, "", nil)
	c.runMutation("giveCohortGift", "GiveCohortGiftInput", object{
		"title": "Sample gift: we miss you", "gift": object{"points": 30}, "idempotencyKey": "sample",
		"filter": object{"anyOf": []string{formatDate(today, -3), formatDate(today, -2)}, "noneOf": []string{formatDate(today, -1)}},
	}, "", nil)
}

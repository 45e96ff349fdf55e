package demo

func (c *client) addWheel() (id string) {
	var wheel createdNode
	c.runMutation("createWheel", "CreateWheelInput", object{
		"name": "Sample lucky wheel", "price": 20, "freeSpinsPerDay": 1, "spinsPerDay": 10,
		"slices": []object{
			{"label": "T-shirt", "weight": 2, "gift": object{"prizeId": c.createPrize("t-shirt")}, "stock": 20, "stockPerDay": 2, "winsPerMember": 1},
			{"label": "5 points", "weight": 30, "gift": object{"points": 5}},
			{"label": "100 points", "weight": 5, "gift": object{"points": 100}, "stockPerDay": 5},
			{"label": "Streak freeze", "weight": 8, "gift": object{"freezes": 1}},
			{"label": "20 points", "weight": 20, "gift": object{"points": 20}},
			{"label": "Better luck next time", "weight": 35, "fallback": true},
		},
	}, "wheel { id }", &struct{ Wheel *createdNode }{&wheel})
	return wheel.ID
}

func (c *client) spinWheel(wheelID, memberID, idempotencyKey string) {
	c.runMutation("spin", "SpinInput", object{"wheelId": wheelID, "memberId": memberID, "idempotencyKey": idempotencyKey}, "", nil)
}

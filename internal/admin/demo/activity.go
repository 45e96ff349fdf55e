package demo

import "time"

func (c *client) addActivity(today time.Time) Sample {
	var activityPayload struct {
		Activity struct {
			ID, BoardKey string
			Tiers        []createdNode
		}
	}
	bonusTier := c.createTierInput("Bonus round", "umbrella", 6)
	bonusTier["openToPreviousWinners"], bonusTier["roundSize"] = true, 3
	bonusTier["restriction"] = object{"column": "Office", "values": []string{"Harbour"}}
	grandTier := c.createTierInput("Grand prize", "bicycle", 1)
	c.addScheduledDraw(today, grandTier["prizeId"])
	pointsTier := c.createTierInput("Fourth prize", "points", 4)
	c.runMutation("updatePrize", "UpdatePrizeInput", object{"prizeId": pointsTier["prizeId"], "points": 500}, "", nil)
	c.runMutation("createActivity", "CreateActivityInput", object{
		"name": "Sample year-end party", "labelColumn": "Team", "secondLabelColumn": "Office",
		"tiers": []object{
			grandTier, c.createTierInput("Second prize", "headphones", 3), c.createTierInput("Third prize", "mug", 6), pointsTier, bonusTier,
		},
	}, "activity { id boardKey tiers { id } }", &activityPayload)
	if c.err != nil {
		return Sample{}
	}
	activity := activityPayload.Activity
	c.runMutation("addParticipants", "AddParticipantsInput", object{"activityId": activity.ID, "participants": buildParticipants()}, "", nil)
	c.addPersonFromDirectory(activity.ID)
	c.uploadPhotos(activity.ID)
	c.runMutation("copyActivity", "CopyActivityInput", object{"activityId": activity.ID, "name": "Sample rehearsal"}, "", nil)
	c.runMutation("publishActivity", "PublishActivityInput", object{"activityId": activity.ID}, "", nil)
	c.runMutation("setEntryPrice", "SetEntryPriceInput", object{"activityId": activity.ID, "price": 30, "maxPerMember": 3}, "", nil)
	c.runMutation("buyEntries", "BuyEntriesInput", object{"activityId": activity.ID, "memberId": shopperID, "count": 2, "idempotencyKey": "sample"}, "", nil)

	var joiningPayload struct {
		Activity struct{ Joining struct{ Key string } }
	}
	c.runMutation("configureJoining", "ConfigureJoiningInput", object{"activityId": activity.ID, "allowGuests": true},
		"activity { joining { key } }", &joiningPayload)
	var keyPayload struct{ Secret string }
	c.runMutation("createApiKey", "CreateApiKeyInput", object{
		"name": "Sample remote", "scopes": []string{"HOST"}, "pairing": object{"activityId": activity.ID, "canVoid": true, "canAddSurprise": true},
	}, "secret", &keyPayload)
	claimToken := c.addWinners(activity.ID, activity.Tiers[2].ID)
	// The board then opens on the wall of names, and not on those winners.
	c.runMutation("setStage", "SetStageInput", object{"activityId": activity.ID, "tierId": activity.Tiers[1].ID}, "", nil)
	return Sample{
		ActivityID: activity.ID, BoardKey: activity.BoardKey, JoinKey: joiningPayload.Activity.Joining.Key, HostKey: keyPayload.Secret,
		ClaimToken: claimToken,
	}
}

func (c *client) addPersonFromDirectory(activityID string) {
	var payload struct{ Person createdNode }
	c.runMutation("createPerson", "CreatePersonInput", object{"name": "Sample Zebra", "email": "sample-zebra@example.com"}, "person { id }", &payload)
	c.runMutation("addParticipantsFromDirectory", "AddParticipantsFromDirectoryInput", object{"activityId": activityID, "personIds": []string{payload.Person.ID}}, "", nil)
}

func (c *client) createTierInput(name, prizeName string, quantity int) object {
	return object{"name": name, "prizeId": c.createPrize(prizeName), "quantity": quantity}
}

func buildParticipants() (inputs []object) {
	teams, offices := []string{"North", "East", "South", "West"}, []string{"Harbour", "Harbour", "Hill"}
	for i, animal := range animals {
		inputs = append(inputs, object{
			"ref": formatMemberID(animal), "memberId": formatMemberID(animal), "name": "Sample " + animal,
			"columns": []object{{"name": "Team", "value": teams[i%len(teams)]}, {"name": "Office", "value": offices[i%len(offices)]}},
		})
	}
	return inputs
}

package demo

import "time"

// addDrawSeries adds a weekly series. It must precede the simulated sign-ins, so that a week has been drawn.
func (c *client) addDrawSeries() (id string) {
	var payload struct{ Series createdNode }
	c.runMutation("createDrawSeries", "CreateDrawSeriesInput", object{
		"name": "Sample weekly draw", "description": "Sign in on three days of a week.", "period": "WEEK", "minDays": 3, "weightByDaysSigned": true,
		"tiers": []object{c.createTierInput("Prize of the week", "tea set", 2)},
	}, "series { id }", &payload)
	return payload.Series.ID
}

// waitForDuePools waits until each period that is due at now has its pool. If the clock advanced first, its draw would be
// dated days after its drawAt.
func (c *client) waitForDuePools(seriesID string, now time.Time) {
	c.waitUntil("the weekly draw", func() bool {
		var series struct {
			Activities struct {
				Nodes []struct {
					SeriesPeriod struct{ DrawAt, PoolFixedAt time.Time }
				}
			}
		}
		c.runOperation("drawSeries", `query($id: ID!) { payload: drawSeries(id: $id) { activities { nodes { seriesPeriod { drawAt poolFixedAt } } } } }`,
			object{"id": seriesID}, &series)
		for _, node := range series.Activities.Nodes {
			if period := node.SeriesPeriod; period.PoolFixedAt.IsZero() && !period.DrawAt.After(now) {
				return false
			}
		}
		return true
	})
}

// addScheduledDraw adds a draw, a week from now, among the members who signed in today or yesterday.
func (c *client) addScheduledDraw(today time.Time, prizeID any) {
	var payload struct {
		Activity struct {
			ID    string
			Tiers []createdNode
		}
	}
	c.runMutation("createActivity", "CreateActivityInput", object{
		"name": "Sample scheduled draw", "tiers": []object{{"name": "Grand prize", "prizeId": prizeID, "quantity": 1}},
	}, "activity { id tiers { id } }", &payload)
	if c.err != nil {
		return
	}
	c.runMutation("publishActivity", "PublishActivityInput", object{"activityId": payload.Activity.ID}, "", nil)
	c.runMutation("drawPrize", "DrawPrizeInput", object{
		"tierId": payload.Activity.Tiers[0].ID, "scheduledFor": today.AddDate(0, 0, 7), "idempotencyKey": "scheduled",
		"poolSource": object{"cohort": object{"anyOf": []string{formatDate(today, -1), formatDate(today, 0)}}},
	}, "", nil)
}

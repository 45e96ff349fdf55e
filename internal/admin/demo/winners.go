package demo

import "slices"

type claim struct {
	Token  string
	Winner struct {
		ID            string
		Participant   createdNode
		Notifications []notification
	}
}

type notification struct{ Channel, State string }

func (c claim) isEmailPending() bool {
	return !slices.ContainsFunc(c.Winner.Notifications, func(n notification) bool { return n.Channel == "EMAIL" && n.State != "PENDING" })
}

// addWinners draws four winners. One claims the prize, one forfeits it and one gets an email that becomes a dead
// letter. It returns the claim token of the last.
func (c *client) addWinners(activityID, tierID string) (claimToken string) {
	c.runMutation("updateNotificationSettings", "UpdateNotificationSettingsInput", object{"sendFromSandbox": true}, "", nil)
	c.runMutation("setClaimDeadline", "SetClaimDeadlineInput", object{"activityId": activityID, "claimWithinMinutes": 7 * 24 * 60}, "", nil)
	c.runMutation("drawPrize", "DrawPrizeInput", object{"tierId": tierID, "count": 4, "idempotencyKey": "sample"}, "", nil)
	claims := c.waitForClaims(activityID)
	if c.err != nil {
		return ""
	}
	c.runMutation("claimPrize", "ClaimPrizeInput", object{
		"token": claims[0].Token, "delivery": object{"recipient": "Sample Recipient", "address": "2 Sample Street"},
	}, "", nil)
	c.runMutation("forfeitWin", "ForfeitWinInput", object{"winnerId": claims[1].Winner.ID, "reason": "Left early"}, "", nil)
	c.runMutation("updateParticipant", "UpdateParticipantInput", object{"participantId": claims[2].Winner.Participant.ID, "email": bouncingAddress}, "", nil)
	c.runMutation("notifyWinner", "NotifyWinnerInput", object{"winnerId": claims[2].Winner.ID, "channel": "EMAIL"}, "", nil)
	return claims[3].Token
}

// waitForClaims returns the claims of the activity, once its first draw has completed and the winners have been
// emailed. An email that was still pending would use an address that is set later, and become a second dead letter.
func (c *client) waitForClaims(activityID string) []claim {
	var claims struct{ Nodes []claim }
	c.waitUntil("the draw and the emails of activity "+activityID, func() bool {
		c.runOperation("claims", `query($id: ID!) { payload: claims(activityId: $id) {
			nodes { token winner { id participant { id } notifications { channel state } } } } }`, object{"id": activityID}, &claims)
		return len(claims.Nodes) > 0 && !slices.ContainsFunc(claims.Nodes, claim.isEmailPending)
	})
	return claims.Nodes
}

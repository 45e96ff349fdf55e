package operations_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"luckyday/e2e/fixture"
)

func TestUpgradeRecognizesHandOversWithoutAClaim(t *testing.T) {
	t.Parallel()
	databaseURL := loadReleasedSite(t, `
		UPDATE winner SET status = 'CLAIMED' WHERE id IN (1, 3);
		UPDATE claim SET handed_over_at = claimed_at WHERE winner_id = 2;
		INSERT INTO claim VALUES
			(1, NULL, '2030-03-04 12:00Z', '2030-03-04 12:00Z'),
			(3, NULL, '2030-03-04 11:00Z', '2030-03-04 12:00Z')`)
	admin := fixture.StartServer(t, "--database-url="+databaseURL, "--role=api").NewAdminClient()
	for winnerID, expectedStatus := range map[string]string{"1": "UNCLAIMED", "2": "CLAIMED", "3": "CLAIMED"} {
		payload := admin.MustMutatef("handOverPrize", "claim { status }", "winnerId: %q, handedOver: false", winnerID)
		assert.Equal(t, expectedStatus, payload.Get("claim.status").String(), "winner %s", winnerID)
	}
}

func TestUpgradeRecognizesRefsThatGuestsTyped(t *testing.T) {
	t.Parallel()
	// Participant 5 joined the open list. Participant 4 was listed by the organiser.
	databaseURL := loadReleasedSite(t, `
		UPDATE participant p SET ref = 'E' || p.id, ticket = ticket_of(ticket_salt, a.id, 'E' || p.id)
		FROM activity a WHERE a.id = p.activity_id AND p.id IN (4, 5)`)
	admin := fixture.StartServer(t, "--database-url="+databaseURL, "--role=api").NewAdminClient()
	for ref, expectedReason := range map[string]string{"E4": "", "E5": "ID_HELD_BY_GUEST"} {
		reply := admin.Mutatef("addParticipants", "userErrors { reason }", `activityId: "1", participants: [{ref: %q, name: "Another Name"}]`, ref)
		assert.Empty(t, reply.Get("errors").Raw)
		assert.Equal(t, expectedReason, reply.Payload().Get("userErrors.0.reason").String(), ref)
	}
}

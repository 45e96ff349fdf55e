package entry_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/e2e/fixture"
)

// revokeWin sends mutation, which is forfeitWin, redrawWin or voidDraw, with a fixed reason.
func (a *activity) revokeWin(mutation, selection, input string) fixture.Reply {
	return a.admin.Mutate(mutation, selection, `reason: "Absent", `+input)
}

func TestEachExpiredWinIsReplacedByItsOwnRedraw(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 3)
	a.mustImportRoster("name\nA\nB\nC\nD\nE\nF\nG\n", "")
	expiredWinnerIDs := a.drawWinners(3).Get("winners.#.id").Array()
	a.MustMutate("setClaimDeadline", "", "claimWithinMinutes: 1")
	a.SetClock("2030-01-10T12:01:00Z")
	fixture.WaitUntil(t, "the forfeits", func() bool { return a.listClaimStatuses() == `["FORFEITED","FORFEITED","FORFEITED"]` })

	for _, winnerID := range expiredWinnerIDs {
		redraw := func(key string) fixture.Reply {
			return a.revokeWin("redrawWin", "draw { id }", fmt.Sprintf(`winnerId: %s, idempotencyKey: "%[1]s %s"`, winnerID, key))
		}
		id := a.admin.RequireSuccess(redraw("first")).Get("*.draw.id").Raw
		require.Equal(t, "NOT_ENOUGH_SEATS", redraw("another host").Code())
		var replacedID gjson.Result
		fixture.WaitUntil(t, "the redraw", func() bool {
			replacedID = a.admin.MustExecute(`{ draw(id: ` + id + `) { winners { replaces { id } } } }`).Get("draw.winners.0.replaces.id")
			return replacedID.Exists()
		})
		require.Equal(t, winnerID.String(), replacedID.String())
	}
}

func TestHandedOverWinCannotBeRevoked(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 2)
	a.mustImportRoster(staffRoster, "")
	draw := a.drawWinners(2)
	byWinnerID, byDrawID := "winnerId: "+draw.Get("winners.0.id").Raw, "drawId: "+draw.Get("id").Raw
	a.admin.MustMutate("handOverPrize", "", byWinnerID)
	assert.Equal(t, "CLAIM_CLOSED", a.revokeWin("redrawWin", "", byWinnerID+`, idempotencyKey: "k"`).Code())
	assert.Equal(t, "CLAIM_CLOSED", a.revokeWin("forfeitWin", "", byWinnerID).Code())
	assert.Equal(t, "CLAIM_CLOSED", a.revokeWin("voidDraw", "", byDrawID).Code())
	require.Equal(t, `["HANDED_OVER","UNCLAIMED"]`, a.listClaimStatuses())

	a.admin.MustMutate("handOverPrize", "", byWinnerID+`, handedOver: false`)
	a.admin.RequireSuccess(a.revokeWin("voidDraw", "", byDrawID))
}

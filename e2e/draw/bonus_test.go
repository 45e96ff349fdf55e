package draw_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

// makeBonus turns the tiers at tierIndexes into bonus tiers.
func (a *activity) makeBonus(tierIndexes ...int) *activity {
	a.t.Helper()
	for _, index := range tierIndexes {
		a.client.MustMutatef("updateTier", "", `tierId: %s, openToPreviousWinners: true`, a.TierIDs[index])
	}
	return a
}

func (a *activity) requireDoctorPasses() {
	a.t.Helper()
	report, err := a.server.RunCommand("doctor")
	require.NoError(a.t, err, report)
}

func TestBonusTiers(t *testing.T) {
	runScenarios(t, map[string]func(*testing.T, *fixture.Server){
		"everybody wins each bonus tier once, whatever they hold": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 2, 9, 9, 9).makeBonus(1, 2).addGuests(4).publish()
			ordinaryRefs := getWinnerRefs(a.Draw(0, ""))
			assert.Equal(t, "luckyday-draw-1", a.downloadReceipt().Get("scheme").String())
			earlierHead := a.queryBoard("chainHead").Get("chainHead").String()

			a.update("setStage", "tierId: %s", a.TierIDs[1])
			assert.JSONEq(t, `{"eligibleCount": 4, "sampleNames": ["Guest 0", "Guest 1", "Guest 2", "Guest 3"]}`, a.queryBoard("eligibleCount sampleNames").Raw)
			assert.Equal(t, 4, countDistinct(append(getWinnerRefs(a.Draw(1, "count: 3")), getWinnerRefs(a.Draw(1, "count: 1"))...)))
			a.requireDrawRejected("NOT_ENOUGH_PARTICIPANTS", 1, "count: 1")
			a.Draw(2, "count: 4")

			a.requireDrawRejected("NOT_ENOUGH_PARTICIPANTS", 3, "count: 3")
			assert.Equal(t, 4, countDistinct(append(ordinaryRefs, getWinnerRefs(a.Draw(3, "count: 2"))...)))
			assert.Contains(t, a.requireValidReceipt(), "bonus tier "+a.TierIDs[1])
			assert.Equal(t, "luckyday-draw-2", a.downloadReceipt().Get("scheme").String())
			_, err := a.runVerify(a.downloadReceipt().Raw, "--head", earlierHead)
			require.NoError(t, err)
			a.requireDoctorPasses()
		},
		"a person's two wins are independent": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 1, 1).makeBonus(1).addGuests(1).publish()
			ordinaryWin, bonusDraw := a.Draw(0, "").Get("winners.0"), a.Draw(1, "")
			tokens := fixture.GetStrings(a.client.MustExecute(`{ winners(activityId: `+a.ID+`) { nodes { claim { token } } } }`), "winners.nodes.#.claim.token")
			require.Equal(t, 2, countDistinct(tokens))
			server.NewClient("").MustMutatef("claimPrize", "", `token: %q`, tokens[0])
			assertStatuses := func(expected ...string) {
				t.Helper()
				assert.Equal(t, expected, fixture.GetStrings(a.Query("draws { nodes { winners { status } } }"), "draws.nodes.#.winners.0.status"))
				a.requireDoctorPasses()
			}
			assertStatuses("WON", "CLAIMED")

			a.client.MustMutatef("voidDraw", "", `drawId: %s, reason: "Too early"`, bonusDraw.Get("id"))
			bonusWin := a.Draw(1, "").Get("winners.0")
			assertStatuses("WON", "VOIDED", "CLAIMED")

			a.addGuests(1)
			redraw := a.client.MustMutatef("redrawWin", "draw { id }", `winnerId: %s, reason: "Absent", idempotencyKey: "bonus"`, bonusWin.Get("id"))
			assert.Equal(t, []string{"E1"}, getWinnerRefs(a.WaitForDraw(redraw.Get("draw.id").String(), "status", "COMPLETED")))
			assertStatuses("WON", "FORFEITED", "VOIDED", "CLAIMED")

			a.client.MustMutatef("erasePersonalData", "", `participantId: %s`, ordinaryWin.Get("participant.id"))
			assert.Equal(t, []string{"Guest 1", "Erased", "Erased", "Erased"},
				fixture.GetStrings(a.Query("draws { nodes { winners { name } } }"), "draws.nodes.#.winners.0.name"))
			a.requireValidReceipt()
			a.requireDoctorPasses()
		},
		"a forfeit excludes from bonus tiers too": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 1, 2).makeBonus(1).addGuests(2).publish()
			a.forfeitWin(a.Draw(0, "").Get("winners.0"), "")
			a.requireDrawRejected("NOT_ENOUGH_PARTICIPANTS", 1, "")
		},
		"a manual draw follows the same limits": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "method: MANUAL", 2, 2).makeBonus(1).addGuests(1).publish()
			named := "participantIds: [" + a.listParticipantIDs()[0] + "]"
			for _, tierIndex := range []int{1, 0} {
				a.Draw(tierIndex, named)
				a.requireDrawRejected("NOT_ELIGIBLE", tierIndex, named)
			}
			a.requireValidReceipt()
		},
		"the flag is fixed while seats are held": func(t *testing.T, server *fixture.Server) {
			a := createDraft(t, server, "", 2).addGuests(2).publish()
			draw := a.Draw(0, "count: 1")
			a.requireUserError("INVALID_INPUT", "updateTier", `tierId: %s, openToPreviousWinners: true`, a.TierIDs[0])
			a.client.MustMutatef("voidDraw", "", `drawId: %s, reason: "Should be a bonus"`, draw.Get("id"))
			a.makeBonus(0).Draw(0, "")
			a.requireValidReceipt()
		},
	})
}

func TestDoctorReportsAMiscountedBonusSeat(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	createDraft(t, server, "", 1).makeBonus(0).addGuests(1).publish().Draw(0, "")
	executeSQL(t, server.OpenDB(), `UPDATE participant SET bonus_tier_ids = '{}'`)
	report, err := server.RunCommand("doctor")
	require.Error(t, err)
	assert.Contains(t, report, "counts the bonus tiers {} and holds {1}")
}

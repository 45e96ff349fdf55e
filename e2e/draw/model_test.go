package draw_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/e2e/fixture"
)

// activityModel is a reference model of one activity with one tier.
type activityModel struct {
	seatCount, winsPerPerson int
	participantIDs           []string
	heldSeats                []seat
	excluded, forfeited      map[string]bool
}

type seat struct {
	drawID, participantID string
	winner                gjson.Result
}

func (m *activityModel) listEligibleIDs() []string {
	seatCounts := map[string]int{}
	for _, seat := range m.heldSeats {
		seatCounts[seat.participantID]++
	}
	return slices.DeleteFunc(slices.Clone(m.participantIDs), func(participantID string) bool {
		return m.excluded[participantID] || m.forfeited[participantID] || seatCounts[participantID] >= m.winsPerPerson
	})
}

func (m *activityModel) checkDraw(a *activity, count int) {
	input := fmt.Sprint("count: ", count)
	switch eligible := m.listEligibleIDs(); {
	case len(m.heldSeats) == m.seatCount:
		a.requireDrawRejected("ACTIVITY_NOT_RUNNING", 0, input)
	case len(m.heldSeats)+count > m.seatCount:
		a.requireDrawRejected("NOT_ENOUGH_SEATS", 0, input)
	case count > len(eligible):
		require.Contains(a.t, a.requireDrawRejected("NOT_ENOUGH_PARTICIPANTS", 0, input), fmt.Sprint(len(eligible), " can be drawn"))
	default:
		draw := a.Draw(0, input)
		require.EqualValues(a.t, len(eligible), draw.Get("poolSize").Int())
		require.Subset(a.t, eligible, fixture.GetStrings(draw, "winners.#.participant.id"))
		require.Equal(a.t, count, countDistinct(getWinnerRefs(draw)))
		for _, winner := range draw.Get("winners").Array() {
			m.heldSeats = append(m.heldSeats, seat{draw.Get("id").String(), winner.Get("participant.id").String(), winner})
		}
	}
}

func (m *activityModel) applyRandomAction(a *activity, random *rand.Rand) {
	participantID := m.participantIDs[random.IntN(len(m.participantIDs))]
	switch action := random.IntN(12); {
	case action == 0:
		m.participantIDs = a.addGuests(1).listParticipantIDs()
	case action == 1:
		a.update("excludeParticipants", "participantIds: [%s]", participantID)
		m.excluded[participantID] = true
	case action <= 3:
		a.update("reinstateParticipants", "participantIds: [%s]", participantID)
		m.excluded[participantID], m.forfeited[participantID] = false, false
	case action == 4:
		m.winsPerPerson = 1 + random.IntN(3)
		a.update("updateActivity", "winsPerPerson: %d", m.winsPerPerson)
	case action <= 8 || len(m.heldSeats) == 0:
		m.checkDraw(a, 1+random.IntN(3))
	case action == 9:
		voidedDrawID := m.heldSeats[random.IntN(len(m.heldSeats))].drawID
		a.client.MustMutatef("voidDraw", "", `drawId: %s, reason: "Wrong tier"`, voidedDrawID)
		m.heldSeats = slices.DeleteFunc(m.heldSeats, func(s seat) bool { return s.drawID == voidedDrawID })
	default:
		i, keepEligible := random.IntN(len(m.heldSeats)), random.IntN(3) == 0
		a.forfeitWin(m.heldSeats[i].winner, fmt.Sprint("keepEligible: ", keepEligible))
		m.forfeited[m.heldSeats[i].participantID] = !keepEligible
		m.heldSeats = slices.Delete(m.heldSeats, i, i+1)
	}
}

func TestRandomActionsMatchModelAndVerify(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	for seed := range uint64(4) {
		random := rand.New(rand.NewPCG(seed, 0))
		a := createDraft(t, server, "", 8).addGuests(5).publish()
		model := activityModel{seatCount: 8, winsPerPerson: 1, participantIDs: a.listParticipantIDs(), excluded: map[string]bool{}, forfeited: map[string]bool{}}
		for step := range 40 {
			model.applyRandomAction(a, random)
			expectedWinnerIDs := []string{}
			for _, seat := range model.heldSeats {
				expectedWinnerIDs = append(expectedWinnerIDs, seat.winner.Get("id").String())
			}
			board := a.queryBoard("status eligibleCount tiers { remaining } winners { nodes { id } }")
			require.Equal(t, expectedWinnerIDs, fixture.GetStrings(board, "winners.nodes.#.id"), "seed %d, step %d", seed, step)
			require.EqualValues(t, len(model.listEligibleIDs()), board.Get("eligibleCount").Int())
			require.EqualValues(t, model.seatCount-len(expectedWinnerIDs), board.Get("tiers.0.remaining").Int())
			require.Equal(t, len(expectedWinnerIDs) == model.seatCount, board.Get("status").String() == "COMPLETED")
		}
		a.requireValidReceipt()
	}
}

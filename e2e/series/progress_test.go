package series_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"luckyday/e2e/fixture"
)

func TestProgressAccountsForMakeUpLimitAndExistingEntry(t *testing.T) {
	s := startSite(t, "2030-01-30T12:00:00Z", "--role=api")
	// Two days remain, and the default rules allow three make-ups.
	reachable, unreachable := s.createSeries(`period: MONTH, minDays: 5`, 1), s.createSeries(`period: MONTH, minDays: 6`, 1)
	s.signIn("ann", "bo")
	s.admin.MustMutatef("addParticipants", "", `activityId: %s, participants: [{ref: "E1", name: "Bo", memberId: "bo"}]`,
		s.listActivities(unreachable).Get("0.id"))
	s.requireStatuses(reachable, 0, map[string]string{"ann": "IN_PROGRESS", "stranger": "IN_PROGRESS"})
	s.requireStatuses(unreachable, 0, map[string]string{"ann": "MISSED", "stranger": "MISSED", "bo": "QUALIFIED"})
}

func TestMemberWhoBecomesEligibleAfterTheDrawIsTooLate(t *testing.T) {
	s := startSite(t, "2030-01-09T12:00:00Z")
	seriesID := s.createSeries(`period: WEEK`, 1)
	s.signIn("ann", "reinstated")
	s.admin.MustMutate("suspendMember", "", `memberId: "reinstated", reason: "Scripted"`)
	s.SetClock("2030-01-14T13:00:00Z")
	s.waitForDraws(seriesID, 0, 1)
	s.admin.MustMutate("reinstateMember", "", `memberId: "reinstated", reason: "Appeal upheld"`)
	s.admin.MustMutate("signIn", "", `memberId: "late", occurredAt: "2030-01-13T10:00:00Z"`)
	s.signIn("make-up")
	s.admin.MustMutate("updateRules", "", `retroactivePrices: [0]`)
	s.NewMemberClient("make-up").MustMutate("retroactiveSignIn", "", `date: "2030-01-13"`)
	s.requireStatuses(seriesID, 0, map[string]string{
		"ann": "ENTERED", "reinstated": "TOO_LATE", "late": "TOO_LATE", "make-up": "TOO_LATE", "stranger": "MISSED",
	})
}

func TestLaterDrawDoesNotHideRecentTicketOrUnclaimedWin(t *testing.T) {
	s := startSite(t, "2030-01-07T12:00:00Z")
	seriesID := s.createSeries(`period: DAY`, 1)
	s.signIn("ann", "bo")
	// January 7 and 8 become due at once, as after downtime.
	s.SetClock("2030-01-09T13:00:00Z")
	winnerID := listWinners(s.waitForDraws(seriesID, 0, 1)).Get("0.participant.member.id").Str
	loserID := map[string]string{"ann": "bo", "bo": "ann"}[winnerID]
	s.waitForClosing(seriesID, 1)
	s.requireStatuses(seriesID, 0, map[string]string{winnerID: "ENTERED", loserID: "ENTERED", "stranger": ""})

	s.admin.MustMutatef("endDrawSeries", "", "seriesId: %q", seriesID)
	s.SetClock("2030-01-12T13:00:00Z")
	s.waitForClosing(seriesID, 2)
	listVisibleDates := func(memberID string) []string {
		return fixture.GetStrings(s.NewMemberClient(memberID).MustExecute(`{ me { drawSeries { period { startsOn } } } }`), "me.drawSeries.#.period.startsOn")
	}
	assert.Equal(t, []string{"2030-01-09", "2030-01-07"}, listVisibleDates(winnerID))
	assert.Equal(t, []string{"2030-01-09"}, listVisibleDates(loserID))
}

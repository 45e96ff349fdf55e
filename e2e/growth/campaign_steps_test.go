package growth_test

import (
	"cmp"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

const threeStepsInput = `steps: [{days: 3, gift: {points: 300}}, {days: 5, gift: {points: 500, freezes: 1}}, {days: 7, gift: {points: 700}}]`

// mutateAndListSteps sends mutation as an admin, and returns the days of the steps that it reached and the
// number of campaigns that it completed, as JSON.
func (s *site) mutateAndListSteps(mutation, input string) string {
	s.t.Helper()
	return s.admin.MustMutate(mutation, "steps { days } gifts { id }", input).Get("[steps.#.days,gifts.#]").Raw
}

func (s *site) queryStepStatuses(memberID string) string {
	s.t.Helper()
	return s.NewMemberClient(memberID).MustExecute(`{ me { campaigns { status steps { status } } } }`).Get("me.campaigns.0.[status,steps.#.status]").Raw
}

func TestCampaignStepsArePaidOnce(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	id := s.createCampaign(holidayWeekInput + `condition: IN_A_ROW, makeUpsCount: true, ` + threeStepsInput)
	// Each member's ID is their sign-in pattern for the week.
	expectedSteps := map[string][7]string{
		"1111111": {2: "[[3],0]", 4: "[[5],0]", 6: "[[7],1]"},
		"1110111": {2: "[[3],0]"},
		"1101100": {},
		"1111011": {2: "[[3],0]"},
	}
	for day := range 7 {
		s.setClock(fmt.Sprintf("2030-01-%02d", day+2))
		for week, expected := range expectedSteps {
			if week[day] == '1' {
				require.Equal(t, cmp.Or(expected[day], "[[],0]"), s.mutateAndListSteps("signIn", fmt.Sprintf("memberId: %q", week)), "%s on day %d", week, day)
			}
		}
	}
	require.Equal(t, `["IN_PROGRESS",["QUALIFIED","IN_PROGRESS","IN_PROGRESS"]]`, s.queryStepStatuses("1110111"))

	require.Equal(t, "[[5,7],1]", s.mutateAndListSteps("retroactiveSignIn", `memberId: "1110111", date: "2030-01-05"`))
	require.Equal(t, "[[3,5],0]", s.mutateAndListSteps("retroactiveSignIn", `memberId: "1101100", date: "2030-01-04"`))
	require.Equal(t, "[[5,7],1]", s.mutateAndListSteps("signIn", `memberId: "1111011", occurredAt: "2030-01-06T12:00:00Z"`))
	s.importDates("imported", "2030-01-02", "2030-01-03", "2030-01-04", "2030-01-05", "2030-01-06")
	s.importDates("imported", "2030-01-08")

	require.Equal(t, []string{"CAMPAIGN_GIFT 500", "CAMPAIGN_GIFT 300"}, s.listLedgerEntries("imported", ""))
	require.Equal(t, []string{"CAMPAIGN_GIFT 700", "CAMPAIGN_GIFT 500", "CAMPAIGN_GIFT 300"}, s.listLedgerEntries("1110111", "kinds: [CAMPAIGN_GIFT]"))
	require.Equal(t, `["MISSED",["QUALIFIED","QUALIFIED","MISSED"]]`, s.setClock("2030-02-01").queryStepStatuses("imported"))
	// The fields that release 0.1.0 had describe the last step.
	s.assertFields("imported", "gifts { totalCount }", `{"gifts": {"totalCount": 0}}`)
	require.Equal(t, `[7,700,3,[5,5,3]]`, s.admin.MustMutatef("updateCampaign", "campaign { days gift { points } qualifierCount steps { qualifierCount } }",
		`campaignId: %q, title: "Renamed"`, id).Get("campaign.[days,gift.points,qualifierCount,steps.#.qualifierCount]").Raw)
	s.RequireHealthy()
}

func TestDaysBeforeCreationReachSteps(t *testing.T) {
	t.Parallel()
	s := newSite(t).setClock("2030-01-07")
	for _, memberID := range []string{"ada", "suspended"} {
		s.importDates(memberID, "2030-01-02", "2030-01-03", "2030-01-04", "2030-01-06", "2030-01-07")
	}
	s.admin.MustMutate("suspendMember", "", `memberId: "suspended", reason: "Review"`)
	s.createCampaign(holidayWeekInput + `condition: IN_TOTAL, ` + threeStepsInput)

	for pass := 1; pass <= 2; pass++ {
		s.runBackfillPass(pass)
		s.assertFields("ada", "balance streak { freezes }", `{"balance": 800, "streak": {"freezes": 1}}`)
	}
	require.Equal(t, "[[],0]", s.setClock("2030-01-08").mutateAndListSteps("signIn", `memberId: "ada"`))
	s.assertFields("suspended", "balance", `{"balance": 0}`)
	s.admin.MustMutate("reinstateMember", "", `memberId: "suspended", reason: "Cleared"`)
	s.assertFields("suspended", "balance", `{"balance": 800}`)

	for input, expectedPath := range map[string]string{
		threeStepsInput: `["condition"]`,
		`condition: IN_TOTAL, days: 7, ` + threeStepsInput:                                         `["steps"]`,
		`condition: IN_TOTAL, steps: [{days: 3, gift: {points: 1}}, {days: 3, gift: {points: 1}}]`: `["steps","1","days"]`,
		`condition: IN_TOTAL, steps: [{days: 8, gift: {points: 1}}]`:                               `["steps","0","days"]`,
		`condition: IN_TOTAL, steps: [{days: 1, gift: {}}, {days: 2, gift: {points: 1}}]`:          `["steps","0","gift"]`,
		`condition: IN_TOTAL, days: 2, steps: []`:                                                  `["gift"]`,
	} {
		reply := s.admin.Mutate("createCampaign", "", holidayWeekInput+input)
		s.admin.RequireUserError(reply, "INVALID_INPUT")
		require.Equal(t, expectedPath, reply.Payload().Get("userErrors.0.field").Raw, input)
	}
	s.RequireHealthy()
}

func TestStepsReachedUnderWrongClockCanBeReachedAgain(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.createCampaign(`title: "March", startsOn: "2030-03-01", endsOn: "2030-03-07", condition: IN_TOTAL,
		steps: [{days: 1, gift: {points: 100, freezes: 1}}, {days: 2, gift: {points: 200}}]`)
	s.setClock("2030-03-01").signIn("ada")
	s.setClock("2030-01-02").admin.MustMutate("undoFutureDates", "", "")
	s.assertFields("ada", "balance streak { freezes }", `{"balance": 0, "streak": {"freezes": 0}}`)
	require.Equal(t, "[[1],0]", s.setClock("2030-03-01").mutateAndListSteps("signIn", `memberId: "ada"`))
	s.RequireHealthy()
}

package campaign

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/calendar"
)

var startDate = calendar.NewDate(2030, time.October, 1)

// newWeekCampaign returns a 7-day campaign that was created a week before startDate.
func newWeekCampaign(condition Condition, requiredDays int) *Campaign {
	return &Campaign{ID: 1, StartsOn: startDate, EndsOn: startDate + 6, Condition: condition, Days: requiredDays, CreatedAt: (startDate - 7).Time()}
}

// newMember returns a member with one mark per character of pattern, in the notation of
// docs/check-ins.md. The first character is startDate and the last is Today.
func newMember(pattern string) *member.Member {
	const lettersByMark = ".SRIFZ"
	m := &member.Member{ID: "ada", History: calendar.NewHistory(), Today: startDate + calendar.Date(len(pattern)-1)}
	for i, letter := range pattern {
		if mark := calendar.Mark(strings.IndexRune(lettersByMark, letter)); mark != calendar.Unmarked {
			m.History.MarkDay(startDate+calendar.Date(i), mark)
		}
	}
	return m
}

func TestConditions(t *testing.T) {
	for _, test := range []struct {
		name         string
		days         string
		makeUpsCount bool
		// expected lists the conditions met among EVERY_DAY, IN_A_ROW of 4 days and IN_TOTAL of 5.
		expected []Condition
	}{
		{name: "all days", days: "SSSSSSS", expected: []Condition{EveryDay, InARow, InTotal}},
		{name: "gap in the middle", days: "SSS.SSS", expected: []Condition{InTotal}},
		{name: "four consecutive days", days: ".SSSS..", expected: []Condition{InARow}},
		{name: "imported day counts", days: "SSSISSS", expected: []Condition{EveryDay, InARow, InTotal}},
		{name: "frozen day is a gap", days: "SSSFSSS", expected: []Condition{InTotal}},
		{name: "rest day is a gap", days: "SSSZSSS", expected: []Condition{InTotal}},
		{name: "make-up is a gap by default", days: "SSSRSSS", expected: []Condition{InTotal}},
		{name: "make-up counts with makeUpsCount", days: "SSSRSSS", makeUpsCount: true, expected: []Condition{EveryDay, InARow, InTotal}},
		{name: "days after endsOn do not count", days: "....SSSSS"},
	} {
		t.Run(test.name, func(t *testing.T) {
			m := newMember(test.days)
			var metConditions []Condition
			for _, campaign := range []*Campaign{newWeekCampaign(EveryDay, 7), newWeekCampaign(InARow, 4), newWeekCampaign(InTotal, 5)} {
				campaign.MakeUpsCount = test.makeUpsCount
				if campaign.isConditionMet(campaign.Days, m.Today, func(date calendar.Date) bool { return campaign.isCountedMark(m.History.Days.GetMark(date)) }) {
					metConditions = append(metConditions, campaign.Condition)
				}
			}
			require.Equal(t, test.expected, metConditions)
		})
	}
}

func TestIsGiftCandidate(t *testing.T) {
	// The campaign requires 3 days in total, and the last day of each pattern has just been signed.
	for _, test := range []struct {
		name           string
		days           string
		isCreatedToday bool
		expected       bool
	}{
		{name: "condition not met", days: "SS"},
		{name: "sign-in meets the condition", days: "SSS", expected: true},
		{name: "earlier sign-in met the condition", days: "SSSS"},
		{name: "imported days met the condition", days: "IIIS", expected: true},
		{name: "days before creation met the condition", days: "SSSS", isCreatedToday: true, expected: true},
	} {
		t.Run(test.name, func(t *testing.T) {
			m, campaign := newMember(test.days), newWeekCampaign(InTotal, 3)
			if test.isCreatedToday {
				campaign.CreatedAt = m.Today.Time()
			}
			require.Equal(t, test.expected, campaign.isGiftCandidate(campaign.Days, &m.History, m.Today))
		})
	}
}

func TestComputeProgress(t *testing.T) {
	for _, test := range []struct {
		name           string
		campaign       *Campaign
		days           string
		paidSteps      []StepKey
		expectedStatus ProgressStatus
		expectedDays   int
	}{
		{name: "before startsOn", campaign: newWeekCampaign(EveryDay, 7), days: "", expectedStatus: Upcoming},
		{name: "unsigned today is not a gap", campaign: newWeekCampaign(EveryDay, 7), days: "SS.", expectedStatus: InProgress, expectedDays: 2},
		{name: "EVERY_DAY after a gap", campaign: newWeekCampaign(EveryDay, 7), days: "SS.S", expectedStatus: Missed, expectedDays: 3},
		{name: "IN_A_ROW restarts after a gap", campaign: newWeekCampaign(InARow, 4), days: "SS.S", expectedStatus: InProgress, expectedDays: 1},
		{name: "IN_A_ROW with too few days left", campaign: newWeekCampaign(InARow, 4), days: "SSS.S", expectedStatus: Missed, expectedDays: 1},
		{name: "longest run is shown after endsOn", campaign: newWeekCampaign(InARow, 4), days: "SSS.S...", expectedStatus: Missed, expectedDays: 3},
		{name: "IN_TOTAL continues after a gap", campaign: newWeekCampaign(InTotal, 5), days: "SS..S", expectedStatus: InProgress, expectedDays: 3},
		{name: "days are capped at the requirement", campaign: newWeekCampaign(InTotal, 5), days: "SSSSSS", paidSteps: []StepKey{{CampaignID: 1, Days: 5}}, expectedStatus: Qualified, expectedDays: 5},
		{name: "import alone does not qualify", campaign: newWeekCampaign(InTotal, 5), days: "IIIII.", expectedStatus: InProgress, expectedDays: 5},
	} {
		t.Run(test.name, func(t *testing.T) {
			progress := test.campaign.computeProgress(newMember(test.days), test.paidSteps)
			require.Equal(t, test.expectedStatus, progress.Status)
			require.Equal(t, test.expectedDays, progress.Days)
		})
	}
}

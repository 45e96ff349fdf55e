package campaign

import (
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/internal/loyalty/rules"
)

func TestStatusConsidersAvailableMakeUps(t *testing.T) {
	for _, test := range []struct {
		name                                string
		campaign                            *Campaign
		days                                string
		monthlyLimit, usedCount, windowDays int
		expected                            ProgressStatus
	}{
		{name: "one gap", campaign: newWeekCampaign(EveryDay, 7), days: "SS.S", monthlyLimit: 1, expected: InProgress},
		{name: "frozen day", campaign: newWeekCampaign(EveryDay, 7), days: "SSFS", monthlyLimit: 1, expected: InProgress},
		{name: "after endsOn", campaign: newWeekCampaign(EveryDay, 7), days: "SS.SSSS..", monthlyLimit: 1, expected: InProgress},
		{name: "no make-ups on sale", campaign: newWeekCampaign(EveryDay, 7), days: "SS.S", windowDays: 60, expected: Missed},
		{name: "more gaps than make-ups", campaign: newWeekCampaign(EveryDay, 7), days: "S..S", monthlyLimit: 1, expected: Missed},
		{name: "limit reached", campaign: newWeekCampaign(EveryDay, 7), days: "SS.S", monthlyLimit: 1, usedCount: 1, expected: Missed},
		{name: "next month's make-up", campaign: newWeekCampaign(EveryDay, 7), days: "S..S", monthlyLimit: 1, windowDays: 30, expected: InProgress},
		{name: "gap outside the window", campaign: newWeekCampaign(EveryDay, 7), days: "S.SSS", monthlyLimit: 3, windowDays: 2, expected: Missed},
		{name: "IN_A_ROW skips earlier gaps", campaign: newWeekCampaign(InARow, 4), days: "...S.SS.", monthlyLimit: 1, expected: InProgress},
		{name: "IN_A_ROW with two gaps in every run", campaign: newWeekCampaign(InARow, 4), days: "S.S.S.S.", monthlyLimit: 1, expected: Missed},
		{name: "IN_TOTAL skips gaps outside the window", campaign: newWeekCampaign(InTotal, 5), days: "S.SS.S..", monthlyLimit: 1, windowDays: 2, expected: InProgress},
	} {
		t.Run(test.name, func(t *testing.T) {
			m := newMember(test.days)
			m.Rules = &rules.Rules{RetroactivePrices: make([]int64, test.monthlyLimit), RetroactiveWindowDays: test.windowDays}
			for range test.usedCount {
				m.Usage.AddMakeUp(m.Today.Month())
			}
			require.Equal(t, Missed, test.campaign.computeProgress(m, nil).Status, "without MakeUpsCount")
			test.campaign.MakeUpsCount = true
			require.Equal(t, test.expected, test.campaign.computeProgress(m, nil).Status)
		})
	}
}

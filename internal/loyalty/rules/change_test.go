package rules

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"luckyday/internal/platform/apperror"
)

func TestApplyChangeRejectsNewRewardsLongerThanMonth(t *testing.T) {
	sixtyDays := []StreakReward{{Days: 7, Points: 1}, {Days: 60, Points: 2}}
	for name, test := range map[string]struct {
		storedScope   RewardScope
		storedRewards []StreakReward
		change        Change
		expectedField []string
	}{
		"31 days":                     {Month, nil, Change{StreakRewards: []StreakReward{{Days: 31}}}, nil},
		"32 days":                     {Month, nil, Change{StreakRewards: []StreakReward{{Days: 32}}}, []string{"streakRewards", "0", "days"}},
		"unbroken scope":              {Month, nil, Change{StreakRewards: sixtyDays, RewardScope: new(Unbroken)}, nil},
		"switch to the monthly scope": {Unbroken, sixtyDays, Change{RewardScope: new(Month)}, []string{"streakRewards", "1", "days"}},
		"stored, other rule changed":  {Month, sixtyDays, Change{SignInPoints: new(int64(3))}, nil},
		"stored, sent again":          {Month, sixtyDays, Change{StreakRewards: sixtyDays, RewardScope: new(Month)}, nil},
		"stored, another added":       {Month, sixtyDays, Change{StreakRewards: []StreakReward{{Days: 60}, {Days: 90}}}, []string{"streakRewards", "1", "days"}},
	} {
		t.Run(name, func(t *testing.T) {
			stored := NewDefaultRules()
			stored.RewardScope, stored.StreakRewards = test.storedScope, test.storedRewards
			_, err := stored.ApplyChange(test.change)
			if test.expectedField == nil {
				assert.NoError(t, err)
				return
			}
			var userError *apperror.Error
			require.ErrorAs(t, err, &userError)
			assert.Equal(t, test.expectedField, userError.Field)
		})
	}
}

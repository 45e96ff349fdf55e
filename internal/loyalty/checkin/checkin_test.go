package checkin

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/rules"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
)

var (
	february1 = calendar.NewDate(2030, time.February, 1)
	march1    = calendar.NewDate(2030, time.March, 1)
)

// playDays creates a member under the default rules with change applied, advances it one day per
// character of pattern from firstDate, and signs in on each 'S'. It returns the member on the last
// day and the points of each sign-in, which it also compares with the preview.
func playDays(t *testing.T, change rules.Change, firstDate calendar.Date, pattern string) (*member.Member, []int64) {
	t.Helper()
	siteRules, err := rules.NewDefaultRules().ApplyChange(change)
	require.NoError(t, err)
	m := &member.Member{ID: "ada", History: calendar.NewHistory()}
	var paidPoints []int64
	for i, action := range pattern {
		m.AdvanceToTime(rules.Versions{{Rules: siteRules}}, (firstDate + calendar.Date(i)).Time())
		if action != 'S' {
			continue
		}
		previewedPoints := PreviewTodayPoints(m)
		day, err := signIn(member.NewDetached(m))
		require.NoError(t, err)
		require.Equal(t, previewedPoints, sumAmounts(day), "preview on %s", m.Today)
		paidPoints = append(paidPoints, previewedPoints)
	}
	return m, paidPoints
}

func sumAmounts(day *signedDay) (sum int64) {
	for _, posting := range day.postings {
		sum += posting.Amount
	}
	return sum
}

// assertCode asserts that err has expectedCode, or is nil if expectedCode is empty.
func assertCode(t *testing.T, expectedCode apperror.Code, err error) {
	t.Helper()
	if expectedCode == "" {
		require.NoError(t, err)
		return
	}
	require.True(t, apperror.HasCode(err, expectedCode), "expected code %s, got error %v", expectedCode, err)
}

func TestSignInPoints(t *testing.T) {
	dailyCycle := rules.Change{DailyRewards: []int64{5, 10, 50}, StreakRewards: []rules.StreakReward{}}
	unbroken := rules.Change{RewardScope: new(rules.Unbroken)}
	for _, test := range []struct {
		name      string
		rules     rules.Change
		firstDate calendar.Date
		days      string
		expected  []int64
	}{
		{name: "streak rewards on days 3 and 7", firstDate: march1, days: "SSSSSSS", expected: []int64{10, 10, 30, 10, 10, 10, 60}},
		{name: "daily cycle wraps", rules: dailyCycle, firstDate: march1, days: "SSSS", expected: []int64{5, 10, 50, 5}},
		{name: "broken streak restarts the daily cycle", rules: dailyCycle, firstDate: march1, days: "SS.SS", expected: []int64{5, 10, 5, 10}},
		{name: "MONTH pays a reward once per month", firstDate: march1, days: "SSS.SSS", expected: []int64{10, 10, 30, 10, 10, 10}},
		{name: "MONTH splits a run at the month end", firstDate: march1 - 2, days: "SSSSS", expected: []int64{10, 10, 10, 10, 30}},
		{name: "MONTH pays again in the next month", firstDate: march1 - 3, days: "SSSSSS", expected: []int64{10, 10, 30, 10, 10, 30}},
		{name: "UNBROKEN crosses the month end", rules: unbroken, firstDate: march1 - 2, days: "SSSSS", expected: []int64{10, 10, 30, 10, 10}},
		{name: "UNBROKEN pays a reward once", rules: unbroken, firstDate: march1 - 4, days: "SSS.SSS", expected: []int64{10, 10, 30, 10, 10, 10}},
	} {
		t.Run(test.name, func(t *testing.T) {
			_, paidPoints := playDays(t, test.rules, test.firstDate, test.days)
			require.Equal(t, test.expected, paidPoints)
		})
	}
}

func TestSecondSignInIsRejected(t *testing.T) {
	m, _ := playDays(t, rules.Change{}, march1, "S")
	_, err := signIn(member.NewDetached(m))
	assertCode(t, AlreadySignedIn, err)
}

func TestZeroPointsCreateNoPosting(t *testing.T) {
	m, _ := playDays(t, rules.Change{SignInPoints: new(int64(0))}, march1, ".")
	day, err := signIn(member.NewDetached(m))
	require.NoError(t, err)
	require.Empty(t, day.postings)
	require.True(t, m.HasSigned(march1))
}

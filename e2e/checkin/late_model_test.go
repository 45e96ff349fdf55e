package checkin_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

// lateScenario is the activity of one member from lateScenarioStart on, with one element of isActive for each day.
type lateScenario struct {
	isActive                     []bool
	isUnbroken, hasRestOnSundays bool
	freezeCount, freezeEveryDays int
	dailyRewards                 []int
}

var (
	lateScenarioStart = time.Date(2030, time.January, 29, 0, 0, 0, 0, time.UTC)
	lateStreakRewards = map[int]int{2: 100, 3: 200, 5: 400, 9: 800}
)

// onTimeResult is the member's state if every sign-in arrives when it occurs.
type onTimeResult struct {
	marks                    string
	freezeCount, dailyPoints int
	rewards                  []string
}

func (s lateScenario) simulateOnTime() onTimeResult {
	result := onTimeResult{freezeCount: s.freezeCount, rewards: []string{}}
	var streak, monthStreak, monthSignedCount int
	for index, isActive := range s.isActive {
		date := lateScenarioStart.AddDate(0, 0, index)
		if date.Day() == 1 {
			monthStreak, monthSignedCount = 0, 0
		}
		switch {
		case isActive:
			result.marks += "S"
			result.dailyPoints += s.dailyRewards[streak%len(s.dailyRewards)]
			streak, monthStreak, monthSignedCount = streak+1, monthStreak+1, monthSignedCount+1
			length, period := monthStreak, date.Format("2006-01")
			if s.isUnbroken {
				length, period = streak, ""
			}
			if reward := fmt.Sprint("STREAK_REWARD ", lateStreakRewards[length], period); lateStreakRewards[length] > 0 && !slices.Contains(result.rewards, reward) {
				result.rewards = append(result.rewards, reward)
			}
			if date.AddDate(0, 0, 1).Day() == 1 && monthSignedCount == date.Day() {
				result.rewards = append(result.rewards, "FULL_MONTH_REWARD 300"+period)
			}
			if s.freezeEveryDays > 0 && streak%s.freezeEveryDays == 0 {
				result.freezeCount++
			}
		case s.hasRestOnSundays && date.Weekday() == time.Sunday:
			result.marks += "Z"
		case streak > 0 && result.freezeCount > 0:
			result.marks += "F"
			result.freezeCount--
		default:
			result.marks += "."
			streak, monthStreak = 0, 0
		}
	}
	return result
}

func TestLateSignInsInAnyOrderMatchOnTimeModel(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	for seed := range uint64(getScenarioCount()) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { runLateScenario(t, newTestMember(t, server), rand.New(rand.NewPCG(seed, 0))) })
	}
}

func runLateScenario(t *testing.T, m *testMember, random *rand.Rand) {
	const activeDayCount, maxDelay = 34, 72 * time.Hour
	scenario := lateScenario{
		isActive: make([]bool, activeDayCount+4), isUnbroken: random.IntN(2) == 0, hasRestOnSundays: random.IntN(3) == 0,
		freezeCount: random.IntN(4), freezeEveryDays: []int{0, 3, 5}[random.IntN(3)], dailyRewards: [][]int{{10}, {5, 10, 50}}[random.IntN(2)],
	}
	type report struct{ occurredAt, arrivesAt time.Time }
	var reports []report
	activeProbability := []float64{0.4, 0.6, 0.8, 1}[random.IntN(4)]
	for index := range activeDayCount {
		if scenario.isActive[index] = index == 0 || random.Float64() < activeProbability; !scenario.isActive[index] {
			continue
		}
		occurredAt := lateScenarioStart.AddDate(0, 0, index).Add(time.Duration(random.IntN(24)) * time.Hour)
		for range 1 + random.IntN(5)/4 {
			delay := []time.Duration{0, maxDelay, time.Duration(random.IntN(72)) * time.Hour}[random.IntN(3)]
			reports = append(reports, report{occurredAt, occurredAt.Add(delay)})
		}
	}
	slices.SortStableFunc(reports, func(a, b report) int { return a.arrivesAt.Compare(b.arrivesAt) })

	m.setClock("2030-01-20").updateRules(defaultRules)
	m.admin.MustExecute(`mutation($rules: UpdateRulesInput!) { updateRules(input: $rules) { userErrors { code } } }`, vars{"rules": scenario.buildRulesInput()})
	if m.setClock("2030-01-29 00:00"); scenario.freezeCount > 0 {
		m.grantFreezes(scenario.freezeCount)
	}
	expectedCodes := map[time.Time]string{}
	for _, r := range reports {
		m.server.SetClock(r.arrivesAt.Format(time.RFC3339))
		if r.arrivesAt.Equal(r.occurredAt) && random.IntN(2) == 0 {
			m.requireCode(expectedCodes[r.occurredAt], "signIn", "")
		} else {
			m.requireCode(expectedCodes[r.occurredAt], "signIn", "occurredAt: %q", r.occurredAt.Format(time.RFC3339))
		}
		expectedCodes[r.occurredAt] = "ALREADY_SIGNED_IN"
	}
	m.server.SetClock(lateScenarioStart.AddDate(0, 0, len(scenario.isActive)).Format(time.RFC3339))

	expected, actual := scenario.simulateOnTime(), scenario.readResult(m)
	require.Equal(t, expected.marks, actual.marks, "%+v", scenario)
	require.Equal(t, expected.freezeCount, actual.freezeCount, "freezes after %s", actual.marks)
	require.ElementsMatch(t, expected.rewards, actual.rewards, actual.marks)
	if len(scenario.dailyRewards) == 1 {
		require.Equal(t, expected.dailyPoints, actual.dailyPoints)
	} else {
		// A day that was signed before an earlier one was reported keeps the step that it was paid.
		require.LessOrEqual(t, actual.dailyPoints, expected.dailyPoints, actual.marks)
	}
}

func (s lateScenario) buildRulesInput() vars {
	var rewards []vars
	for days, points := range lateStreakRewards {
		rewards = append(rewards, vars{"days": days, "points": points})
	}
	input := vars{"streakRewards": rewards, "dailyRewards": s.dailyRewards, "freezeEveryDays": s.freezeEveryDays, "maxFreezes": 100}
	if s.isUnbroken {
		input["rewardScope"] = "UNBROKEN"
	}
	if s.hasRestOnSundays {
		input["restWeekdays"] = []string{"SUNDAY"}
	}
	return input
}

func (s lateScenario) readResult(m *testMember) onTimeResult {
	state := m.client.MustExecute(`{
		january: calendar(month: "2030-01") { days { status } }
		february: calendar(month: "2030-02") { days { status } }
		march: calendar(month: "2030-03") { days { status } }
		me { streak { freezes } ledger { nodes { kind amount date } } }
	}`)
	marks := formatMonth(state.Get("january.days")) + formatMonth(state.Get("february.days")) + formatMonth(state.Get("march.days"))
	result := onTimeResult{marks: marks[lateScenarioStart.Day()-1:][:len(s.isActive)], freezeCount: int(state.Get("me.streak.freezes").Int())}
	for _, entry := range state.Get("me.ledger.nodes").Array() {
		kind, amount, period := entry.Get("kind").String(), entry.Get("amount").Int(), entry.Get("date").String()[:len("2030-01")]
		if s.isUnbroken {
			period = ""
		}
		if kind == "SIGN_IN" {
			result.dailyPoints += int(amount)
		} else {
			result.rewards = append(result.rewards, fmt.Sprint(kind, " ", amount, period))
		}
	}
	return result
}

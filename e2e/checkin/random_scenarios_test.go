package checkin_test

import (
	"flag"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"luckyday/e2e/fixture"
)

var scenarioCount = flag.Int("scenarios", 24, "number of random scenarios to compare with the reference model")

func getScenarioCount() int {
	if testing.Short() {
		return max(1, *scenarioCount/4)
	}
	return *scenarioCount
}

type randomScenario struct {
	rules     modelRules
	startTime time.Time
	steps     []scenarioStep
}

type scenarioStep struct {
	clockAdvance time.Duration
	action       string
	zone         string
	// dayOffset selects the date of a make-up, an import's last day or a rest day, relative to today.
	// importSpanDays is the number of days that an import covers before its last day.
	dayOffset, importSpanDays int
}

const stepsPerScenario = 50

var scenarioGenerator = rapid.Custom(func(t *rapid.T) randomScenario {
	const day = 24 * time.Hour
	clockAdvances := []time.Duration{day, 0, day, 5 * time.Hour, day, 13*time.Hour + 30*time.Minute, 2 * day, day, 0, 3 * day, day, 0, 20 * day, day, 0, 400 * day}
	return randomScenario{
		rules: modelRules{
			DayStartHour:  rapid.SampledFrom([]int{0, 2, 12}).Draw(t, "dayStartHour"),
			WindowDays:    rapid.SampledFrom([]int{0, 365, 5}).Draw(t, "window"),
			FreezeEvery:   rapid.SampledFrom([]int{0, 3}).Draw(t, "freezeEvery"),
			Unbroken:      rapid.Bool().Draw(t, "unbroken"),
			RestOnSundays: rapid.Bool().Draw(t, "sundays"),
		},
		// Shortly before a new year, a leap day or a daylight saving transition.
		startTime: time.Date(2031, rapid.SampledFrom([]time.Month{12, 14, 3, 10}).Draw(t, "month"), 20, 9, 0, 0, 0, time.UTC),
		steps: rapid.SliceOfN(rapid.Custom(func(t *rapid.T) scenarioStep {
			return scenarioStep{
				clockAdvance: rapid.SampledFrom(clockAdvances).Draw(t, "clockAdvance"),
				action:       rapid.SampledFrom([]string{"signIn", "makeUp", "signIn", "signInFromZone", "read", "grantFreezes", "import", "setTimeZone", "bookRestDay", "signIn"}).Draw(t, "action"),
				zone: rapid.SampledFrom([]string{
					"Europe/Berlin", "Pacific/Kiritimati", "Pacific/Pago_Pago", "America/Santiago", "Asia/Kathmandu", "Australia/Lord_Howe",
				}).Draw(t, "zone"),
				dayOffset:      rapid.SampledFrom([]int{1, 2, 3, 0, 5, 9, 33, 364}).Draw(t, "dayOffset"),
				importSpanDays: rapid.SampledFrom([]int{0, 2, 35, 1100}).Draw(t, "importSpanDays"),
			}
		}), stepsPerScenario, stepsPerScenario).Draw(t, "steps"),
	}
})

func TestRandomScenariosMatchReferenceModel(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	for seed := range getScenarioCount() {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { runRandomScenario(t, newTestMember(t, server), scenarioGenerator.Example(seed)) })
	}
}

func runRandomScenario(t *testing.T, member *testMember, scenario randomScenario) {
	member.admin.MustExecute(`mutation($rules: UpdateRulesInput!) { updateRules(input: $rules) { userErrors { code } } }`, vars{"rules": scenario.rules.buildInput()})
	model := newReferenceModel(scenario.rules, scenario.startTime)
	for i, step := range scenario.steps {
		model.advanceClock(step.clockAdvance)
		member.server.SetClock(model.now.Format(time.RFC3339))
		step.applyAction(t, member, model)
		if member.assertFields(model.computeFields()); t.Failed() {
			t.Fatalf("the server differs from the model with rules %+v after steps %+v", scenario.rules, scenario.steps[:i+1])
		}
	}
	signInCount := member.client.MustExecute(`{ signInCount(from: "1970-01-01", to: "2999-01-01") }`).Get("signInCount").Int()
	require.EqualValues(t, model.computeFields()["total"], signInCount, "signInCount over the whole history")
}

func (s scenarioStep) applyAction(t *testing.T, member *testMember, model *referenceModel) {
	zone, err := time.LoadLocation(s.zone)
	require.NoError(t, err)
	date := model.today - epochDay(s.dayOffset)
	switch s.action {
	case "signIn":
		member.requireCode(model.signIn(), "signIn", "")
	case "signInFromZone":
		model.changeTimeZone(zone)
		member.requireCode(model.signIn(), "signIn", "timeZone: %q", s.zone)
	case "setTimeZone":
		member.requireCode(model.changeTimeZone(zone), "setTimeZone", "timeZone: %q", s.zone)
	case "makeUp":
		member.requireCode(model.buyMakeUp(date), "retroactiveSignIn", "date: %q", date)
	case "grantFreezes":
		model.grantFreezes(2)
		member.grantFreezes(2)
	case "import":
		model.importDays(date-epochDay(s.importSpanDays), date)
		member.importDates(listDates((date - epochDay(s.importSpanDays)).String(), date.String())...)
	case "bookRestDay":
		if restDay := model.today + epochDay(s.dayOffset+1); len(model.marks) > 0 {
			member.requireCode(model.bookRestDay(restDay), "bookRestDays", "from: %q, to: %[1]q", restDay)
		}
	}
}

func (r modelRules) buildInput() vars {
	input := vars{
		"dayStartHour": r.DayStartHour, "retroactiveWindowDays": r.WindowDays, "freezeEveryDays": r.FreezeEvery,
		"rewardScope": "MONTH", "restWeekdays": []string{}, "retroactivePrices": modelPrices, "dailyRewards": modelDailyRewards,
		"fullMonthPoints": modelFullMonthPoints, "maxFreezes": modelMaxFreezes, "restDaysPerYear": modelRestDays,
	}
	var rewards []vars
	for days, points := range modelStreakRewards {
		if r.Unbroken || days <= 31 {
			rewards = append(rewards, vars{"days": days, "points": points})
		}
	}
	input["streakRewards"] = rewards
	if r.Unbroken {
		input["rewardScope"] = "UNBROKEN"
	}
	if r.RestOnSundays {
		input["restWeekdays"] = []string{"SUNDAY"}
	}
	return input
}

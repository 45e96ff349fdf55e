package main

import (
	"crypto/rand"
	"fmt"
	"maps"
	"strconv"
	"time"

	"luckyday/bench/load"
)

const signInPoints, makeUpPrice, taskPoints, grantAmount, spendAmount = 10, 20, 5, 500, 50

// memberAction is one request of or about a member, and its effect.
type memberAction struct {
	document string
	// isBackend selects the API key, and adds $member and a new $key to variables.
	isBackend bool
	variables load.Vars
	// amount is that of the ledger entry that the action writes, or 0 if it writes none.
	amount int
	// checkedFields is a gjson path in the reply's root field, which must give expected.
	checkedFields, expected string
}

// workload has every member perform the same actions, in order.
type workload struct {
	label string
	// dayIndex is the offset of the clock from firstDay.
	dayIndex int
	actions  []memberAction
	// minSignInRatio is the lower bound on the rate as a multiple of the peer's minimal sign-ins, or 0.
	minSignInRatio float64
}

const (
	newMembersLabel       = "Minimal `signIn`, new members"
	returningMembersLabel = "Minimal `signIn`, returning members"
	grantLabel            = "`grantPoints` by API key"
)

// listWorkloads returns four days of a member. Each workload depends on those before it.
func listWorkloads() []workload {
	grant, spend := newPointsAction(documentSet.GrantPoints, grantAmount), newPointsAction(documentSet.SpendPoints, -spendAmount)
	return []workload{
		{newMembersLabel, 0, []memberAction{newMinimalSignInAction(1)}, 0},
		{returningMembersLabel, 1, []memberAction{newMinimalSignInAction(2)}, 0},
		{"The member page's `SignIn`", 2, []memberAction{newPageSignInAction(3)}, 1},
		{grantLabel, 2, []memberAction{grant}, 1.5},
		{"`spendPoints` by API key", 2, []memberAction{spend}, 1.5},
		{"`reportTaskProgress` by API key", 2, []memberAction{newReportAction()}, 1.5},
		{"The member page's `Me`", 2, []memberAction{newMeAction(3, 1)}, 1.4},
		{"Minimal `retroactiveSignIn`", 2, []memberAction{newMakeUpAction(documentSet.MinimalRetroactiveSignIn, -5)}, 1.5},
		{"The member page's `RetroactiveSignIn`", 2, []memberAction{newMakeUpAction(documentSet.RetroactiveSignIn, -7)}, 0},
		{"A member's day: `Me`, `SignIn`, a task, a grant, a spend, `Me`", 3,
			[]memberAction{newMeAction(3, 0), newPageSignInAction(4), newReportAction(), grant, spend, newMeAction(4, 1)}, 0},
	}
}

func newMinimalSignInAction(streak int) memberAction {
	return memberAction{
		document: documentSet.MinimalSignIn, amount: signInPoints,
		checkedFields: `[member.streak.current,member.streak.signedInToday,entries.#.kind,entries.#.amount]`,
		expected:      fmt.Sprintf(`[%d,true,["SIGN_IN"],[%d]]`, streak, signInPoints),
	}
}

func newPageSignInAction(streak int) memberAction {
	return memberAction{
		document: documentSet.SignIn, variables: load.Vars{"timeZone": "Europe/London"}, amount: signInPoints,
		checkedFields: `[member.streak.current,entries.#.kind,member.calendar.days.#,member.campaigns.#.days,member.tasks.#]`,
		expected:      fmt.Sprintf(`[%d,["SIGN_IN"],31,[%[1]d],3]`, streak),
	}
}

func newMeAction(streak, firstTaskCount int) memberAction {
	return memberAction{
		document:      documentSet.Me,
		checkedFields: fmt.Sprintf(`[streak.current,calendar.days.#,calendar.days.%d.status,campaigns.#.days,tasks.#.count]`, firstDay.Day()+streak-2),
		expected:      fmt.Sprintf(`[%d,31,"SIGNED",[%[1]d],[%d,0,0]]`, streak, firstTaskCount),
	}
}

func newMakeUpAction(document string, dayIndex int) memberAction {
	return memberAction{
		document: document, variables: load.Vars{"date": firstDay.AddDate(0, 0, dayIndex).Format(time.DateOnly)}, amount: -makeUpPrice,
		checkedFields: `[entries.#.kind,entries.#.amount]`, expected: fmt.Sprintf(`[["RETROACTIVE_SIGN_IN"],[%d]]`, -makeUpPrice),
	}
}

func newPointsAction(document string, amount int) memberAction {
	return memberAction{
		document: document, isBackend: true, variables: load.Vars{"amount": max(amount, -amount)}, amount: amount,
		checkedFields: `entry.amount`, expected: strconv.Itoa(amount),
	}
}

func newReportAction() memberAction {
	return memberAction{
		document: documentSet.ReportTaskProgress, isBackend: true, variables: load.Vars{"task": "1"}, amount: taskPoints,
		checkedFields: `[progress.status,entry.amount]`, expected: fmt.Sprintf(`["REWARDED",%d]`, taskPoints),
	}
}

func (a memberAction) newRequest(memberID, memberToken, apiKey string) load.Request {
	if !a.isBackend {
		return load.NewRequest(memberToken, a.document, a.variables)
	}
	variables := load.Vars{"member": memberID, "key": rand.Text()}
	maps.Copy(variables, a.variables)
	return load.NewRequest(apiKey, a.document, variables)
}

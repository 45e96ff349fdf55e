//go:build unix

package faults_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"luckyday/e2e/fixture"
)

// scriptStep is one batched member command. In input, $key, ${day±offset} and the names that
// earlier steps captured are replaced by string literals.
type scriptStep struct {
	mutation, input string
	// duplicateCode is the user error that a second delivery gets. If it is empty, every delivery succeeds.
	duplicateCode string
	// entryName captures the id of the payload's entry, and orderName that of its order.
	entryName, orderName string
}

// commandScript has every batched command once. Its signed days are never adjacent, so no reward is paid.
var commandScript = []scriptStep{
	{mutation: "grantPoints", input: `amount: 500, reason: "Order", idempotencyKey: $key`, entryName: "grant"},
	{mutation: "signIn", duplicateCode: "ALREADY_SIGNED_IN"},
	{mutation: "spendPoints", input: `amount: 70, reason: "Coupon", idempotencyKey: $key`, entryName: "spend"},
	{mutation: "refundPoints", input: `entryId: $spend, amount: 30, reason: "Cancelled", idempotencyKey: $key`, entryName: "refund"},
	{mutation: "reversePoints", input: `entryId: $grant, amount: 40, reason: "Returned", idempotencyKey: $key`, entryName: "reversal"},
	{mutation: "grantPoints", input: `amount: 9, availableOn: "2035-01-01", reason: "Pending", idempotencyKey: $key`, entryName: "pending"},
	{mutation: "signIn", input: `occurredAt: $twoDaysAgo`, duplicateCode: "ALREADY_SIGNED_IN"},
	{mutation: "adjustPoints", input: `amount: -3, reason: "Correction", idempotencyKey: $key`},
	{mutation: "retroactiveSignIn", input: `date: ${day-4}`, duplicateCode: "ALREADY_SIGNED_IN"},
	{mutation: "repairDay", input: `date: ${day-6}, reason: "Outage"`, duplicateCode: "ALREADY_SIGNED_IN"},
	{mutation: "buyFreeze", input: `idempotencyKey: $key`},
	{mutation: "grantFreezes", input: `count: 1, idempotencyKey: $key`},
	{mutation: "reportTaskProgress", input: `taskId: $task, count: 2, idempotencyKey: $key`},
	{mutation: "reportTaskProgress", input: `taskId: $claimedTask, idempotencyKey: $key`},
	{mutation: "claimTaskReward", input: `taskId: $claimedTask`, duplicateCode: "TASK_ALREADY_REWARDED"},
	{mutation: "redeem", input: `itemId: $item, idempotencyKey: $key`, orderName: "order"},
	{mutation: "cancelShopOrder", input: `orderId: $order`},
	{mutation: "redeem", input: `itemId: $item, price: 25, idempotencyKey: $key`},
	{mutation: "buyEntries", input: `activityId: $activity, count: 2, idempotencyKey: $key`},
	{mutation: "bookRestDays", input: `from: ${day+1}, to: ${day+3}`},
	{mutation: "cancelRestDays", input: `from: ${day+2}, to: ${day+2}`},
	{mutation: "updateProfile", input: `displayName: "Scripted"`},
	{mutation: "suspendMember", input: `reason: "Scripted sign-ins"`},
	{mutation: "reinstateMember", input: `reason: "Appeal upheld"`},
	{mutation: "setTimeZone", input: `timeZone: "Europe/Oslo"`},
}

var scriptedDayOffsets = []int{0, -2, -4, -6}

// scriptedState is the result of scriptedStateSQL, after the id, for a member who ran commandScript once.
const scriptedState = "291 points, 3 freezes, 2 rest days, 2 entries, Scripted, Europe/Oslo; tasks 2 1; " +
	"GRANT 500, SIGN_IN 10, SPEND -70, REFUND 30, REVERSAL -40, PENDING_GRANT 0, SIGN_IN 10, ADJUSTMENT -3, RETROACTIVE_SIGN_IN -20, FREEZE_PURCHASE -100, ONE_OFF_TASK 7, " +
	"SHOP_ORDER -25, SHOP_GIFT 4, SHOP_REFUND 25, SHOP_GIFT -4, SHOP_ORDER -25, SHOP_GIFT 4, DRAW_ENTRY -12"

const scriptedStateSQL = `
	SELECT format('%s %s points, %s freezes, %s rest days, %s entries, %s, %s; tasks %s; %s',
		id, balance, freezes, jsonb_array_length(plans -> 'restDays'), (SELECT sum(bought) FROM participant WHERE member_number = number), display_name, time_zone,
		(SELECT string_agg(count::text, ' ' ORDER BY task_id) FROM task_progress WHERE member = number),
		(SELECT string_agg(kind || ' ' || amount, ', ' ORDER BY seq) FROM ledger_entry WHERE member = number AND note <> 'contestedItem'))
	FROM member WHERE id ~ '^scripted-[0-9]'`

// prepareScript creates what commandScript needs. maxFreezes leaves room for a freeze that is given twice.
func (w *memberWorkload) prepareScript(admin *fixture.Client) {
	w.mustExecute(`mutation { updateRules(input: {retroactiveWindowDays: 30, maxFreezes: 5}) { userErrors { code } } }`, nil)
	activity := admin.CreateActivity(fixture.ActivityOptions{Seats: []int{1}}).Publish()
	activity.MustMutate("setEntryPrice", "", "price: 6, maxPerMember: 10")
	w.scriptIDs = map[string]string{"activity": activity.ID}
	w.prepareShop()
	for _, task := range []struct {
		name   string
		target int
	}{{"task", 100}, {"claimedTask", 1}} {
		w.scriptIDs[task.name] = w.executeWithRetry(0, w.adminToken, `mutation($name: String!, $target: Int!) {
			createTask(input: {title: $name, kind: ONE_OFF, target: $target, points: 7, payout: ON_CLAIM, idempotencyKey: $name}) { task { id } } }`,
			vars{"name": task.name, "target": task.target}).Get("task.id").String()
	}
}

// runScript runs commandScript for a new member, whose id must start with "scripted".
func (w *memberWorkload) runScript(memberID string, random *rand.Rand) {
	values := maps.Clone(w.scriptIDs)
	values["twoDaysAgo"] = firstDay.AddDate(0, 0, w.dayIndex-2).Format(time.RFC3339)
	for offset := -7; offset <= 7; offset++ {
		values[fmt.Sprintf("day%+d", offset)] = formatDate(w.dayIndex + offset)
	}
	for stepIndex, step := range commandScript {
		values["key"] = fmt.Sprint(memberID, "/", stepIndex)
		results := w.executeOnInstances(pickAPIIndexes(random), w.adminToken, step.formatDocument(memberID, values), nil)
		if step.entryName != "" {
			values[step.entryName] = w.getAcceptedID(values["key"], results, "entry.id")
		}
		if step.orderName != "" {
			values[step.orderName] = w.getAcceptedID(values["key"], results, "order.id")
		}
		if !isAppliedOnce(results, step.duplicateCode) {
			w.recordViolation("%s of %s returned %v", step.mutation, memberID, results)
		}
	}
	m := &memberModel{id: memberID, signedDays: map[int]bool{}, contestedOrderID: w.raceForStock(memberID, random)}
	for _, offset := range scriptedDayOffsets {
		m.signedDays[w.dayIndex+offset] = true
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.scriptedMembers = append(w.scriptedMembers, m)
}

func (s scriptStep) formatDocument(memberID string, values map[string]string) string {
	input, selection := os.Expand(s.input, func(name string) string { return strconv.Quote(values[name]) }), "userErrors { code }"
	if !strings.Contains(s.input, "entryId") && !strings.Contains(s.input, "orderId") {
		input += " memberId: " + strconv.Quote(memberID)
	}
	if s.entryName != "" {
		selection += " entry { id }"
	}
	if s.orderName != "" {
		selection += " order { id }"
	}
	return fmt.Sprintf("mutation { %s(input: {%s}) { %s } }", s.mutation, input, selection)
}

func (c checker) checkScripts(t *testing.T) {
	var expected []string
	for _, m := range c.scriptedMembers {
		expected = append(expected, m.id+" "+scriptedState)
	}
	requireSameElements(t, "members who ran every command", expected, c.queryStrings(t, scriptedStateSQL))
}

// listAllMembers returns the members of both workloads.
func (w *memberWorkload) listAllMembers() []*memberModel {
	return slices.Concat(w.members, w.scriptedMembers)
}

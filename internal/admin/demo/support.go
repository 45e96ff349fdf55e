package demo

import (
	"fmt"
	"time"
)

// importHistory gives shopperID an opening balance and the week before the simulated sign-ins.
func (c *client) importHistory(today time.Time) {
	dates := make([]string, 7)
	for i := range dates {
		dates[i] = formatDate(today, -historyDays-1-i)
	}
	c.runMutation("importSignIns", "ImportSignInsInput", object{"members": []object{{"memberId": shopperID, "dates": dates}}}, "", nil)
	c.runOperation("importBalanceFile", `mutation($file: Upload!) { payload: importBalanceFile(input: {file: $file}) { userErrors { message } } }`,
		object{"file": upload{"balances.csv", fmt.Appendf(nil, "member,balance\n%s,800\n", shopperID)}}, nil)
}

// addSupportCases adds a freeze, rest days, a repaired day and a suspension to members' timelines.
func (c *client) addSupportCases(today time.Time) {
	c.runMutation("grantFreezes", "GrantFreezesInput", object{"memberId": MemberID, "count": 1, "idempotencyKey": "sample"}, "", nil)
	c.runMutation("bookRestDays", "RestDaysInput", object{"memberId": MemberID, "from": formatDate(today, 9), "to": formatDate(today, 10)}, "", nil)
	c.runMutation("repairDay", "RepairDayInput", object{
		"memberId": formatMemberID("Falcon"), "date": formatDate(today, -historyDays-1), "reason": "A sample outage",
	}, "", nil)
	c.runMutation("suspendMember", "SuspensionInput", object{"memberId": formatMemberID("Jackal"), "reason": "A sample duplicate account"}, "", nil)
}

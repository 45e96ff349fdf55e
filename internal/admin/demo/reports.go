package demo

import (
	"fmt"
	"math/rand/v2"
	"time"
)

// simulateCustomers adds a day of tasks, orders, coupons, returns and spins for the reports. It leaves MemberID alone.
func (c *client) simulateCustomers(day time.Time, wheelID, spinsItemID string) {
	random := rand.New(rand.NewPCG(uint64(day.Weekday()), uint64(day.Day())))
	var tasks struct{ Nodes []createdNode }
	c.runOperation("tasks", `{ payload: tasks { nodes { id } } }`, nil, &tasks)
	customerCount := 2 + random.IntN(3)
	if day.Weekday() == time.Saturday || day.Weekday() == time.Sunday {
		customerCount += 2
	}
	for _, index := range random.Perm(len(animals))[:customerCount] {
		memberID := formatMemberID(animals[index])
		if memberID == MemberID || c.err != nil {
			continue
		}
		key, amount := fmt.Sprint(memberID, " ", day.Format(time.DateOnly)), 10*(5+random.IntN(12))
		task := tasks.Nodes[random.IntN(len(tasks.Nodes))]
		c.runMutation("reportTaskProgress", "ReportTaskProgressInput", object{"memberId": memberID, "taskId": task.ID, "count": 3, "idempotencyKey": key}, "", nil)
		order := c.postPoints("grantPoints", "GrantPointsInput", key, amount, object{
			"memberId": memberID, "reason": "A sample order", "expiresOn": formatDate(day, 7+random.IntN(30)),
		})
		switch outcome := random.IntN(10); {
		case outcome == 0:
			c.postPoints("reversePoints", "ReversePointsInput", key, amount, object{"entryId": order.ID, "reason": "A sample return"})
		case outcome < 5:
			coupon := c.postPoints("spendPoints", "SpendPointsInput", key, amount, object{"memberId": memberID, "reason": "A sample coupon"})
			if outcome == 1 {
				c.postPoints("refundPoints", "RefundPointsInput", key, amount, object{"entryId": coupon.ID, "reason": "A sample coupon, unused"})
			}
		case outcome < 8:
			c.spinWheel(wheelID, memberID, key+" first")
			c.spinWheel(wheelID, memberID, key+" second")
		default:
			c.runMutation("redeem", "RedeemInput", object{"itemId": spinsItemID, "memberId": memberID, "idempotencyKey": key}, "", nil)
		}
	}
}

// postPoints runs a mutation that returns a ledger entry.
func (c *client) postPoints(name, inputType, idempotencyKey string, amount int, input object) (entry createdNode) {
	input["idempotencyKey"], input["amount"] = idempotencyKey, amount
	c.runMutation(name, inputType, input, "entry { id }", &struct{ Entry *createdNode }{&entry})
	return entry
}

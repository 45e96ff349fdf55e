package messaging_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/e2e/fixture"
)

// The member at index i has i wins and a task count of i and, if i is odd, the campaign's gift. Each win and
// each gift has an inbox message.
func TestBatchedLookupsReturnEachMembersOwnRows(t *testing.T) {
	t.Parallel()
	const memberCount, requestsPerMember = 4, 8
	s := startSite(t, nonSandboxFlag)
	prizeID := s.admin.MustMutate("createPrize", "prize { id }", `name: "Mug"`).Get("prize.id").Raw
	s.admin.MustMutatef("createCampaign", "", `title: "Once", startsOn: %q, endsOn: %q, condition: IN_TOTAL, days: 1, gift: {prizeId: %s}`,
		time.Now().AddDate(0, 0, -2).Format(time.DateOnly), time.Now().AddDate(0, 0, 2).Format(time.DateOnly), prizeID)
	taskID := s.admin.MustMutate("createTask", "task { id }", `title: "Read", kind: ONE_OFF, target: 9, points: 1, selfReported: true`).Get("task.id").Raw
	clients := make([]*fixture.Client, memberCount)
	for i := range clients {
		memberID := fmt.Sprint("member-", i)
		clients[i] = s.NewMemberClient(memberID)
		if i%2 == 1 {
			clients[i].MustMutate("signIn", "", "")
			s.WaitForJournal()
		}
		for step := range i {
			clients[i].MustMutatef("reportTaskProgress", "", `taskId: %s, idempotencyKey: "step-%d"`, taskID, step)
			s.drawWinner(vars{"name": memberID, "memberId": memberID}, false).waitForNotification("INBOX", "state", "SENT")
		}
	}

	replies := fixture.RunConcurrently(memberCount*requestsPerMember, func(i int) fixture.Reply {
		return clients[i%memberCount].Execute(`{ me {
			tasks { count } campaigns { status campaign { gift { prize { name } } } } wins { totalCount nodes { url } }
			inbox { unreadCount messages { totalCount nodes { url } } firstPage: messages(first: 1) { nodes { url } pageInfo { endCursor } } }
		} }`)
	})

	var me gjson.Result
	for i, reply := range replies {
		index := i % memberCount
		me = reply.Payload()
		expected := fmt.Sprintf(`[%[1]d, %[1]d, %[1]d, %[2]d, %[2]d, %d, %q, "Mug"]`, index, index+index%2, min(index, 1), []string{"IN_PROGRESS", "QUALIFIED"}[index%2])
		require.JSONEq(t, expected, me.Get(`[tasks.0.count,wins.totalCount,wins.nodes.#,inbox.unreadCount,inbox.messages.totalCount,inbox.firstPage.nodes.#,`+
			`campaigns.0.status,campaigns.0.campaign.gift.prize.name]`).Raw, reply.Raw)
		require.Equal(t, fixture.GetStrings(me, "wins.nodes.#.url"), fixture.GetStrings(me, "inbox.messages.nodes.#.url")[:index])
	}
	remaining := clients[memberCount-1].MustExecute(`query($after: String) { me { inbox { messages(after: $after) { nodes { url } } } } }`,
		vars{"after": me.Get("inbox.firstPage.pageInfo.endCursor").String()})
	require.Equal(t, fixture.GetStrings(me, "inbox.messages.nodes.#.url")[1:], fixture.GetStrings(remaining, "me.inbox.messages.nodes.#.url"))
}

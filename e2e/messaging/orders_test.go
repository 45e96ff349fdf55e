package messaging_test

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestOrdersReachWebhooksAndTheInbox(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	e := s.startEndpoint("ORDER_CREATED", "ORDER_CANCELLED")
	s.admin.MustMutate("grantPoints", "", `memberId: "ada", amount: 50, reason: "Welcome", idempotencyKey: "k"`)
	s.admin.MustMutate("createShopItem", "", `name: "Freeze", price: 30, gift: {freezes: 1}`)
	for _, mutation := range [][2]string{{"redeem", `itemId: "1", memberId: "ada", idempotencyKey: "k"`}, {"cancelShopOrder", `orderId: "1-2"`}} {
		s.admin.MustMutate(mutation[0], "", mutation[1])
		s.admin.MustMutate(mutation[0], "", mutation[1])
	}
	s.WaitUntilIdle()

	const data = "{memberId:ada,orderId:1-2,itemId:1,itemName:Freeze,price:30}"
	e.requireEvents("@this", "order.created "+data, "order.cancelled "+data)
	require.JSONEq(t, `[{"occasion": "ORDER_CANCELLED", "body": "Your order of Freeze was cancelled. Points returned: 30."}]`,
		s.NewMemberClient("ada").MustExecute(`{ me { inbox { messages { nodes { occasion body } } } } }`).Get("me.inbox.messages.nodes").Raw)
}

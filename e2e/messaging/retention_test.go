package messaging_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

func TestRetentionKeepsWinsAndRecentMessages(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	for i, prizeName := range []string{"Old coupon", "New coupon"} {
		prizeID := s.admin.MustMutatef("createPrize", "prize { id }", `name: %q`, prizeName).Get("prize.id")
		itemID := s.admin.MustMutatef("createShopItem", "item { id }", `name: %q, price: 0, gift: {prizeId: %q}`, prizeName, prizeID).Get("item.id")
		s.admin.MustMutatef("redeem", "", `memberId: "ada", itemId: %q, idempotencyKey: "%d"`, itemID, i)
	}
	s.drawWinner(vars{"name": "Ada", "memberId": "ada"}, false)
	s.WaitUntilIdle()
	_, err := s.OpenDB().Exec(t.Context(), `
		UPDATE notification SET created_at = now() - interval '31 days';
		UPDATE inbox_message SET created_at = now() - make_interval(days => CASE WHEN title LIKE '%New coupon' THEN 29 ELSE 31 END)`)
	require.NoError(t, err)
	listTitles := func() []string {
		return fixture.GetStrings(s.NewMemberClient("ada").MustExecute(`{ me { inbox { messages { nodes { title } } } } }`), "me.inbox.messages.nodes.#.title")
	}
	titles := listTitles()
	require.Len(t, titles, 3)

	s.StartInstance("--role=worker")

	fixture.WaitUntil(t, "the old message to be deleted", func() bool { return len(listTitles()) < 3 })
	require.ElementsMatch(t, titles, append(listTitles(), "You received Old coupon"))
}

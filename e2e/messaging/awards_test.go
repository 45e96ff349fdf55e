package messaging_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAwardsAreAnnouncedWithoutTheirCodes(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	s.updateSettings(vars{"sendFromSandbox": true})
	endpoint := s.startEndpoint("AWARD_CREATED", "AWARD_CODE_ISSUED", "AWARD_CLAIMED")
	prizeID := s.admin.MustMutate("createPrize", "prize { id }", `name: "Coupon"`).Get("prize.id")
	s.admin.MustMutatef("updateRules", "", `streakRewards: [{days: 1, gift: {prizeId: %q}}]`, prizeID)
	s.admin.MustMutate("updateProfile", "", `memberId: "ada", email: "ada@example.com", phone: "+12025550190"`)
	s.signIn("ada")
	bo := s.NewMemberClient("bo")
	bo.MustMutatef("claimAward", "", `awardId: %q, delivery: {address: "SECRET"}`, bo.MustMutate("signIn", "awards { id }", "").Get("awards.0.id"))
	s.WaitUntilIdle()
	s.admin.MustMutatef("addPrizeCodes", "", `prizeId: %q, codes: ["SECRET"], convertUnclaimed: true`, prizeID)
	s.WaitUntilIdle()

	var events []string
	for _, request := range endpoint.ListItems() {
		require.NotContains(t, request.body.Raw, "SECRET")
		events = append(events, request.body.Get("[type,data.memberId,data.prizeName]").Raw)
	}
	require.ElementsMatch(t, []string{
		`["award.created","ada","Coupon"]`, `["award.created","bo","Coupon"]`, `["award.claimed","bo","Coupon"]`, `["award.code_issued","ada","Coupon"]`,
	}, events)
	inbox := s.NewMemberClient("ada").MustExecute(`{ me { inbox { messages { nodes { title } } } } }`)
	require.Equal(t, `["Your code for Coupon is ready","You received Coupon"]`, inbox.Get("me.inbox.messages.nodes.#.title").Raw)
	require.Len(t, s.mail.ListItems(), 2)
	require.Contains(t, fmt.Sprint(s.mail.ListItems()), "You received Coupon")
	require.NotContains(t, fmt.Sprint(s.mail.ListItems()), "SECRET")
	require.Empty(t, s.sms.ListItems())
}

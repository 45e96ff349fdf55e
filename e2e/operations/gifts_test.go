package operations_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/e2e/fixture"
	"luckyday/internal/testutil/pgtest"
)

// seedGiftData gives Zelda a code, and goods that she has claimed.
func (s *site) seedGiftData() {
	couponID := s.admin.MustMutate("createPrize", "prize { id }", `name: "Coupon"`).Get("prize.id")
	s.admin.MustMutatef("addPrizeCodes", "", `prizeId: %q, codes: ["SEED-1", "SEED-2"]`, couponID)
	s.admin.MustMutatef("updateRules", "", `fullMonthGift: {points: 300, prizeId: %q}`, couponID)
	for _, prizeID := range []string{couponID.String(), "1"} {
		task := s.admin.MustMutatef("createTask", "task { id }", `title: "Review", kind: ONE_OFF, gift: {prizeId: %q}`, prizeID)
		s.admin.MustMutatef("reportTaskProgress", "", `taskId: %q, memberId: "zelda-1", idempotencyKey: "review"`, task.Get("task.id"))
	}
	zelda := s.NewMemberClient("zelda-1")
	zelda.MustMutatef("claimAward", "", `awardId: %q, delivery: {address: "2 Zelda Lane"}`,
		zelda.MustExecute(`{ me { awards { nodes { id } } } }`).Get("me.awards.nodes.0.id"))
}

func TestUpgradePaysNoEarlierPrizeAgain(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t, "--role=api", "--database-url="+loadReleasedSite(t, `UPDATE campaign SET gift_prize_id = 1`))
	admin, bo := server.NewAdminClient(), server.NewMemberClient("bo")
	require.EqualValues(t, 15, admin.MustExecute(`{ task(id: "1") { gift { points } } }`).Get("task.gift.points").Int())
	listHandOvers := func(status string) gjson.Result {
		return admin.MustExecute(`{ handOvers(status: ` + status + `) {
			nodes { id award { id status prizeName awardedAt member { id } source { kind title } } } } }`).Get("handOvers.nodes")
	}
	awards := listHandOvers("UNRECORDED").Get("#.award")
	require.Equal(t, `["zelda-1","bo"]`, awards.Get("#.member.id").Raw)
	require.Equal(t, `["UNRECORDED","Mug","2030-03-02T12:00:00Z","CAMPAIGN","Spring"]`, awards.Get("0.[status,prizeName,awardedAt,source.kind,source.title]").Raw)
	bo.RequireUserError(bo.Mutatef("claimAward", "", "awardId: %q", awards.Get("1.id")), "CLAIM_CLOSED")

	// The prize gets codes and points. Win 1 is Bo's and unclaimed, and win 2 is Zelda's.
	admin.MustMutate("addPrizeCodes", "", `prizeId: "1", codes: ["A", "B"], convertUnclaimed: true`)
	admin.MustMutate("updatePrize", "", `prizeId: "1", points: 1000`)
	require.Equal(t, `["1","2","3","5"]`, listHandOvers("OUTSTANDING").Get("#.id").Raw)
	require.Equal(t, `["CLAIMED",false]`, bo.MustMutate("claimPrize", "claim { status paid }", `winnerId: "1"`).Get("claim.@values").Raw)
	require.Equal(t, `["HANDED_OVER",false]`, admin.MustMutate("handOverPrize", "claim { status paid }", `winnerId: "2"`).Get("claim.@values").Raw)
	require.EqualValues(t, 2, admin.MustExecute(`{ prize(id: "1") { remainingCodeCount } }`).Get("prize.remainingCodeCount").Int())

	// Staff record that Zelda has her campaign prize, and that Bo is still owed his.
	admin.MustMutatef("handOverAward", "", "awardId: %q", awards.Get("0.id"))
	admin.MustMutatef("handOverAward", "", "awardId: %q, handedOver: false", awards.Get("1.id"))
	require.Empty(t, listHandOvers("UNRECORDED").Array())
	require.EqualValues(t, 1, admin.MustExecute(`{ prize(id: "1") { unclaimedAwardCount } }`).Get("prize.unclaimedAwardCount").Int())
	bo.MustMutatef("claimAward", "", "awardId: %q", awards.Get("1.id"))
}

func TestRestoreDoesNotReissueCodes(t *testing.T) {
	t.Parallel()
	s := newSite(t, fixture.StartServer(t))
	prizeID := s.admin.MustMutate("createPrize", "prize { id }", `name: "Coupon"`).Get("prize.id")
	s.admin.MustMutatef("addPrizeCodes", "", `prizeId: %q, codes: ["A", "B", "C"]`, prizeID)
	s.admin.MustMutatef("createShopItem", "", `name: "Coupon", price: 0, gift: {prizeId: %q}`, prizeID)
	redeemCode := func(admin *fixture.Client, memberID string) string {
		return admin.MustMutatef("redeem", "award { code }", `itemId: "1", memberId: %q, idempotencyKey: "order"`, memberID).Get("award.code").String()
	}
	require.Equal(t, "A", redeemCode(s.admin, "ada"))
	backupPath := s.createBackup()
	require.Equal(t, "B", redeemCode(s.admin, "bo"))
	s.admin.MustMutate("erasePersonalData", "", `memberId: "ada"`)
	s.Stop()
	fixture.WaitUntil(t, "the server's connections to close", func() bool {
		err := runCLI(t, "restore", backupPath, "--overwrite", "--database-url="+s.DatabaseURL)
		if err != nil {
			require.ErrorContains(t, err, "stop every instance")
		}
		return err == nil
	})

	restored := s.StartInstance()
	admin := restored.NewAdminClient()
	require.Zero(t, admin.MustExecute(`{ members { totalCount } }`).Get("members.totalCount").Int())
	require.Equal(t, "C", redeemCode(admin, "cy"))
	restored.RequireHealthy()
}

func TestRestoreHoldsCodesThatMayHaveBeenIssued(t *testing.T) {
	t.Parallel()
	s := newSite(t, fixture.StartServer(t))
	s.admin.MustMutate("createPrize", "", `name: "Coupon"`)
	s.admin.MustMutate("addPrizeCodes", "", `prizeId: 1, codes: ["A", "B", "C", "D"]`)
	s.admin.MustMutate("createShopItem", "", `name: "Coupon", price: 0, gift: {prizeId: 1}`)
	s.admin.MustMutate("updateRules", "", `streakRewards: [{days: 1, gift: {prizeId: 1}}]`)
	signIn := func(memberID string) string {
		return s.admin.MustMutatef("signIn", "awards { status code }", `memberId: %q`, memberID).Get("awards.0.@values").Raw
	}
	// moveSite replaces s with its restored backup, and returns the output of the restore command.
	moveSite := func() string {
		databaseFlag := "--database-url=" + pgtest.CreateEmptyDatabase(t)
		output, err := s.RunCommand("restore", s.createBackup(), databaseFlag)
		require.NoError(t, err)
		s = newSite(t, fixture.StartServer(t, databaseFlag))
		return output
	}
	const countsSelection = "prize { remainingCodeCount heldCodeCount pendingAwardCount }"
	require.Equal(t, `["ISSUED","A"]`, signIn("ada"))

	require.Contains(t, moveSite(), `3 of "Coupon"`)
	require.Equal(t, `["PENDING",null]`, signIn("bo"))
	require.Equal(t, "SOLD_OUT", s.admin.Mutate("redeem", "", `itemId: 1, memberId: "bo", idempotencyKey: "order"`).Code())
	require.Equal(t, "INVALID_INPUT", s.admin.Mutate("addPrizeCodes", "", `prizeId: 1, codes: ["B"]`).Code())
	require.Equal(t, "[1,3,0]", s.admin.MustMutate("addPrizeCodes", countsSelection, `prizeId: 1, codes: ["E", "F"]`).Get("prize.@values").Raw, "new codes are not held")
	s.RequireHealthy()

	require.Contains(t, moveSite(), `4 of "Coupon"`)
	require.Equal(t, `["PENDING",null]`, signIn("cy"))
	require.Equal(t, "INVALID_INPUT", s.admin.Mutate("releaseHeldCodes", "", `prizeId: 1, discardCount: -1`).Code())
	require.Equal(t, "NOT_FOUND", s.admin.Mutate("releaseHeldCodes", "", `prizeId: 9, discardCount: 0`).Code())
	for range 2 {
		require.Equal(t, "[2,0,0]", s.admin.MustMutate("releaseHeldCodes", countsSelection, `prizeId: 1, discardCount: 1`).Get("prize.@values").Raw)
	}
	require.Equal(t, "C", s.NewMemberClient("cy").MustExecute(`{ me { awards { nodes { code } } } }`).Get("me.awards.nodes.0.code").String())
	require.Equal(t, []string{`["ISSUED","D"]`, `["ISSUED","F"]`}, []string{signIn("di"), signIn("ed")})
	s.RequireHealthy()
}

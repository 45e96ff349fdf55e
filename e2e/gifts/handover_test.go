package gifts_test

import (
	"encoding/base64"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/e2e/fixture"
)

// drawWinner draws name for the prize in a new activity, and returns the claim. An empty memberID is a guest.
func (s *site) drawWinner(prizeID, name, memberID string, isRehearsal bool) gjson.Result {
	participant := fixture.Vars{"ref": name, "name": name}
	if memberID != "" {
		participant["memberId"] = memberID
	}
	activity := s.admin.CreateActivity(fixture.ActivityOptions{Seats: []int{1}, PrizeID: prizeID, ExtraInput: fmt.Sprint("rehearsal: ", isRehearsal)})
	drawID := activity.AddParticipants(participant).Publish().Draw(0, "count: 1").Get("id").String()
	return activity.QueryDraw(drawID, "winners { claim { id token } }").Get("winners.0.claim")
}

// listHandOvers returns the holder of each item, reading one item a page.
func (s *site) listHandOvers(arguments string) (holders []string) {
	for after := "null"; ; {
		page := s.admin.MustExecute(`{ handOvers(first: 1, after: ` + after + `, ` + arguments + `) {
			nodes { claim { winnerName } award { member { id } } } pageInfo { hasNextPage endCursor } } }`).Get("handOvers")
		for _, node := range page.Get("nodes").Array() {
			holders = append(holders, node.Get("claim.winnerName").String()+node.Get("award.member.id").String())
		}
		if after = page.Get("pageInfo.endCursor").Raw; !page.Get("pageInfo.hasNextPage").Bool() {
			return holders
		}
	}
}

func TestGoodsOfGiftsAndDrawsShareOneList(t *testing.T) {
	s := startSite(t)
	mugID := s.createPrize("Mug")
	s.rewardFirstSignIn(mugID)
	awardID := s.signIn("ada").Get("0.id")
	s.SetClock("2030-01-01T13:00:00Z")
	win := s.drawWinner(mugID, "Guest", "", false)
	s.drawWinner(mugID, "Rehearser", "", true)
	s.SetClock("2030-01-01T14:00:00Z")
	s.signIn("bo")
	s.rewardFirstSignIn(s.createPrize("Coupon", "A"))
	codeAwardID := s.signIn("cy").Get("0.id")
	s.signIn("di")
	require.Equal(t, []string{"ada", "Guest", "bo"}, s.listHandOvers(""))

	claimAward := func(memberID string, id gjson.Result) fixture.Reply {
		return s.NewMemberClient(memberID).Mutatef("claimAward", "award { status }", `awardId: %q, delivery: {address: "=1 Elm St"}`, id)
	}
	s.admin.RequireUserError(claimAward("bo", awardID), "NOT_FOUND")
	s.admin.RequireUserError(claimAward("cy", codeAwardID), "CLAIM_CLOSED")
	s.admin.RequireSuccess(claimAward("ada", awardID))
	require.Equal(t, []string{"ada"}, s.listHandOvers("status: CLAIMED"))
	require.Equal(t, []string{"Guest"}, s.listHandOvers(`search: " gUe"`))

	exported, err := base64.StdEncoding.DecodeString(s.admin.MustExecute(`{ exportHandOvers(format: CSV) { base64 } }`).Get("exportHandOvers.base64").String())
	require.NoError(t, err)
	require.Regexp(t, `Mug,,ada,.*CLAIMED,,,'=1 Elm St,.*\nMug,Guest,,,,DRAW,Gala,UNCLAIMED,,,,,.*\nMug,,bo,`, string(exported))

	support := s.NewAPIKeyClient("SUPPORT")
	support.MustMutatef("handOverAward", "", "awardId: %q", awardID)
	support.MustMutatef("handOverPrize", "", "winnerId: %q", win.Get("id"))
	s.admin.RequireUserError(claimAward("ada", awardID), "CLAIM_CLOSED")
	require.Equal(t, []string{"bo"}, s.listHandOvers(""))
	require.Equal(t, []string{"ada", "Guest"}, s.listHandOvers("status: HANDED_OVER"))
	undone := support.MustMutatef("handOverAward", "award { status delivery { address } }", "awardId: %q, handedOver: false", awardID)
	require.JSONEq(t, `{"status": "CLAIMED", "delivery": {"address": "=1 Elm St"}}`, undone.Get("award").Raw)
}

func TestDrawPrizeIsPaidOnceToAMember(t *testing.T) {
	s := startSite(t)
	prizeID := s.createPrize("Bundle", "A", "B")
	s.admin.MustMutatef("updatePrize", "", "prizeId: %q, points: 1000", prizeID)
	claimPrize := func(win gjson.Result) fixture.Reply {
		return s.NewClient("").Mutatef("claimPrize", "claim { status paid }", "token: %q", win.Get("token"))
	}
	win := s.drawWinner(prizeID, "Ada", "ada", false)
	require.Empty(t, s.listHandOvers(""))
	for _, reply := range fixture.RunConcurrently(4, func(int) fixture.Reply { return claimPrize(win) }) {
		require.JSONEq(t, `{"status": "HANDED_OVER", "paid": true}`, reply.Payload().Get("claim").Raw, reply.Raw)
	}
	for _, attempt := range [][2]string{{"handOverPrize", "handedOver: false"}, {"forfeitWin", `reason: "Absent"`}, {"redrawWin", `reason: "Absent", idempotencyKey: "redraw"`}} {
		reply := s.admin.Mutatef(attempt[0], "", "winnerId: %q, %s", win.Get("id"), attempt[1])
		require.Contains(t, s.admin.RequireUserError(reply, "CLAIM_CLOSED"), "the win is final", attempt[0])
	}
	s.admin.RequireSuccess(claimPrize(win))
	s.admin.MustMutatef("handOverPrize", "", "winnerId: %q", win.Get("id"))
	s.assertFields("ada", "balance lifetimePoints ledger { nodes { kind } } awards { nodes { code } }",
		`{"balance": 1000, "lifetimePoints": 0, "ledger": {"nodes": [{"kind": "DRAW_PRIZE"}]}, "awards": {"nodes": [{"code": "A"}]}}`)

	for _, unpaidWin := range []gjson.Result{s.drawWinner(prizeID, "Guest", "", false), s.drawWinner(prizeID, "Bo", "bo", true)} {
		require.JSONEq(t, `{"status": "CLAIMED", "paid": false}`, claimPrize(unpaidWin).Payload().Get("claim").Raw)
	}
	require.Equal(t, []string{"Guest"}, s.listHandOvers(""))

	s.admin.MustMutatef("handOverPrize", "", "winnerId: %q", s.drawWinner(prizeID, "Cy", "cy", false).Get("id"))
	require.Equal(t, `[["ISSUED","B"]]`, s.queryCodes("cy"))

	activity := s.admin.CreateActivity(fixture.ActivityOptions{Seats: []int{2}, PrizeID: prizeID})
	drawID := activity.AddParticipants(fixture.Vars{"ref": "di", "name": "Di", "memberId": "di"}, fixture.Vars{"ref": "ed", "name": "Ed", "memberId": "ed"}).
		Publish().Draw(0, "count: 2").Get("id").String()
	s.admin.RequireSuccess(claimPrize(activity.QueryDraw(drawID, "winners { claim { token } }").Get("winners.0.claim")))
	require.Contains(t, s.admin.RequireUserError(s.admin.Mutatef("voidDraw", "", `drawId: %q, reason: "Mistake"`, drawID), "CLAIM_CLOSED"), "accounts of 1 of its winners")
	s.RequireHealthy()
}

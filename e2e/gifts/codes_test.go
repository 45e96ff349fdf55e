package gifts_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

func TestAddingCodesIsValidatedAndAtomic(t *testing.T) {
	s := startSite(t)
	prizeID := s.createPrize("Coupon")
	for expectedField, codes := range map[string][]string{
		"codes:": {}, "codes.1:": {"A", " "}, "codes.2:": {"A", "B", " A"}, "codes.0:": {strings.Repeat("x", 501)},
	} {
		require.Contains(t, s.admin.RequireUserError(s.addCodes(prizeID, codes...), "INVALID_INPUT"), expectedField)
	}
	require.Equal(t, "[null,0]", s.queryStock(prizeID), "a rejected call must leave the prize as goods")
	s.admin.RequireUserError(s.addCodes("999", "A"), "NOT_FOUND")

	for range 2 {
		s.admin.MustMutatef("addPrizeCodes", "", `prizeId: %q, codes: ["A", "B"], idempotencyKey: "batch"`, prizeID)
	}
	require.Contains(t, s.admin.RequireUserError(s.addCodes(prizeID, "C", "B"), "INVALID_INPUT"), "codes.1:")
	require.Equal(t, "[2,0]", s.queryStock(prizeID))

	uploadCodes := func(content string) fixture.Reply {
		return s.admin.Upload(`mutation($id: ID!, $file: Upload!) { addPrizeCodes(input: {prizeId: $id, file: $file}) { userErrors { code message field } } }`,
			fixture.Vars{"id": prizeID}, "codes.csv", []byte(content))
	}
	require.Equal(t, "file: The code on line 3 was already added to the prize Coupon.", s.admin.RequireUserError(uploadCodes("code\nC\nA\n"), "INVALID_INPUT"))
	s.admin.RequireSuccess(uploadCodes("value,code\n5,C\n5,D\n"))
	require.Equal(t, "[4,0]", s.queryStock(prizeID))
	s.admin.MustMutatef("deletePrize", "", "prizeId: %q", prizeID)
}

func TestCodeBelongsToOnePrize(t *testing.T) {
	s := startSite(t)
	s.createPrize("Coffee", "A")
	prizeIDs := []string{s.createPrize("Tea"), s.createPrize("Juice")}
	require.Equal(t, "codes.1: The code on line 2 was already added to the prize Coffee.", s.admin.RequireUserError(s.addCodes(prizeIDs[0], "B", "A"), "INVALID_INPUT"))
	require.Equal(t, "[null,0]", s.queryStock(prizeIDs[0]))

	codeLists := [][]string{{"B", "C"}, {"C", "B"}}
	replies := fixture.RunConcurrently(2, func(i int) fixture.Reply { return s.addCodes(prizeIDs[i], codeLists[i]...) })
	require.Equal(t, map[string]int{"": 1, "INVALID_INPUT": 1}, fixture.CountCodes(replies))
}

func TestPendingAwardsAreFilledInOrder(t *testing.T) {
	s := startSite(t)
	prizeID := s.createPrize("Coupon")
	s.rewardFirstSignIn(prizeID)
	require.Equal(t, "UNCLAIMED", s.signIn("early").Get("0.status").String())
	s.admin.RequireSuccess(s.addCodes(prizeID, "A"))
	require.Equal(t, `[["UNCLAIMED",null]]`, s.queryCodes("early"), "goods stay goods by default")
	require.Equal(t, "[1,0]", s.queryStock(prizeID))
	require.Equal(t, []string{"early"}, s.listHandOvers(""))
	s.admin.MustMutatef("addPrizeCodes", "", `prizeId: %q, codes: ["B"], convertUnclaimed: true`, prizeID)
	require.Empty(t, s.listHandOvers(""))
	require.Equal(t, `[["ISSUED","A"]]`, s.queryCodes("early"))
	require.Equal(t, "B", s.signIn("ada").Get("0.code").String())

	for _, id := range []string{"zoe", "cy", "bo"} {
		require.Equal(t, "PENDING", s.signIn(id).Get("0.status").String())
	}
	require.Equal(t, "[0,3]", s.queryStock(prizeID))
	require.Zero(t, s.addCodes(prizeID, "C", "D").Payload().Get("prize.remainingCodeCount").Int())
	require.Equal(t, []string{`[["ISSUED","C"]]`, `[["ISSUED","D"]]`, `[["PENDING",null]]`}, []string{s.queryCodes("zoe"), s.queryCodes("cy"), s.queryCodes("bo")})

	// An erased member's code is not issued again.
	s.admin.MustMutate("erasePersonalData", "", `memberId: "cy"`)
	s.admin.RequireSuccess(s.addCodes(prizeID, "E", "F"))
	require.Equal(t, `[["ISSUED","E"]]`, s.queryCodes("bo"))
	require.Equal(t, "[1,0]", s.queryStock(prizeID))

	// The reply arrives while the pool is locked, and the award reserves the last code.
	lock := s.LockRows(`SELECT FROM code_pool FOR UPDATE`)
	require.Equal(t, "PENDING", s.signIn("di").Get("0.status").String())
	require.Equal(t, "[0,1]", s.queryStock(prizeID))
	lock.Release()
	fixture.WaitUntil(t, "the pending award to be filled", func() bool { return s.queryCodes("di") == `[["ISSUED","F"]]` })
	s.RequireHealthy()
}

func TestConcurrentSignInsReceiveDistinctCodes(t *testing.T) {
	const memberCount = 60
	s := startSite(t)
	var codes []string
	for i := range 40 {
		codes = append(codes, fmt.Sprint("C", i))
	}
	prizeID := s.createPrize("Coupon", codes[:20]...)
	s.rewardFirstSignIn(prizeID)
	clients := []*fixture.Client{s.admin, s.StartInstance().NewAdminClient()}
	replies := fixture.RunConcurrently(memberCount+1, func(i int) fixture.Reply {
		if i == memberCount/2 {
			return s.addCodes(prizeID, codes[20:]...)
		}
		return clients[i%2].Mutatef("signIn", "", `memberId: "m%d"`, i)
	})
	require.Equal(t, map[string]int{"": memberCount + 1}, fixture.CountCodes(replies))
	fixture.WaitUntil(t, "every code to be issued", func() bool { return s.queryStock(prizeID) == "[0,20]" })
	issued := fixture.GetStrings(s.admin.MustExecute(`{ members { nodes { awards(first: 2) { nodes { code } } } } }`), "members.nodes.#.awards.nodes.#.code|@flatten")
	require.Len(t, issued, memberCount)
	require.ElementsMatch(t, codes, slices.DeleteFunc(issued, func(code string) bool { return code == "" }))
	s.RequireHealthy()
}

func TestCodeIsReadableOnlyByItsHolderAndAdmins(t *testing.T) {
	const code = "SECRET-CODE"
	s := startSite(t)
	s.rewardFirstSignIn(s.createPrize("Coupon", code))
	backendReply := s.NewAPIKeyClient("CHECK_INS").Mutate("signIn", "awards { status code }", `memberId: "ada"`)
	require.NotContains(t, backendReply.Raw, code)

	const query = `{ member(id: "ada") { awards { nodes { code } } } }`
	for _, scopes := range [][]string{{"READ_ONLY"}, {"SUPPORT"}, {"GROWTH"}, {"POINTS"}, {"SUPPORT", "GROWTH", "POINTS", "CHECK_INS", "HOST"}} {
		require.Equal(t, "FORBIDDEN", s.NewAPIKeyClient(scopes...).Execute(query).Code(), scopes)
	}
	require.Equal(t, "FORBIDDEN", s.NewAPIKeyClient("SUPPORT", "GROWTH").Execute(`{ exportPersonalData(input: {memberId: "ada"}) { __typename } }`).Code())
	require.Contains(t, s.queryCodes("ada"), code)
	require.Contains(t, s.admin.MustExecute(query).Raw, code)
	s.WaitUntilIdle()
	require.NotContains(t, s.admin.MustExecute(`{ auditLog { nodes { arguments } } member(id: "ada") { inbox { messages { nodes { title body } } } } }`).Raw, code)
}

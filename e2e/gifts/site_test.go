// Package gifts_test tests gifts, prizes of codes, awards and their hand-over.
package gifts_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/e2e/fixture"
)

// site is a sandbox on 2030-01-01 in which a sign-in pays 10 points and no reward.
type site struct {
	*fixture.Server
	t     *testing.T
	admin *fixture.Client
}

func startSite(t *testing.T) *site {
	t.Parallel()
	server := fixture.StartServer(t)
	s := &site{Server: server, t: t, admin: server.NewAdminClient()}
	s.SetClock("2030-01-01T12:00:00Z")
	s.admin.MustMutate("updateRules", "", `streakRewards: [], fullMonthPoints: 0`)
	return s
}

// createPrize creates goods, or a prize of codes if any are given, and returns its id.
func (s *site) createPrize(name string, codes ...string) string {
	id := s.admin.MustMutatef("createPrize", "prize { id }", "name: %q", name).Get("prize.id").String()
	if codes != nil {
		s.admin.RequireSuccess(s.addCodes(id, codes...))
	}
	return id
}

func (s *site) addCodes(prizeID string, codes ...string) fixture.Reply {
	encoded, err := json.Marshal(codes)
	require.NoError(s.t, err)
	return s.admin.Mutatef("addPrizeCodes", "addedCount prize { remainingCodeCount }", "prizeId: %q, codes: %s", prizeID, encoded)
}

// rewardFirstSignIn makes each member's first sign-in of the month give the prize.
func (s *site) rewardFirstSignIn(prizeID string) {
	s.admin.MustMutatef("updateRules", "", `streakRewards: [{days: 1, gift: {prizeId: %q}}]`, prizeID)
}

// signIn returns the awards of the sign-in.
func (s *site) signIn(memberID string) gjson.Result {
	s.t.Helper()
	return s.NewMemberClient(memberID).MustMutate("signIn", "awards { id status code }", "").Get("awards")
}

// assertFields requires that `me { selection }`, queried as memberID, equals the JSON in expected.
func (s *site) assertFields(memberID, selection, expected string) {
	s.t.Helper()
	require.JSONEq(s.t, expected, s.NewMemberClient(memberID).MustExecute(`{ me { `+selection+` } }`).Get("me").Raw)
}

// queryCodes returns the status and the code of each award of memberID, newest first.
func (s *site) queryCodes(memberID string) string {
	return s.NewMemberClient(memberID).MustExecute(`{ me { awards { nodes { status code } } } }`).Get("me.awards.nodes.#.[status,code]").Raw
}

// queryStock returns the prize's remainingCodeCount and pendingAwardCount.
func (s *site) queryStock(prizeID string) string {
	return s.admin.MustExecute(fmt.Sprintf(`{ prize(id: %q) { remainingCodeCount pendingAwardCount } }`, prizeID)).Get("prize.@values").Raw
}

package access_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

// privateMarker is a substring of every private value of one winner.
const privateMarker = "confidential"

// Each role selects every field that it can access, from every root field and through every path.
func TestPrivateValuesDoNotLeakToOtherCallers(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t, "--member-rate-limit=0", "--address-rate-limit=0")
	const memberID = privateMarker + "-member"
	winner := server.NewMemberClient(memberID)
	winner.MustMutate("signIn", "", "")
	winner.MustMutatef("updateProfile", "", `displayName: "Ada", email: "%s@example.com"`, privateMarker)
	activity := createPublishedActivity(server, 1)
	activity.AddParticipants(vars{
		"ref": privateMarker + "-ref", "name": "Ada", "email": privateMarker + "@example.com", "memberId": memberID,
		"columns": vars{"name": "Salary", "value": privateMarker},
	})
	server.NewAdminClient().MustMutatef("updateTier", "", "tierId: %q, quantity: 3", activity.TierIDs[0])
	joinKey := activity.MustMutate("configureJoining", "activity { joining { key } }", "").Get("activity.joining.key").String()
	activity.RequestDraw(0, "count: 2")
	var claimToken string
	fixture.WaitUntil(t, "the member's claim token", func() bool {
		claimToken = winner.MustExecute(`{ me { wins { nodes { token } } } }`).Get("me.wins.nodes.0.token").String()
		return claimToken != ""
	})
	winner.MustMutatef("claimPrize", "", "token: %q, delivery: {address: %q}", claimToken, privateMarker)

	failurePattern := regexp.MustCompile(`.{0,200}(GRAPHQL_|INTERNAL_SERVER_ERROR|"RATE_LIMITED"|"UNAVAILABLE"|the limit is).{0,200}`)
	// findExposingFields returns the root fields whose replies to r contain privateMarker or claimToken.
	findExposingFields := func(r role) (fieldNames []string) {
		walker := newSchemaWalker(map[string]string{
			"key": activity.BoardKey, "boardKey": activity.BoardKey, "joinKey": joinKey, "deviceKey": "the sample device key of " + r.name, "name": "Ada",
		})
		for _, path := range walker.listFieldPaths(r) {
			if len(path) > 1 || !r.canAccess(path[0]) {
				continue
			}
			var reply string
			for _, selection := range walker.buildFullSelections(r, path[0], nil, 0) {
				reply += walker.executeDocument(r.client, walker.operationTypes[path[0]]+" { "+selection+" }").Raw
			}
			require.Empty(t, failurePattern.FindString(reply), "%s as %s", path[0].Name, r.name)
			if strings.Contains(reply, privateMarker) || strings.Contains(reply, claimToken) {
				fieldNames = append(fieldNames, path[0].Name)
			}
		}
		return fieldNames
	}

	require.Contains(t, findExposingFields(role{"the winner", "member", winner, false}), "me")
	for _, r := range []role{
		{"anonymous", "", server.NewClient(""), false}, {"another member", "member", server.NewMemberClient("bo"), false},
		{"a POINTS key", "points", server.NewAPIKeyClient("POINTS"), false}, {"a HOST key", "host", server.NewAPIKeyClient("HOST"), false},
		{"a CHECK_INS key", "checkIns", server.NewAPIKeyClient("CHECK_INS"), false},
	} {
		require.Empty(t, findExposingFields(r), r.name)
	}
}

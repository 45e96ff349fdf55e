package access_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

func TestLeaderboardMasksANameFromATokenUntilTheMemberSavesIt(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t, profileClaimFlags...)
	publicNameServer := server.StartInstance("--jwt-name-public")
	requirePublicName := func(instance *fixture.Server, expected string) {
		t.Helper()
		const query = `{ me { leaderboardName } leaderboard(by: STREAK) { me { displayName } entries { nodes { displayName } } } }`
		require.Equal(t, expected, instance.NewMemberClient("bo").MustExecute(query).Get("leaderboard.entries.nodes.0.displayName").Raw)
		require.Equal(t, "["+expected+","+expected+"]", instance.NewMemberClient("ada").MustExecute(query).Get("[me.leaderboardName,leaderboard.me.displayName]").Raw)
	}
	ada := server.NewMemberClient("ada")
	ada.MustMutate("signIn", "", "")
	for issuedAt, test := range []struct{ claimedName, expectedByDefault, expectedIfPublic string }{
		{"ada@example.com", `null`, `null`},
		{"+1 (202) 555-0100", `null`, `null`},
		{"王小明", `"王*明"`, `"王小明"`},
		{"Ada King", `"A*** K***"`, `"Ada King"`},
	} {
		newClaimsClient(t, server, newProfileClaims(issuedAt+1, test.claimedName, "")).MustExecute(`{ me { displayName } }`)
		requirePublicName(server, test.expectedByDefault)
		requirePublicName(publicNameServer, test.expectedIfPublic)
	}
	for savedName, expected := range map[string]string{"Ada King": `"Ada King"`, "@ada": `"@ada"`, "": `null`} {
		ada.MustMutatef("updateProfile", "", `displayName: %q`, savedName)
		requirePublicName(server, expected)
	}
}

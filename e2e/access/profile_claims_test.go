package access_test

import (
	"maps"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

var profileClaimFlags = []string{
	"--jwt-name-claim=user.name", "--jwt-email-claim=email", "--jwt-phone-claim=phone_number", "--jwt-language-claim=https://example.com/locale",
}

// newClaimsClient returns a client of member ada, whose token has claims.
func newClaimsClient(t *testing.T, server *fixture.Server, claims vars) *fixture.Client {
	allClaims := jwt.MapClaims{"sub": "ada", "exp": time.Now().Add(time.Hour).Unix()}
	maps.Copy(allClaims, claims)
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, allClaims).SignedString([]byte(fixture.Secret))
	require.NoError(t, err)
	return server.NewClient(token)
}

func newProfileClaims(issuedAt int, name, email string) vars {
	return vars{"iat": issuedAt, "user": vars{"name": name}, "email": email, "phone_number": "+12025550100", "https://example.com/locale": "zh-CN"}
}

func requireStoredProfile(t *testing.T, server *fixture.Server, expected string) {
	t.Helper()
	require.JSONEq(t, expected, server.NewAdminClient().MustExecute(`{ member(id: "ada") { displayName email phone language } }`).Get("member.@values").Raw)
}

func TestProfileFollowsClaimsUntilTheMemberEditsIt(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t, profileClaimFlags...)
	const nameQuery = `{ me { displayName } }`
	first := newClaimsClient(t, server, newProfileClaims(1, "Ada", "ada@example.com"))
	first.MustMutate("signIn", "", "")
	requireStoredProfile(t, server, `["Ada", "ada@example.com", "+12025550100", "zh-CN"]`)

	second := newClaimsClient(t, server, newProfileClaims(2, "Ada King", "king@example.com"))
	require.Equal(t, "Ada King", second.MustExecute(nameQuery).Get("me.displayName").String())
	unusable := newClaimsClient(t, server, vars{"user": vars{"name": 7}, "email": "not an address", "phone_number": "+12025550199", "phone_number_verified": false})
	database := server.OpenDB()
	getRowVersion := func() (version string) {
		require.NoError(t, database.QueryRow(t.Context(), `SELECT xmin::text FROM member`).Scan(&version))
		return version
	}
	rowVersion := getRowVersion()
	for _, client := range []*fixture.Client{first, second, unusable} {
		client.MustExecute(nameQuery)
	}
	require.Equal(t, rowVersion, getRowVersion(), "older, unchanged and unusable claims must not cause a write")
	requireStoredProfile(t, server, `["Ada King", "king@example.com", "+12025550100", "zh-CN"]`)

	second.MustMutate("updateProfile", "", `displayName: "Countess", phone: ""`)
	newClaimsClient(t, server, newProfileClaims(3, "Ada Lovelace", "lovelace@example.com")).MustMutate("setTimeZone", "", `timeZone: "Etc/UTC"`)
	requireStoredProfile(t, server, `["Countess", "lovelace@example.com", null, "zh-CN"]`)
}

func TestClaimsAreCopiedOnlyForTheirOwnParticipatingMember(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	claims := newProfileClaims(1, "Ada", "ada@example.com")
	newClaimsClient(t, server, claims).MustMutate("signIn", "", "")
	requireStoredProfile(t, server, `[null, null, null, null]`)

	server = server.StartInstance(profileClaimFlags...)
	adminClaims := newProfileClaims(1, "Admin", "admin@example.com")
	adminClaims["sub"], adminClaims["luckyday_role"] = "admin", "admin"
	admin := newClaimsClient(t, server, adminClaims)
	admin.MustMutate("grantFreezes", "", `memberId: "ada", count: 1, idempotencyKey: "k"`)
	requireStoredProfile(t, server, `[null, null, null, null]`)

	admin.MustMutate("erasePersonalData", "", `memberId: "ada"`)
	openPage := newClaimsClient(t, server, claims)
	openPage.MustExecute(`{ me { id } }`)
	require.JSONEq(t, `{"member": null}`, admin.MustExecute(`{ member(id: "ada") { id } }`).Raw)
	openPage.MustMutate("setTimeZone", "", `timeZone: "Asia/Tokyo"`)
	openPage.MustExecute(`{ me { id } }`)
	requireStoredProfile(t, server, `[null, null, null, null]`)
}

func TestMemberJoinsADrawUnderTheClaimedName(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t, profileClaimFlags...)
	joinKey := createPublishedActivity(server, 1).MustMutate("configureJoining", "activity { joining { key } }", "mode: OPEN_LIST").Get("activity.joining.key")

	joined := newClaimsClient(t, server, newProfileClaims(1, "Ada", "ada@example.com")).
		MustMutatef("joinActivity", "entry { name }", `joinKey: %q, deviceKey: "the sample device key of the member"`, joinKey)

	require.Equal(t, "Ada", joined.Get("entry.name").String())
	requireStoredProfile(t, server, `["Ada", "ada@example.com", "+12025550100", "zh-CN"]`)
}

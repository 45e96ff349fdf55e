package operations_test

import (
	"net/http"
	"os"
	"os/exec"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
	"luckyday/internal/testutil/pgtest"
)

// With LUCKYDAY_BINARY set, this test is also the smoke test of an installed binary.
func TestDemoLinksAllowSignInAndDraw(t *testing.T) {
	t.Parallel()
	databaseURL, tempDir := pgtest.CreateEmptyDatabase(t), t.TempDir()
	command := exec.Command(fixture.GetBinaryPath(t), "demo", "--listen=127.0.0.1:0")
	command.Dir = tempDir
	command.Env = append(os.Environ(), "TMPDIR="+tempDir, "TZ=Pacific/Honolulu", "LUCKYDAY_DATABASE_URL="+databaseURL, "LUCKYDAY_JWT_SECRET="+fixture.Secret)
	siteMail := fixture.StartMailServer(t)
	command.Env = append(command.Env, "LUCKYDAY_SMTP_URL=smtp+plain://"+siteMail.Addr, "LUCKYDAY_MAIL_FROM=site@example.com")
	demo := fixture.StartCommand(t, command)
	fixture.WaitUntil(t, "the links", func() bool { return strings.Contains(demo.Output(), "Ctrl-C") })

	lastPathSegments, tokens := map[string]string{}, map[string]string{}
	for _, link := range regexp.MustCompile(`(?m)^  (\w+ ?\w+) +(http[^#\s]+)(?:#token=(\S+))?$`).FindAllStringSubmatch(demo.Output(), -1) {
		require.Equal(t, http.StatusOK, getStatusCode(t, link[2]), link[1])
		lastPathSegments[link[1]], tokens[link[1]] = path.Base(link[2]), link[3]
	}
	require.Len(t, lastPathSegments, 11)

	admin := demo.NewClient(tokens["Console"])
	for _, connection := range []string{"members(suspendedOnly: true)", "people", "shopOrders", "handOvers(status: CLAIMED)"} {
		require.NotEmpty(t, admin.MustExecute(`{ list: `+connection+` { nodes { __typename } } }`).Get("list.nodes").Array(), connection)
	}
	require.Equal(t, http.StatusOK, getStatusCode(t, admin.MustExecute(`{ site { branding { logo { url } } } }`).Get("site.branding.logo.url").String()))
	fixture.WaitUntil(t, "a webhook delivery", func() bool {
		return strings.Contains(admin.MustExecute(`{ webhooks { deliveries { nodes { state } } } }`).Raw, "SENT")
	})
	fixture.WaitUntil(t, "an email to bounce", func() bool {
		return strings.Contains(admin.MustExecute(`{ deadLetters { nodes { kind } } }`).Raw, "win.email")
	})
	require.Len(t, admin.MustExecute(`{ deadLetters { nodes { kind } } }`).Get("deadLetters.nodes").Array(), 1)
	require.Empty(t, siteMail.ListItems(), "the demo must ignore LUCKYDAY_SMTP_URL")

	signedIn := demo.NewClient(tokens["Sign in"]).MustMutate("signIn", "gifts { id } member { timeZone streak { current } }", "")
	require.Equal(t, "Pacific/Honolulu", signedIn.Get("member.timeZone").String())
	require.EqualValues(t, 3, signedIn.Get("member.streak.current").Int())
	require.Len(t, signedIn.Get("gifts").Array(), 1)

	anonymous := demo.NewClient("")
	linkTargets := anonymous.MustExecute(`query($join: String!, $claim: String!) { invitation(joinKey: $join) { open } claim(token: $claim) { status } }`,
		fixture.Vars{"join": lastPathSegments["Join"], "claim": lastPathSegments["Claim"]})
	require.JSONEq(t, `{"invitation": {"open": true}, "claim": {"status": "UNCLAIMED"}}`, linkTargets.Raw)
	board := anonymous.Subscribe(`subscription($key: String!) { drawResults(boardKey: $key) { draw { winners { name } } board { tiers { id } } } }`,
		fixture.Vars{"key": lastPathSegments["Board"]})
	demo.NewClient(tokens["Draw"]).MustExecute(`mutation($tier: ID!) { drawPrize(input: {tierId: $tier, idempotencyKey: "mine"}) { userErrors { code } } }`,
		fixture.Vars{"tier": board.ReadData().Get("drawResults.board.tiers.0.id").String()})
	winner := ""
	for winner == "" {
		winner = board.ReadData().Get("drawResults.draw.winners.0.name").String()
	}
	require.Contains(t, winner, "Sample ")

	require.Equal(t, "UNAUTHENTICATED", demo.NewAdminClient().Execute(`{ members { totalCount } }`).Code(), "the demo must ignore LUCKYDAY_JWT_SECRET")
	demo.Stop()
	remainingFiles, err := os.ReadDir(tempDir)
	require.NoError(t, err)
	require.Empty(t, remainingFiles)
	require.ErrorContains(t, runCLI(t, "doctor", "--database-url="+databaseURL), "holds no Luckyday site")
}

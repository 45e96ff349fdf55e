package site_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
	"luckyday/internal/testutil/pgtest"
	"luckyday/internal/testutil/servertest"
)

// markupName is a name that would break HTML, a script element or a mail header if it were not escaped.
const markupName = `</script><b>"茶", & Co`

func queryBranding(server *fixture.Server) string {
	return server.NewClient("").MustExecute(`{ site { branding { name color logo { id } } } }`).Get("site.branding").Raw
}

func TestUpdateBranding(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	admin := server.NewAdminClient()
	const defaultBranding = `{"name": null, "color": null, "logo": null}`
	require.JSONEq(t, defaultBranding, queryBranding(server))

	logoID := uploadPicture(t, admin).Get("id").String()
	admin.MustMutatef("updateBranding", "", `name: " Coffee\r\nClub ", logoId: %q`, logoID)
	palette := admin.MustMutate("updateBranding", "branding { palette { header headerText lightAccent darkAccent } }", `color: "#FD0"`).Get("branding.palette")
	expected := `{"name": "Coffee Club", "color": "#ffdd00", "logo": {"id": "` + logoID + `"}}`
	require.JSONEq(t, expected, queryBranding(server), "an omitted field keeps its value")
	require.Equal(t, "#000000", palette.Get("headerText").String())
	require.JSONEq(t, `{"valid": `+palette.Raw+`, "invalid": null}`, admin.MustExecute(
		`{ valid: previewPalette(color: "#fd0") { header headerText lightAccent darkAccent } invalid: previewPalette(color: "red") { header } }`).Raw)

	for input, expectedError := range map[string]string{
		`name: " "`: "name: INVALID_INPUT", `name: "` + strings.Repeat("茶", 61) + `"`: "name: INVALID_INPUT",
		`name: "Tea", color: "red"`: "color: INVALID_INPUT", `logoId: "1"`: "logoId: NOT_FOUND",
	} {
		field, code, _ := strings.Cut(expectedError, " ")
		require.True(t, strings.HasPrefix(admin.RequireUserError(admin.Mutate("updateBranding", "", input), code), field), input)
	}
	require.JSONEq(t, expected, queryBranding(server), "a rejected update changes nothing")
	require.NotEmpty(t, admin.MustExecute(`{ auditLog(mutation: "updateBranding") { nodes { actor } } }`).Get("auditLog.nodes").Array())

	admin.MustMutate("updateBranding", "", `name: null, logoId: null, color: null`)
	require.JSONEq(t, defaultBranding, queryBranding(server))
}

func TestPagesContainTheBranding(t *testing.T) {
	t.Parallel()
	databaseURL, err := url.Parse(pgtest.CreateMigratedDatabase(t))
	require.NoError(t, err)
	writer := fixture.StartServer(t, "--database-url="+databaseURL.String())
	proxy := servertest.StartProxy(t, databaseURL.Host)
	databaseURL.Host = proxy.Addr
	reader := writer.StartInstance("--database-url=" + databaseURL.String())
	require.Contains(t, mustDownload(t, reader.URL+"/me"), `<link rel="icon" href="/icon.svg" />`)

	admin := writer.NewAdminClient()
	logo := uploadPicture(t, admin)
	admin.MustMutatef("updateBranding", "", `name: %q, logoId: %q, color: "#5b34d6"`, markupName, logo.Get("id"))
	for _, path := range []string{"/me", "/join/key", "/claim/token"} {
		page := mustDownload(t, reader.URL+path)
		require.Contains(t, page, "<title>&lt;/script&gt;&lt;b&gt;&#34;茶&#34;, &amp; Co</title>")
		require.NotContains(t, page, "<b>")
		require.Contains(t, page, `<link rel="icon" href="`+logo.Get("path").String()+`" />`)
		require.NotContains(t, page, "icon.svg")
		require.Contains(t, page, "--luckyday-accent: #5b34d6;")
	}
	require.NotContains(t, mustDownload(t, reader.URL+"/admin"), "茶")

	proxy.Disconnect()
	defer proxy.Resume()
	require.Contains(t, mustDownload(t, reader.URL+"/me"), "茶", "the cached branding is served during a database outage")
}

func TestMailCarriesTheBranding(t *testing.T) {
	t.Parallel()
	const publicURL = "https://example.com/rewards"
	for mailFrom, expectedSenderName := range map[string]string{"prizes@example.com": markupName, "Prize desk <prizes@example.com>": "Prize desk"} {
		t.Run(mailFrom, func(t *testing.T) {
			t.Parallel()
			mailServer := fixture.StartMailServer(t)
			server := fixture.StartServer(t, append(fixture.GetMailFlags(mailServer.Addr), "--mail-from="+mailFrom, "--public-url="+publicURL, "--sandbox=false")...)
			admin := server.NewAdminClient()
			drawWinner := func() {
				admin.CreateActivity(fixture.ActivityOptions{Seats: []int{1}}).
					AddParticipants(fixture.Vars{"ref": "1", "name": "<i>Ada", "email": "ada@example.com"}).Publish().Draw(0, "")
			}
			drawWinner()
			require.Contains(t, mailServer.WaitForItems(t, 1)[0].Header.Get("Content-Type"), "text/plain", "mail without branding has no HTML")

			logo := uploadPicture(t, admin)
			admin.MustMutatef("updateBranding", "", `name: %q, logoId: %q, color: "#fd0"`, markupName, logo.Get("id"))
			drawWinner()
			email := mailServer.WaitForItems(t, 2)[1]
			senders, err := email.Header.AddressList("From")
			require.NoError(t, err)
			require.Len(t, senders, 1)
			require.Equal(t, []string{expectedSenderName, "prizes@example.com"}, []string{senders[0].Name, senders[0].Address})

			text, html, _ := strings.Cut(email.Body, "Content-Type: text/html")
			require.Contains(t, text, "Congratulations, <i>Ada!")
			require.Contains(t, text, markupName)
			for _, expected := range []string{
				"Congratulations, &lt;i&gt;Ada!<br>", "&lt;/script&gt;&lt;b&gt;&#34;茶&#34;, &amp; Co", "background: #ffdd00; color: #000000;",
				`<img src="` + logo.Get("url").String() + `"`, `<a href="` + publicURL + "/claim/",
			} {
				require.Contains(t, html, expected)
			}
		})
	}
}

package site_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

func TestPublicURLWithPath(t *testing.T) {
	t.Parallel()
	const publicOrigin, basePath = "https://example.com", "/club/rewards"
	server := fixture.StartServer(t, "--public-url="+publicOrigin+basePath+"/")
	require.Contains(t, server.Output(), publicOrigin+basePath+"/admin\n")

	t.Run("routes answer with and without the prefix", func(t *testing.T) {
		referencePattern := regexp.MustCompile(`(?:src|href)="([^"]*)"`)
		client := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
		getLocation := func(path string) string {
			response, err := client.Get(server.URL + path)
			require.NoError(t, err)
			defer response.Body.Close()
			return response.Header.Get("Location")
		}
		require.Equal(t, basePath+"/", getLocation(basePath))
		require.Equal(t, basePath+"/me", getLocation(basePath+"//me"))
		for _, prefix := range []string{"", basePath} {
			require.Equal(t, basePath+"/admin", getLocation(prefix+"/"))
			for _, path := range []string{"/healthz", "/readyz", "/graphql?query={site{now}}"} {
				mustDownload(t, server.URL+prefix+path)
			}
			for _, path := range []string{"/admin", "/admin/activities/1/tiers", "/board/key", "/claim/token", "/join/key", "/me", "/playground", "/remote/1", "/verify"} {
				page := mustDownload(t, server.URL+prefix+path)
				require.Contains(t, page, `{"basePath":"`+basePath+`"}`, path)
				references := referencePattern.FindAllStringSubmatch(page, -1)
				for _, reference := range references {
					require.True(t, strings.HasPrefix(reference[1], basePath+"/"), reference[1])
				}
				mustDownload(t, server.URL+references[0][1])
				mustDownload(t, server.URL+references[1][1])
			}
		}
	})

	t.Run("every link and path in the API has the prefix", func(t *testing.T) {
		admin := fixture.NewClient(t, server.URL+basePath, server.NewAdminClient().Token)
		activity := admin.CreateActivity(fixture.ActivityOptions{Seats: []int{1}}).AddParticipants(fixture.Vars{"ref": "7", "name": "Ada"})
		activity.MustMutate("updateActivity", "", fmt.Sprintf("logoId: %q", uploadPicture(t, admin).Get("id")))
		activity.MustMutate("updateShow", "", "look: WALL")
		upload := func(mutation, fileField, fileName string, content []byte) {
			admin.RequireSuccess(admin.Upload(fmt.Sprintf(`mutation($file: Upload!) { %s(input: {activityId: %q, %s}) { userErrors { message } } }`,
				mutation, activity.ID, fileField), nil, fileName, content))
		}
		upload("uploadPhotos", "files: [$file]", "7.png", encodePNG(t))
		upload("setMusic", "file: $file", "waltz.mp3", []byte("ID3"))
		drawID := activity.Publish().Draw(0, "").Get("id").String()

		board := admin.MustExecute(`query($key: String!) { board(key: $key) {
			receiptUrl logo { url path } show { music { path } } wall { photoPaths } winners { nodes { photoPath } } } }`, fixture.Vars{"key": activity.BoardKey}).Get("board")
		paths := fixture.GetStrings(board, "[logo.path,show.music.path,wall.photoPaths.0,winners.nodes.0.photoPath]")
		require.Len(t, paths, 4)
		for _, url := range append(fixture.GetStrings(board, "[receiptUrl,logo.url]"), activity.Query("boardUrl").Get("boardUrl").String(),
			activity.QueryDraw(drawID, "winners { claim { url } }").Get("winners.0.claim.url").String()) {
			paths = append(paths, strings.TrimPrefix(url, publicOrigin))
		}
		for _, path := range paths {
			require.True(t, strings.HasPrefix(path, basePath+"/"), path)
			mustDownload(t, server.URL+path)
		}
	})

	t.Run("the origin check ignores the path", func(t *testing.T) {
		for origin, expectedStatus := range map[string]int{
			publicOrigin: http.StatusSwitchingProtocols, publicOrigin + "/club": http.StatusForbidden, "http://example.com": http.StatusForbidden,
		} {
			socket, response, _ := websocket.Dial(t.Context(), server.URL+basePath+"/graphql", &websocket.DialOptions{ //nolint:bodyclose // The library closes it.
				HTTPHeader: http.Header{"Origin": {origin}}, Subprotocols: []string{"graphql-transport-ws"},
			})
			if socket != nil {
				_ = socket.CloseNow()
			}
			require.Equal(t, expectedStatus, response.StatusCode, origin)
		}
	})
}

//go:build unix

package deployment_test

import (
	"bufio"
	"context"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/e2e/fixture"
	"luckyday/internal/testutil/servertest"
)

// startNginx runs serverConfig, which is from the manual, in front of upstreamURL. It returns nginx's
// origin, and a client that trusts its certificate.
func startNginx(t *testing.T, serverConfig, upstreamURL string) (origin string, client *http.Client) {
	t.Helper()
	program, dir := servertest.FindProgram(t, "nginx"), t.TempDir()
	writeFile := func(name string, content []byte) string {
		path := filepath.Join(dir, name)
		require.NoError(t, os.WriteFile(path, content, 0o600))
		return path
	}
	certificateSource := httptest.NewTLSServer(nil)
	defer certificateSource.Close()
	key, err := x509.MarshalPKCS8PrivateKey(certificateSource.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	address := fmt.Sprint("127.0.0.1:", servertest.FindFreePort(t))
	site := strings.NewReplacer(
		"listen 443", "listen "+address,
		"127.0.0.1:8080", parseURL(t, upstreamURL).Host,
		"/etc/ssl/lucky/fullchain.pem", writeFile("certificate.pem", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificateSource.Certificate().Raw})),
		"/etc/ssl/lucky/privkey.pem", writeFile("key.pem", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})),
	).Replace(serverConfig)
	configPath := writeFile("nginx.conf", fmt.Appendf(nil, `daemon off; master_process off; pid nginx.pid; events {}
		http {
			access_log off;
			client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
			%s
		}`, site))
	servertest.StartDaemon(t, exec.Command(program, "-p", dir, "-c", configPath, "-e", "stderr"), address)
	return "https://" + address, certificateSource.Client()
}

func TestDocumentedNginxConfiguration(t *testing.T) {
	t.Parallel()
	serverConfig := readDocumentedBlock(t, "operations.md", "nginx")
	subpathConfig := regexp.MustCompile(`(?s)location / \{.*?\}`).ReplaceAllLiteralString(serverConfig, readDocumentedBlock(t, "subpath.md", "nginx"))
	for name, testCase := range map[string]struct{ serverConfig, basePath string }{
		"at the root":     {serverConfig, ""},
		"prefix kept":     {subpathConfig, "/rewards"},
		"prefix stripped": {strings.Replace(subpathConfig, "http://luckyday;", "http://luckyday/;", 1), "/rewards"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			checkNginxConfiguration(t, testCase.serverConfig, testCase.basePath)
		})
	}
}

func checkNginxConfiguration(t *testing.T, serverConfig, basePath string) {
	ctx, cancel := context.WithTimeout(t.Context(), fixture.WaitTimeout)
	defer cancel()
	server := fixture.StartServer(t, "--trusted-proxies=127.0.0.1", "--public-url=https://example.com"+basePath)
	activity := createPublishedActivity(server)
	origin, client := startNginx(t, serverConfig, server.URL)
	download := func(path string) (finalPath string, body []byte) {
		response, err := client.Get(origin + path)
		require.NoError(t, err)
		defer response.Body.Close()
		require.Equal(t, http.StatusOK, response.StatusCode, path)
		body, err = io.ReadAll(response.Body)
		require.NoError(t, err)
		return response.Request.URL.Path, body
	}
	consolePath, consolePage := download(basePath)
	require.Equal(t, basePath+"/admin", consolePath)
	download(string(regexp.MustCompile(`src="(.*?)"`).FindSubmatch(consolePage)[1]))

	post := func(body, accept string) *http.Response {
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, origin+basePath+"/graphql", strings.NewReader(body))
		require.NoError(t, err)
		request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {accept}, "Authorization": {"Bearer " + server.NewAdminClient().Token}}
		response, err := client.Do(request)
		require.NoError(t, err)
		require.Equal(t, http.StatusOK, response.StatusCode)
		return response
	}

	// nginx's default limit is 1 MiB.
	require.NoError(t, post(`{"query": "{ site { now } }"`+strings.Repeat(" ", 2<<20)+`}`, "application/json").Body.Close())

	query := fmt.Sprintf(`subscription { drawResults(boardKey: %q) { board { lastDraw { id } } } }`, activity.BoardKey)
	stream := post(fmt.Sprintf(`{"query": %q}`, query), "text/event-stream")
	defer stream.Body.Close()
	lines := bufio.NewScanner(stream.Body)
	readStreamEvent := func() gjson.Result {
		for lines.Scan() {
			if data, ok := strings.CutPrefix(lines.Text(), "data:"); ok {
				return gjson.Parse(data)
			}
		}
		require.FailNow(t, "the event stream ended", "%v", lines.Err())
		return gjson.Result{}
	}

	// A browser sends Origin, which must match the forwarded Host.
	socket, _, err := websocket.Dial(ctx, origin+basePath+"/graphql", &websocket.DialOptions{ //nolint:bodyclose // The library closes it.
		HTTPClient: client, HTTPHeader: http.Header{"Origin": {origin}}, Subprotocols: []string{"graphql-transport-ws"},
	})
	require.NoError(t, err)
	defer func() { _ = socket.CloseNow() }()
	readSocketEvent := func() gjson.Result {
		_, message, err := socket.Read(ctx)
		require.NoError(t, err)
		return gjson.GetBytes(message, "payload")
	}
	require.NoError(t, wsjson.Write(ctx, socket, fixture.Vars{"type": "connection_init"}))
	readSocketEvent()
	require.NoError(t, wsjson.Write(ctx, socket, fixture.Vars{"type": "subscribe", "id": "1", "payload": fixture.Vars{"query": query}}))

	readers := []func() gjson.Result{readStreamEvent, readSocketEvent}
	for _, readEvent := range readers {
		snapshot := readEvent()
		require.True(t, snapshot.Get("data.*.board").Exists(), snapshot.Raw)
	}
	drawID := activity.Draw(0, "count: 1").Get("id").String()
	for _, readEvent := range readers {
		fixture.WaitUntil(t, "the draw's event", func() bool { return readEvent().Get("data.*.board.lastDraw.id").String() == drawID })
	}
}

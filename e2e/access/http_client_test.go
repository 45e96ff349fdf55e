package access_test

import (
	"bufio"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/e2e/fixture"
)

type vars = fixture.Vars

// httpResponse is an HTTP response whose body has been read into Reply.
type httpResponse struct {
	status int
	header http.Header
	fixture.Reply
}

// sendRequest sends a request with headers as alternating names and values. The response body is
// closed when the test ends.
func sendRequest(t testing.TB, method, url string, body io.Reader, headers ...string) *http.Response {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, body)
	require.NoError(t, err)
	request.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := (&http.Client{Timeout: fixture.WaitTimeout}).Do(request)
	require.NoError(t, err)
	t.Cleanup(func() { response.Body.Close() })
	return response
}

func fetchResponse(t testing.TB, method, url, body string, headers ...string) httpResponse {
	t.Helper()
	response := sendRequest(t, method, url, strings.NewReader(body), headers...) //nolint:bodyclose // sendRequest registers a cleanup.
	responseBody, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return httpResponse{response.StatusCode, response.Header, fixture.Reply{Result: gjson.Result{Type: gjson.JSON, Raw: string(responseBody)}}}
}

func postQuery(t testing.TB, server *fixture.Server, query string, headers ...string) httpResponse {
	t.Helper()
	return fetchResponse(t, http.MethodPost, server.URL+"/graphql", `{"query":`+strconv.Quote(query)+`}`, headers...)
}

// subscribeOverSSE starts query over server-sent events, and returns a function that reads the next
// event's name and data. The name is "" after the stream has ended.
func subscribeOverSSE(t testing.TB, server *fixture.Server, token, query string) func() (string, gjson.Result) {
	t.Helper()
	response := sendRequest(t, http.MethodPost, server.URL+"/graphql", strings.NewReader(`{"query":`+strconv.Quote(query)+`}`), //nolint:bodyclose // sendRequest registers a cleanup.
		"Accept", "text/event-stream", "Authorization", "Bearer "+token)
	require.Equal(t, http.StatusOK, response.StatusCode)
	lines := bufio.NewScanner(response.Body)
	return func() (string, gjson.Result) {
		for lines.Scan() {
			if name, ok := strings.CutPrefix(lines.Text(), "event: "); ok && lines.Scan() {
				return name, gjson.Parse(strings.TrimPrefix(lines.Text(), "data:"))
			}
		}
		require.NoError(t, lines.Err())
		return "", gjson.Result{}
	}
}

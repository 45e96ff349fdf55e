package access_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/e2e/fixture"
)

func TestCORSAllowsOnlyListedOrigins(t *testing.T) {
	t.Parallel()
	withoutCORS := fixture.StartServer(t)
	withCORS := withoutCORS.StartInstance("--cors-origins=https://app.example.com/,https://*.example.org")
	isOriginAllowed := func(server *fixture.Server, origin string) bool {
		preflight := fetchResponse(t, http.MethodOptions, server.URL+"/graphql", "",
			"Origin", origin, "Access-Control-Request-Method", "POST", "Access-Control-Request-Headers", "authorization,content-type")
		allowed := preflight.header.Get("Access-Control-Allow-Origin") == origin
		require.Equal(t, allowed, postQuery(t, server, callerQuery, "Origin", origin).header.Get("Access-Control-Allow-Origin") == origin)
		require.Equal(t, allowed, canUpgradeWebSocket(t, server, origin))
		return allowed
	}

	require.False(t, isOriginAllowed(withoutCORS, "https://app.example.com"))
	require.True(t, canUpgradeWebSocket(t, withoutCORS, withoutCORS.URL), "same-origin requests are always allowed")
	require.True(t, isOriginAllowed(withCORS, "https://app.example.com"))
	require.True(t, isOriginAllowed(withCORS, "https://shop.example.org"))
	for _, origin := range []string{"http://app.example.com", "https://app.example.com.example.net", "null"} {
		require.False(t, isOriginAllowed(withCORS, origin), origin)
	}
}

// canUpgradeWebSocket reports whether server accepts a handshake from origin. A transport error
// fails the test, so that it is not mistaken for a rejection.
func canUpgradeWebSocket(t *testing.T, server *fixture.Server, origin string) bool {
	t.Helper()
	conn, response, err := websocket.Dial(t.Context(), server.URL+"/graphql", &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {origin}}}) //nolint:bodyclose // The library closes it.
	require.NotNil(t, response, "no handshake response: %v", err)
	if err == nil {
		_ = conn.CloseNow()
	}
	return err == nil
}

func TestPersistedQueryIsCachedOnlyIfValid(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	sendQuery := func(query, hashedQuery string) httpResponse {
		return fetchResponse(t, http.MethodGet, server.URL+"/graphql?"+url.Values{
			"query":      {query},
			"extensions": {fmt.Sprintf(`{"persistedQuery":{"version":1,"sha256Hash":"%x"}}`, sha256.Sum256([]byte(hashedQuery)))},
		}.Encode(), "")
	}

	require.Equal(t, "PersistedQueryNotFound", sendQuery("", callerQuery).Get("errors.0.message").String())
	require.Equal(t, "BAD_USER_INPUT", sendQuery("{ __typename }", callerQuery).Code())
	require.Equal(t, "PERSISTED_QUERY_NOT_FOUND", sendQuery("", callerQuery).Code())
	require.Equal(t, "GRAPHQL_VALIDATION_FAILED", sendQuery("{ nothing }", "{ nothing }").Code())
	require.Equal(t, "PERSISTED_QUERY_NOT_FOUND", sendQuery("", "{ nothing }").Code())

	require.Equal(t, sendQuery(callerQuery, callerQuery).Raw, sendQuery("", callerQuery).Raw)
	require.True(t, sendQuery("", callerQuery).Get("data.caller").Exists())
	require.Equal(t, http.StatusMethodNotAllowed, sendQuery(setClockMutation, setClockMutation).status)
}

func TestInternalErrorIsMaskedAndLoggedWithRequestID(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t, "--log-format=json")
	_, err := server.OpenDB().Exec(t.Context(), `ALTER TABLE api_key RENAME TO renamed`)
	require.NoError(t, err)

	response := postQuery(t, server, `{ apiKeys { totalCount } }`, "Authorization", "Bearer "+server.NewAdminClient().Token, "X-Request-Id", "invalid id with spaces")

	requestID := response.header.Get("X-Request-Id")
	require.Regexp(t, `^\w+$`, requestID)
	require.JSONEq(t, `{"code":"INTERNAL_SERVER_ERROR","requestId":"`+requestID+`"}`, response.Get("errors.0.extensions").Raw)
	require.NotContains(t, response.Raw, "api_key")
	for line := range strings.Lines(server.Output()) {
		if gjson.Get(line, "request_id").String() == requestID {
			require.Contains(t, gjson.Get(line, "error").String(), "api_key")
			return
		}
	}
	t.Fatal("no log line has the response's request ID")
}

func TestMetricsRequireAdminOrMetricsToken(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	withMetricsToken := server.StartInstance("--metrics-token=metrics token")
	getStatus := func(server *fixture.Server, token string) int {
		return fetchResponse(t, http.MethodGet, server.URL+"/metrics", "", "Authorization", "Bearer "+token).status
	}

	for _, token := range []string{"", server.NewMemberClient("ada").Token, server.NewAPIKeyClient("HOST").Token, "metrics token"} {
		require.Equal(t, http.StatusUnauthorized, getStatus(server, token))
	}
	require.Equal(t, http.StatusOK, getStatus(server, server.NewAdminClient().Token))
	require.Equal(t, http.StatusOK, getStatus(withMetricsToken, "metrics token"))
	require.Equal(t, "UNAUTHENTICATED", withMetricsToken.NewClient("metrics token").Execute(callerQuery).Code())
}

func TestCachedQuerySharesNeitherCallerNorVariables(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	const memberQuery, conditionalQuery = `query($id: ID!) { member(id: $id) { id } }`, `query($all: Boolean!) { me { id today @include(if: $all) } }`
	for i := range 20 {
		id, includeToday := fmt.Sprint("member ", i), i%2 == 0
		server.NewMemberClient(id).MustMutate("signIn", "", "")
		require.Equal(t, id, server.NewAdminClient().MustExecute(memberQuery, fixture.Vars{"id": id}).Get("member.id").Str)
		require.Equal(t, "FORBIDDEN", server.NewMemberClient(id).Execute(memberQuery, fixture.Vars{"id": id}).Code())
		require.Equal(t, includeToday, server.NewMemberClient(id).MustExecute(conditionalQuery, fixture.Vars{"all": includeToday}).Get("me.today").Exists())
	}
}

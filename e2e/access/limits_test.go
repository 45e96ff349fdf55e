package access_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
	"luckyday/graph/engine"
	"luckyday/internal/testutil/servertest"
)

// repeatWithIndex repeats pattern count times, replacing %[1]d with the index and %[2]d with index+1.
func repeatWithIndex(count int, pattern string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(strings.NewReplacer("%[1]d", fmt.Sprint(i), "%[2]d", fmt.Sprint(i+1)).Replace(pattern) + " ")
	}
	return text.String()
}

// invalidOperation must be rejected with an error message that contains expectedMessage.
type invalidOperation struct {
	expectedMessage, query string
	variables              vars
}

var invalidOperationCodes = []string{"BAD_USER_INPUT", "GRAPHQL_PARSE_FAILED", "GRAPHQL_VALIDATION_FAILED"}

var invalidOperations = map[string]invalidOperation{
	"too many tokens":        {"token limit", `{ member(id: [` + strings.Repeat("1 ", engine.MaxTokens) + `]) { id } }`, nil},
	"too many fields":        {"fields and fragment spreads", `{` + strings.Repeat("__typename ", engine.MaxSelections+1) + `}`, nil},
	"too many operations":    {"operations and fragments", repeatWithIndex(engine.MaxDefinitions+1, `query q%[1]d { __typename }`), nil},
	"too deep":               {"depth", `{ __type(name: "Query") {` + strings.Repeat("ofType {", engine.MaxDepth) + `name` + strings.Repeat("}", engine.MaxDepth+2), nil},
	"too deep by fragments":  {"depth", `{ __type(name: "Query") { ...f0 } }` + repeatWithIndex(30, `fragment f%[1]d on __Type { ofType { ...f%[2]d } }`) + `fragment f30 on __Type { name }`, nil},
	"too deep a value":       {"depth", `{ member(id: ` + strings.Repeat("[", 5000) + strings.Repeat("]", 5000) + `) { id } }`, nil},
	"doubling fragments":     {"cost", `{ site { ...f0 } }` + repeatWithIndex(100, `fragment f%[1]d on Site { ...f%[2]d ...f%[2]d }`) + `fragment f100 on Site { now }`, nil},
	"a fragment cycle":       {"within itself", `{ site { ...f } } fragment f on Site { ...f }`, nil},
	"many aliases":           {"cost", `{` + repeatWithIndex(500, `a%[1]d: site { now }`) + `}`, nil},
	"nested pages":           {"cost", `{ members(first: 1000) { nodes { ledger(first: 1000) { nodes { id } } } } }`, nil},
	"pages by variable":      {"cost", `query($n: Int!) { members(first: $n) { nodes { ledger(first: $n) { nodes { id } } } } }`, vars{"n": 1000}},
	"nested default pages":   {"cost", `{ members { nodes {` + repeatWithIndex(20, `a%[1]d: ledger { nodes { id } }`) + `} } }`, nil},
	"costly introspection":   {"cost", `{` + repeatWithIndex(100, `a%[1]d: __schema { types { fields { args { name description } } } }`) + `}`, nil},
	"too large a page":       {"first", `{ members(first: 1001) { nodes { id } } }`, nil},
	"a negative page":        {"first", `{ members(first: -1) { nodes { id } } }`, nil},
	"a NUL in a variable":    {"NUL", `query($key: String!) { board(key: $key) { id } }`, vars{"key": "a\x00"}},
	"a NUL in a literal":     {"NUL", `{ board(key: "a\u0000") { id } }`, nil},
	"an invalid date":        {"2027-02-30", `{ signInCount(from: "2027-02-30", to: "2027-03-01") }`, nil},
	"an overflowing Int":     {"$n", `query($n: Int!) { members(first: $n) { totalCount } }`, vars{"n": 1 << 31}},
	"overflowing points":     {"9007199254740991", adjustPointsMutation, vars{"amount": 1 << 53, "key": "k"}},
	"an overflowing literal": {"out of range", `mutation { adjustPoints(input: {memberId: "a", amount: 99999999999999999999, reason: "r", idempotencyKey: "k"}) { userErrors { code } } }`, nil},
	"a lower-case enum":      {"ADMIN, POINTS, ", `mutation($i: CreateApiKeyInput!) { createApiKey(input: $i) { secret } }`, vars{"i": vars{"name": "n", "scopes": "host"}}},
	"a missing field":        {"$i.name", `mutation($i: CreateApiKeyInput!) { createApiKey(input: $i) { secret } }`, vars{"i": vars{"scopes": "HOST"}}},
	"a string for an Upload": {"Upload", `mutation { uploadPicture(input: {file: "a.png"}) { userErrors { code } } }`, nil},
	"aliased introspection":  {"cost", `{ __schema { types { fields {` + repeatWithIndex(1900, `a%[1]d: name`) + `} } } }`, nil},
}

// This test is not parallel, because it would starve the other tests of CPU time.
func TestInvalidOperationsAreRejectedOverHTTPAndWebSocket(t *testing.T) {
	admin := fixture.StartServer(t).NewAdminClient()
	for name, operation := range invalidOperations {
		t.Run(name, func(t *testing.T) {
			httpReply := admin.Execute(operation.query, operation.variables)
			require.Contains(t, invalidOperationCodes, httpReply.Code(), "%.300s", httpReply.Raw)
			require.Contains(t, httpReply.Get("errors.0.message").String(), operation.expectedMessage)

			socket := admin.Subscribe(operation.query, operation.variables)
			defer socket.Close()
			require.Contains(t, socket.ReadMessage().Get("payload").Raw, httpReply.Get("errors.0.message").Raw)
		})
	}
}

func TestLargeBodyRequiresAdmin(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	body := `{"query":"{ __typename }"}` + strings.Repeat(" ", engine.MaxRequestBytes)
	postBody := func(token string) httpResponse {
		return fetchResponse(t, http.MethodPost, server.URL+"/graphql", body, "Authorization", "Bearer "+token)
	}

	rejected := postBody(server.NewMemberClient("ada").Token)
	require.Equal(t, http.StatusRequestEntityTooLarge, rejected.status)
	require.Contains(t, rejected.Get("errors.0.message").String(), "256 KiB")
	require.Equal(t, http.StatusOK, postBody(server.NewAdminClient().Token).status)

	chunked := sendRequest(t, http.MethodPost, server.URL+"/graphql", io.MultiReader(strings.NewReader(body))) //nolint:bodyclose // sendRequest registers a cleanup.
	require.Equal(t, http.StatusRequestEntityTooLarge, chunked.StatusCode)
}

// sendUntilRateLimited calls send, which returns an error code, until the code is RATE_LIMITED. The
// number of calls varies because a rate limit window may end between them.
func sendUntilRateLimited(t *testing.T, send func() string) {
	t.Helper()
	for range 5000 {
		if send() == "RATE_LIMITED" {
			return
		}
	}
	t.Fatal("no request was rate limited")
}

func TestRateLimitsArePerCaller(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t, "--member-rate-limit=5", "--address-rate-limit=5", "--trusted-proxies=127.0.0.1")
	ada := server.NewMemberClient("ada")

	var lastResponse httpResponse
	sendUntilRateLimited(t, func() string {
		lastResponse = postQuery(t, server, callerQuery, "Authorization", "Bearer "+ada.Token)
		return lastResponse.Code()
	})
	require.Equal(t, http.StatusTooManyRequests, lastResponse.status)
	require.Equal(t, lastResponse.Get("errors.0.extensions.retryAfterSeconds").String(), lastResponse.header.Get("Retry-After"))
	server.NewMemberClient("bo").MustExecute(callerQuery)

	socket := connectSocket(t, server, server.NewMemberClient("cy").Token)
	sendUntilRateLimited(t, func() string {
		message := socket.subscribe("1", callerQuery).readMessage()
		if message.Get("type").String() == "next" {
			socket.readMessage()
		}
		return message.Get("payload.0.extensions.code").String()
	})

	spoofedCount := 0
	sendUntilRateLimited(t, func() string {
		spoofedCount++
		return postQuery(t, server, callerQuery, "X-Forwarded-For", fmt.Sprintf("198.51.100.%d, 192.0.2.1", spoofedCount%250)).Code()
	})
	require.Less(t, spoofedCount, 250, "only the address that the trusted proxy appended identifies the caller")
	require.Empty(t, postQuery(t, server, callerQuery, "X-Forwarded-For", "192.0.2.2").Code())

	backend := server.NewAPIKeyClient("POINTS")
	for range 20 {
		backend.MustExecute(callerQuery)
		server.NewAdminClient().MustExecute(callerQuery)
	}
}

func TestMemberBurstSucceedsWhileRedisIsStalled(t *testing.T) {
	t.Parallel()
	proxy := servertest.StartProxy(t, fmt.Sprintf("127.0.0.1:%d", servertest.FindFreePort(t)))
	proxy.Pause()
	ada := fixture.StartServer(t, "--redis-url=redis://"+proxy.Addr).NewMemberClient("ada")
	for range 500 {
		ada.MustExecute(callerQuery)
	}
}

func TestLoadSheddingReservesCapacityForStaff(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t, "--max-operations=2", "--max-connections=1")
	siteLock := lockSiteRow(server)
	adminSocket := connectSocket(t, server, server.NewAdminClient().Token).subscribe("1", setClockMutation).subscribe("2", setClockMutation)
	server.WaitForRunningOperations(2)

	rejected := postQuery(t, server, callerQuery)
	require.Equal(t, "UNAVAILABLE", rejected.Code())
	require.Equal(t, http.StatusServiceUnavailable, rejected.status)
	require.False(t, canUpgradeWebSocket(t, server, server.URL))
	server.NewAdminClient().MustExecute(callerQuery)

	siteLock.Release()
	require.JSONEq(t, `[]`, adminSocket.readMessage().Get("payload.data.setClock.userErrors").Raw)
	server.NewClient("").MustExecute(callerQuery)
}

package access_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
	"luckyday/graph/engine"
	"luckyday/graph/socket"
)

func TestProtocolViolationClosesSocketWithItsCode(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	const initMessage = `{"type":"connection_init"}`
	subscribeMessage := `{"type":"subscribe","id":"a","payload":{"query":` + strconv.Quote(formatBoardSubscription(createPublishedActivity(server, 1), "seq")) + `}}`

	for name, test := range map[string]struct {
		messages     []string
		expectedCode int
	}{
		"not JSON":                         {[]string{`hello`}, 4400},
		"an unknown type":                  {[]string{initMessage, `{"type":"start"}`}, 4400},
		"a server-only message type":       {[]string{initMessage, `{"type":"next","id":"a","payload":{}}`}, 4400},
		"a non-object payload":             {[]string{`{"type":"connection_init","payload":[1]}`}, 4400},
		"subscribe with no id":             {[]string{initMessage, `{"type":"subscribe","payload":{"query":"{__typename}"}}`}, 4400},
		"subscribe with no query":          {[]string{initMessage, `{"type":"subscribe","id":"a","payload":{}}`}, 4400},
		"subscribe before connection_init": {[]string{subscribeMessage}, 4401},
		"an invalid token":                 {[]string{`{"type":"connection_init","payload":{"Authorization":"Bearer a.b.c"}}`}, 4403},
		"a duplicate id":                   {[]string{initMessage, subscribeMessage, subscribeMessage}, 4409},
		"a second connection_init":         {[]string{initMessage, initMessage}, 4429},
		"text that is not UTF-8":           {[]string{"{\"type\":\"\xff\"}"}, 1007},
		"a message over the limit":         {[]string{initMessage, strings.Repeat(" ", engine.MaxRequestBytes+1)}, 1009},
	} {
		t.Run(name, func(t *testing.T) {
			client := dialSocket(t, server)
			for _, message := range test.messages {
				client.writeMessage(message)
			}
			require.Equal(t, test.expectedCode, client.readCloseCode())
		})
	}

	t.Run("an unsupported subprotocol", func(t *testing.T) {
		conn, _, err := websocket.Dial(t.Context(), server.URL+"/graphql", &websocket.DialOptions{Subprotocols: []string{"graphql-ws"}}) //nolint:bodyclose // The handshake response has no body.
		require.NoError(t, err)
		require.Equal(t, 4406, rawSocket{t, conn}.readCloseCode())
	})
}

func TestSocketHandlesQueriesMutationsAndPings(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	client := connectSocket(t, server, server.NewMemberClient("ada").Token)

	client.writeMessage(`{"type":"pong"}`)
	client.writeMessage(`{"type":"complete","id":"never used"}`)
	client.writeMessage(`{"type":"ping","payload":{"n":1}}`)
	require.Equal(t, "pong", client.readMessage().Get("type").String())

	const id = `an "id" \ 名`
	require.Equal(t, int64(10), client.subscribe(id, `mutation { signIn { member { balance } } }`).readMessage().Get("payload.data.signIn.member.balance").Int())
	require.JSONEq(t, `{"id":"an \"id\" \\ 名","type":"complete"}`, client.readMessage().Raw)

	rejected := client.subscribe(id, `{ nothing }`).readMessage()
	require.Equal(t, "error", rejected.Get("type").String())
	require.Equal(t, "GRAPHQL_VALIDATION_FAILED", rejected.Get("payload.0.extensions.code").String())

	forbidden := client.subscribe(id, `{ apiKeys { totalCount } }`).readMessage()
	require.Equal(t, "FORBIDDEN", forbidden.Get("payload.errors.0.extensions.code").String(), "each operation is authorised")
}

func TestFragmentedMessageIsReassembled(t *testing.T) {
	t.Parallel()
	client := connectSocket(t, fixture.StartServer(t), "")

	fragments, err := client.conn.Writer(t.Context(), websocket.MessageText)
	require.NoError(t, err)
	for _, fragment := range []string{`{"type":`, strings.Repeat(" ", 40_000), `"ping"}`} {
		_, err = fragments.Write([]byte(fragment))
		require.NoError(t, err)
	}
	require.NoError(t, fragments.Close())

	require.Equal(t, "pong", client.readMessage().Get("type").String())
}

func TestCompleteEndsSubscriptionAndReleasesItsSlot(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	activity := createPublishedActivity(server, 1)
	client := connectSocket(t, server, "")
	for i := range socket.MaxOperations {
		client.subscribe(strconv.Itoa(i), formatBoardSubscription(activity, "seq")).readBoardEvent()
	}
	require.Equal(t, "RATE_LIMITED", client.subscribe("more", formatBoardSubscription(activity, "seq")).readMessage().Get("payload.0.extensions.code").String())

	for i := range socket.MaxOperations {
		client.writeMessage(`{"type":"complete","id":"` + strconv.Itoa(i) + `"}`)
	}
	require.JSONEq(t, `{"kind":"SNAPSHOT"}`, client.subscribe("0", formatBoardSubscription(activity, "kind")).readBoardEvent().Raw)
	require.Equal(t, 1.0, server.ReadMetric("luckyday_subscriptions"))
	activity.RequestDraw(0, "count: 1")
	require.JSONEq(t, `{"kind":"DRAW_COMPLETED"}`, client.readBoardEvent().Raw)

	require.NoError(t, client.conn.Close(websocket.StatusNormalClosure, ""))
	fixture.WaitUntil(t, "the socket's executions to stop", func() bool {
		return server.ReadMetric("luckyday_sockets")+server.ReadMetric("luckyday_subscriptions_distinct") == 0
	})
}

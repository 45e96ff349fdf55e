package access_test

import (
	"context"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/e2e/fixture"
)

// rawSocket is a WebSocket connection on which the test sends graphql-transport-ws messages directly.
type rawSocket struct {
	t    testing.TB
	conn *websocket.Conn
}

func dialSocket(t testing.TB, server *fixture.Server) rawSocket {
	t.Helper()
	conn, _, err := websocket.Dial(t.Context(), server.URL+"/graphql", &websocket.DialOptions{Subprotocols: []string{"graphql-transport-ws"}}) //nolint:bodyclose // The handshake response has no body.
	require.NoError(t, err)
	conn.SetReadLimit(-1)
	t.Cleanup(func() { _ = conn.CloseNow() })
	return rawSocket{t, conn}
}

// connectSocket dials, sends connection_init with token and waits for connection_ack.
func connectSocket(t testing.TB, server *fixture.Server, token string) rawSocket {
	t.Helper()
	s := dialSocket(t, server)
	s.writeMessage(`{"type":"connection_init","payload":{"authorization":"Bearer ` + token + `"}}`)
	require.Equal(t, "connection_ack", s.readMessage().Get("type").String())
	return s
}

func (s rawSocket) writeMessage(message string) {
	s.t.Helper()
	require.NoError(s.t, s.conn.Write(s.t.Context(), websocket.MessageText, []byte(message)))
}

func (s rawSocket) subscribe(id, query string) rawSocket {
	s.t.Helper()
	require.NoError(s.t, wsjson.Write(s.t.Context(), s.conn, vars{"type": "subscribe", "id": id, "payload": vars{"query": query}}))
	return s
}

func (s rawSocket) tryReadMessage() (gjson.Result, error) {
	ctx, cancel := context.WithTimeout(s.t.Context(), fixture.WaitTimeout)
	defer cancel()
	_, data, err := s.conn.Read(ctx)
	return gjson.ParseBytes(data), err
}

func (s rawSocket) readMessage() gjson.Result {
	s.t.Helper()
	message, err := s.tryReadMessage()
	require.NoError(s.t, err)
	return message
}

// readBoardEvent reads one result of drawResults.
func (s rawSocket) readBoardEvent() gjson.Result {
	s.t.Helper()
	message := s.readMessage()
	require.Equal(s.t, "next", message.Get("type").String(), message.Raw)
	return message.Get("payload.data.drawResults")
}

// readCloseCode discards messages until a read fails, and returns the close code, or -1 if there was
// no close frame.
func (s rawSocket) readCloseCode() int {
	for {
		if _, err := s.tryReadMessage(); err != nil {
			return int(websocket.CloseStatus(err))
		}
	}
}

package socket

import (
	"bytes"
	"encoding/json"
	"io"
	"log/slog"
	"net"
	"testing"
	"testing/synctest"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/gobwas/ws"
	"github.com/gobwas/ws/wsutil"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"pgregory.net/rapid"

	"luckyday/graph/engine"
)

// connectOverPipe returns a server and the client end of an in-memory connection to it. Under synctest, its
// timeouts use the fake clock.
func connectOverPipe(t *testing.T) (*Server, net.Conn) {
	schema := gqlparser.MustLoadSchema(&ast.Source{Input: "type Query { a: Int }"})
	server := NewServer(engine.New(engine.Config{
		Schema:  &graphql.ExecutableSchemaMock{SchemaFunc: func() *ast.Schema { return schema }},
		Log:     slog.New(slog.DiscardHandler),
		Metrics: prometheus.NewRegistry(),
	}), nil)
	client, accepted := net.Pipe()
	t.Cleanup(func() { client.Close() })
	server.startConnection(server.newConnection(accepted, "", ""))
	return server, client
}

func readFrame(t require.TestingT, conn io.Reader) ws.Frame {
	header, err := ws.ReadHeader(conn)
	require.NoError(t, err)
	payload := make([]byte, header.Length)
	_, err = io.ReadFull(conn, payload)
	require.NoError(t, err)
	return ws.Frame{Header: header, Payload: payload}
}

func requireCloseFrame(t *testing.T, expectedCode ws.StatusCode, f ws.Frame) {
	require.Equal(t, ws.OpClose, f.Header.OpCode)
	code, _ := ws.ParseCloseFrameData(f.Payload)
	require.Equal(t, expectedCode, code)
}

func TestConnectionClosesOnInitTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, client := connectOverPipe(t)
		requireCloseFrame(t, closeInitTimeout, readFrame(t, client))
	})
}

func TestConnectionStaysOpenUntilPingsGoUnanswered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, client := connectOverPipe(t)
		require.NoError(t, wsutil.WriteClientText(client, []byte(`{"type":"connection_init"}`)))
		readFrame(t, client)
		for range 10 {
			require.Equal(t, ws.OpPing, readFrame(t, client).Header.OpCode)
			require.NoError(t, wsutil.WriteClientMessage(client, ws.OpPong, []byte("here")))
		}

		readFrame(t, client)
		readFrame(t, client)
		requireCloseFrame(t, closeTryAgain, readFrame(t, client))
	})
}

func TestConnectionIsRemovedOnWriteTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server, client := connectOverPipe(t)
		require.NoError(t, wsutil.WriteClientText(client, []byte(`{"type":"connection_init"}`)))
		require.Equal(t, 1, server.CountConnections())

		time.Sleep(frameWriteTimeout + time.Second)

		require.Zero(t, server.CountConnections())
	})
}

// The small send buffer causes partial writes, which exercises both the direct and the queued path of
// frameWriter.
func TestWriterPreservesFrameContentAndOrder(t *testing.T) {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	client, err := net.Dial("tcp", listener.Addr().String())
	require.NoError(t, err)
	defer client.Close()
	accepted, err := listener.Accept()
	require.NoError(t, err)
	defer accepted.Close()
	require.NoError(t, accepted.(*net.TCPConn).SetWriteBuffer(100_000))
	var w frameWriter
	w.init(accepted, prometheus.NewCounter(prometheus.CounterOpts{}))

	rapid.Check(t, func(t *rapid.T) {
		sizeGenerator := rapid.SampledFrom([]int{0, 123, 124, 9_000, 60_000, 65_533, 65_534, 100_000})
		var bodies [][]byte
		for i, size := range rapid.SliceOfN(sizeGenerator, 1, 12).Draw(t, "sizes") {
			bodies = append(bodies, bytes.Repeat([]byte{byte('a' + i)}, size))
			w.sendFrame(frame{opCode: ws.OpText, prefix: []byte("<"), body: bodies[i], suffix: []byte(">")})
		}
		for _, body := range bodies {
			require.True(t, string(readFrame(t, client).Payload) == "<"+string(body)+">")
		}
	})
}

func FuzzParseMessage(f *testing.F) {
	for _, seed := range []string{`{"type":"subscribe","id":"1","payload":{"query":"{a}"}}`, `{"type":"ping","payload": null}`, `{"type":"complete"}`, `[]`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		msg, err := parseMessage(text)
		if err == nil && msg.Type == "subscribe" {
			require.NotEmpty(t, msg.ID)
			require.True(t, json.Valid(msg.Payload) && msg.Payload[0] == '{')
			require.True(t, json.Valid(append((&operation{id: msg.ID}).buildMessagePrefix(`"complete"`), '}')))
		}
	})
}

package servertest_test

import (
	"io"
	"net"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"luckyday/internal/testutil/servertest"
)

func TestProxyPausesDisconnectsAndResumes(t *testing.T) {
	t.Parallel()
	redis := servertest.StartRedis(t)
	proxy := servertest.StartProxy(t, redis.Addr)
	sendPing := func() net.Conn {
		conn, err := net.Dial("tcp", proxy.Addr)
		require.NoError(t, err)
		t.Cleanup(func() { conn.Close() })
		_, err = io.WriteString(conn, "PING\r\n")
		require.NoError(t, err)
		return conn
	}
	readPong := func(conn net.Conn, timeout time.Duration) error {
		require.NoError(t, conn.SetReadDeadline(time.Now().Add(timeout)))
		_, err := io.ReadFull(conn, make([]byte, len("+PONG\r\n")))
		return err
	}

	proxy.Pause()
	pausedConn := sendPing()
	require.ErrorIs(t, readPong(pausedConn, 100*time.Millisecond), os.ErrDeadlineExceeded)
	proxy.Resume()
	require.NoError(t, readPong(pausedConn, time.Minute))

	proxy.Disconnect()
	require.ErrorIs(t, readPong(pausedConn, time.Minute), io.EOF)
	proxy.Resume()
	redis.Restart()
	require.NoError(t, readPong(sendPing(), time.Minute))
}

package notification

import (
	"net"
	"net/textproto"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/wneessen/go-mail/smtp"
)

func TestSessionWaitsTenMinutesAfterFinalDot(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		clientConn, serverConn := net.Pipe()
		defer clientConn.Close()
		// A failed write or read here makes session.send fail.
		go func() {
			server := textproto.NewConn(serverConn)
			_ = server.PrintfLine("220 ready")
			for _, reply := range []string{"250 hello", "250 sender", "250 recipient", "354 data"} {
				_, _ = server.ReadLine()
				_ = server.PrintfLine("%s", reply)
			}
			_, _ = server.ReadDotBytes()
			time.Sleep(10*time.Minute - time.Second)
			_ = server.PrintfLine("250 accepted")
		}()
		client, err := smtp.NewClient(clientConn, "localhost")
		require.NoError(t, err)
		session := &smtpSession{conn: clientConn, client: client}
		require.NoError(t, session.send(t.Context(), smtpEnvelope{from: "a@example.com", to: "b@example.com", content: strings.NewReader("text")}))
	})
}

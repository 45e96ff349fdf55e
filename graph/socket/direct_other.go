//go:build !unix

package socket

import "net"

// directWriter writes nothing on platforms without a non-blocking write, so every frame is queued.
type directWriter struct{}

func (*directWriter) init(net.Conn)    {}
func (*directWriter) write([]byte) int { return 0 }

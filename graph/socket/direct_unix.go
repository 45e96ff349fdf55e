//go:build unix

package socket

import (
	"net"
	"syscall"
)

// directWriter performs non-blocking writes. Its state is in fields rather than in a per-call closure, so
// that a write does not allocate.
type directWriter struct {
	rawConn      syscall.RawConn
	writeFunc    func(fd uintptr) bool
	pending      []byte
	writtenBytes int
}

func (d *directWriter) init(conn net.Conn) {
	if tcp, ok := conn.(*net.TCPConn); ok {
		d.rawConn, _ = tcp.SyscallConn() // If rawConn is nil, every frame is queued.
	}
	d.writeFunc = func(fd uintptr) bool {
		d.writtenBytes, _ = syscall.Write(int(fd), d.pending)
		return true
	}
}

// write returns the number of bytes of p written. It returns 0 on error; the queued write then reports that
// error.
func (d *directWriter) write(p []byte) int {
	if d.rawConn == nil {
		return 0
	}
	d.pending, d.writtenBytes = p, 0
	_ = d.rawConn.Write(d.writeFunc)
	d.pending = nil
	return max(d.writtenBytes, 0)
}

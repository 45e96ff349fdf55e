package servertest

import (
	"net"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

type proxyState int

const (
	stateForwarding proxyState = iota
	statePaused
	stateDisconnected
)

// Proxy is a TCP proxy that injects network faults. Kafka redirects clients to its advertised address,
// so only their bootstrap connection passes through a Proxy.
type Proxy struct {
	// Addr is the host:port that the proxy listens on.
	Addr string

	targetAddr   string
	stateChanged *sync.Cond
	state        proxyState
	conns        map[net.Conn]bool
}

// StartProxy forwards connections to targetAddr, a host:port, until the test ends.
func StartProxy(t testing.TB, targetAddr string) *Proxy {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	p := &Proxy{Addr: listener.Addr().String(), targetAddr: targetAddr, stateChanged: sync.NewCond(&sync.Mutex{}), conns: map[net.Conn]bool{}}
	var goroutines sync.WaitGroup
	goroutines.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			goroutines.Go(func() { p.forwardConnection(client) })
		}
	})
	t.Cleanup(func() {
		listener.Close()
		p.Disconnect()
		goroutines.Wait()
	})
	return p
}

// Disconnect closes all current and future connections, which simulates a stopped server.
func (p *Proxy) Disconnect() { p.setState(stateDisconnected) }

// Pause keeps connections open but forwards no data, which simulates a hung server or a network partition.
func (p *Proxy) Pause() { p.setState(statePaused) }

// Resume resumes forwarding, starting with the data that was buffered during Pause.
func (p *Proxy) Resume() { p.setState(stateForwarding) }

func (p *Proxy) setState(state proxyState) {
	p.stateChanged.L.Lock()
	defer p.stateChanged.L.Unlock()
	p.state = state
	if state == stateDisconnected {
		for conn := range p.conns {
			conn.Close()
		}
	}
	p.stateChanged.Broadcast()
}

func (p *Proxy) forwardConnection(client net.Conn) {
	defer client.Close()
	server, err := net.Dial("tcp", p.targetAddr)
	if err != nil {
		return
	}
	defer server.Close()
	if !p.registerConnections(client, server) {
		return
	}
	defer p.unregisterConnections(client, server)
	var replies sync.WaitGroup
	replies.Go(func() { p.copyStream(client, server) })
	p.copyStream(server, client)
	replies.Wait()
}

func (p *Proxy) registerConnections(client, server net.Conn) bool {
	p.stateChanged.L.Lock()
	defer p.stateChanged.L.Unlock()
	if p.state == stateDisconnected {
		return false
	}
	p.conns[client], p.conns[server] = true, true
	return true
}

func (p *Proxy) unregisterConnections(client, server net.Conn) {
	p.stateChanged.L.Lock()
	defer p.stateChanged.L.Unlock()
	delete(p.conns, client)
	delete(p.conns, server)
}

func (p *Proxy) copyStream(dst, src net.Conn) {
	defer dst.Close()
	buffer := make([]byte, 32<<10)
	for {
		n, readErr := src.Read(buffer)
		p.waitWhilePaused()
		if _, err := dst.Write(buffer[:n]); err != nil || readErr != nil {
			return
		}
	}
}

func (p *Proxy) waitWhilePaused() {
	p.stateChanged.L.Lock()
	defer p.stateChanged.L.Unlock()
	for p.state == statePaused {
		p.stateChanged.Wait()
	}
}

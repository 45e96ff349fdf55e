package load

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"sync"
	"time"

	"github.com/gobwas/ws"
	"golang.org/x/sync/errgroup"
)

// Protocol describes the handshake from an open WebSocket to a subscription.
type Protocol struct {
	Subprotocol string
	// Handshake runs the handshake for the board at boardIndex.
	Handshake func(socket *Socket, boardIndex int) error
}

// NewGraphQLProtocol subscribes with graphql-transport-ws. Each board has a distinct operation id, of the
// length that graphql-ws generates, and documents are assigned round-robin.
func NewGraphQLProtocol(token string, vars Vars, awaitFirst bool, documents ...string) Protocol {
	initMessage := []byte(`{"type":"connection_init"}`)
	if token != "" {
		initMessage = []byte(`{"type":"connection_init","payload":{"authorization":"Bearer ` + token + `"}}`)
	}
	return Protocol{Subprotocol: "graphql-transport-ws", Handshake: func(socket *Socket, boardIndex int) error {
		if err := socket.sendAndExpect(initMessage, "connection_ack"); err != nil {
			return err
		}
		subscribe, err := json.Marshal(Vars{
			"type": "subscribe", "id": fmt.Sprintf("%036d", boardIndex),
			"payload": Vars{"query": documents[boardIndex%len(documents)], "variables": vars},
		})
		if err != nil {
			return err
		}
		if awaitFirst {
			return socket.sendAndExpect(subscribe, `"payload":{"data":{`)
		}
		return socket.writeFrame(ws.OpText, subscribe)
	}}
}

// CentrifugeProtocol connects, and is subscribed by the server.
var CentrifugeProtocol = Protocol{Handshake: func(socket *Socket, _ int) error {
	return socket.sendAndExpect([]byte(`{"id":1,"connect":{}}`), `"connect"`)
}}

// RawProtocol has no handshake.
var RawProtocol = Protocol{Handshake: func(*Socket, int) error { return nil }}

// Socket is one board's connection.
type Socket struct {
	conn    net.Conn
	reader  *bufio.Reader
	message []byte
}

func (s *Socket) writeFrame(op ws.OpCode, payload []byte) error {
	_, err := s.conn.Write(ws.MustCompileFrame(ws.MaskFrame(ws.NewFrame(op, true, payload))))
	return err
}

func (s *Socket) sendAndExpect(message []byte, expected string) error {
	if err := s.writeFrame(ws.OpText, message); err != nil {
		return err
	}
	reply, err := s.readMessage()
	if err == nil && !bytes.Contains(reply, []byte(expected)) {
		err = fmt.Errorf("expected %s, got %.300s", expected, reply)
	}
	return err
}

// readMessage answers every kind of ping, and returns the next other message, valid until the next call.
func (s *Socket) readMessage() ([]byte, error) {
	s.message = s.message[:0]
	for {
		header, err := ws.ReadHeader(s.reader)
		if err != nil {
			return nil, err
		}
		start := len(s.message)
		s.message = append(s.message, make([]byte, header.Length)...)
		if _, err := io.ReadFull(s.reader, s.message[start:]); err != nil {
			return nil, err
		}
		switch {
		case header.OpCode == ws.OpClose:
			return nil, errors.New("the server closed the socket: " + strconv.Quote(string(s.message)))
		case header.OpCode == ws.OpPing:
			err = s.writeFrame(ws.OpPong, s.message[start:])
		case !header.Fin:
			continue
		case string(s.message) == "{}":
			err = s.writeFrame(ws.OpText, s.message)
		case bytes.HasPrefix(s.message, []byte(`{"type":"ping"`)):
			err = s.writeFrame(ws.OpText, []byte(`{"type":"pong"}`))
		default:
			return s.message, nil
		}
		if err != nil {
			return nil, err
		}
		s.message = s.message[:start]
	}
}

// Boards is a set of subscribed sockets.
type Boards struct {
	sockets []*Socket
	results chan result
	readers sync.WaitGroup
}

type result struct {
	message []byte
	err     error
}

// ConnectBoards connects count boards. Each reports the messages that contain marker.
func ConnectBoards(ctx context.Context, address string, count int, protocol Protocol, marker string) (*Boards, error) {
	b := &Boards{sockets: make([]*Socket, count), results: make(chan result, 2*count)}
	dialer := ws.Dialer{Timeout: timeout}
	if protocol.Subprotocol != "" {
		dialer.Protocols = []string{protocol.Subprotocol}
	}
	var dialing errgroup.Group
	dialing.SetLimit(100)
	for boardIndex := range count {
		dialing.Go(func() error {
			conn, reader, _, err := dialer.Dial(ctx, "ws://"+address+"/graphql")
			if err != nil {
				return err
			}
			// Dial returns its reader only if that holds a frame that arrived with the handshake.
			if reader == nil {
				reader = bufio.NewReader(conn)
			}
			b.sockets[boardIndex] = &Socket{conn: conn, reader: reader}
			if err := protocol.Handshake(b.sockets[boardIndex], boardIndex); err != nil {
				return err
			}
			b.readers.Go(func() { b.forwardMessages(b.sockets[boardIndex], []byte(marker)) })
			return nil
		})
	}
	if err := dialing.Wait(); err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

func (b *Boards) forwardMessages(socket *Socket, marker []byte) {
	for {
		message, err := socket.readMessage()
		if err != nil || bytes.Contains(message, marker) {
			b.results <- result{bytes.Clone(message), err}
		}
		if err != nil {
			return
		}
	}
}

// AwaitMessages waits for as many messages as there are boards, and returns them.
func (b *Boards) AwaitMessages() ([][]byte, error) {
	messages := make([][]byte, len(b.sockets))
	deadline := time.After(timeout)
	for i := range messages {
		select {
		case received := <-b.results:
			if received.err != nil {
				return nil, received.err
			}
			messages[i] = received.message
		case <-deadline:
			return nil, fmt.Errorf("only %d of %d boards received the event", i, len(messages))
		}
	}
	return messages, nil
}

// Close closes every socket.
func (b *Boards) Close() {
	for _, socket := range b.sockets {
		if socket != nil {
			// A reset leaves no port in TIME_WAIT, and the next scenario needs as many ports.
			_ = socket.conn.(*net.TCPConn).SetLinger(0)
			socket.conn.Close()
		}
	}
	b.readers.Wait()
}

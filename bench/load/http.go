// Package load sends requests and subscribes boards at minimal CPU cost, because it shares the
// CPUs with the servers that it measures.
package load

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"mime/multipart"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"
)

const timeout = 10 * time.Minute

// Vars are an operation's variables.
type Vars = map[string]any

// MintToken signs a unique token, so that no server can answer from a token cache.
func MintToken(secret, member string, admin bool) string {
	claims := jwt.MapClaims{"sub": member, "exp": time.Now().Add(6 * time.Hour).Unix(), "jti": fmt.Sprint(tokenCount.Add(1))}
	if admin {
		claims["luckyday_role"] = "admin"
	}
	token, _ := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(secret)) // HMAC cannot fail.
	return token
}

var tokenCount atomic.Int64

// Request is a complete HTTP request, encoded before the measurement starts.
type Request []byte

// NewRequest encodes a GraphQL operation.
func NewRequest(token, query string, vars Vars) Request {
	body, err := json.Marshal(Vars{"query": query, "variables": vars})
	if err != nil {
		panic(err)
	}
	return NewPostRequest("/graphql", "application/json", token, body)
}

// File is a file to upload.
type File struct {
	Name    string
	Content []byte
}

// NewUpload encodes an operation whose one variable, $file, is a file.
func NewUpload(token, query string, file File) Request {
	// Nothing here can fail: it writes strings to memory.
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	operations, _ := json.Marshal(Vars{"query": query, "variables": Vars{"file": nil}})
	_ = form.WriteField("operations", string(operations))
	_ = form.WriteField("map", `{"0": ["variables.file"]}`)
	part, _ := form.CreateFormFile("0", file.Name)
	_, _ = part.Write(file.Content)
	_ = form.Close()
	return NewPostRequest("/graphql", form.FormDataContentType(), token, body.Bytes())
}

// NewPostRequest encodes any POST.
func NewPostRequest(path, contentType, token string, body []byte) Request {
	request := fmt.Appendf(nil, "POST %s HTTP/1.1\r\nHost: localhost\r\n", path)
	if token != "" {
		request = fmt.Appendf(request, "Authorization: Bearer %s\r\n", token)
	}
	return fmt.Appendf(request, "Content-Type: %s\r\nContent-Length: %d\r\n\r\n%s", contentType, len(body), body)
}

// Conn is one keep-alive connection.
type Conn struct {
	net.Conn
	reader *bufio.Reader
	buffer bytes.Buffer
}

// Dial connects to a server.
func Dial(address string) (*Conn, error) {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return nil, err
	}
	return &Conn{Conn: conn, reader: bufio.NewReaderSize(conn, 16<<10)}, conn.SetDeadline(time.Now().Add(timeout))
}

// Send returns the body of the reply.
func (c *Conn) Send(request Request) ([]byte, error) {
	if _, err := c.Write(request); err != nil {
		return nil, err
	}
	response, err := http.ReadResponse(c.reader, nil)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	// Growing the buffer of a large reply would take CPU time from the server.
	c.buffer.Reset()
	_, err = c.buffer.ReadFrom(response.Body)
	body := bytes.Clone(c.buffer.Bytes())
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("status %d: %.300s", response.StatusCode, body)
	}
	return body, err
}

// SendAll sends the requests over connectionCount concurrent connections, and returns the replies in order.
func SendAll(address string, connectionCount int, requests []Request) ([][]byte, error) {
	return SendSessions(address, connectionCount, 1, requests)
}

// SendSessions is SendAll that sends each sessionLength consecutive requests one after the other.
func SendSessions(address string, connectionCount, sessionLength int, requests []Request) ([][]byte, error) {
	replies := make([][]byte, len(requests))
	var claimedCount atomic.Int64
	var senders errgroup.Group
	for range connectionCount {
		senders.Go(func() error {
			conn, err := Dial(address)
			if err != nil {
				return err
			}
			defer conn.Close()
			for {
				end := int(claimedCount.Add(int64(sessionLength)))
				if end > len(requests) {
					return nil
				}
				for i := end - sessionLength; i < end; i++ {
					if replies[i], err = conn.Send(requests[i]); err != nil {
						return err
					}
				}
			}
		})
	}
	return replies, senders.Wait()
}

// ParseData returns a reply's data, or an error if it holds errors or user errors.
func ParseData(reply []byte) (gjson.Result, error) {
	data := gjson.GetBytes(reply, "data")
	if !data.IsObject() || gjson.GetBytes(reply, "errors").Exists() || bytes.Contains(reply, []byte(`"userErrors":[{`)) {
		return data, fmt.Errorf("the operation failed: %.500s", reply)
	}
	return data, nil
}

// Execute sends one operation and returns an error unless it succeeds.
func Execute(address, token, query string, vars Vars) (gjson.Result, error) {
	replies, err := SendAll(address, 1, []Request{NewRequest(token, query, vars)})
	if err != nil {
		return gjson.Result{}, err
	}
	return ParseData(replies[0])
}

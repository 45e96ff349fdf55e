package graph

import (
	"errors"
	"net/http"
	"strconv"
	"sync"
	"time"

	"luckyday/graph/engine"
	"luckyday/internal/platform/apperror"
)

const (
	// A response of up to smallResponseBytes fits in the socket's send buffer, so only a larger one needs a
	// write deadline.
	smallResponseBytes   = 16 << 10
	responseWriteTimeout = time.Minute
)

var (
	responseBuffers = sync.Pool{New: func() any { return new([]byte) }}

	// Header values shared by all responses, to avoid allocations.
	graphQLResponseContentType = []string{mediaTypeGraphQLResponse + "; charset=utf-8"}
	jsonContentType            = []string{mediaTypeJSON + "; charset=utf-8"}
	noStoreCacheControl        = []string{"no-store"}
)

// writeResult writes result as the HTTP response. cause is the error that rejected the request, or nil.
func (x *httpExchange) writeResult(result engine.Result, cause error) {
	status := x.getStatusCode(result, cause)
	if status == http.StatusOK && !x.accepted.graphQLResponse && !x.accepted.json {
		x.writeResultAsEvents(result)
		return
	}
	header := x.w.Header()
	header["Content-Type"] = jsonContentType
	if x.accepted.graphQLResponse {
		header["Content-Type"] = graphQLResponseContentType
	}
	if x.r.Method == http.MethodGet {
		header["Cache-Control"] = noStoreCacheControl
	}
	switch status {
	case http.StatusUnauthorized:
		header.Set("WWW-Authenticate", `Bearer error="invalid_token"`)
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		header.Set("Retry-After", strconv.Itoa(result.RetryAfterSeconds()))
	}

	var body []byte
	if len(result.Data) <= smallResponseBytes {
		buffer := responseBuffers.Get().(*[]byte)
		defer responseBuffers.Put(buffer)
		*buffer = result.AppendJSON((*buffer)[:0])
		body = *buffer
	} else {
		body = result.EncodeJSON()
	}
	if len(body) > smallResponseBytes {
		_ = http.NewResponseController(x.w).SetWriteDeadline(time.Now().Add(responseWriteTimeout)) // On failure, Write fails too.
	}
	header["Content-Length"] = []string{strconv.Itoa(len(body))}
	x.w.WriteHeader(status)
	_, _ = x.w.Write(body) // Fails only if the client has disconnected.
}

// getStatusCode returns the HTTP status of result, following the GraphQL over HTTP specification.
func (x *httpExchange) getStatusCode(result engine.Result, cause error) int {
	if result.Data != nil {
		return http.StatusOK
	}
	if statusErr, ok := errors.AsType[*statusError](cause); ok {
		return statusErr.status
	}
	switch result.Code() {
	case apperror.Unauthenticated:
		return http.StatusUnauthorized
	case apperror.RateLimited:
		return http.StatusTooManyRequests
	case apperror.Unavailable:
		return http.StatusServiceUnavailable
	case apperror.Internal:
		return http.StatusInternalServerError
	}
	// An application/json client reads errors only from a 200 response, and an unknown hash is a normal
	// step of the persisted query protocol.
	if x.accepted.graphQLResponse && !errors.Is(cause, engine.ErrUnknownHash) {
		return http.StatusBadRequest
	}
	return http.StatusOK
}

// statusError is an HTTP-level error, whose status does not depend on the Accept header.
type statusError struct {
	status int
	error
}

func (e *statusError) Unwrap() error { return e.error }

func newStatusError(status int, format string, args ...any) error {
	return &statusError{status, apperror.New(apperror.BadUserInput, format, args...)}
}

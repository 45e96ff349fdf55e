package graph

import (
	"errors"
	"mime"
	"net/http"
	"net/url"
	"strings"
	"time"

	"luckyday/graph/engine"
	"luckyday/internal/access/auth"
	"luckyday/internal/platform/telemetry"
)

const (
	mediaTypeGraphQLResponse = "application/graphql-response+json"
	mediaTypeJSON            = "application/json"
	mediaTypeEventStream     = "text/event-stream"

	bodyReadTimeout      = 30 * time.Second
	adminBodyReadTimeout = 10 * time.Minute
	maxRequestIDBytes    = 64
)

// acceptedMediaTypes records which response media types the Accept header allows.
type acceptedMediaTypes struct{ graphQLResponse, json, eventStream bool }

func parseAccept(header string) (accepted acceptedMediaTypes) {
	if header == "" {
		return acceptedMediaTypes{json: true}
	}
	for mediaRange := range strings.SplitSeq(strings.ToLower(header), ",") {
		mediaType, parameters, _ := strings.Cut(mediaRange, ";")
		if _, weight, ok := strings.Cut(parameters, "q="); ok && strings.Trim(weight, "0. ") == "" {
			continue
		}
		switch strings.TrimSpace(mediaType) {
		case mediaTypeGraphQLResponse:
			accepted.graphQLResponse = true
		case mediaTypeJSON, "application/*", "*/*":
			accepted.json = true
		case mediaTypeEventStream:
			accepted.eventStream = true
		}
	}
	return accepted
}

// getRequestID returns the X-Request-Id header if it is 1 to maxRequestIDBytes visible ASCII characters,
// and otherwise a new id.
func getRequestID(r *http.Request) string {
	id := r.Header.Get(requestIDHeader)
	if id == "" || len(id) > maxRequestIDBytes || strings.ContainsFunc(id, func(c rune) bool { return c <= ' ' || c > '~' }) {
		return telemetry.NewRequestID()
	}
	return id
}

// readRequest parses a GET or POST request. The returned body may be nil, and must be released even if err
// is not nil.
func (x *httpExchange) readRequest(caller auth.Caller) (request engine.Request, body *engine.Body, err error) {
	if x.r.Method == http.MethodGet {
		request, err = parseQueryString(x.r.URL.RawQuery)
		return request, nil, wrapAsBadRequest(err)
	}
	mediaType, parameters := x.r.Header.Get("Content-Type"), map[string]string(nil)
	if mediaType != mediaTypeJSON {
		mediaType, parameters, _ = mime.ParseMediaType(mediaType) // A malformed media type is rejected below.
	}
	if charset := parameters["charset"]; mediaType != mediaTypeJSON && mediaType != "multipart/form-data" || charset != "" && !strings.EqualFold(charset, "utf-8") {
		return request, nil, newStatusError(http.StatusUnsupportedMediaType, "Content-Type must be %s in UTF-8, or multipart/form-data for an upload.", mediaTypeJSON)
	}
	if body, err = x.readBody(caller); err != nil {
		return request, nil, err
	}
	if mediaType == mediaTypeJSON {
		err = engine.DecodeJSON("the body", body.Bytes, &request)
	} else {
		request, err = parseMultipart(body.Bytes, parameters["boundary"])
	}
	return request, body, wrapAsBadRequest(err)
}

func (x *httpExchange) readBody(caller auth.Caller) (*engine.Body, error) {
	timeout := bodyReadTimeout
	if caller.HasAnyRole(auth.RoleAdmin) {
		timeout = adminBodyReadTimeout
	}
	// net/http clears the deadline at the end of the body.
	_ = http.NewResponseController(x.w).SetReadDeadline(time.Now().Add(timeout)) // On failure, the read fails too.
	body, err := x.engine.ReadBody(caller, x.r.Body, x.r.ContentLength)
	switch {
	case errors.Is(err, engine.ErrTooLarge):
		return nil, &statusError{http.StatusRequestEntityTooLarge, err}
	case err != nil && !errors.Is(err, engine.ErrOverloaded):
		return nil, newStatusError(http.StatusBadRequest, "The body did not arrive whole within %s.", timeout)
	}
	return body, err
}

func parseQueryString(rawQuery string) (request engine.Request, err error) {
	if len(rawQuery) > engine.MaxRequestBytes {
		return request, engine.ErrTooLarge
	}
	values, _ := url.ParseQuery(rawQuery) // A malformed parameter is treated as absent.
	request.Query, request.OperationName = values.Get("query"), values.Get("operationName")
	if text := values.Get("variables"); text != "" {
		err = engine.DecodeJSON("variables", []byte(text), &request.Variables)
	}
	if text := values.Get("extensions"); text != "" && err == nil {
		err = engine.DecodeJSON("extensions", []byte(text), &request.Extensions)
	}
	return request, err
}

func wrapAsBadRequest(err error) error {
	if err == nil {
		return nil
	}
	return &statusError{http.StatusBadRequest, err}
}

package engine

import (
	"encoding/json"
	"slices"

	"github.com/vektah/gqlparser/v2/gqlerror"

	"luckyday/internal/platform/apperror"
)

const retryAfterKey = "retryAfterSeconds"

// Result is a GraphQL response.
type Result struct {
	// Data is encoded JSON, or nil if the request was rejected before execution.
	Data   []byte
	Errors gqlerror.List
	// encoded is the whole JSON of a large response, which Data is a part of.
	encoded []byte
}

// AppendJSON appends the JSON response to buffer. Data is copied without being re-encoded.
func (r Result) AppendJSON(buffer []byte) []byte {
	buffer = append(buffer, '{')
	if len(r.Errors) > 0 {
		buffer = append(append(buffer, `"errors":`...), r.EncodeErrors()...)
		if r.Data != nil {
			buffer = append(buffer, ',')
		}
	}
	if r.Data != nil {
		buffer = append(append(buffer, `"data":`...), r.Data...)
	}
	return append(buffer, '}')
}

// EncodeJSON returns the JSON response in a buffer that may be shared, and must not be modified.
func (r Result) EncodeJSON() []byte {
	if r.encoded != nil {
		return r.encoded
	}
	return r.AppendJSON(make([]byte, 0, len(r.Data)+len(`{"data":}`)))
}

// EncodeErrors returns Errors as a JSON array.
func (r Result) EncodeErrors() []byte {
	encoded, _ := json.Marshal(r.Errors) // Cannot fail: the errors contain only strings and numbers.
	return encoded
}

// Code returns the code of the first error, or "" if there is none.
func (r Result) Code() apperror.Code {
	if len(r.Errors) == 0 {
		return ""
	}
	return getErrorCode(r.Errors[0])
}

// IsUnavailable reports whether any error has the retryable code UNAVAILABLE.
func (r Result) IsUnavailable() bool {
	return slices.ContainsFunc(r.Errors, func(err *gqlerror.Error) bool { return getErrorCode(err) == apperror.Unavailable })
}

// RetryAfterSeconds returns how long the client should wait before retrying, at least 1. Errors must not be
// empty.
func (r Result) RetryAfterSeconds() int {
	seconds, _ := r.Errors[0].Extensions[retryAfterKey].(int)
	return max(seconds, 1)
}

func getErrorCode(err *gqlerror.Error) apperror.Code {
	code, _ := err.Extensions["code"].(apperror.Code)
	return code
}

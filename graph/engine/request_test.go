package engine

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/internal/platform/apperror"
)

func TestDecodeJSONReadsRequest(t *testing.T) {
	t.Parallel()
	const body = `{
		"query": "{ version }", "operationName": "A", "variables": {"id": 9007199254740993, "input": "replaced", "input": {"counts": [1.50, null]}},
		"extensions": {"persistedQuery": {"version": 1, "sha256Hash": "abc"}}, "unknown": true
	}` + "\n"
	expected := newPersistedRequest("{ version }", "abc")
	expected.OperationName = "A"
	expected.Variables = map[string]any{
		"id":    json.Number("9007199254740993"), // Not representable as a float64.
		"input": map[string]any{"counts": []any{json.Number("1.50"), nil}},
	}

	var request Request
	require.NoError(t, DecodeJSON("the body", []byte(body), &request))
	require.Equal(t, expected, request)
}

func TestDecodeJSONRejectsMalformedRequest(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ name, body, expectedMessage string }{
		{"empty body", ``, "Could not read the body as JSON"},
		{"truncated body", `{"query":`, "Could not read the body as JSON"},
		{"second value", `{} {}`, "more follows the first value"},
		{"trailing delimiter", `{}}`, "more follows the first value"},
		{"batched requests", `[{}]`, "In the body, the whole cannot be a JSON array."},
		{"number for query", `{"query": 1}`, "In the body, query cannot be a JSON number."},
		{"string for variables", `{"variables": "{}"}`, "In the body, variables cannot be a JSON string."},
	} {
		t.Run(test.name, func(t *testing.T) {
			err := DecodeJSON("the body", []byte(test.body), new(Request))
			requireErrorResult(t, err, apperror.BadUserInput, test.expectedMessage)
		})
	}
}

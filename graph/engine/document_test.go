package engine

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/99designs/gqlgen/graphql/errcode"
	"github.com/stretchr/testify/require"

	"luckyday/internal/platform/apperror"
)

const twoOperationQuery = `query A { version } query B { balance }`

func newPersistedRequest(query, hash string) Request {
	request := Request{Query: query}
	request.Extensions.PersistedQuery.Hash = hash
	return request
}

func TestPrepareOperationRejectsInvalidRequest(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		name            string
		request         Request
		expectedCode    apperror.Code
		expectedMessage string
	}{
		{"no query", Request{}, apperror.BadUserInput, "no query"},
		{"NUL character", Request{Query: "{ version }\x00"}, apperror.BadUserInput, "NUL"},
		{"syntax error", Request{Query: "{ version"}, errcode.ParseFailed, "Expected Name"},
		{"too many tokens", Request{Query: "{ echo(value: [" + strings.Repeat("1 ", MaxTokens) + "]) }"}, errcode.ParseFailed, "token limit"},
		{"no operation", Request{Query: "fragment f on Query { version }"}, errcode.ValidationFailed, "no operation"},
		{"unknown field", Request{Query: "{ missing }"}, errcode.ValidationFailed, `"missing"`},
		{"ambiguous operation", Request{Query: twoOperationQuery}, errcode.ValidationFailed, "operationName"},
		{"unknown operation name", Request{Query: twoOperationQuery, OperationName: "C"}, errcode.ValidationFailed, `no operation named "C"`},
		{"hash mismatch", newPersistedRequest("{ version }", "abc"), apperror.BadUserInput, "sha256Hash"},
	} {
		t.Run(test.name, func(t *testing.T) {
			_, err := newTestEngine().PrepareOperation(Client{}, test.request)
			requireErrorResult(t, err, test.expectedCode, test.expectedMessage)
		})
	}
}

func TestPrepareOperationSelectsByName(t *testing.T) {
	t.Parallel()
	operation, err := newTestEngine().PrepareOperation(Client{}, Request{Query: twoOperationQuery, OperationName: "B"})
	require.NoError(t, err)
	require.Equal(t, "balance", operation.rootField)
}

func TestPersistedQueryIsLoadedByHashOnceCached(t *testing.T) {
	t.Parallel()
	const query = "{ version }"
	e, hash := newTestEngine(), fmt.Sprintf("%x", sha256.Sum256([]byte(query)))

	_, err := e.loadDocument(newPersistedRequest("", hash))
	require.ErrorIs(t, err, ErrUnknownHash)

	compiled, err := e.loadDocument(newPersistedRequest(query, hash))
	require.NoError(t, err)
	cached, err := e.loadDocument(newPersistedRequest("", hash))
	require.NoError(t, err)
	require.Same(t, compiled, cached)
}

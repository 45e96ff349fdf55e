package engine

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestBuiltInOperationIsRecognizedInAnyLayout(t *testing.T) {
	t.Parallel()
	e := newTestEngine()
	e.builtIns = parseBuiltInOperations([]string{`query Page { node { ...f } } query Other { version } fragment f on Node { child { id } }`})
	prepareOperation := func(query string) *Operation {
		operation, err := e.PrepareOperation(Client{}, Request{Query: query})
		require.NoError(t, err)
		return operation
	}

	asWritten := prepareOperation(`query Page { node { ...f } } fragment f on Node { child { id } }`)
	reordered := prepareOperation("fragment f on Node{child{id}} # A comment.\nquery Page{node{...f}}")
	require.True(t, asWritten.IsTrusted())
	require.Equal(t, asWritten.BuildStreamKey(), reordered.BuildStreamKey())

	withTypenames := prepareOperation(`query Page { node { ...f __typename } } fragment f on Node { child { id __typename } __typename }`)
	require.True(t, withTypenames.IsTrusted())
	require.NotEqual(t, asWritten.BuildStreamKey(), withTypenames.BuildStreamKey())

	require.False(t, prepareOperation(`query Page { node { ...f } } fragment f on Node { child { alias: id } }`).IsTrusted())
	require.False(t, prepareOperation(`query Page { node { ...f __typename } } fragment f on Node { child { id } }`).IsTrusted())
}

package graph

import (
	"encoding/json"
	"log/slog"
	"net/url"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/require"

	"luckyday/graph/engine"
	"luckyday/internal/platform/apperror"
)

// FuzzPrepareOperation covers the pre-execution checks: document limits, cost and variable coercion.
func FuzzPrepareOperation(f *testing.F) {
	f.Add(`query($n: Int! = 2) { apiKeys(first: $n) { nodes { ...k } } } fragment k on ApiKey { id scopes }`, `{"n": 1e2}`)
	f.Add(`mutation($i: CreateApiKeyInput!) { createApiKey(input: $i) { secret } }`, `{"i": {"name": "a", "scopes": "HOST", "expiresAt": {}}}`)
	f.Add(`query($b: Boolean!) { ... on Query @skip(if: $b) { __typename } ...a } fragment a on Query { ...a }`, `{"b": null}`)
	f.Add(`subscription { __typename }`, `null`)
	e := engine.New(engine.Config{Schema: NewExecutableSchema(nil), Log: slog.New(slog.DiscardHandler), Metrics: prometheus.NewRegistry()})
	f.Fuzz(func(t *testing.T, query, variables string) {
		request, err := parseQueryString(url.Values{"query": {query}, "variables": {variables}}.Encode())
		if err == nil {
			_, err = e.PrepareOperation(engine.Client{}, request)
		}
		if err != nil {
			result := e.BuildErrorResult(t.Context(), err)
			require.NotContains(t, []apperror.Code{"", apperror.Internal}, result.Code())
			require.True(t, json.Valid(result.EncodeJSON()))
		}
	})
}

func FuzzParseMultipart(f *testing.F) {
	f.Add(`{"variables": {"file": null}}`, `{"0": ["variables.file"]}`)
	f.Add(`{"variables": {"a": [{"b": null}]}}`, `{"0": ["variables.a.0.b", "variables.a.1", "variables"]}`)
	f.Add(`{}`, `{"0": ["variables.file"], "1": [""]}`)
	f.Fuzz(func(t *testing.T, operations, fileMap string) {
		body := ""
		for name, content := range map[string]string{"operations": operations, "map": fileMap, "0": "a file"} {
			body += "--b\r\nContent-Disposition: form-data; name=\"" + name + "\"\r\n\r\n" + content + "\r\n"
		}
		if _, err := parseMultipart([]byte(body+"--b--"), "b"); err != nil {
			require.True(t, apperror.HasCode(err, apperror.BadUserInput), err)
		}
	})
}

func FuzzParseAccept(f *testing.F) {
	f.Add("application/json;q=0.9, text/event-stream; q=0")
	f.Add("*/*,")
	f.Fuzz(func(t *testing.T, header string) {
		require.True(t, parseAccept(header+", Application/GraphQL-Response+JSON;q=0.1").graphQLResponse)
		require.Equal(t, parseAccept(header+",").eventStream, parseAccept(header+","+mediaTypeEventStream+";q=0.0").eventStream)
	})
}

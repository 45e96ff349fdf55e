package access_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"

	"luckyday/e2e/fixture"
	"luckyday/graph"
)

// role is a kind of caller. directive is the schema directive, besides @anyone, that grants it access.
type role struct {
	name, directive string
	client          *fixture.Client
	isReader        bool
}

func (r role) canAccess(field *ast.FieldDefinition) bool {
	if r.isReader && field.Directives.ForName("private") == nil {
		schema := graph.GetSchema()
		if !slices.Contains(schema.Mutation.Fields, field) && schema.Types[field.Type.Name()].Directives.ForName("private") == nil {
			return true
		}
	}
	return r.name == "an ADMIN key" || field.Directives.ForName("anyone") != nil || field.Directives.ForName(r.directive) != nil
}

func (r role) getDenialCode() string {
	if r.client.Token == "" {
		return "UNAUTHENTICATED"
	}
	return "FORBIDDEN"
}

// The walker reads the schema, so a new field is tested for every role with no change to this test.
func TestEveryFieldEnforcesItsAccessDirectives(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t, "--member-rate-limit=0", "--address-rate-limit=0")
	activity := createPublishedActivity(server, 2)
	activity.Draw(0, "count: 1")
	server.NewMemberClient("ada").MustMutate("signIn", "", "")
	fixture.WaitUntil(t, "the board to show the winner", func() bool {
		return server.NewAdminClient().MustExecute(`{ board(key: "`+activity.BoardKey+`") { winners { totalCount } } }`).Get("board.winners.totalCount").Int() == 1
	})
	walker := newSchemaWalker(map[string]string{"key": activity.BoardKey, "boardKey": activity.BoardKey, "memberId": "ada"})

	for _, r := range []role{
		{"anonymous", "", server.NewClient(""), false},
		{"a member", "member", server.NewMemberClient("ada"), false},
		{"a POINTS key", "points", server.NewAPIKeyClient("POINTS"), false},
		{"a CHECK_INS key", "checkIns", server.NewAPIKeyClient("CHECK_INS"), false},
		{"a HOST key", "host", server.NewAPIKeyClient("HOST"), false},
		{"a READ_ONLY key", "", server.NewAPIKeyClient("READ_ONLY"), true},
		{"a SUPPORT key", "support", server.NewAPIKeyClient("SUPPORT"), true},
		{"a GROWTH key", "growth", server.NewAPIKeyClient("GROWTH"), true},
		{"an ADMIN key", "", server.NewAPIKeyClient("ADMIN"), false},
	} {
		denialCount := 0
		for _, path := range walker.listFieldPaths(r) {
			field := path[len(path)-1]
			reply := walker.executeDocument(r.client, walker.buildDocument(path))
			require.NotRegexp(t, `INTERNAL_SERVER_ERROR|"RATE_LIMITED"|"UNAVAILABLE"`, reply.Raw, "%s as %s", walker.buildDocument(path), r.name)
			require.NotContains(t, reply.Raw, "GRAPHQL_", walker.buildDocument(path))
			isDenied := strings.Contains(reply.Raw, `.`+field.Name+` needs a credential`) || strings.Contains(reply.Raw, `.`+field.Name+` is open only`)
			if r.canAccess(field) {
				require.False(t, isDenied, "%s as %s: %s", walker.buildDocument(path), r.name, reply.Raw)
				continue
			}
			// A field under a null or an empty list is never resolved, so it yields neither an error nor a value.
			require.True(t, isDenied || len(path) > 1, "%s as %s: %s", walker.buildDocument(path), r.name, reply.Raw)
			require.NotRegexp(t, `"target":[^n]`, reply.Raw, "%s as %s", walker.buildDocument(path), r.name)
			if isDenied {
				require.Contains(t, reply.Raw, r.getDenialCode())
				denialCount++
			}
		}
		require.Equal(t, r.name != "an ADMIN key", denialCount > 0, r.name)
	}
}

func TestMemberCannotPassAnotherMemberID(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	server.NewMemberClient("ada").MustMutate("signIn", "", "")
	walker := newSchemaWalker(map[string]string{"memberId": "ada"})
	otherMember := role{"another member", "member", server.NewMemberClient("bo"), false}

	checkedCount := 0
	for _, path := range walker.listFieldPaths(otherMember) {
		if len(path) == 1 && strings.Contains(walker.buildDocument(path), `memberId: "ada"`) {
			require.Contains(t, walker.executeDocument(otherMember.client, walker.buildDocument(path)).Raw, "FORBIDDEN", walker.buildDocument(path))
			checkedCount++
		}
	}
	require.Greater(t, checkedCount, 10)
}

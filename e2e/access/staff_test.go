package access_test

import (
	"testing"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"

	"luckyday/e2e/fixture"
	"luckyday/graph"
)

// A claim link lets its holder redirect a prize, so reading one would be a write.
func TestReadOnlyScopeReachesNoClaimLink(t *testing.T) {
	t.Parallel()
	schema, reader := graph.GetSchema(), role{isReader: true}
	visited := map[string]bool{}
	var visitType func(object *ast.Definition, path string)
	visitType = func(object *ast.Definition, path string) {
		require.NotContains(t, []string{"Claim", "InboxMessage"}, object.Name, path)
		visited[object.Name] = true
		for _, field := range object.Fields {
			// An @anyone root field takes a secret of its own, such as a claim token.
			isCapability := path == "" && field.Directives.ForName("anyone") != nil
			if !isCapability && reader.canAccess(field) && !visited[field.Type.Name()] {
				visitType(schema.Types[field.Type.Name()], path+"."+field.Name)
			}
		}
	}
	visitType(schema.Query, "")
	visitType(schema.Subscription, "")
	require.True(t, visited["LedgerEntry"] && visited["Participant"])
}

func TestStaffTokenActsAsStaffOrAsItsOwnMember(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	server.NewAdminClient().MustMutate("grantPoints", "", `memberId: "bo", amount: 500, reason: "Order", idempotencyKey: "grant"`)
	support := server.NewClient(signJWT(t, jwt.SigningMethodHS256, []byte(fixture.Secret), "", jwt.MapClaims{"luckyday_role": "support"}))

	require.JSONEq(t, `["READ_ONLY","SUPPORT"]`, support.MustExecute(callerQuery).Get("caller.scopes").Raw)
	require.EqualValues(t, 500, support.MustExecute(`{ member(id: "bo") { balance } }`).Get("member.balance").Int())
	support.MustMutate("grantFreezes", "", `memberId: "bo", count: 1, idempotencyKey: "freeze"`)
	support.MustMutate("signIn", "", "")
	support.MustExecute(`{ me { inbox { unreadCount } } }`)

	for _, document := range []string{
		`mutation { erasePersonalData(input: {memberId: "bo"}) { userErrors { code } } }`,
		`mutation { createApiKey(input: {name: "Mine", scopes: ADMIN}) { userErrors { code } } }`,
		`mutation { updateRules(input: {signInPoints: 1}) { userErrors { code } } }`,
		`mutation { buyFreeze(input: {memberId: "bo", idempotencyKey: "buy"}) { userErrors { code } } }`,
		`{ exportPersonalData(input: {memberId: "bo"}) { json } }`,
		`{ member(id: "bo") { inbox { unreadCount } } }`,
		`{ me { id } member(id: "bo") { inbox { unreadCount } } }`,
	} {
		require.Equal(t, "FORBIDDEN", support.Execute(document).Code(), document)
	}
	auditLog := server.NewAdminClient().MustExecute(`{ auditLog(mutation: "grantFreezes") { nodes { actor } } }`)
	require.Equal(t, "ada", auditLog.Get("auditLog.nodes.0.actor").String())
}

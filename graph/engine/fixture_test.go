package engine

import (
	"log/slog"
	"testing"

	"github.com/99designs/gqlgen/graphql"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"luckyday/internal/access/auth"
	"luckyday/internal/platform/apperror"
)

var testSchema = gqlparser.MustLoadSchema(&ast.Source{Input: `
	directive @anyone on FIELD_DEFINITION
	directive @member on FIELD_DEFINITION
	directive @points on FIELD_DEFINITION
	directive @host on FIELD_DEFINITION

	scalar Date
	scalar Upload
	scalar JSON
	enum Status { OPEN CLOSED }

	type Query {
		version: String @anyone
		echo(value: JSON): String @anyone
		node: Node @anyone
		nodes: [Node!] @anyone
		topNodes(first: Int = 5): [Node!] @anyone
		connection(first: Int = 20): Connection @anyone
		contact: Contact @anyone
		balance: Int @member @points
		roster: Int @host
		settings: Int
		report: Spreadsheet
		personalData: PersonalData
	}
	type Mutation {
		signIn: Int
		update(input: UpdateInput): Int
		eraseMember(memberId: ID!): Int
	}
	type Subscription {
		board(id: ID): Int @anyone
		hostBoard: Int @host
		balanceChanged: Int @member
	}

	type Node { id: ID @anyone, child: Node @anyone, children: [Node!] @anyone }
	type Connection { totalCount: Int @anyone, nodes: [Node!] @anyone }
	interface Contact { name: String }
	type Company implements Contact { name: String @anyone }
	type Person implements Contact { name: String @host }
	type Spreadsheet { url: String }
	type PersonalData { json: String }

	input UpdateInput {
		id: ID, ids: [ID!], memberId: ID, memberIds: [ID!], name: String, names: [String!], file: Upload
		count: Int, enabled: Boolean, status: Status, date: Date, range: RangeInput
	}
	input RangeInput { from: Int!, to: Int! = 10, label: String }
`})

var (
	anonymousCaller = auth.Caller{}
	memberCaller    = auth.Caller{MemberID: "ada", Roles: auth.RoleMember}
	pointsKeyCaller = auth.Caller{KeyID: 1, Roles: auth.RolePoints}
	hostKeyCaller   = auth.Caller{KeyID: 2, Roles: auth.RoleHost}
	adminCaller     = auth.Caller{MemberID: "root", Roles: auth.RoleAdmin}
)

// newTestEngine returns an Engine for testSchema that can prepare operations but not execute them.
func newTestEngine() *Engine {
	return New(Config{
		Schema:  &graphql.ExecutableSchemaMock{SchemaFunc: func() *ast.Schema { return testSchema }},
		Log:     slog.New(slog.DiscardHandler),
		Metrics: prometheus.NewRegistry(),
	})
}

// decodeVariables decodes text as the transports do. An empty text yields no variables.
func decodeVariables(t *testing.T, text string) (variables map[string]any) {
	t.Helper()
	if text != "" {
		require.NoError(t, DecodeJSON("variables", []byte(text), &variables))
	}
	return variables
}

func mustPrepareOperation(t *testing.T, caller auth.Caller, query, variables string) *Operation {
	t.Helper()
	request := Request{Query: query, Variables: decodeVariables(t, variables)}
	operation, err := newTestEngine().PrepareOperation(Client{Caller: caller}, request)
	require.NoError(t, err)
	return operation
}

// requireErrorResult asserts the code and part of the message that a client receives for err.
func requireErrorResult(t *testing.T, err error, expectedCode apperror.Code, expectedMessage string) {
	t.Helper()
	require.Error(t, err)
	result := newTestEngine().BuildErrorResult(t.Context(), err)
	require.Equal(t, expectedCode, result.Code(), err)
	require.Contains(t, result.Errors[0].Message, expectedMessage)
}

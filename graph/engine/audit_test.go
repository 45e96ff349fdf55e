package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"

	"luckyday/internal/access/auth"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/optional"
)

// prepareRootField returns an execution of query and its first root field.
func prepareRootField(t *testing.T, caller auth.Caller, query, variables string) (*execution, *ast.Field) {
	t.Helper()
	operation := mustPrepareOperation(t, caller, query, variables)
	return operation.newExecution(caller), operation.definition.SelectionSet[0].(*ast.Field)
}

func TestIsAudited(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		name     string
		caller   auth.Caller
		query    string
		expected bool
	}{
		{"admin mutation", adminCaller, `mutation { update }`, true},
		{"API key mutation", hostKeyCaller, `mutation { update }`, true},
		{"member mutation", memberCaller, `mutation { update }`, false},
		{"signIn by an API key", pointsKeyCaller, `mutation { signIn }`, false},
		{"mutation aliased as signIn", adminCaller, `mutation { signIn: update }`, true},
		{"admin query", adminCaller, `{ settings }`, false},
		{"spreadsheet export", adminCaller, `{ report { url } }`, true},
		{"personal data export by an admin", adminCaller, `{ personalData { json } }`, true},
		{"personal data export by a member", memberCaller, `{ personalData { json } }`, false},
	} {
		t.Run(test.name, func(t *testing.T) {
			x, field := prepareRootField(t, test.caller, test.query, "")
			require.Equal(t, test.expected, x.isAudited(field, x.Operation.Operation == ast.Mutation))
		})
	}
}

func TestAuditEntrySummarizesArguments(t *testing.T) {
	t.Parallel()
	buildIDList := func(count int) string { return `{"ids": [` + strings.Repeat(`"1",`, count-1) + `"1"]}` }
	buildID := func(length int) string { return `{"id": "` + strings.Repeat("x", length) + `"}` }
	const nonStringInput = `{"id": "7", "count": 3, "enabled": true, "status": "OPEN", "date": "2027-03-01", "name": null}`
	for _, test := range []struct{ name, input, expectedInput, expectedMemberID string }{
		{"non-string values are kept", nonStringInput, nonStringInput, ""},
		{"string is redacted", `{"name": "Ada"}`, `{"name": "…"}`, ""},
		{"strings in a list are redacted", `{"names": ["Ada", "Bo"]}`, `{"names": ["…", "…"]}`, ""},
		{"nested string is redacted", `{"range": {"from": 1, "label": "Ada"}}`, `{"range": {"from": 1, "label": "…"}}`, ""},
		{"list at the limit", buildIDList(maxAuditedItems), buildIDList(maxAuditedItems), ""},
		{"list above the limit", buildIDList(maxAuditedItems + 1), `{"ids": "21 items"}`, ""},
		{"value at the limit", buildID(maxAuditedBytes), buildID(maxAuditedBytes), ""},
		{"value above the limit", buildID(maxAuditedBytes + 1), `{"id": "…"}`, ""},
		{"one member id is moved to MemberID", `{"memberId": "ada"}`, `{"memberId": "…"}`, "ada"},
		{"several member ids are dropped", `{"memberIds": ["ada", "bo"]}`, `{"memberIds": ["…", "…"]}`, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			x, field := prepareRootField(t, adminCaller, `mutation($input: UpdateInput) { update(input: $input) }`, `{"input": `+test.input+`}`)

			entry := x.buildAuditEntry(t.Context(), field)

			require.Equal(t, "update", entry.Mutation)
			require.JSONEq(t, `{"input": `+test.expectedInput+`}`, entry.Arguments)
			require.Equal(t, test.expectedMemberID, optional.GetOrDefault(entry.MemberID, ""))
		})
	}
}

func TestGetAuditOutcome(t *testing.T) {
	t.Parallel()
	type payload struct{ UserErrors []apperror.Error }
	for _, test := range []struct {
		name       string
		payload    any
		resolveErr error
		expected   apperror.Code
	}{
		{"nil payload", (*payload)(nil), nil, "OK"},
		{"scalar payload", 1, nil, "OK"},
		{"no user errors", &payload{}, nil, "OK"},
		{"first user error", &payload{[]apperror.Error{{Code: apperror.NotFound}, {Code: apperror.InvalidInput}}}, nil, apperror.NotFound},
		{"wrapped application error", nil, fmt.Errorf("update: %w", apperror.New(apperror.Forbidden, "denied")), apperror.Forbidden},
		{"timeout", nil, context.DeadlineExceeded, apperror.Unavailable},
		{"unclassified error", nil, errors.New("unexpected"), apperror.Internal},
	} {
		t.Run(test.name, func(t *testing.T) {
			require.EqualValues(t, test.expected, getAuditOutcome(test.payload, test.resolveErr))
		})
	}
}

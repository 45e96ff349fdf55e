package engine

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"luckyday/internal/platform/apperror"
)

// coerceTestVariable coerces variables for an operation that declares "$v: <declaration>".
func coerceTestVariable(t *testing.T, declaration, variables string) (map[string]any, error) {
	t.Helper()
	tree, err := parser.ParseQuery(&ast.Source{Input: "query($v: " + declaration + ") { version }"})
	require.NoError(t, err)
	return coerceVariables(testSchema, tree.Operations[0], decodeVariables(t, variables))
}

func TestCoerceVariablesAcceptsValidValues(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ name, declaration, variables, expected string }{
		{"omitted variable stays absent", "Int", `{}`, `{}`},
		{"undeclared variable is dropped", "Int", `{"other": 1}`, `{}`},
		{"default value", "Int! = 3", `{}`, `{"v": 3}`},
		{"null overrides the default", "Int = 3", `{"v": null}`, `{"v": null}`},
		{"maximum Int", "Int", `{"v": 2147483647}`, `{"v": 2147483647}`},
		{"Int in exponent notation", "Int", `{"v": 1e3}`, `{"v": 1000}`},
		{"Float", "Float", `{"v": 1.5}`, `{"v": 1.5}`},
		{"Boolean", "Boolean", `{"v": false}`, `{"v": false}`},
		{"integer ID", "ID", `{"v": 7}`, `{"v": 7}`},
		{"enum value", "Status", `{"v": "OPEN"}`, `{"v": "OPEN"}`},
		{"custom scalar format is not checked", "Date", `{"v": "invalid"}`, `{"v": "invalid"}`},
		{"single value is wrapped in a list", "[Status!]", `{"v": "OPEN"}`, `{"v": ["OPEN"]}`},
		{"single value in an object field", "UpdateInput", `{"v": {"ids": "1"}}`, `{"v": {"ids": ["1"]}}`},
		{"field with a default may be omitted", "RangeInput", `{"v": {"from": 1}}`, `{"v": {"from": 1}}`},
		{"__typename is dropped", "UpdateInput", `{"v": {"__typename": "T", "count": 1}}`, `{"v": {"count": 1}}`},
	} {
		t.Run(test.name, func(t *testing.T) {
			variables, err := coerceTestVariable(t, test.declaration, test.variables)
			require.NoError(t, err)
			encoded, err := json.Marshal(variables)
			require.NoError(t, err)
			require.JSONEq(t, test.expected, string(encoded))
		})
	}
}

func TestCoerceVariablesRejectsInvalidValues(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ name, declaration, variables, expectedMessage string }{
		{"omitted required variable", "Int!", `{}`, "$v: A value of type Int! is required."},
		{"null for a required variable", "Int! = 3", `{"v": null}`, "$v: A value of type Int! is required."},
		{"Int overflow", "Int", `{"v": 2147483648}`, "$v: Expected an Int"},
		{"fraction for an Int", "Int", `{"v": 1.5}`, "$v: Expected an Int"},
		{"string for an Int", "Int", `{"v": "1"}`, "$v: Expected an Int"},
		{"string for a Float", "Float", `{"v": "1.5"}`, "$v: Expected a value of type Float."},
		{"number for a String", "String", `{"v": 5}`, "$v: Expected a value of type String."},
		{"string for a Boolean", "Boolean", `{"v": "true"}`, "$v: Expected a value of type Boolean."},
		{"fraction for an ID", "ID", `{"v": 1.5}`, "$v: Expected a value of type ID."},
		{"object for a custom scalar", "Date", `{"v": {}}`, "$v: Expected a value of type Date."},
		{"string for an Upload", "Upload", `{"v": "a.csv"}`, "$v: Expected a file"},
		{"NUL character", "String", `{"v": "a\u0000"}`, "$v: Text cannot contain a NUL character."},
		{"enum value in lower case", "Status", `{"v": "open"}`, "$v: Expected one of OPEN, CLOSED."},
		{"null list item", "[Int!]", `{"v": [1, null]}`, "$v.1: A value of type Int! is required."},
		{"scalar for an object", "RangeInput", `{"v": 1}`, "$v: Expected an object of type RangeInput."},
		{"unknown field", "RangeInput", `{"v": {"from": 1, "step": 2}}`, `$v: RangeInput has no field "step".`},
		{"omitted nested field", "[UpdateInput]", `{"v": [{"range": {}}]}`, "$v.0.range.from: A value of type Int! is required."},
	} {
		t.Run(test.name, func(t *testing.T) {
			_, err := coerceTestVariable(t, test.declaration, test.variables)
			requireErrorResult(t, err, apperror.BadUserInput, test.expectedMessage)
		})
	}
}

package engine

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"luckyday/internal/platform/apperror"
)

// buildNestedSelection returns a selection set of the given depth.
func buildNestedSelection(depth int) string {
	return strings.Repeat("{ a ", depth) + strings.Repeat("}", depth)
}

// buildNestedList returns a literal that is inside depth lists.
func buildNestedList(depth int) string {
	return strings.Repeat("[", depth) + "1" + strings.Repeat("]", depth)
}

func TestCheckDocumentLimits(t *testing.T) {
	t.Parallel()
	const hugeInt = "99999999999999999999"
	for _, test := range []struct {
		name, query     string
		expectedMessage string // Empty if the document is accepted.
	}{
		{"depth at the limit", buildNestedSelection(MaxDepth), ""},
		{"depth above the limit", buildNestedSelection(MaxDepth + 1), "depth is 21"},
		{"fragments add no depth", "{ ... { ...f } } fragment f on T " + buildNestedSelection(MaxDepth), ""},
		{"depth continues through a fragment", "{ a { ...f } } fragment f on T " + buildNestedSelection(MaxDepth), "depth is 21"},
		{"selections at the limit", "{" + strings.Repeat("a ", MaxSelections) + "}", ""},
		{"selections above the limit", "{" + strings.Repeat("a ", MaxSelections+1) + "}", "2001 fields"},
		{"fragment spread twice counts once", "{ ...f ...f } fragment f on T {" + strings.Repeat("a ", MaxSelections-2) + "}", ""},
		{"unused fragment counts", "{ a } fragment f on T {" + strings.Repeat("a ", MaxSelections) + "}", "2001 fields"},
		{"duplicate fragment counts", "{ ...f } fragment f on T { a } fragment f on T {" + strings.Repeat("a ", MaxSelections) + "}", "2002 fields"},
		{"definitions at the limit", strings.Repeat("{ a } ", MaxDefinitions), ""},
		{"definitions above the limit", strings.Repeat("{ a } ", MaxDefinitions) + "fragment f on T { a }", "201 operations and fragments"},
		{"fragment cycle is left to validation", "{ ...f } fragment f on T { ...f }", ""},
		{"undefined fragment is left to validation", "{ ...f }", ""},
		{"literal depth at the limit", "{ a(v: " + buildNestedList(MaxDepth) + ") }", ""},
		{"literal depth above the limit", "{ a(v: " + buildNestedList(MaxDepth+1) + ") }", "depth of more than 20"},
		{"integer overflow in an argument", "{ a(v: " + hugeInt + ") }", "out of range"},
		{"integer overflow in a directive", "{ a @d(v: " + hugeInt + ") }", "out of range"},
		{"integer overflow in a default value", "query($v: Int = " + hugeInt + ") { a }", "out of range"},
		{"float overflow in an object", "{ a(v: {x: 1e999}) }", "out of range"},
		{"escaped NUL in a string", `{ a(v: "\u0000") }`, "NUL character"},
	} {
		t.Run(test.name, func(t *testing.T) {
			tree, err := parser.ParseQuery(&ast.Source{Input: test.query})
			require.NoError(t, err)

			err = checkDocumentLimits(tree)

			if test.expectedMessage == "" {
				require.NoError(t, err)
				return
			}
			requireErrorResult(t, err, apperror.BadUserInput, test.expectedMessage)
		})
	}
}

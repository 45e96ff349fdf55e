package engine

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/pagination"
)

func TestOperationCost(t *testing.T) {
	t.Parallel()
	const variablePageQuery = `query($size: Int) { topNodes(first: $size) { id } }`
	// A list item with one selected field counts as 2 values.
	for _, test := range []struct {
		name, query, variables string
		expected               int
	}{
		{"scalar", `{ version }`, "", rootFieldCost + 1},
		{"two root fields", `{ a: version b: version }`, "", 2*rootFieldCost + 2},
		{"nested objects", `{ node { child { id } } }`, "", rootFieldCost + 3},
		{"unpaginated list", `{ nodes { id } }`, "", rootFieldCost + assumedListLength*2},
		{"nested lists", `{ nodes { children { id } } }`, "", rootFieldCost + assumedListLength*(1+assumedListLength*2)},
		{"default page size", `{ topNodes { id } }`, "", rootFieldCost + 5*2},
		{"literal page size", `{ topNodes(first: 7) { id } }`, "", rootFieldCost + 7*2},
		{"variable page size", variablePageQuery, `{"size": 30}`, rootFieldCost + 30*2},
		{"omitted variable page size", variablePageQuery, "", rootFieldCost + 5*2},
		{"negative page size", `{ topNodes(first: -9) { id } }`, "", rootFieldCost + 1*2},
		{"page size above the maximum", `{ topNodes(first: 999999) { id } }`, "", rootFieldCost + pagination.MaxSize*2},
		{"page size applies to a connection's nodes only", `{ connection(first: 50) { totalCount nodes { id } } }`, "", rootFieldCost + 2 + 50*2},
		{"long alias", `{ ` + strings.Repeat("a", 3*bytesPerValue) + `: version }`, "", rootFieldCost + 4},
		{"every type of the schema", `{ __schema { types { name } } }`, "", rootFieldCost + 1 + len(testSchema.Types)*2},
		{"one type may have the most fields", `{ __type(name: "Query") { fields { name } } }`, "", rootFieldCost + 1 + 12*2},
		{"inline fragment", `{ ... on Query { version } }`, "", rootFieldCost + 1},
		{"fragment spread twice", `{ node { ...f child { ...f } } } fragment f on Node { id }`, "", rootFieldCost + 4},
	} {
		t.Run(test.name, func(t *testing.T) {
			require.Equal(t, test.expected, mustPrepareOperation(t, anonymousCaller, test.query, test.variables).cost)
		})
	}
}

func TestOperationAboveMaxCostIsRejected(t *testing.T) {
	t.Parallel()
	// Each fragment spreads the next twice, so the cost is 2^70, which overflows an int64.
	var doublingFragments strings.Builder
	for i := range 70 {
		fmt.Fprintf(&doublingFragments, "fragment f%d on Node { ...f%[2]d ...f%[2]d } ", i, i+1)
	}
	for name, query := range map[string]string{
		"nested lists":          `{ topNodes(first: 1000) { children { children { children { id } } } } }`,
		"exponential fragments": `{ node { ...f0 } } ` + doublingFragments.String() + `fragment f70 on Node { id }`,
	} {
		t.Run(name, func(t *testing.T) {
			_, err := newTestEngine().PrepareOperation(Client{}, Request{Query: query})
			requireErrorResult(t, err, apperror.BadUserInput, "The operation's cost")
		})
	}

	_, err := newTestEngine().PrepareOperation(Client{}, Request{Query: `{ topNodes(first: 1000) { children { children { id } } } }`})
	requireErrorResult(t, err, apperror.BadUserInput, "cost is 211500 and the limit is 200000")
}

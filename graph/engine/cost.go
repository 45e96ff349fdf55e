package engine

import (
	"github.com/vektah/gqlparser/v2/ast"

	"luckyday/graph/scalars"
	"luckyday/internal/platform/pagination"
)

const (
	pageSizeArgument = "first"
	// assumedListLength is the estimated length of a list that has no page size argument.
	assumedListLength = 10
	// rootFieldCost is added for each root field, because each one queries the database.
	rootFieldCost = 500
)

// selectionCost estimates how many values a selection set returns. It uses float64 so that deep nesting
// cannot overflow.
type selectionCost struct {
	// fixed is counted once, and perItem once for each item of the selection's unpaginated lists.
	fixed, perItem float64
	fieldCount     float64
}

func (c selectionCost) computeTotal(listLength float64) float64 {
	return c.fixed + listLength*c.perItem
}

// costEstimator memoizes fragment costs, so each fragment is visited once however often it is spread.
type costEstimator struct {
	variables     map[string]any
	introspection introspectionLengths
	fragmentCosts map[fragmentUse]selectionCost
}

type fragmentUse struct {
	name     string
	isInList bool
}

func (e *Engine) estimateCost(operation *ast.OperationDefinition, variables map[string]any) float64 {
	estimator := costEstimator{variables: variables, introspection: e.introspection, fragmentCosts: map[fragmentUse]selectionCost{}}
	root := estimator.estimateSelections(operation.SelectionSet, false)
	return root.computeTotal(assumedListLength) + root.fieldCount*rootFieldCost
}

func (c *costEstimator) estimateSelections(selections ast.SelectionSet, isInList bool) (total selectionCost) {
	for _, selection := range selections {
		var part selectionCost
		switch selection := selection.(type) {
		case *ast.Field:
			part = c.estimateField(selection, isInList)
		case *ast.InlineFragment:
			part = c.estimateSelections(selection.SelectionSet, isInList)
		case *ast.FragmentSpread:
			var isCached bool
			use := fragmentUse{selection.Name, isInList}
			if part, isCached = c.fragmentCosts[use]; !isCached {
				part = c.estimateSelections(selection.Definition.SelectionSet, isInList)
				c.fragmentCosts[use] = part
			}
		}
		total = selectionCost{total.fixed + part.fixed, total.perItem + part.perItem, total.fieldCount + part.fieldCount}
	}
	return total
}

func (c *costEstimator) estimateField(field *ast.Field, isInList bool) selectionCost {
	isList, keyCost := field.Definition.Type.Elem != nil, float64(countKeyValues(field))
	children := c.estimateSelections(field.SelectionSet, isInList || isList)
	length, isLengthKnown := c.introspection.estimateLength(field, isInList)
	if !isLengthKnown {
		length, isLengthKnown = c.getPageSize(field)
	}
	if !isList {
		// A connection's page size multiplies its nodes, but not its pageInfo or totalCount.
		return selectionCost{fieldCount: 1, fixed: keyCost + children.computeTotal(length)}
	}
	itemCost := keyCost + children.computeTotal(assumedListLength)
	if isLengthKnown {
		// An empty list still has its key, and must not make any number of selections free.
		return selectionCost{fieldCount: 1, fixed: max(length*itemCost, keyCost, itemCost/assumedListLength)}
	}
	return selectionCost{fieldCount: 1, perItem: itemCost}
}

// getPageSize returns field's page size clamped to [1, pagination.MaxSize]. An out-of-range value is not an
// error here: the resolver rejects it with a message that names the argument.
func (c *costEstimator) getPageSize(field *ast.Field) (size float64, isPaginated bool) {
	definition := field.Definition.Arguments.ForName(pageSizeArgument)
	if definition == nil {
		return assumedListLength, false
	}
	var value any
	if argument := field.Arguments.ForName(pageSizeArgument); argument != nil {
		value, _ = argument.Value.Value(c.variables) // checkDocumentLimits has validated every literal.
	}
	if value == nil {
		value, _ = definition.DefaultValue.Value(nil)
	}
	first, err := scalars.UnmarshalInt(value)
	if err != nil {
		first = pagination.MaxSize
	}
	return float64(min(max(first, 1), pagination.MaxSize)), true
}

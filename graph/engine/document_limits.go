package engine

import (
	"cmp"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"luckyday/internal/platform/apperror"
)

// limitChecker checks a document's size, depth and literals before validation. It visits each fragment
// once, and ignores undefined and cyclic fragments, which validation reports.
type limitChecker struct {
	tree           *ast.QueryDocument
	selectionCount int
	fragmentDepths map[string]int
	firstErr       error
}

func checkDocumentLimits(tree *ast.QueryDocument) error {
	checker := &limitChecker{tree: tree, fragmentDepths: map[string]int{}}
	// The validator walks a fragment once for each definition that reaches it.
	if count := len(tree.Operations) + len(tree.Fragments); count > MaxDefinitions {
		return apperror.New(apperror.BadUserInput, "The query has %d operations and fragments; the limit is %d.", count, MaxDefinitions)
	}
	depth := 0
	for _, operation := range tree.Operations {
		for _, variable := range operation.VariableDefinitions {
			checker.checkLiteral(variable.DefaultValue, 0)
			checker.checkDirectives(variable.Directives)
		}
		checker.checkDirectives(operation.Directives)
		depth = max(depth, checker.measureDepth(operation.SelectionSet))
	}
	for _, fragment := range tree.Fragments {
		checker.checkDirectives(fragment.Directives)
		if _, visited := checker.fragmentDepths[fragment.Name]; !visited || tree.Fragments.ForName(fragment.Name) != fragment {
			checker.fragmentDepths[fragment.Name] = 0
			checker.measureDepth(fragment.SelectionSet)
		}
	}
	if checker.selectionCount > MaxSelections {
		checker.recordError("The query has %d fields and fragment spreads; the limit is %d.", checker.selectionCount, MaxSelections)
	}
	if depth > MaxDepth {
		checker.recordError("The query's depth is %d; the limit is %d.", depth, MaxDepth)
	}
	return checker.firstErr
}

func (c *limitChecker) recordError(format string, args ...any) {
	c.firstErr = cmp.Or[error](c.firstErr, apperror.New(apperror.BadUserInput, format, args...))
}

func (c *limitChecker) measureDepth(selections ast.SelectionSet) (maxDepth int) {
	c.selectionCount += len(selections)
	for _, selection := range selections {
		switch selection := selection.(type) {
		case *ast.Field:
			c.checkArguments(selection.Arguments)
			c.checkDirectives(selection.Directives)
			maxDepth = max(maxDepth, 1+c.measureDepth(selection.SelectionSet))
		case *ast.InlineFragment:
			c.checkDirectives(selection.Directives)
			maxDepth = max(maxDepth, c.measureDepth(selection.SelectionSet))
		case *ast.FragmentSpread:
			c.checkDirectives(selection.Directives)
			maxDepth = max(maxDepth, c.measureFragmentDepth(selection.Name))
		}
	}
	return maxDepth
}

func (c *limitChecker) measureFragmentDepth(name string) int {
	if _, visited := c.fragmentDepths[name]; !visited {
		c.fragmentDepths[name] = 0 // Terminates a fragment cycle.
		if fragment := c.tree.Fragments.ForName(name); fragment != nil {
			c.fragmentDepths[name] = c.measureDepth(fragment.SelectionSet)
		}
	}
	return c.fragmentDepths[name]
}

func (c *limitChecker) checkDirectives(directives ast.DirectiveList) {
	for _, directive := range directives {
		c.checkArguments(directive.Arguments)
	}
}

func (c *limitChecker) checkArguments(arguments ast.ArgumentList) {
	for _, argument := range arguments {
		c.checkLiteral(argument.Value, 0)
	}
}

func (c *limitChecker) checkLiteral(value *ast.Value, depth int) {
	switch {
	case value == nil:
	case depth > MaxDepth:
		c.recordError("A value in the query has a depth of more than %d.", MaxDepth)
	case value.Kind == ast.IntValue || value.Kind == ast.FloatValue:
		if _, err := value.Value(nil); err != nil {
			c.recordError("The number %.40s is out of range.", value.Raw)
		}
	case strings.ContainsRune(value.Raw, 0):
		c.recordError("The text on line %d of the query contains a NUL character.", value.Position.Line)
	default:
		for _, child := range value.Children {
			c.checkLiteral(child.Value, depth+1)
		}
	}
}

package engine

import (
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/vektah/gqlparser/v2/ast"

	"luckyday/internal/access/auth"
)

const (
	typenameField = "__typename"
	// exportType is the type of an exported file, and exportContentField is its content.
	exportType         = "Spreadsheet"
	exportContentField = "base64"
)

// plan is the part of an operation's analysis that is independent of the caller and the variables.
type plan struct {
	document   *document
	definition *ast.OperationDefinition
	// documentHash is equal for operations with the same selections. All layouts of a built-in operation
	// have one hash, so that they cannot multiply its exemption from limits.
	documentHash string
	isBuiltIn    bool
	// requiredRoles holds the distinct role sets of the restricted fields that the operation selects.
	requiredRoles []auth.Role
	// rootFields are the selected fields of the operation's root type.
	rootFields []fieldCoordinate
	// exportCount is the number of selected fields of exportType.
	exportCount int
	// fixedCost is the operation's cost. It is unused if hasVariableCost, when a variable sets a page size.
	fixedCost       float64
	hasVariableCost bool
	// rootField labels the operation in metrics and traces. Unlike the client-chosen operation name, it has
	// bounded cardinality.
	rootField string
	latency   prometheus.Observer
	// executionPool holds finished executions for reuse.
	executionPool sync.Pool
}

func (e *Engine) newPlan(doc *document, definition *ast.OperationDefinition) *plan {
	p := &plan{document: doc, definition: definition, documentHash: doc.hash}
	if fingerprint, isBuiltIn := e.builtIns.findFingerprint(doc.tree, definition); isBuiltIn {
		p.documentHash, p.isBuiltIn = fingerprint, true
	}
	walkFields(definition.SelectionSet, map[string]bool{}, func(field *ast.Field) {
		if p.rootField == "" {
			p.rootField = field.Name
		}
		if object := field.ObjectDefinition; object == e.schema.Query || object == e.schema.Mutation || object == e.schema.Subscription {
			p.rootFields = append(p.rootFields, fieldCoordinate{object.Name, field.Name})
		}
		// Access to an interface field is checked on the concrete type, so every possible type is included.
		for _, object := range e.schema.GetPossibleTypes(field.ObjectDefinition) {
			if roles, isRestricted := e.access[fieldCoordinate{object.Name, field.Name}]; isRestricted && !slices.Contains(p.requiredRoles, roles) {
				p.requiredRoles = append(p.requiredRoles, roles)
			}
		}
		if field.Definition.Type.Name() == exportType {
			p.exportCount++
		}
		if first := field.Arguments.ForName(pageSizeArgument); first != nil && first.Value.Kind == ast.Variable {
			p.hasVariableCost = true
		}
	})
	p.fixedCost = e.estimateCost(definition, nil)
	p.latency = e.metrics.latency.WithLabelValues(string(definition.Operation), p.rootField)
	return p
}

func (e *Engine) getCost(p *plan, variables map[string]any) float64 {
	if p.hasVariableCost {
		return e.estimateCost(p.definition, variables)
	}
	return p.fixedCost
}

// countMutations returns the number of mutation fields that the operation selects.
func (p *plan) countMutations() (count int) {
	for _, field := range p.rootFields {
		if field.object == "Mutation" && field.field != typenameField {
			count++
		}
	}
	return count
}

// isFullyAccessibleTo reports whether caller may access every selected field.
func (p *plan) isFullyAccessibleTo(caller auth.Caller) bool {
	return !slices.ContainsFunc(p.requiredRoles, func(roles auth.Role) bool { return !caller.HasAnyRole(roles) })
}

// selectTimeout returns how long caller's execution may take. An export takes as long for any scope as for an admin.
func (p *plan) selectTimeout(caller auth.Caller) time.Duration {
	if caller.HasAnyRole(auth.RoleAdmin) || p.exportCount == 1 && p.isFullyAccessibleTo(caller) {
		return adminOperationTimeout
	}
	return operationTimeout
}

func walkFields(selections ast.SelectionSet, visitedFragments map[string]bool, visit func(*ast.Field)) {
	for _, selection := range selections {
		switch selection := selection.(type) {
		case *ast.Field:
			visit(selection)
			walkFields(selection.SelectionSet, visitedFragments, visit)
		case *ast.InlineFragment:
			walkFields(selection.SelectionSet, visitedFragments, visit)
		case *ast.FragmentSpread:
			if !visitedFragments[selection.Name] {
				visitedFragments[selection.Name] = true
				walkFields(selection.Definition.SelectionSet, visitedFragments, visit)
			}
		}
	}
}

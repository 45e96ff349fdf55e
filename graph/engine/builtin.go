package engine

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/formatter"
	"github.com/vektah/gqlparser/v2/parser"
)

// builtInOperations maps the name of each operation of the built-in pages to its fingerprints.
type builtInOperations map[string][]string

// parseBuiltInOperations indexes the operations of sources, both as written and as Apollo Client sends them.
// It panics on a syntax error, because sources are compiled into the program.
func parseBuiltInOperations(sources []string) builtInOperations {
	operations := builtInOperations{}
	for _, source := range sources {
		tree, err := parser.ParseQuery(&ast.Source{Input: source})
		if err != nil {
			panic(fmt.Errorf("parse built-in document: %w", err))
		}
		addFingerprints := func() {
			for _, operation := range tree.Operations {
				operations[operation.Name] = append(operations[operation.Name], computeFingerprint(tree, operation))
			}
		}
		addFingerprints()
		for _, operation := range tree.Operations {
			appendTypenames(operation.SelectionSet) // The result is discarded, because the root gets no __typename.
		}
		for _, fragment := range tree.Fragments {
			fragment.SelectionSet = appendTypenames(fragment.SelectionSet)
		}
		addFingerprints()
	}
	return operations
}

// findFingerprint returns the fingerprint of operation if it is built in.
func (b builtInOperations) findFingerprint(tree *ast.QueryDocument, operation *ast.OperationDefinition) (fingerprint string, isBuiltIn bool) {
	if b[operation.Name] == nil {
		return "", false
	}
	fingerprint = computeFingerprint(tree, operation)
	return fingerprint, slices.Contains(b[operation.Name], fingerprint)
}

// computeFingerprint hashes operation and the fragments that it uses, ignoring layout, comments and the
// order of definitions.
func computeFingerprint(tree *ast.QueryDocument, operation *ast.OperationDefinition) string {
	usedFragments := map[string]*ast.FragmentDefinition{}
	var collectFragments func(ast.SelectionSet)
	collectFragments = func(selections ast.SelectionSet) {
		for _, selection := range selections {
			switch selection := selection.(type) {
			case *ast.Field:
				collectFragments(selection.SelectionSet)
			case *ast.InlineFragment:
				collectFragments(selection.SelectionSet)
			case *ast.FragmentSpread:
				if fragment := tree.Fragments.ForName(selection.Name); fragment != nil && usedFragments[fragment.Name] == nil {
					usedFragments[fragment.Name] = fragment
					collectFragments(fragment.SelectionSet)
				}
			}
		}
	}
	collectFragments(operation.SelectionSet)
	canonical := &ast.QueryDocument{Operations: ast.OperationList{operation}}
	for _, name := range slices.Sorted(maps.Keys(usedFragments)) {
		canonical.Fragments = append(canonical.Fragments, usedFragments[name])
	}
	hash := sha256.New()
	formatter.NewFormatter(hash).FormatQueryDocument(canonical)
	return hex.EncodeToString(hash.Sum(nil))
}

// appendTypenames appends __typename to selections and, in place, to each selection set nested in it.
func appendTypenames(selections ast.SelectionSet) ast.SelectionSet {
	needsTypename := len(selections) > 0
	for _, selection := range selections {
		switch selection := selection.(type) {
		case *ast.Field:
			selection.SelectionSet = appendTypenames(selection.SelectionSet)
			needsTypename = needsTypename && selection.Name != typenameField
		case *ast.InlineFragment:
			selection.SelectionSet = appendTypenames(selection.SelectionSet)
		}
	}
	if needsTypename {
		return append(selections, &ast.Field{Alias: typenameField, Name: typenameField})
	}
	return selections
}

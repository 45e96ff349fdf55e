// Package documents reads the operations that the benchmark sends. Those of the pages come from
// web/src and web/sdk/src, so that the benchmark cannot drift from them.
package documents

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/formatter"
	"github.com/vektah/gqlparser/v2/parser"
)

// Set holds each operation as a complete document.
type Set struct {
	// The member page's.
	Me, SignIn, RetroactiveSignIn, Redeem, Spin string
	// The board page's.
	BoardEvents, BoardWinners, BoardAmendments, BoardSampleNames string
	// From backend.graphql.
	MinimalSignIn, MinimalRetroactiveSignIn, GrantPoints, SpendPoints, ReportTaskProgress, MinimalRedeem, MinimalSpin, SetClock string
}

// Load reads the documents of the repository whose root directory is root.
func Load(root string) (*Set, error) {
	var set Set
	for _, source := range []struct {
		directory  string
		isApollo   bool
		operations map[string]*string
	}{
		{"web/sdk/src", true, map[string]*string{"Me": &set.Me, "SignIn": &set.SignIn, "RetroactiveSignIn": &set.RetroactiveSignIn,
			"Redeem": &set.Redeem, "Spin": &set.Spin}},
		{"web/src/board", true, map[string]*string{
			"BoardEvents": &set.BoardEvents, "BoardWinners": &set.BoardWinners, "BoardAmendments": &set.BoardAmendments, "BoardSampleNames": &set.BoardSampleNames,
		}},
		{"bench/documents", false, map[string]*string{
			"MinimalSignIn": &set.MinimalSignIn, "MinimalRetroactiveSignIn": &set.MinimalRetroactiveSignIn, "GrantPoints": &set.GrantPoints,
			"SpendPoints": &set.SpendPoints, "ReportTaskProgress": &set.ReportTaskProgress, "SetClock": &set.SetClock,
			"MinimalRedeem": &set.MinimalRedeem, "MinimalSpin": &set.MinimalSpin,
		}},
	} {
		sources, err := ReadSources(filepath.Join(root, source.directory))
		if err != nil {
			return nil, err
		}
		for name, document := range source.operations {
			if *document, err = extractOperation(sources, name, source.isApollo); err != nil {
				return nil, fmt.Errorf("%s: %w", source.directory, err)
			}
		}
	}
	return &set, nil
}

// ReadSources reads the .graphql files in directory and its subdirectories.
func ReadSources(directory string) (sources []*ast.Source, err error) {
	err = filepath.WalkDir(directory, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".graphql" {
			return err
		}
		content, err := os.ReadFile(path)
		sources = append(sources, &ast.Source{Name: path, Input: string(content)})
		return err
	})
	return sources, err
}

// extractOperation prints the named operation with the fragments that it uses. If isApollo is set, it
// adds __typename to every selection set but the root, as Apollo Client does.
func extractOperation(sources []*ast.Source, name string, isApollo bool) (string, error) {
	var text strings.Builder
	for _, source := range sources {
		text.WriteString(source.Input)
	}
	all, err := parser.ParseQuery(&ast.Source{Input: text.String()})
	if err != nil {
		return "", err
	}
	operation := all.Operations.ForName(name)
	if operation == nil {
		return "", fmt.Errorf("there is no operation %s", name)
	}
	document := &ast.QueryDocument{Operations: ast.OperationList{operation}}
	var visit func(selections *ast.SelectionSet, isRoot bool)
	visit = func(selections *ast.SelectionSet, isRoot bool) {
		for _, selection := range *selections {
			switch s := selection.(type) {
			case *ast.Field:
				visit(&s.SelectionSet, false)
			case *ast.InlineFragment:
				visit(&s.SelectionSet, false)
			case *ast.FragmentSpread:
				if fragment := all.Fragments.ForName(s.Name); fragment != nil && document.Fragments.ForName(s.Name) == nil {
					document.Fragments = append(document.Fragments, fragment)
					visit(&fragment.SelectionSet, false)
				}
			}
		}
		if isApollo && !isRoot && len(*selections) > 0 {
			*selections = append(*selections, &ast.Field{Name: "__typename"})
		}
	}
	visit(&operation.SelectionSet, true)
	text.Reset()
	formatter.NewFormatter(&text, formatter.WithIndent("  ")).FormatQueryDocument(document)
	return text.String(), nil
}

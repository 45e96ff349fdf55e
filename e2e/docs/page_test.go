// Package docs_test checks the links and the GraphQL examples of the repository's Markdown files.
package docs_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

const repositoryRoot = "../.."

// page is a parsed Markdown file.
type page struct {
	path   string
	source []byte
	root   ast.Node
}

func parsePage(path string, source []byte) page {
	parser := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser()
	return page{path, source, parser.Parse(text.NewReader(source))}
}

func loadPages(t *testing.T) []page {
	t.Helper()
	var pages []page
	for _, path := range listFiles(t, "*.md", "docs/*.md", "*/README.md", "*/*/README.md") {
		pages = append(pages, parsePage(path, readFile(t, path)))
	}
	return pages
}

// listFiles returns the paths that match patterns, which are relative to repositoryRoot.
func listFiles(t *testing.T, patterns ...string) []string {
	t.Helper()
	var paths []string
	for _, pattern := range patterns {
		matches, err := filepath.Glob(filepath.Join(repositoryRoot, pattern))
		require.NoError(t, err)
		paths = append(paths, matches...)
	}
	require.NotEmpty(t, paths, "no file matches %v", patterns)
	return paths
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return content
}

// findNodes returns the descendants of parent that have type T, in document order.
func findNodes[T ast.Node](parent ast.Node) []T {
	var nodes []T
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		if node, ok := child.(T); ok {
			nodes = append(nodes, node)
		}
		nodes = append(nodes, findNodes[T](child)...)
	}
	return nodes
}

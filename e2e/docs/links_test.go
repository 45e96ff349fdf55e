package docs_test

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/yuin/goldmark/ast"
)

func TestRelativeLinksResolve(t *testing.T) {
	for _, p := range loadPages(t) {
		assert.Empty(t, p.listBrokenLinks(), p.path)
	}
}

func TestBrokenLinksAreReported(t *testing.T) {
	p := parsePage(filepath.Join(repositoryRoot, "docs/sample.md"), []byte(strings.Join([]string{
		"# The `max_age` flag, in 2 steps", "## Notes", "## Notes",
		"[a](#the-max_age-flag-in-2-steps) [b](#notes-1) [c](../README.md#luckyday) [d](../schema) [e](https://example.com/#x)",
		"`[f](in-code.md)` [g](#notes-2) [h](../README.md#missing) [i](missing.md) ![j](missing.png)",
	}, "\n\n")))
	assert.Equal(t, []string{"#notes-2", "../README.md#missing", "missing.md", "missing.png"}, p.listBrokenLinks())
}

func (p page) listBrokenLinks() []string {
	var destinations []string
	for _, link := range findNodes[*ast.Link](p.root) {
		destinations = append(destinations, string(link.Destination))
	}
	for _, image := range findNodes[*ast.Image](p.root) {
		destinations = append(destinations, string(image.Destination))
	}
	return slices.DeleteFunc(destinations, p.canResolve)
}

// canResolve reports whether the file and the anchor of destination exist. An absolute URL is not checked.
func (p page) canResolve(destination string) bool {
	link, err := url.Parse(destination)
	if err != nil {
		return false
	}
	if link.IsAbs() {
		return true
	}
	if link.Path == "" {
		return slices.Contains(p.listAnchors(), link.Fragment)
	}
	path := filepath.Join(filepath.Dir(p.path), link.Path)
	if link.Fragment == "" || filepath.Ext(path) != ".md" {
		_, err := os.Stat(path)
		return err == nil
	}
	source, err := os.ReadFile(path)
	return err == nil && slices.Contains(parsePage(path, source).listAnchors(), link.Fragment)
}

var anchorPunctuationPattern = regexp.MustCompile(`[^\pL\pN_ -]`)

// listAnchors returns the ids that GitHub gives the headings. goldmark's own ids differ for underscores and
// non-ASCII letters.
func (p page) listAnchors() []string {
	var anchors []string
	occurrenceCounts := map[string]int{}
	for _, heading := range findNodes[*ast.Heading](p.root) {
		var title []byte
		for _, part := range findNodes[*ast.Text](heading) {
			title = append(title, part.Value(p.source)...)
		}
		slug := strings.ReplaceAll(anchorPunctuationPattern.ReplaceAllString(strings.ToLower(string(title)), ""), " ", "-")
		if count := occurrenceCounts[slug]; count > 0 {
			anchors = append(anchors, fmt.Sprintf("%s-%d", slug, count))
		} else {
			anchors = append(anchors, slug)
		}
		occurrenceCounts[slug]++
	}
	return anchors
}

package docs_test

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	gqlast "github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/validator/rules"
	"github.com/yuin/goldmark/ast"
)

func TestGraphQLExamplesAreValid(t *testing.T) {
	schema := loadSchema(t)
	exampleCount := 0
	for _, p := range loadPages(t) {
		for _, e := range p.listExamples(t) {
			exampleCount++
			assert.NoError(t, e.validate(schema), "%s:\n%s", p.path, e.document)
		}
	}
	assert.NotZero(t, exampleCount)
}

func TestReleasedExamplesAreStillValid(t *testing.T) {
	schema := loadSchema(t)
	for _, path := range listFiles(t, "e2e/docs/testdata/*.graphql") {
		assert.NoError(t, example{document: string(readFile(t, path))}.validate(schema), path)
	}
}

func TestInvalidExamplesAreReported(t *testing.T) {
	schema := loadSchema(t)
	for name, test := range map[string]struct{ markdown, expectedError string }{
		"code block":       {"```graphql\n{ me { unknown } }\n```", `Cannot query field "unknown"`},
		"request body":     {"```sh\ncurl -d '{\"query\": \"{ member(key: \\\"ada\\\") { id } }\"}'\n```", `Unknown argument "key"`},
		"gql template":     {"```ts\nuseQuery(gql`{ me { streak } }`);\n```", "must have a selection of subfields"},
		"missing fragment": {"```graphql\n{ me { ...Member } }\n```", `Unknown fragment "Member"`},
		"source excerpt":   {"<!-- me.graphql#me -->\n\n```graphql\n{ me { ...Member unknown } }\n```", `Cannot query field "unknown"`},
	} {
		t.Run(name, func(t *testing.T) {
			examples := parsePage("sample.md", []byte(test.markdown)).listExamples(t)
			require.Len(t, examples, 1)
			assert.ErrorContains(t, examples[0].validate(schema), test.expectedError)
		})
	}
}

// loadSchema parses the schema's source files, so that these tests need not compile the server.
func loadSchema(t *testing.T) *gqlast.Schema {
	t.Helper()
	var sources []*gqlast.Source
	for _, path := range listFiles(t, "schema/*.graphql") {
		sources = append(sources, &gqlast.Source{Name: path, Input: string(readFile(t, path))})
	}
	schema, err := gqlparser.LoadSchema(sources...)
	require.NoError(t, err)
	return schema
}

type example struct {
	document string
	// isExcerpt marks a copy of part of a source file, whose fragments may be defined outside that part.
	isExcerpt bool
}

var (
	requestQueryPattern = regexp.MustCompile(`"query":\s*("(?:[^"\\]|\\.)*")`)
	gqlTemplatePattern  = regexp.MustCompile("gql`([^`]*)`")
)

// listExamples returns the GraphQL documents in the page's code blocks.
func (p page) listExamples(t *testing.T) []example {
	t.Helper()
	var examples []example
	for _, block := range findNodes[*ast.FencedCodeBlock](p.root) {
		code := string(block.Lines().Value(p.source))
		// web/scripts/snippets.js fills the code block that follows an HTML comment.
		_, isExcerpt := block.PreviousSibling().(*ast.HTMLBlock)
		if strings.EqualFold(string(block.Language(p.source)), "graphql") {
			examples = append(examples, example{code, isExcerpt})
		}
		for _, match := range gqlTemplatePattern.FindAllStringSubmatch(code, -1) {
			examples = append(examples, example{match[1], isExcerpt})
		}
		for _, match := range requestQueryPattern.FindAllStringSubmatch(code, -1) {
			document, err := strconv.Unquote(match[1])
			require.NoError(t, err, "%s: %s", p.path, match[1])
			examples = append(examples, example{document, isExcerpt})
		}
	}
	return examples
}

func (e example) validate(schema *gqlast.Schema) error {
	validationRules := rules.NewDefaultRules()
	// An example may list several operations that are sent separately.
	validationRules.RemoveRule(rules.LoneAnonymousOperationRule.Name)
	validationRules.RemoveRule(rules.UniqueOperationNamesRule.Name)
	if e.isExcerpt {
		validationRules.RemoveRule(rules.KnownFragmentNamesRule.Name)
		validationRules.RemoveRule(rules.NoUnusedFragmentsRule.Name)
	}
	if _, errs := gqlparser.LoadQueryWithRules(schema, e.document, validationRules); len(errs) > 0 {
		return errs
	}
	return nil
}

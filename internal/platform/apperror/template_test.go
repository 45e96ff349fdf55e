package apperror

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTemplateValuesAreNamedAndStayText(t *testing.T) {
	err := NewInvalidInputError("ref", "SAMPLE", "{ref:q} is over {max}.", `"{max}`+strings.Repeat("李", 50), 3)

	truncatedRef := `"{max}` + strings.Repeat("李", 34)
	require.Equal(t, strconv.Quote(truncatedRef)+" is over 3.", err.Message)
	require.Equal(t, []Parameter{{"ref", truncatedRef}, {"max", "3"}}, err.Parameters)
}

const moduleRoot = "../../.."

func TestPagesWordEveryReasonInBothLanguages(t *testing.T) {
	wordings := loadWordings(t)
	unusedReasons := maps.Clone(wordings)
	for _, call := range findConstructorCalls(t) {
		parameterNames := listPlaceholders(call.template)
		assert.Len(t, parameterNames, call.valueCount, "%s: one value for each placeholder", call.position)
		delete(unusedReasons, call.reason)
		for _, language := range []string{"en", "zh"} {
			wording := wordings[call.reason][language]
			assert.NotEmpty(t, wording, "%s: web/src/shared/messages has no %s text for %s", call.position, language, call.reason)
			assert.Subset(t, parameterNames, listPlaceholders(wording), "%s: parameters of %s", call.position, call.reason)
		}
	}
	assert.Empty(t, slices.Collect(maps.Keys(unusedReasons)), "reasons that the server never sends")
}

// loadWordings returns the pages' texts by reason and language.
func loadWordings(t *testing.T) map[string]map[string]string {
	paths, err := filepath.Glob(moduleRoot + "/web/src/shared/messages/*.json")
	require.NoError(t, err)
	wordings := map[string]map[string]string{}
	for _, path := range paths {
		encoded, err := os.ReadFile(path)
		require.NoError(t, err)
		var fileWordings map[string]map[string]string
		require.NoError(t, json.Unmarshal(encoded, &fileWordings), path)
		for reason, wording := range fileWordings {
			require.NotContains(t, wordings, reason, "%s defines a reason again", path)
			wordings[reason] = wording
		}
	}
	return wordings
}

func listPlaceholders(template string) []string {
	names := []string{}
	for _, match := range placeholderPattern.FindAllStringSubmatch(template, -1) {
		names = append(names, match[1])
	}
	return names
}

type constructorCall struct {
	position         token.Position
	reason, template string
	valueCount       int
}

// findConstructorCalls returns every call in the module's source that passes a reason and a template.
func findConstructorCalls(t *testing.T) (calls []constructorCall) {
	reasonIndexes := map[string]int{"NewBadInputError": 0, "NewUnavailableError": 0, "NewUserError": 1, "NewInvalidInputError": 1}
	fileSet := token.NewFileSet()
	visitNode := func(node ast.Node) bool {
		if function, ok := node.(*ast.FuncDecl); ok {
			_, isConstructor := reasonIndexes[function.Name.Name]
			return !isConstructor // The constructors forward their parameters to each other.
		}
		call, ok := node.(*ast.CallExpr)
		if !ok {
			return true
		}
		callee := call.Fun
		if selector, ok := callee.(*ast.SelectorExpr); ok {
			callee = selector.Sel
		}
		if name, ok := callee.(*ast.Ident); ok {
			if index, ok := reasonIndexes[name.Name]; ok {
				position := fileSet.Position(call.Pos())
				calls = append(calls, constructorCall{
					position, readLiteral(t, position, call.Args[index]), readLiteral(t, position, call.Args[index+1]), len(call.Args) - index - 2,
				})
			}
		}
		return true
	}
	for _, directory := range []string{"graph/engine", "internal", "resolvers"} {
		require.NoError(t, filepath.WalkDir(filepath.Join(moduleRoot, directory), func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(fileSet, path, nil, parser.SkipObjectResolution)
			if err == nil {
				ast.Inspect(file, visitNode)
			}
			return err
		}))
	}
	return calls
}

// readLiteral returns the value of a string literal, or of a concatenation of literals.
func readLiteral(t *testing.T, position token.Position, expression ast.Expr) string {
	if sum, ok := expression.(*ast.BinaryExpr); ok {
		return readLiteral(t, position, sum.X) + readLiteral(t, position, sum.Y)
	}
	literal, ok := expression.(*ast.BasicLit)
	require.True(t, ok, "%s: reason and template must be literals", position)
	value, err := strconv.Unquote(literal.Value)
	require.NoError(t, err)
	return value
}

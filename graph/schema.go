package graph

import (
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/formatter"

	"luckyday/graph/generated"
)

// GetSchema returns the public schema. It omits gqlgen's @go* binding directives, and @defer, which
// gqlparser declares but no transport here supports.
var GetSchema = sync.OnceValue(func() *ast.Schema {
	schema := generated.NewExecutableSchema(generated.Config{}).Schema()
	isHiddenName := func(name string) bool { return strings.HasPrefix(name, "go") || name == "defer" }
	isHidden := func(directive *ast.Directive) bool { return isHiddenName(directive.Name) }
	maps.DeleteFunc(schema.Directives, func(name string, _ *ast.DirectiveDefinition) bool { return isHiddenName(name) })
	for _, definition := range schema.Types {
		definition.Directives = slices.DeleteFunc(definition.Directives, isHidden)
		for _, field := range definition.Fields {
			field.Directives = slices.DeleteFunc(field.Directives, isHidden)
		}
	}
	return schema
})

// NewExecutableSchema binds the schema to resolvers.
func NewExecutableSchema(resolvers generated.ResolverRoot) graphql.ExecutableSchema {
	return generated.NewExecutableSchema(generated.Config{Schema: GetSchema(), Resolvers: resolvers})
}

// PrintSchema writes the schema as SDL.
func PrintSchema(w io.Writer) {
	formatter.NewFormatter(w, formatter.WithIndent("  ")).FormatSchema(GetSchema())
}

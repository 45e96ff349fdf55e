package graph

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
)

func TestSchemaElementsHaveDescriptions(t *testing.T) {
	t.Parallel()
	for name, definition := range GetSchema().Types {
		if definition.BuiltIn {
			continue
		}
		assert.NotEmpty(t, definition.Description, name)
		for _, field := range definition.Fields {
			assert.True(t, field.Description != "" || strings.HasPrefix(field.Name, "__"), "%s.%s", name, field.Name)
		}
		for _, value := range definition.EnumValues {
			assert.NotEmpty(t, value.Description, "%s.%s", name, value.Name)
		}
	}
}

func TestPrintedSchemaIsValidAndOmitsGoDirectives(t *testing.T) {
	t.Parallel()
	var sdl strings.Builder
	PrintSchema(&sdl)

	printed, err := gqlparser.LoadSchema(&ast.Source{Input: sdl.String()})
	require.NoError(t, err)
	require.Len(t, printed.Types, len(GetSchema().Types))
	require.NotContains(t, sdl.String(), "@go")
}

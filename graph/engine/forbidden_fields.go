package engine

import (
	"slices"

	"github.com/vektah/gqlparser/v2/ast"

	"luckyday/internal/access/auth"
)

// ListForbiddenFields returns the sorted coordinates of the fields in schema that caller may not select.
func ListForbiddenFields(schema *ast.Schema, caller auth.Caller) (coordinates []string) {
	for field, roles := range buildAccessTable(schema) {
		if !caller.HasAnyRole(roles) {
			coordinates = append(coordinates, field.object+"."+field.field)
		}
	}
	slices.Sort(coordinates)
	return coordinates
}

package engine

import (
	"github.com/99designs/gqlgen/graphql/introspection"
	"github.com/vektah/gqlparser/v2/ast"
)

// listLengths summarizes the values of one list field across the schema.
type listLengths struct{ listCount, totalLength, maxLength float64 }

// introspectionLengths holds the actual lengths of the introspection lists.
type introspectionLengths map[fieldCoordinate]listLengths

func measureIntrospection(schema *ast.Schema) introspectionLengths {
	lengths := introspectionLengths{}
	addList := func(object, field string, length int) {
		l := lengths[fieldCoordinate{object, field}]
		lengths[fieldCoordinate{object, field}] = listLengths{l.listCount + 1, l.totalLength + float64(length), max(l.maxLength, float64(length))}
	}
	addList("__Schema", "types", len(schema.Types))
	addList("__Schema", "directives", len(schema.Directives))
	for _, schemaType := range introspection.WrapSchema(schema).Types() {
		addList("__Type", "fields", len(schemaType.Fields(true)))
		addList("__Type", "inputFields", len(schemaType.InputFields()))
		addList("__Type", "enumValues", len(schemaType.EnumValues(true)))
		addList("__Type", "interfaces", len(schemaType.Interfaces()))
		addList("__Type", "possibleTypes", len(schemaType.PossibleTypes()))
		for _, field := range schemaType.Fields(true) {
			addList("__Field", "args", len(field.Args))
		}
	}
	return lengths
}

// estimateLength returns the mean length of field inside another list, which visits many of its values, and
// otherwise its maximum length. ok is false if field is not a measured list.
func (l introspectionLengths) estimateLength(field *ast.Field, isInList bool) (length float64, ok bool) {
	lengths, ok := l[fieldCoordinate{field.ObjectDefinition.Name, field.Name}]
	if ok && isInList {
		return lengths.totalLength / lengths.listCount, true
	}
	return lengths.maxLength, ok
}

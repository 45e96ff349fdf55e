package direct

import (
	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
)

// selection is a selection set whose fragments and directives have been applied.
type selection struct {
	fields []selectedField
	// hasRequiredDelegate is true if the failure of a delegated field can make the object null.
	hasRequiredDelegate bool
}

// selectedField has EncodeLeaf, or else children, or else is delegated to Resolve.
type selectedField struct {
	Field
	collected graphql.CollectedField
	// key is the JSON that precedes the value, such as `,"id":`.
	key       string
	isNonNull bool
	children  *selection
}

// selectionKey identifies a selection set by address, as gqlgen's cache of collected fields does.
type selectionKey struct {
	first  *ast.Selection
	length int
}

// isSupported reports whether fieldType is one of x.Types, or a list of them that contains no null.
func (x *Executor) isSupported(fieldType *ast.Type) bool {
	if item := fieldType.Elem; item != nil {
		return item.NonNull && x.Types[item.NamedType] != nil
	}
	return x.Types[fieldType.NamedType] != nil
}

// compileSelection returns the selection of parent, whose type must be supported. x.mu must be held.
func (x *Executor) compileSelection(parent graphql.CollectedField) *selection {
	key := selectionKey{&parent.Selections[0], len(parent.Selections)}
	if cached := x.selections[key]; cached != nil {
		return cached
	}
	typeName := parent.Definition.Type.Name()
	collectedFields := graphql.CollectFields(x.Operation, parent.Selections, []string{typeName})
	s := &selection{fields: make([]selectedField, len(collectedFields))}
	for i, collected := range collectedFields {
		f := &s.fields[i]
		*f = selectedField{Field: x.Types[typeName][collected.Name], collected: collected, key: `,"` + collected.Alias + `":`, isNonNull: collected.Definition.Type.NonNull}
		if i == 0 {
			f.key = f.key[1:]
		}
		if collected.Name == "__typename" {
			f.key, f.EncodeLeaf = f.key+`"`+typeName+`"`, func(*Encoder, any) {}
			continue
		}
		if f.GetObjects != nil && x.isSupported(collected.Definition.Type) {
			// A null must propagate either nowhere or to the root of the encoded value, so a nullable field
			// that would stop it becomes the root of another value.
			if children := x.compileSelection(collected); f.isNonNull || !children.hasRequiredDelegate {
				f.children = children
				s.hasRequiredDelegate = s.hasRequiredDelegate || children.hasRequiredDelegate
			}
		}
		if f.EncodeLeaf == nil && f.children == nil && f.isNonNull {
			s.hasRequiredDelegate = true
		}
	}
	if x.selections == nil {
		x.selections = map[selectionKey]*selection{}
	}
	x.selections[key] = s
	return s
}

// Package direct encodes Go values as GraphQL JSON in one pass. gqlgen allocates a context and several
// closures for every field, and starts a goroutine for every list item.
//
// The response is always the one that gqlgen would produce. A field that may block is delegated to gqlgen,
// and so is a whole value whose encoding fails, so this package never creates a GraphQL error.
package direct

import (
	"context"
	"reflect"
	"sync"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
)

// Schema is implemented by an executable schema for which ./generator has run.
type Schema interface {
	BuildDirectTypes() Types
}

// Types maps the name of each supported object type to its fields, by name.
type Types map[string]map[string]Field

// Field is the generated binding of one schema field. Each obj is a pointer to the parent's Go model.
type Field struct {
	// EncodeLeaf is set for a scalar or enum that needs no I/O.
	EncodeLeaf func(e *Encoder, obj any)
	// GetObjects is set for a supported object, or a list of them, that needs no I/O.
	GetObjects func(e *Encoder, obj any) any
	// Resolve is gqlgen's implementation of the field. It is set unless EncodeLeaf is.
	Resolve ResolveFunc
	// MayBlock is true if Resolve may wait for I/O, in the field or in its selection.
	MayBlock bool
}

// ResolveFunc resolves field of obj through the resolver middleware, and adds any error to the response.
type ResolveFunc func(ctx context.Context, field graphql.CollectedField, obj any) graphql.Marshaler

// Meter bounds the size of a response. It is called for the values that the resolver middleware does not see,
// and encoding stops when it returns false.
type Meter interface {
	AdmitList(ctx context.Context, selections ast.SelectionSet, length int) bool
	AdmitText(ctx context.Context, text string) bool
}

// Executor encodes the values of one operation. It is safe for concurrent use, and can be reused for as
// long as the collected fields that Operation caches are valid.
type Executor struct {
	Types     Types
	Operation *graphql.OperationContext
	Meter     Meter

	mu         sync.Mutex
	selections map[selectionKey]*selection
}

// EncodeValue returns what resolver middleware should return for value, the result of field: either a
// graphql.Marshaler, or value itself for gqlgen to marshal. It checks no permissions, so the caller must be
// allowed to see every selected field.
func (x *Executor) EncodeValue(ctx context.Context, field graphql.CollectedField, value any) any {
	if !x.isSupported(field.Definition.Type) {
		return value
	}
	objects := reflect.ValueOf(value)
	// This excludes the channel of a subscription's root field, which accepts no marshaler.
	if kind := objects.Kind(); kind != reflect.Struct && (kind != reflect.Pointer && kind != reflect.Slice || objects.IsNil()) {
		return value
	}
	x.mu.Lock()
	selected := x.compileSelection(field)
	x.mu.Unlock()

	result, err := x.encodeObjects(ctx, selected, objects)
	switch {
	case err == errValueLimit: //nolint:errorlint // encodeObjects does not wrap errors.
		return graphql.Null
	case err != nil:
		return value
	case !result.resolveDelegatedFields(ctx):
		return graphql.Null
	}
	return result
}

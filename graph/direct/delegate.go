package direct

import (
	"bytes"
	"context"
	"io"
	"slices"
	"sync"

	"github.com/99designs/gqlgen/graphql"
)

// encodedValue is a graphql.Marshaler for JSON that lacks the values of its delegated fields.
type encodedValue struct {
	json      []byte
	delegated []delegatedField
}

// delegatedField is a field of obj that gqlgen resolves. Its result belongs at offset in the JSON.
type delegatedField struct {
	field *selectedField
	obj   any
	// path leads from the root of the encoded value to obj.
	path   []pathElement
	offset int
	result graphql.Marshaler
}

// resolveDelegatedFields resolves the fields that may block concurrently, so that their queries are batched.
// It returns false if a non-null field failed, which makes the whole value null.
func (v *encodedValue) resolveDelegatedFields(ctx context.Context) bool {
	if len(v.delegated) == 0 {
		return true
	}
	var running sync.WaitGroup
	var lastBlocking *delegatedField
	for i := range v.delegated {
		d := &v.delegated[i]
		if !d.field.MayBlock {
			d.resolveField(ctx)
			continue
		}
		if previous := lastBlocking; previous != nil {
			running.Go(func() { previous.resolveField(ctx) })
		}
		lastBlocking = d
	}
	if lastBlocking != nil {
		lastBlocking.resolveField(ctx)
	}
	running.Wait()
	return !slices.ContainsFunc(v.delegated, func(d delegatedField) bool { return d.field.isNonNull && d.result == graphql.Null })
}

func (d *delegatedField) resolveField(ctx context.Context) {
	// gqlgen derives the path of an error from the field contexts.
	for i, element := range d.path {
		if element.field != nil {
			ctx = graphql.WithFieldContext(ctx, &graphql.FieldContext{Field: element.field.collected})
		} else {
			ctx = graphql.WithFieldContext(ctx, &graphql.FieldContext{Index: &d.path[i].index})
		}
	}
	if len(d.path) > 0 {
		graphql.GetFieldContext(ctx).Result = d.obj // As gqlgen does. The audit log reads it.
	}
	d.result = d.field.Resolve(ctx, d.field.collected, d.obj)
}

func (v *encodedValue) estimateLength() int {
	const assumedValueLength = 16
	length := len(v.json) + assumedValueLength
	for i := range v.delegated {
		if nested, ok := v.delegated[i].result.(*encodedValue); ok {
			length += nested.estimateLength()
		} else {
			length += assumedValueLength
		}
	}
	return length
}

func (v *encodedValue) MarshalGQL(w io.Writer) {
	// Growing gqlgen's buffer once is cheaper than doubling it repeatedly.
	if buffer, ok := w.(*bytes.Buffer); ok {
		buffer.Grow(v.estimateLength())
	}
	start := 0
	for _, d := range v.delegated {
		_, _ = w.Write(v.json[start:d.offset]) // w is gqlgen's in-memory buffer.
		d.result.MarshalGQL(w)
		start = d.offset
	}
	_, _ = w.Write(v.json[start:])
}

package direct

import (
	"bytes"
	"context"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"sync"

	"github.com/99designs/gqlgen/graphql"
)

// maxPooledBytes is the capacity above which an Encoder's buffer is not reused.
const maxPooledBytes = 64 << 10

var (
	errValueLimit = errors.New("the meter aborted the response")
	errFieldError = errors.New("a field panicked, returned an error or was null although non-null")

	encoderPool = sync.Pool{New: func() any { return new(Encoder) }}
)

// Encoder appends JSON to a buffer. Its exported methods are for generated code, and panic to abort.
type Encoder struct {
	// Context is passed to resolvers.
	Context context.Context

	executor *Executor
	buffer   bytes.Buffer
	// path leads from the root of the value to the current field.
	path      []pathElement
	delegated []delegatedField
}

// pathElement is a field, or a list index if field is nil.
type pathElement struct {
	field *selectedField
	index int
}

// encodeObjects encodes an object or a list, except its delegated fields. On errFieldError it has had no
// side effect, so gqlgen can marshal objects again and report the error.
func (x *Executor) encodeObjects(ctx context.Context, s *selection, objects reflect.Value) (result *encodedValue, err error) {
	e := encoderPool.Get().(*Encoder)
	e.Context, e.executor = ctx, x
	defer func() {
		if panicValue := recover(); panicValue == errValueLimit { //nolint:errorlint // requireAdmitted does not wrap it.
			err = errValueLimit
		} else if panicValue != nil {
			err = errFieldError
		}
		if e.buffer.Cap() <= maxPooledBytes {
			e.buffer.Reset()
			clear(e.path[:cap(e.path)])
			*e = Encoder{buffer: e.buffer, path: e.path[:0]}
			encoderPool.Put(e)
		}
	}()
	e.writeObjects(s, objects)
	return &encodedValue{json: bytes.Clone(e.buffer.Bytes()), delegated: e.delegated}, nil
}

func (e *Encoder) writeObjects(s *selection, objects reflect.Value) {
	if objects.Kind() != reflect.Slice {
		e.writeObject(s, objects)
		return
	}
	e.buffer.WriteByte('[')
	depth := len(e.path)
	for i := range objects.Len() {
		if i > 0 {
			e.buffer.WriteByte(',')
		}
		e.path = append(e.path[:depth], pathElement{index: i})
		e.writeObject(s, objects.Index(i))
	}
	e.buffer.WriteByte(']')
}

func (e *Encoder) writeObject(s *selection, object reflect.Value) {
	obj, depth := getPointer(object), len(e.path)
	e.buffer.WriteByte('{')
	for i := range s.fields {
		f := &s.fields[i]
		e.buffer.WriteString(f.key)
		switch {
		case f.EncodeLeaf != nil:
			f.EncodeLeaf(e, obj)
		case f.children != nil:
			e.path = append(e.path[:depth], pathElement{field: f})
			e.writeObjectField(f, reflect.ValueOf(f.GetObjects(e, obj)))
		default:
			e.delegated = append(e.delegated, delegatedField{field: f, obj: obj, path: slices.Clone(e.path[:depth]), offset: e.buffer.Len()})
		}
	}
	e.buffer.WriteByte('}')
}

func (e *Encoder) writeObjectField(f *selectedField, objects reflect.Value) {
	if !f.isNonNull && objects.Kind() != reflect.Struct && objects.IsNil() {
		e.WriteNull()
		return
	}
	if objects.Kind() == reflect.Slice {
		requireAdmitted(e.executor.Meter.AdmitList(e.Context, f.collected.Selections, objects.Len()))
	}
	e.writeObjects(f.children, objects)
}

// getPointer returns a non-nil pointer to object, which is a struct or a pointer to one.
func getPointer(object reflect.Value) any {
	switch {
	case object.Kind() == reflect.Pointer && object.IsNil():
		panic(errFieldError)
	case object.Kind() == reflect.Pointer:
		return object.Interface()
	case object.CanAddr():
		return object.Addr().Interface()
	}
	pointer := reflect.New(object.Type())
	pointer.Elem().Set(object)
	return pointer.Interface()
}

func requireAdmitted(isAdmitted bool) {
	if !isAdmitted {
		panic(errValueLimit)
	}
}

// WriteNull writes null.
func (e *Encoder) WriteNull() { e.buffer.WriteString("null") }

// WriteBool writes a JSON boolean.
func (e *Encoder) WriteBool(value bool) { e.buffer.WriteString(strconv.FormatBool(value)) }

// WriteInt writes a JSON number.
func (e *Encoder) WriteInt(value int) { e.WriteInt64(int64(value)) }

// WriteInt64 writes a JSON number.
func (e *Encoder) WriteInt64(value int64) {
	e.buffer.Write(strconv.AppendInt(e.buffer.AvailableBuffer(), value, 10))
}

// WriteString writes a JSON string.
func (e *Encoder) WriteString(text string) {
	requireAdmitted(e.executor.Meter.AdmitText(e.Context, text))
	for i := range len(text) {
		if c := text[i]; c < ' ' || c == '"' || c == '\\' {
			e.WriteMarshaler(graphql.MarshalString(text))
			return
		}
	}
	e.buffer.WriteByte('"')
	e.buffer.WriteString(text)
	e.buffer.WriteByte('"')
}

// WriteMarshaler writes any other scalar.
func (e *Encoder) WriteMarshaler(marshaler graphql.Marshaler) {
	if marshaler == graphql.Null {
		panic(errFieldError)
	}
	marshaler.MarshalGQL(&e.buffer)
}

// MustGet returns value, or aborts the encoding if err is not nil.
func MustGet[T any](value T, err error) T {
	if err != nil {
		panic(errFieldError)
	}
	return value
}

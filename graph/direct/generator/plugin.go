package main

import (
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"github.com/99designs/gqlgen/codegen"
	"github.com/99designs/gqlgen/codegen/templates"
)

//go:embed direct.gotpl
var bindingsTemplate string

// encoderMethods maps a scalar's marshal function to the direct.Encoder method that writes the same bytes
// without allocating.
var encoderMethods = map[string]string{
	"graphql.MarshalBoolean": "WriteBool", "graphql.MarshalID": "WriteString", "graphql.MarshalString": "WriteString",
	"scalars.MarshalInt": "WriteInt", "scalars.MarshalPoints": "WriteInt64",
}

// plugin writes the bindings into gqlgen's package, so that they can call its unexported field functions.
type plugin struct{}

func (plugin) Name() string { return "direct" }

func (plugin) GenerateCode(data *codegen.Data) error {
	var objects []*codegen.Object
	for _, name := range directTypes {
		object := data.Objects.ByName(name)
		if object == nil || len(object.Implements) > 0 {
			return fmt.Errorf("directTypes lists %s, which is not an object type, or belongs to an interface or a union", name)
		}
		objects = append(objects, object)
	}
	for _, coordinate := range pureResolvers {
		typeName, fieldName, _ := strings.Cut(coordinate, ".")
		if !slices.Contains(directTypes, typeName) || data.Schema.Types[typeName].Fields.ForName(fieldName) == nil {
			return fmt.Errorf("pureResolvers lists %s, which is not a field of directTypes", coordinate)
		}
	}
	return templates.Render(templates.Options{
		PackageName:     data.Config.Exec.Package,
		Filename:        filepath.Join(data.Config.Exec.Dir(), "direct_gen.go"),
		Template:        bindingsTemplate,
		Data:            objects,
		Funcs:           template.FuncMap{"formatBinding": formatBinding},
		GeneratedHeader: true,
		Packages:        data.Config.Packages,
	})
}

// formatBinding returns the elements of the direct.Field literal for field.
func formatBinding(field *codegen.Field) string {
	fieldType, getter := field.TypeReference, formatGetter(field)
	isLeaf := fieldType.Definition.IsLeafType()
	if statement := formatLeafStatement(field, getter); statement != "" {
		return fmt.Sprintf("EncodeLeaf: func(e *direct.Encoder, obj any) { %s }", statement)
	}
	binding := fmt.Sprintf("Resolve: bindField(s, (*executionContext)._%s_%s), MayBlock: %t", field.Object.Name, field.Name, !isLeaf || field.IsConcurrent())
	if getter != "" && slices.Contains(directTypes, fieldType.Definition.Name) && !fieldType.IsPtrToSlice() && !fieldType.IsPtrToPtr() {
		if field.IsVariable() && !field.IsResolver && fieldType.IsStruct() {
			getter = "&" + getter
		}
		binding += fmt.Sprintf(", GetObjects: func(e *direct.Encoder, obj any) any { return %s }", getter)
	}
	return binding
}

// formatGetter returns the expression for the value of field, or "" if gqlgen must resolve it.
func formatGetter(field *codegen.Field) string {
	obj := fmt.Sprintf("obj.(%s)", templates.CurrentImports.LookupType(field.Object.Reference()))
	switch {
	case len(field.Args) > 0 || field.HasDirectives() || field.HasHaser || field.VOkFunc:
		return ""
	case field.IsResolver && slices.Contains(pureResolvers, field.Object.Name+"."+field.Name):
		return fmt.Sprintf("direct.MustGet(s.Resolvers.%s().%s(e.Context, %s))", field.Object.Name, field.GoFieldName, obj)
	case field.IsConcurrent():
		return ""
	case field.IsVariable():
		return obj + "." + field.GoFieldName
	case field.IsMethod() && field.NoErr:
		return obj + "." + field.GoFieldName + "()"
	}
	return ""
}

// formatLeafStatement returns the statement that writes getter, or "" unless field is one scalar or enum
// value with a plain marshal function.
func formatLeafStatement(field *codegen.Field, getter string) string {
	t := field.TypeReference
	if getter == "" || t.Marshaler == nil || t.GQL.Elem != nil || t.IsContext || t.HasEnumValues() || t.IsTargetNilable() || t.IsPtrToPtr() {
		return ""
	}
	value := getter
	if t.IsPtr() {
		value = "*value"
	}
	if t.CastType != nil {
		value = fmt.Sprintf("%s(%s)", templates.CurrentImports.LookupType(t.CastType), value)
	}
	marshal := templates.Call(t.Marshaler)
	statement := fmt.Sprintf("e.WriteMarshaler(%s(%s))", marshal, value)
	if method := encoderMethods[marshal]; method != "" {
		statement = fmt.Sprintf("e.%s(%s)", method, value)
	}
	switch {
	case !t.IsPtr():
		return statement
	case t.GQL.NonNull: // Dereferencing nil panics, which aborts the encoding.
		return fmt.Sprintf("value := %s; %s", getter, statement)
	}
	return fmt.Sprintf("if value := %s; value != nil { %s } else { e.WriteNull() }", getter, statement)
}

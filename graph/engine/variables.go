package engine

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"luckyday/graph/scalars"
	"luckyday/internal/platform/apperror"
)

// coerceVariables validates rawValues against the operation's variable definitions and applies their
// defaults. It replaces gqlparser's coercion, which accepts "admin" for the enum value ADMIN and 5 for a
// String, and echoes values in its errors.
func coerceVariables(schema *ast.Schema, operation *ast.OperationDefinition, rawValues map[string]any) (map[string]any, error) {
	if len(operation.VariableDefinitions) == 0 {
		return nil, nil
	}
	variables := make(map[string]any, len(operation.VariableDefinitions))
	for _, definition := range operation.VariableDefinitions {
		value, present := rawValues[definition.Variable]
		var validationErr *apperror.Error
		switch {
		case !present && definition.DefaultValue != nil:
			variables[definition.Variable], _ = definition.DefaultValue.Value(nil) // checkDocumentLimits has validated every literal.
		case present || definition.Type.NonNull:
			variables[definition.Variable], validationErr = coerceValue(schema, definition.Type, value)
		}
		if validationErr != nil {
			validationErr = validationErr.WithFieldPath(definition.Variable)
			validationErr.Message = fmt.Sprintf("$%s: %s", strings.Join(validationErr.Field, "."), validationErr.Message)
			return nil, validationErr
		}
	}
	return variables, nil
}

// coerceValue coerces value in place. It returns the result because a single value is wrapped in a list if
// expectedType is a list type.
func coerceValue(schema *ast.Schema, expectedType *ast.Type, value any) (any, *apperror.Error) {
	if value == nil {
		if expectedType.NonNull {
			return nil, newBadInputError("A value of type %s is required.", expectedType)
		}
		return nil, nil
	}
	if expectedType.Elem != nil {
		items, ok := value.([]any)
		if !ok {
			items = []any{value}
		}
		for i, item := range items {
			var validationErr *apperror.Error
			if items[i], validationErr = coerceValue(schema, expectedType.Elem, item); validationErr != nil {
				return nil, validationErr.WithFieldPath(strconv.Itoa(i))
			}
		}
		return items, nil
	}
	definition := schema.Types[expectedType.NamedType]
	if definition.Kind == ast.InputObject {
		return value, coerceObject(schema, definition, value)
	}
	return value, validateLeaf(definition, value)
}

func coerceObject(schema *ast.Schema, definition *ast.Definition, value any) *apperror.Error {
	object, ok := value.(map[string]any)
	if !ok {
		return newBadInputError("Expected an object of type %s.", definition.Name)
	}
	// Clients often pass an object from a response as input, including its __typename.
	delete(object, "__typename")
	for name := range object {
		if definition.Fields.ForName(name) == nil {
			return newBadInputError("%s has no field %.100q.", definition.Name, name)
		}
	}
	for _, field := range definition.Fields {
		if value, present := object[field.Name]; present || field.Type.NonNull && field.DefaultValue == nil {
			var validationErr *apperror.Error
			if object[field.Name], validationErr = coerceValue(schema, field.Type, value); validationErr != nil {
				return validationErr.WithFieldPath(field.Name)
			}
		}
	}
	return nil
}

// validateLeaf checks a scalar or enum value. Package scalars validates the format of custom scalars.
func validateLeaf(definition *ast.Definition, value any) *apperror.Error {
	text, isString := value.(string)
	number, isNumber := value.(json.Number)
	if strings.IndexByte(text, 0) >= 0 {
		return newBadInputError("Text cannot contain a NUL character.")
	}
	isValid := isString || isNumber
	switch definition.Name {
	case "String":
		isValid = isString
	case "ID":
		isValid = isString || isNumber && !strings.ContainsAny(string(number), ".eE")
	case "Boolean":
		_, isValid = value.(bool)
	case "Float":
		_, err := number.Float64()
		isValid = err == nil
	case "Int":
		if _, err := scalars.UnmarshalInt(value); err != nil {
			return newBadInputError("Expected an Int: a whole number from %d to %d.", math.MinInt32, math.MaxInt32)
		}
	case "Upload":
		if _, ok := value.(graphql.Upload); !ok {
			return newBadInputError("Expected a file, sent as a GraphQL multipart request.")
		}
		return nil
	}
	if definition.Kind == ast.Enum && definition.EnumValues.ForName(text) == nil {
		names := make([]string, len(definition.EnumValues))
		for i, enumValue := range definition.EnumValues {
			names[i] = enumValue.Name
		}
		return newBadInputError("Expected one of %s.", strings.Join(names, ", "))
	}
	if !isValid {
		return newBadInputError("Expected a value of type %s.", definition.Name)
	}
	return nil
}

func newBadInputError(format string, args ...any) *apperror.Error {
	return apperror.New(apperror.BadUserInput, format, args...)
}

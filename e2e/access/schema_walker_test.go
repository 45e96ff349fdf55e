package access_test

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/vektah/gqlparser/v2/ast"

	"luckyday/e2e/fixture"
	"luckyday/graph"
)

// schemaWalker generates operations from the schema.
type schemaWalker struct {
	schema *ast.Schema
	// argumentValues maps the name of an argument or input field to a value that exists on the server.
	argumentValues map[string]string
	// operationTypes maps each root field to "query", "mutation" or "subscription".
	operationTypes map[*ast.FieldDefinition]string
}

func newSchemaWalker(argumentValues map[string]string) *schemaWalker {
	w := &schemaWalker{schema: graph.GetSchema(), argumentValues: argumentValues, operationTypes: map[*ast.FieldDefinition]string{}}
	for _, root := range []*ast.Definition{w.schema.Query, w.schema.Mutation, w.schema.Subscription} {
		for _, field := range root.Fields {
			w.operationTypes[field] = strings.ToLower(root.Name)
		}
	}
	return w
}

// listFieldPaths returns a shortest path to each field of each object type that r can reach.
// Mutations come last, because they change the data that the other operations read.
func (w *schemaWalker) listFieldPaths(r role) (paths [][]*ast.FieldDefinition) {
	visitedTypes := map[string]bool{}
	enqueueFields := func(prefix []*ast.FieldDefinition, object *ast.Definition) {
		if object.Kind != ast.Object || visitedTypes[object.Name] {
			return
		}
		visitedTypes[object.Name] = true
		for _, field := range object.Fields {
			if !strings.HasPrefix(field.Name, "__") {
				paths = append(paths, append(slices.Clone(prefix), field))
			}
		}
	}
	pathIndex := 0
	for _, root := range []*ast.Definition{w.schema.Query, w.schema.Subscription, w.schema.Mutation} {
		for enqueueFields(nil, root); pathIndex < len(paths); pathIndex++ {
			if last := paths[pathIndex][len(paths[pathIndex])-1]; r.canAccess(last) {
				enqueueFields(paths[pathIndex], w.schema.Types[last.Type.Name()])
			}
		}
	}
	return paths
}

func (w *schemaWalker) executeDocument(client *fixture.Client, document string) gjson.Result {
	switch {
	case strings.HasPrefix(document, "subscription"):
		subscription := client.Subscribe(document)
		defer subscription.Close()
		return subscription.ReadMessage()
	case strings.Contains(document, "$file"):
		return client.Upload(strings.Replace(document, "mutation", "mutation($file: Upload!)", 1), nil, "sample.csv", []byte("name\nSample\n")).Result
	}
	return client.Execute(document).Result
}

// buildDocument returns an operation that selects the last field of path under the alias "target".
func (w *schemaWalker) buildDocument(path []*ast.FieldDefinition) string {
	selection := ""
	if !w.schema.Types[path[len(path)-1].Type.Name()].IsLeafType() {
		selection = "{ __typename }"
	}
	for i, field := range slices.Backward(path) {
		fieldText := w.formatField(field)
		if i == len(path)-1 {
			fieldText = "target: " + fieldText
		}
		selection = "{ " + fieldText + " " + selection + " }"
	}
	return w.operationTypes[path[0]] + " " + selection
}

// formatField returns the name of field with its arguments.
func (w *schemaWalker) formatField(field *ast.FieldDefinition) string {
	var arguments []string
	for _, argument := range field.Arguments {
		arguments = w.appendArgument(arguments, argument.Name, argument.Type, argument.DefaultValue)
	}
	if len(arguments) == 0 {
		return field.Name
	}
	return field.Name + "(" + strings.Join(arguments, ", ") + ")"
}

// appendArgument appends "name: value" to arguments if name is required or is in argumentValues.
func (w *schemaWalker) appendArgument(arguments []string, name string, valueType *ast.Type, defaultValue *ast.Value) []string {
	if value, ok := w.argumentValues[name]; ok {
		return append(arguments, fmt.Sprintf("%s: %q", name, value))
	}
	switch {
	case name == "first":
		return append(arguments, "first: 2")
	case !valueType.NonNull || defaultValue != nil && w.schema.Types[valueType.Name()].Kind != ast.InputObject:
		return arguments
	}
	return append(arguments, name+": "+w.formatSampleValue(valueType))
}

// formatSampleValue returns a literal of valueType. A list has one item.
func (w *schemaWalker) formatSampleValue(valueType *ast.Type) string {
	definition := w.schema.Types[valueType.Name()]
	switch {
	case valueType.Elem != nil:
		return "[" + w.formatSampleValue(valueType.Elem) + "]"
	case definition.Kind == ast.Enum:
		return definition.EnumValues[0].Name
	case definition.Kind == ast.InputObject:
		var fields []string
		for _, field := range definition.Fields {
			fields = w.appendArgument(fields, field.Name, field.Type, field.DefaultValue)
		}
		return "{" + strings.Join(fields, ", ") + "}"
	}
	return map[string]string{
		"ID": `"1"`, "String": `"sample"`, "Int": "1", "Float": "1", "Points": "1", "Boolean": "false", "Upload": "$file",
		"Date": `"2027-01-01"`, "Month": `"2027-01"`, "DateTime": `"2027-01-01T00:00:00Z"`,
	}[definition.Name]
}

// buildFullSelections selects field and every descendant that r can access, in as many selections as the
// limit on a document's fields requires. It does not expand a type that is already in ancestors, or
// nest more than maxListDepth lists without pages, which would exceed the limit on cost.
func (w *schemaWalker) buildFullSelections(r role, field *ast.FieldDefinition, ancestors []*ast.Definition, listDepth int) []string {
	const maxSelectionBytes, maxListDepth = 6000, 3
	object := w.schema.Types[field.Type.Name()]
	if object.IsLeafType() {
		return []string{w.formatField(field)}
	}
	if field.Type.Elem != nil && field.Name != "nodes" {
		listDepth++
	}
	selections := []string{"__typename"}
	for _, child := range object.Fields {
		if !r.canAccess(child) || slices.Contains(ancestors, object) || listDepth == maxListDepth && !w.schema.Types[child.Type.Name()].IsLeafType() {
			continue
		}
		for _, childSelection := range w.buildFullSelections(r, child, append(ancestors, object), listDepth) {
			if last := &selections[len(selections)-1]; len(*last)+len(childSelection) <= maxSelectionBytes {
				*last += " " + childSelection
			} else {
				selections = append(selections, childSelection)
			}
		}
	}
	for i, selection := range selections {
		selections[i] = w.formatField(field) + " { " + selection + " }"
	}
	return selections
}

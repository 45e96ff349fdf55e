package engine

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/99designs/gqlgen/graphql"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"luckyday/internal/access/auth"
)

func TestDirectEncodingMatchesGqlgenOnRandomDocuments(t *testing.T) {
	const documentCount = 300
	gqlgenSchema, directSchema := newRandomDataSchema(), newRandomDataSchema()
	gqlgenEngine := newEngineFor(struct{ graphql.ExecutableSchema }{gqlgenSchema}) // Hides BuildDirectTypes.
	directEngine := newEngineFor(directSchema)
	callers := []auth.Caller{
		anonymousCaller, memberCaller, pointsKeyCaller, hostKeyCaller, adminCaller, {KeyID: 3, Roles: auth.RoleCheckIns},
		{KeyID: 4, Roles: auth.RoleReader}, {KeyID: 5, Roles: auth.RoleReader | auth.RoleSupport}, {KeyID: 6, Roles: auth.RoleReader | auth.RoleGrowth},
	}
	encodedTypes, coverage := map[string]bool{}, map[string]int{}
	for seed := range uint64(documentCount) {
		random := rand.New(rand.NewPCG(seed, 0))
		generator := documentGenerator{random: random, engine: directEngine, caller: callers[seed%uint64(len(callers))], selectedTypes: map[string]bool{}}
		query := generator.generateDocument()
		// Later runs reuse the compiled selections, with other data, variables and callers.
		for run, caller := range []auth.Caller{generator.caller, callers[random.IntN(len(callers))], adminCaller} {
			request := Request{Query: query, Variables: map[string]any{"flag": run%2 == 0}}
			ctx := withRandomData(t.Context(), dataOptions{seed: random.Uint64(), hasFaults: random.IntN(2) == 0})
			description := fmt.Sprintf("seed %d, run %d, caller %+v:\n%s", seed, run, caller, query)
			assertSameResult := func(valueBudget int64) outcome {
				expected, actual := executeWithBudget(ctx, t, gqlgenEngine, caller, request, valueBudget), executeWithBudget(ctx, t, directEngine, caller, request, valueBudget)
				require.Equal(t, expected.data, actual.data, description)
				require.Equal(t, expected.errors, actual.errors, description)
				// A value whose direct encoding fails is counted again by gqlgen.
				if len(expected.errors) == 0 {
					require.Equal(t, expected.valueCount, actual.valueCount, description)
				}
				return expected
			}

			gqlgenSchema.fieldCount.Store(0)
			directSchema.fieldCount.Store(0)
			result := assertSameResult(MaxValues)
			if directSchema.fieldCount.Load() == gqlgenSchema.fieldCount.Load() {
				coverage["not encoded directly"]++
				continue
			}
			switch {
			case result.data == "null":
				coverage["null propagated to the root"]++
			case len(result.errors) > 0:
				coverage["partial data"]++
			default:
				coverage["no error"]++
				for name := range generator.selectedTypes {
					encodedTypes[name] = true
				}
			}
			if run == 0 && len(result.errors) == 0 && result.valueCount > 0 {
				require.Equal(t, result, assertSameResult(result.valueCount), description)
				require.Contains(t, assertSameResult(result.valueCount - 1).errors[0], errTooManyValues.Message, description)
				assertSameResult(random.Int64N(result.valueCount))
			}
		}
	}
	t.Log(coverage)
	for _, kind := range []string{"not encoded directly", "null propagated to the root", "partial data", "no error"} {
		require.GreaterOrEqual(t, coverage[kind], 10, kind)
	}
	for _, name := range []string{"CalendarDay", "TaskProgress", "CampaignProgress", "LedgerEntry", "Winner"} {
		require.True(t, encodedTypes[name], "no document selected %s", name)
	}
}

func newEngineFor(schema graphql.ExecutableSchema) *Engine {
	return New(Config{Schema: schema, Log: slog.New(slog.DiscardHandler), Metrics: prometheus.NewRegistry()})
}

// outcome is a Result whose errors are sorted, because fields are resolved concurrently.
type outcome struct {
	data       string
	errors     []string
	valueCount int64
}

// executeWithBudget executes request as if MaxValues were valueBudget.
func executeWithBudget(ctx context.Context, t *testing.T, e *Engine, caller auth.Caller, request Request, valueBudget int64) outcome {
	t.Helper()
	operation, err := e.PrepareOperation(Client{Caller: caller}, request)
	require.NoError(t, err, request.Query)
	x := operation.newExecution(operation.caller)
	defer operation.releaseExecution(x)
	require.NoError(t, x.meter.startResponse(ctx, operation, e.requestLimiter))
	defer x.meter.finishResponse()
	result := x.runHandler(ctx, func(ctx context.Context) *graphql.Response {
		x.meter.valueCount.Store(MaxValues - valueBudget)
		return e.Schema.Exec(ctx)(ctx)
	})
	o := outcome{data: string(result.Data), valueCount: x.meter.valueCount.Load() - (MaxValues - valueBudget)}
	// Which errors exceed MaxErrors depends on scheduling.
	if len(result.Errors) == MaxErrors {
		result.Errors = gqlerror.List{{Message: fmt.Sprintf("%d errors", x.errorCount.Load())}}
	}
	for i := range result.Errors {
		o.errors = append(o.errors, string(Result{Errors: result.Errors[i : i+1]}.EncodeErrors()))
	}
	slices.Sort(o.errors)
	return o
}

// documentGenerator writes a random valid document. It reads the schema, so it also covers new fields.
type documentGenerator struct {
	random *rand.Rand
	engine *Engine
	// caller may access every field of the document.
	caller auth.Caller

	hasDirectives, usesVariable bool
	fragmentsByType             map[string][]string
	fragmentDefinitions         []string
	selectedTypes               map[string]bool
}

func (g *documentGenerator) generateDocument() string {
	g.hasDirectives, g.fragmentsByType = g.random.IntN(2) == 0, map[string][]string{}
	kind, selection := "query", ""
	if g.caller.HasAnyRole(auth.RoleMember) && g.random.IntN(3) == 0 {
		kind, selection = "mutation", "{ signIn "+g.generateSelection("SignInPayload", 1)+" }"
	} else {
		selection = g.generateSelection("Query", 0)
	}
	if g.usesVariable {
		kind += "($flag: Boolean!)"
	}
	return kind + " " + selection + "\n" + strings.Join(g.fragmentDefinitions, "\n")
}

func (g *documentGenerator) generateSelection(typeName string, depth int) string {
	const maxDepth = 4
	g.selectedTypes[typeName] = true
	var leaves, objects []*ast.FieldDefinition
	for _, field := range g.engine.schema.Types[typeName].Fields {
		switch fieldType := g.engine.schema.Types[field.Type.Name()]; {
		case strings.HasPrefix(field.Name, "__") || g.engine.access.checkAccess(g.caller, typeName, field.Name) != nil:
		case slices.ContainsFunc(field.Arguments, func(a *ast.ArgumentDefinition) bool { return isRequired(a) && !isText(a) }):
		case fieldType.IsLeafType():
			leaves = append(leaves, field)
		case depth < maxDepth && (g.engine.directTypes[fieldType.Name] != nil || fieldType.Name == "Board" || fieldType.Name == "Inbox"):
			objects = append(objects, field)
		}
	}
	var items []string
	for range 2 + g.random.IntN(4) {
		switch choice := g.random.IntN(20); {
		case choice < 8 && len(objects) > 0:
			items = append(items, g.generateField(objects, depth))
		case choice < 16 && len(leaves) > 0:
			items = append(items, g.generateField(leaves, depth))
		case choice == 16 && depth < maxDepth:
			items = append(items, pickItem(g.random, "...", "... on "+typeName)+g.generateDirective()+" "+g.generateSelection(typeName, depth+1))
		case choice == 17 && depth < maxDepth:
			items = append(items, "..."+g.generateFragment(typeName, depth+1)+g.generateDirective())
		default:
			items = append(items, pickItem(g.random, "__typename", "typeName: __typename")+g.generateDirective())
		}
	}
	return "{ " + strings.Join(items, " ") + " }"
}

// generateField derives aliases from field names, so that equal response keys can always be merged.
func (g *documentGenerator) generateField(candidates []*ast.FieldDefinition, depth int) string {
	field := pickItem(g.random, candidates...)
	text := pickItem(g.random, "", "", field.Name+"2: ") + field.Name
	var arguments []string
	for _, argument := range field.Arguments {
		if argument.Name == pageSizeArgument {
			arguments = append(arguments, "first: 2")
		} else if isRequired(argument) {
			arguments = append(arguments, argument.Name+`: "1"`)
		}
	}
	if arguments != nil {
		text += "(" + strings.Join(arguments, ", ") + ")"
	}
	text += g.generateDirective()
	if !g.engine.schema.Types[field.Type.Name()].IsLeafType() {
		text += " " + g.generateSelection(field.Type.Name(), depth+1)
	}
	return text
}

// generateFragment returns the name of a new or an earlier fragment.
func (g *documentGenerator) generateFragment(typeName string, depth int) string {
	if names := g.fragmentsByType[typeName]; names != nil && g.random.IntN(2) == 0 {
		return pickItem(g.random, names...)
	}
	selection := g.generateSelection(typeName, depth)
	name := fmt.Sprint("Fragment", len(g.fragmentDefinitions))
	g.fragmentDefinitions = append(g.fragmentDefinitions, "fragment "+name+" on "+typeName+" "+selection)
	g.fragmentsByType[typeName] = append(g.fragmentsByType[typeName], name)
	return name
}

func (g *documentGenerator) generateDirective() string {
	if !g.hasDirectives || g.random.IntN(4) > 0 {
		return ""
	}
	condition := pickItem(g.random, "true", "false", "$flag")
	g.usesVariable = g.usesVariable || condition == "$flag"
	return " @" + pickItem(g.random, "skip", "include") + "(if: " + condition + ")"
}

func isRequired(a *ast.ArgumentDefinition) bool { return a.Type.NonNull && a.DefaultValue == nil }

func isText(a *ast.ArgumentDefinition) bool {
	return a.Type.NamedType == "ID" || a.Type.NamedType == "String"
}

func pickItem[T any](random *rand.Rand, items ...T) T { return items[random.IntN(len(items))] }

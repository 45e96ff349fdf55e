package engine

import (
	"context"
	"encoding/binary"
	"errors"
	"hash/fnv"
	"math/rand/v2"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"luckyday/graph/direct"
	"luckyday/graph/generated"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/rules"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
	"luckyday/resolvers"
)

// randomDataSchema is the real schema with no database: each resolver that may have I/O returns a random
// value of its Go type, which depends only on the context's dataOptions and the field's path.
type randomDataSchema struct {
	graphql.ExecutableSchema
	types direct.Types
	// fieldCount counts the calls of the resolver middleware.
	fieldCount atomic.Int64
	// patchedOperations is the set of *graphql.OperationContext whose middleware has been wrapped.
	patchedOperations sync.Map
}

type dataOptions struct {
	seed uint64
	// hasFaults adds errors, panics and invalid nulls.
	hasFaults bool
}

type dataOptionsKey struct{}

func withRandomData(ctx context.Context, options dataOptions) context.Context {
	return context.WithValue(ctx, dataOptionsKey{}, options)
}

func newRandomDataSchema() *randomDataSchema {
	schema := generated.NewExecutableSchema(generated.Config{Resolvers: faultyResolvers{&resolvers.Resolver{}}})
	return &randomDataSchema{ExecutableSchema: schema, types: schema.(direct.Schema).BuildDirectTypes()}
}

func (s *randomDataSchema) BuildDirectTypes() direct.Types { return s.types }

func (s *randomDataSchema) Exec(ctx context.Context) graphql.ResponseHandler {
	operation := graphql.GetOperationContext(ctx)
	if _, isPatched := s.patchedOperations.LoadOrStore(operation, true); !isPatched {
		middleware := operation.ResolverMiddleware
		operation.ResolverMiddleware = func(ctx context.Context, next graphql.Resolver) (any, error) {
			s.fieldCount.Add(1)
			field := graphql.GetFieldContext(ctx)
			if binding := s.types[field.Object][field.Field.Name]; field.IsResolver && binding.EncodeLeaf == nil && binding.GetObjects == nil {
				next = resolveRandomValue
			}
			return middleware(ctx, next)
		}
	}
	return s.ExecutableSchema.Exec(ctx)
}

// faultyResolvers makes one of the resolvers that are called directly return an error.
type faultyResolvers struct{ *resolvers.Resolver }

type faultyMemberResolver struct{ generated.MemberResolver }

func (r faultyResolvers) Member() generated.MemberResolver {
	return faultyMemberResolver{r.Resolver.Member()}
}

func (r faultyMemberResolver) Balance(ctx context.Context, m *member.Member) (int64, error) {
	if m.Balance < 0 {
		return 0, apperror.New(apperror.Unavailable, "The balance is negative.")
	}
	return r.MemberResolver.Balance(ctx, m)
}

func resolveRandomValue(ctx context.Context) (any, error) {
	field, options := graphql.GetFieldContext(ctx), ctx.Value(dataOptionsKey{}).(dataOptions)
	pathHash := fnv.New64a()
	pathHash.Write([]byte(field.Path().String()))
	g := valueGenerator{random: rand.New(rand.NewPCG(options.seed, pathHash.Sum64())), hasFaults: options.hasFaults}
	if g.shouldFail() {
		return nil, apperror.New(apperror.NotFound, "The resolver failed.")
	}
	if g.shouldFail() {
		panic(errors.New("the resolver panicked"))
	}
	getResolver, _ := reflect.TypeFor[generated.ResolverRoot]().MethodByName(field.Object)
	for method := range getResolver.Type.Out(0).Methods() {
		if strings.EqualFold(method.Name, field.Field.Name) {
			value := reflect.New(method.Type.Out(0)).Elem()
			if field.Field.Definition.Type.NonNull || g.random.IntN(4) > 0 {
				g.fillValue(value, 0)
			}
			return value.Interface(), nil
		}
	}
	return nil, errors.New("no resolver method has the field's name")
}

type valueGenerator struct {
	random    *rand.Rand
	hasFaults bool
}

var randomDataToday = calendar.NewDate(2030, time.March, 20)

func (g valueGenerator) shouldFail() bool { return g.hasFaults && g.random.IntN(25) == 0 }

// fillValue sets value, which is addressable and zero. It leaves pointers and slices nil below maxDepth.
func (g valueGenerator) fillValue(value reflect.Value, depth int) {
	const maxDepth = 5
	switch target := value.Addr().Interface().(type) {
	case **member.Member:
		*target = g.generateMember()
	case *calendar.Date:
		*target = randomDataToday + calendar.Date(g.random.IntN(40)-30)
	case *calendar.Month:
		*target = randomDataToday.Month() - calendar.Month(g.random.IntN(2))
	case *time.Time:
		*target = randomDataToday.Time().Add(time.Duration(g.random.Int64N(int64(time.Hour))))
	case **time.Location:
	default:
		if kind := value.Kind(); depth <= maxDepth || kind != reflect.Pointer && kind != reflect.Slice {
			g.fillByKind(value, depth)
		}
	}
}

func (g valueGenerator) fillByKind(value reflect.Value, depth int) {
	switch valueType := value.Type(); value.Kind() {
	case reflect.Bool:
		value.SetBool(g.random.IntN(2) == 0)
	case reflect.Int, reflect.Int32, reflect.Int64:
		value.SetInt(g.random.Int64N(2000) - 10)
	case reflect.String:
		value.SetString(g.generateText())
	case reflect.Pointer:
		// A pointer to a scalar is optional, so nil is not a fault.
		if !g.shouldFail() && (valueType.Elem().Kind() == reflect.Struct || g.random.IntN(3) > 0) {
			value.Set(reflect.New(valueType.Elem()))
			g.fillValue(value.Elem(), depth+1)
		}
	case reflect.Slice:
		for i := range g.random.IntN(4) {
			value.Set(reflect.Append(value, reflect.Zero(valueType.Elem())))
			g.fillValue(value.Index(i), depth+1)
		}
	case reflect.Func:
		value.Set(reflect.MakeFunc(valueType, func([]reflect.Value) (results []reflect.Value) {
			for resultType := range valueType.Outs() {
				results = append(results, reflect.Zero(resultType))
			}
			return results
		}))
	case reflect.Struct:
		for field, fieldValue := range value.Fields() {
			// Getters need a model's unexported member, and a page's unexported count function.
			if field.IsExported() || field.Type == reflect.TypeFor[*member.Member]() || field.Type.Kind() == reflect.Func {
				g.fillValue(reflect.NewAt(field.Type, fieldValue.Addr().UnsafePointer()).Elem(), depth)
			}
		}
	default:
	}
}

func (g valueGenerator) generateText() string {
	return pickItem(g.random, "", "Ada", "签到 🎁", `"quoted"`, `back\slash`, "line\nbreak\x01", "<&>\u2028\x7f", "invalid \xff")
}

func (g valueGenerator) generateMember() *member.Member {
	m := &member.Member{ID: g.generateText(), History: calendar.NewHistory()}
	m.AdvanceToTime(rules.Versions{{Rules: rules.NewDefaultRules()}}, randomDataToday.Time())
	m.DisplayName, m.Balance = g.generateText(), g.random.Int64N(50)
	for date := m.Today - 40; date <= m.Today; date++ {
		if g.random.IntN(3) > 0 {
			m.History.MarkDay(date, calendar.Signed)
		}
	}
	if g.random.IntN(2) == 0 { // The whole balance expires tomorrow.
		m.Lots = binary.AppendVarint(binary.AppendVarint(nil, int64(m.Today+1)), m.Balance)
	}
	if g.hasFaults && g.random.IntN(4) == 0 {
		m.Balance = -1
	}
	if g.shouldFail() {
		m.Rules = nil // Many getters panic.
	}
	return m
}

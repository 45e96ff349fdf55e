package engine

import (
	"context"
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"luckyday/internal/platform/apperror"
)

// MaxExports bounds the files in one response, which the cost of an operation does not reflect.
const MaxExports = 10

var errTooManyExports = apperror.New(apperror.BadUserInput, "A request may hold up to %d exports. Send the others separately.", MaxExports)

func isExport(field *ast.Field) bool {
	resultType := field.Definition.Type.NamedType
	return resultType == exportType || resultType == "PersonalData"
}

// exportLimiter admits the exports of one execution. It counts them as they resolve, because a field within a list
// makes one for each element.
type exportLimiter struct {
	count atomic.Int64
	// mutex builds one file at a time, so that a request takes one connection and one file's working memory.
	mutex sync.Mutex
}

func (x *execution) resolveExport(ctx context.Context, field *ast.Field, resolve graphql.Resolver) (any, error) {
	x.exports.count.Add(1)
	x.exports.mutex.Lock()
	defer x.exports.mutex.Unlock()
	if x.exports.count.Load() > MaxExports {
		return nil, errTooManyExports
	}
	return x.resolveWithAudit(ctx, field, resolve)
}

// addExportSubject adds to arguments what selects the rows of a nested export: the arguments of the field that
// encloses it, such as a cohort's filter, or else the id of the list element that it belongs to.
func (x *execution) addExportSubject(ctx context.Context, summarizer *argumentSummarizer, arguments map[string]any) {
	current := graphql.GetFieldContext(ctx)
	if current == nil || current.Parent == nil {
		return
	}
	if parent := current.Parent; parent.Index != nil {
		if element := reflect.Indirect(reflect.ValueOf(parent.Result)); element.IsValid() {
			if id := getPayloadField[int64](element.Interface(), "ID"); id != 0 {
				arguments["id"] = id
			}
		}
	} else if field := parent.Field.Field; field != nil && len(field.Arguments) > 0 {
		arguments[field.Name] = summarizer.summarizeArguments(field, x.Variables)
	}
}

package engine

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"luckyday/db"
	"luckyday/graph/direct"
	"luckyday/graph/loader"
	"luckyday/internal/access/auth"
	"luckyday/internal/platform/apperror"
)

// Execute runs a query or a mutation.
func (o *Operation) Execute(ctx context.Context) (result Result) {
	e, startTime := o.engine, time.Now()
	if !e.tryAdmitOperation(o.caller) {
		return e.BuildErrorResult(ctx, ErrOverloaded)
	}
	defer e.runningCount.Add(-1)

	if e.Tracer != nil {
		var span trace.Span
		ctx, span = e.Tracer.Start(ctx, string(o.Kind())+" "+o.rootField, trace.WithSpanKind(trace.SpanKindServer))
		defer func() {
			if code := result.Code(); code != "" {
				span.SetStatus(codes.Error, string(code))
			}
			span.End()
		}()
	}
	if boardKey, isPublic := o.getPublicBoardKey(); isPublic {
		result = o.executeShared(ctx, boardKey)
	} else {
		result = o.executeAs(ctx, o.caller)
	}

	duration := time.Since(startTime)
	o.latency.Observe(duration.Seconds())
	if e.Log.Enabled(ctx, slog.LevelDebug) {
		e.Log.DebugContext(ctx, "operation completed", "kind", o.Kind(), "field", o.rootField, "duration", duration, "code", result.Code())
	}
	return result
}

func (o *Operation) executeAs(ctx context.Context, caller auth.Caller) Result {
	e, x := o.engine, o.newExecution(caller)
	defer o.releaseExecution(x)
	if err := x.meter.startResponse(ctx, o, e.requestLimiter); err != nil {
		return e.BuildErrorResult(ctx, err)
	}
	defer x.meter.finishResponse()
	result := x.runHandler(db.WithWorkload(ctx, selectWorkload(caller)), func(ctx context.Context) *graphql.Response { return e.Schema.Exec(ctx)(ctx) })
	if err := o.encodeLargeResult(ctx, &result); err != nil {
		return e.buildDiscardedResult(ctx, err)
	}
	return result
}

// buildDiscardedResult replaces the response of an operation that has run.
func (e *Engine) buildDiscardedResult(ctx context.Context, err error) Result {
	return Result{Data: []byte("null"), Errors: e.BuildErrorResult(ctx, err).Errors}
}

// execution is gqlgen's context for one operation, plus the state of the per-field checks.
type execution struct {
	graphql.OperationContext

	engine  *Engine
	caller  auth.Caller
	timeout time.Duration
	// needsAccessChecks is false if caller may access every field that the operation selects.
	needsAccessChecks bool
	errorCount        atomic.Int64
	exports           exportLimiter
	meter             responseMeter
	directExecutor    direct.Executor
	// mutationFields are the root fields that a mutation has run. They run serially, so it needs no lock.
	mutationFields []*graphql.FieldContext
}

func (o *Operation) newExecution(caller auth.Caller) *execution {
	x, isPooled := o.executionPool.Get().(*execution)
	if !isPooled {
		x = &execution{engine: o.engine}
		x.Doc, x.Operation = o.document.tree, o.definition
		x.directExecutor = direct.Executor{Types: o.engine.directTypes, Operation: &x.OperationContext, Meter: &x.meter}
		x.RecoverFunc, x.ResolverMiddleware = newPanicError, x.resolveField
		x.RootResolverMiddleware = func(ctx context.Context, next graphql.RootResolver) graphql.Marshaler { return next(ctx) }
	}
	x.caller, x.needsAccessChecks, x.Variables = caller, !o.isFullyAccessibleTo(caller), o.variables
	x.timeout = o.selectTimeout(caller)
	return x
}

// releaseExecution returns x to the plan's pool, so that the next request reuses its collected fields
// and compiled selections. A document with directives is not pooled, because its collected fields may depend on
// the variables.
func (o *Operation) releaseExecution(x *execution) {
	// An idle database connection retains the contexts of its last queries, which must not retain an upload.
	for _, field := range x.mutationFields {
		field.Args, field.Result = nil, nil
	}
	clear(x.mutationFields)
	x.Variables, x.mutationFields = nil, x.mutationFields[:0]
	if !o.document.mayHaveDirectives {
		o.executionPool.Put(x)
	}
}

// selectWorkload counts a backend's point, task and check-in calls as members' work, which they are made for.
func selectWorkload(caller auth.Caller) db.Workload {
	if caller.Roles&^(auth.RoleMember|auth.RolePoints|auth.RoleCheckIns) != 0 {
		return db.StaffWorkload
	}
	return db.MemberWorkload
}

// newScope returns the context for one unit of work, with a timeout, the caller and new loaders.
func (x *execution) newScope(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(ctx, x.timeout)
	return loader.WithScope(auth.WithCaller(ctx, x.caller)), cancel
}

// runHandler calls handler, which is generated code, and collects its data and errors. It recovers from
// panics.
func (x *execution) runHandler(ctx context.Context, handler graphql.ResponseHandler) (result Result) {
	ctx, cancel := x.newScope(ctx)
	defer cancel()
	ctx = graphql.WithResponseContext(graphql.WithOperationContext(ctx, &x.OperationContext), x.presentError, newPanicError)
	x.errorCount.Store(0)
	x.exports.count.Store(0)
	defer func() {
		if panicValue := recover(); panicValue != nil {
			result = x.engine.BuildErrorResult(ctx, newPanicError(ctx, panicValue))
		}
	}()

	if response := handler(ctx); response != nil {
		result.Data = response.Data
	}
	if err := x.meter.abortErr.Load(); err != nil {
		return x.engine.buildDiscardedResult(ctx, err)
	}
	if x.errorCount.Load() > 0 {
		result.Errors = graphql.GetErrors(ctx)
		x.engine.metrics.errors.WithLabelValues(string(result.Code())).Inc()
	}
	return result
}

// resolveField is the resolver middleware. It enforces access and MaxValues, audits staff operations, and
// encodes the result directly if the caller may see the whole operation.
func (x *execution) resolveField(ctx context.Context, next graphql.Resolver) (any, error) {
	field := graphql.GetFieldContext(ctx)
	if x.needsAccessChecks {
		if err := x.engine.access.checkAccess(x.caller, field.Object, field.Field.Name); err != nil {
			return nil, err
		}
	}
	// gqlgen accepts graphql.Null for any field, without the cost of recording an error.
	if x.meter.isAborted() {
		return graphql.Null, nil
	}
	isMutation := field.Parent.Parent == nil && x.Operation.Operation == ast.Mutation
	// Each mutation field gets new loaders, so that it never reads values cached by an earlier mutation.
	if isMutation {
		ctx = loader.WithScope(ctx)
		x.mutationFields = append(x.mutationFields, field)
	}
	if x.isAudited(field.Field.Field, isMutation) && !x.isRoutineBackendCall(field.Field.Field) {
		if !isMutation {
			return x.resolveExport(ctx, field.Field.Field, next)
		}
		return x.resolveWithAudit(ctx, field.Field.Field, next)
	}
	value, err := next(ctx)
	if !x.meter.admitValue(ctx, field.Field, value) {
		return graphql.Null, nil
	}
	if err != nil || x.needsAccessChecks {
		return value, err
	}
	return x.directExecutor.EncodeValue(ctx, field.Field, value), nil
}

func (x *execution) presentError(ctx context.Context, err error) *gqlerror.Error {
	if x.errorCount.Add(1) > MaxErrors {
		return nil
	}
	gqlErr := graphql.DefaultErrorPresenter(ctx, err)
	// gqlgen reports an argument unmarshaling error at a path below that of the argument's field.
	if _, isAppError := errors.AsType[*apperror.Error](err); !isAppError && len(gqlErr.Path) > len(graphql.GetPath(ctx)) {
		gqlErr = gqlerror.WrapPath(gqlErr.Path, newBadInputError("%s.", gqlErr.Message))
	}
	return x.engine.presentError(ctx, gqlErr)
}

func newPanicError(_ context.Context, panicValue any) error {
	return fmt.Errorf("panic: %v\n%s", panicValue, debug.Stack())
}

// Package engine runs GraphQL operations for every transport: rate limiting, parsing, validation,
// authorization, execution and auditing.
package engine

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"go.opentelemetry.io/otel/trace"
	"golang.org/x/time/rate"

	"luckyday/graph/direct"
	"luckyday/internal/access/audit"
	"luckyday/internal/access/auth"
	"luckyday/internal/access/ratelimit"
	"luckyday/internal/platform/apperror"
)

// Config holds the dependencies and limits of an Engine.
type Config struct {
	Schema        graphql.ExecutableSchema
	Authenticator auth.Authenticator
	Audit         audit.Log
	Limiter       *ratelimit.Limiter
	RateLimits    RateLimits
	// MaxOperations is the maximum number of concurrent queries and mutations.
	MaxOperations int
	Log           *slog.Logger
	Metrics       prometheus.Registerer
	// Tracer is nil unless traces are exported.
	Tracer trace.Tracer
	// BuiltInDocuments are the GraphQL sources of the public pages. Other operations cannot exhaust the
	// capacity that theirs use.
	BuiltInDocuments []string
	// LoadBoardVersion returns a value that changes with every commit to a board's public fields, or "" if
	// no board has boardKey.
	LoadBoardVersion func(ctx context.Context, boardKey string) (string, error)
}

// Engine prepares and executes GraphQL operations. It is safe for concurrent use.
type Engine struct {
	Config

	schema        *ast.Schema
	access        accessTable
	introspection introspectionLengths
	builtIns      builtInOperations
	documents     documentCache
	sharedReads   *sharedReadCache
	metrics       *metrics
	// directTypes is nil unless Schema is a direct.Schema.
	directTypes direct.Types
	// outageLogSampler limits the log rate during a database outage.
	outageLogSampler rate.Sometimes

	runningCount   atomic.Int64
	bodyBudgets    bodyBudgets
	responseBudget *responseBudget
	// Requests and subscription pushes use separate limiters, so that neither can starve the other.
	requestLimiter, pushLimiter *executionLimiter
}

// New returns an Engine and registers its metrics with config.Metrics.
func New(config Config) *Engine {
	e := &Engine{
		Config:           config,
		schema:           config.Schema.Schema(),
		outageLogSampler: rate.Sometimes{Interval: time.Second},
		builtIns:         parseBuiltInOperations(config.BuiltInDocuments),
		sharedReads:      newSharedReadCache(),
		bodyBudgets:      newBodyBudgets(),
		responseBudget:   newResponseBudget(),
		requestLimiter:   newExecutionLimiter(),
		pushLimiter:      newExecutionLimiter(),
	}
	e.access, e.introspection = buildAccessTable(e.schema), measureIntrospection(e.schema)
	if schema, ok := config.Schema.(direct.Schema); ok {
		e.directTypes = schema.BuildDirectTypes()
	}
	e.metrics = newMetrics(config.Metrics, &e.runningCount)
	return e
}

// Client is the authenticated caller of a request and its network address.
type Client struct {
	auth.Caller
	// Address is the rate limit key of an anonymous caller.
	Address string
}

// Authenticate verifies an Authorization header value. A failure counts against the rate limit of address.
func (e *Engine) Authenticate(ctx context.Context, authorization, address string) (auth.Session, error) {
	session, err := e.Authenticator.Authenticate(ctx, authorization)
	if err == nil {
		return session, nil
	}
	if rateLimitErr := e.consumeRateLimit(Client{Address: address}, 1); rateLimitErr != nil {
		err = rateLimitErr
	}
	return auth.Session{}, err
}

// Operation is a request that has passed all pre-execution checks.
type Operation struct {
	*plan

	engine    *Engine
	caller    auth.Caller
	owner     shareKey
	variables map[string]any
	cost      int
}

// Kind returns the operation type: query, mutation or subscription.
func (o *Operation) Kind() ast.Operation { return o.definition.Operation }

// PrepareOperation applies the rate limit, validates the query, coerces the variables and checks the cost.
// Pass a returned error to BuildErrorResult.
func (e *Engine) PrepareOperation(client Client, request Request) (*Operation, error) {
	if err := e.consumeRateLimit(client, 1); err != nil {
		return nil, err
	}
	doc, err := e.loadDocument(request)
	if err != nil {
		return nil, err
	}
	selectedPlan, err := doc.selectPlan(request.OperationName)
	if err != nil {
		return nil, err
	}
	if client.Roles == 0 && selectedPlan.countMutations() > MaxAnonymousMutations {
		return nil, errTooManyMutations
	}
	variables, err := coerceVariables(e.schema, selectedPlan.definition, request.Variables)
	if err != nil {
		return nil, err
	}
	cost := e.getCost(selectedPlan, variables)
	if cost > MaxCost {
		return nil, apperror.New(apperror.BadUserInput,
			"The operation's cost is %.10g and the limit is %d. Ask for fewer fields, or for smaller pages with `first`.", cost, MaxCost)
	}
	// A subscription is not charged for its cost, because its subscribers share one execution.
	if extraRequests := int(cost) / costPerRequest; extraRequests > 0 && selectedPlan.definition.Operation != ast.Subscription {
		if err := e.consumeRateLimit(client, extraRequests); err != nil {
			return nil, err
		}
	}
	caller := e.access.selectCallerRoles(client.Caller, selectedPlan.rootFields)
	owner := shareKey{client.getIdentity(), selectedPlan.isBuiltIn}
	return &Operation{plan: selectedPlan, engine: e, caller: caller, owner: owner, variables: variables, cost: int(cost)}, nil
}

// BuildErrorResult converts a pre-execution error to a Result with no data, and counts it in the error
// metric.
func (e *Engine) BuildErrorResult(ctx context.Context, err error) Result {
	errs, ok := err.(gqlerror.List) //nolint:errorlint // Only this package creates a gqlerror.List, and never wraps it.
	if !ok {
		errs = gqlerror.List{e.presentError(ctx, gqlerror.Wrap(err))}
	}
	result := Result{Errors: errs}
	e.metrics.errors.WithLabelValues(string(result.Code())).Inc()
	e.Log.DebugContext(ctx, "request rejected", "code", result.Code())
	return result
}

package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"luckyday/internal/access/auth"
	"luckyday/internal/platform/pubsub"
)

// StreamKey is equal for subscriptions whose responses are byte-identical.
type StreamKey struct {
	documentHash, operationName, variables string
	// caller is the only identity that the shared execution sees, so a response cannot reach a subscriber
	// with different permissions.
	caller auth.Caller
}

// BuildStreamKey returns the key under which subscriptions share one execution.
func (o *Operation) BuildStreamKey() StreamKey {
	variables, _ := json.Marshal(o.variables) // Cannot fail: the values were decoded from JSON. Keys are sorted.
	return StreamKey{o.documentHash, o.definition.Name, string(variables), o.getEffectiveCaller()}
}

// getEffectiveCaller returns o.caller without the attributes that cannot affect this operation's result, so
// that all members who subscribe to one board share one execution.
func (o *Operation) getEffectiveCaller() auth.Caller {
	hasMemberFields := slices.ContainsFunc(o.requiredRoles, func(roles auth.Role) bool { return roles&auth.RoleMember != 0 })
	switch {
	case hasMemberFields:
		return auth.Caller{MemberID: o.caller.MemberID, Roles: o.caller.Roles, Pairing: o.caller.Pairing}
	case len(o.requiredRoles) == 0 && !o.caller.IsStaff():
		return auth.Caller{}
	}
	return auth.Caller{Roles: o.caller.Roles, Pairing: o.caller.Pairing}
}

// IsTrusted reports whether staff sent the operation, or it is one of the few that the built-in pages send.
func (o *Operation) IsTrusted() bool { return o.caller.IsStaff() || o.isBuiltIn }

// Stream is a subscription whose resolver has run. It is not safe for concurrent use.
type Stream struct {
	pubsub.Feed

	operation    *Operation
	execution    *execution
	nextResponse graphql.ResponseHandler
	rootField    *graphql.FieldContext
	// bufferCapacity is the capacity at which gqlgen's buffer, which every item reuses, was last charged.
	bufferCapacity int
}

// OpenStream runs the subscription's resolver. On failure it returns a nil Stream and a Result with the
// errors.
func (o *Operation) OpenStream(ctx context.Context) (*Stream, Result) {
	s := &Stream{operation: o, execution: o.newExecution(o.getEffectiveCaller())}
	rootFields := graphql.CollectFields(&s.execution.OperationContext, o.definition.SelectionSet, nil)
	if len(rootFields) != 1 {
		return nil, o.engine.BuildErrorResult(ctx, newBadInputError("A subscription must select exactly one field."))
	}
	s.rootField = &graphql.FieldContext{Object: o.engine.schema.Subscription.Name, Field: rootFields[0]}

	ctx, feed := pubsub.CaptureFeed(ctx)
	result := s.execution.runHandler(ctx, func(ctx context.Context) *graphql.Response {
		s.nextResponse = o.engine.Schema.Exec(ctx)
		return nil
	})
	if len(result.Errors) > 0 {
		return nil, result
	}
	if feed.LoadSnapshot == nil {
		return nil, o.engine.BuildErrorResult(ctx, fmt.Errorf("subscription resolver %s declared no pubsub feed", o.rootField))
	}
	s.Feed = *feed
	return s, Result{}
}

// NewScope returns the context for calls to Feed.LoadSnapshot and Feed.LoadEventsAfter.
func (s *Stream) NewScope(ctx context.Context) (context.Context, context.CancelFunc) {
	return s.execution.newScope(ctx)
}

// RenderItem executes the selection set on item. The result's Data is valid until the next call.
func (s *Stream) RenderItem(ctx context.Context, item pubsub.Item) Result {
	e, startTime := s.operation.engine, time.Now()
	// A canceled execution may leave item in the resolver's channel, which would block the next Item.Send.
	if err := ctx.Err(); err != nil {
		return e.BuildErrorResult(ctx, err)
	}
	if err := s.execution.meter.startResponse(ctx, s.operation, e.pushLimiter); err != nil {
		return e.BuildErrorResult(ctx, err)
	}
	defer s.execution.meter.finishResponse()
	item.Send()
	result := s.execution.runHandler(graphql.WithFieldContext(ctx, s.rootField), s.nextResponse)
	// gqlgen does not propagate a null to the root of a subscription's data, which the specification
	// requires.
	if len(result.Errors) > 0 && s.rootField.Field.Definition.Type.NonNull && string(result.Data) == `{"`+s.rootField.Field.Alias+`":null}` {
		result.Data = []byte("null")
	}
	if err := s.reserveResponse(ctx, &result); err != nil {
		return e.BuildErrorResult(ctx, err)
	}
	s.operation.latency.Observe(time.Since(startTime).Seconds())
	return result
}

// reserveResponse charges the response budget for result, and for gqlgen's buffer if that has grown.
func (s *Stream) reserveResponse(ctx context.Context, result *Result) error {
	if cap(result.Data) > max(s.bufferCapacity, unbudgetedResponseBytes) {
		if err := s.operation.reserveBuffer(ctx, result.Data); err != nil {
			return err
		}
		s.bufferCapacity = cap(result.Data)
	}
	return s.operation.encodeLargeResult(ctx, result)
}

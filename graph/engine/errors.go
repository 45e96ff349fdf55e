package engine

import (
	"context"
	"errors"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/telemetry"
)

// presentError keeps the path and locations of gqlErr, and masks its message unless it wraps an
// *apperror.Error. It logs internal errors and outages.
func (e *Engine) presentError(ctx context.Context, gqlErr *gqlerror.Error) *gqlerror.Error {
	appErr := classifyError(gqlErr)
	presented := &gqlerror.Error{
		Message: appErr.Message, Path: gqlErr.Path, Locations: gqlErr.Locations,
		Extensions: map[string]any{"code": appErr.Code},
	}
	if len(appErr.Field) > 0 {
		presented.Extensions["field"] = appErr.Field
	}
	if appErr.Reason != "" {
		presented.Extensions["reason"], presented.Extensions["parameters"] = appErr.Reason, appErr.Parameters
	}
	switch appErr {
	case errInternal:
		presented.Extensions["requestId"] = telemetry.GetRequestID(ctx)
		e.Log.ErrorContext(ctx, "operation failed", "error", gqlErr)
	case errOutage, errUnknownOutcome, errTimeout:
		e.outageLogSampler.Do(func() { e.Log.WarnContext(ctx, "operation failed with a transient error", "error", gqlErr) })
	}
	return presented
}

var (
	errInternal            = apperror.New(apperror.Internal, "Something went wrong on the server. Its log has the cause under this request's id.")
	errOutage              = apperror.New(apperror.Unavailable, "The database cannot be reached. Try again shortly.")
	errUnknownOutcome      = apperror.New(apperror.Unavailable, "The database was lost while storing this, so it may or may not have happened. Try again with the same input.")
	errTimeout             = apperror.New(apperror.Unavailable, "The operation took too long. Try again with the same input.")
	errCanceled            = apperror.New(apperror.Unavailable, "The operation was cancelled.")
	errTransactionConflict = apperror.New(apperror.Unavailable, "The operation collided with another and did nothing. Try again.")
)

// classifyError maps err to an error that is safe to send to a client.
func classifyError(err error) *apperror.Error {
	if appErr, ok := errors.AsType[*apperror.Error](err); ok {
		return appErr
	}
	switch {
	case errors.Is(err, db.ErrCommitUnknown):
		return errUnknownOutcome
	case errors.Is(err, context.Canceled):
		return errCanceled
	case errors.Is(err, context.DeadlineExceeded):
		return errTimeout
	case db.IsOutage(err):
		return errOutage
	}
	// SQLSTATE class 40 is a deadlock or a serialization failure.
	if pgErr, ok := errors.AsType[*pgconn.PgError](err); ok && strings.HasPrefix(pgErr.Code, "40") {
		return errTransactionConflict
	}
	return errInternal
}

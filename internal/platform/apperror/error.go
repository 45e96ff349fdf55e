// Package apperror defines the only error type that clients see: a code and a message that is safe to
// display. Every other error is logged and masked.
package apperror

import (
	"errors"
	"fmt"
	"slices"
)

// Code is a UserErrorCode in a user error, and the extensions.code of a top-level GraphQL error.
type Code string

// The codes of top-level errors.
const (
	Unauthenticated Code = "UNAUTHENTICATED"
	Forbidden       Code = "FORBIDDEN"
	BadUserInput    Code = "BAD_USER_INPUT"
	RateLimited     Code = "RATE_LIMITED"
	Unavailable     Code = "UNAVAILABLE"
	Internal        Code = "INTERNAL_SERVER_ERROR"
)

// The user error codes common to all features. Each feature declares its specific codes in its own package.
const (
	InvalidInput Code = "INVALID_INPUT"
	NotFound     Code = "NOT_FOUND"
)

// Error is an error whose Code and Message are safe to send to a client.
type Error struct {
	Code    Code
	Message string
	// Field is the path of the invalid input field, such as ["tiers", "0", "quantity"].
	Field []string
	// Reason identifies the cause more precisely than Code, and Parameters are the values in Message.
	// With them a page words the error in its own language. New leaves both empty.
	Reason     string
	Parameters []Parameter

	isUserError bool
}

func (e *Error) Error() string { return e.Message }

// New creates a top-level error.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// NewBadInputError creates a top-level BadUserInput error, for a query argument that a person typed.
// NewUserError describes its arguments.
func NewBadInputError(reason, template string, values ...any) *Error {
	message, parameters := expandTemplate(template, values)
	return &Error{Code: BadUserInput, Message: message, Reason: reason, Parameters: parameters}
}

// NewUnavailableError creates a top-level Unavailable error whose cause a page can word. NewUserError describes
// its arguments.
func NewUnavailableError(reason, template string, values ...any) *Error {
	err := NewBadInputError(reason, template, values...)
	err.Code = Unavailable
	return err
}

// NewUserError creates an error for a violated business rule, which a mutation reports in userErrors.
//
// template is the English message, with a placeholder such as {max} for each of values, in order.
// {name:q} quotes and truncates text that a user supplied. reason and template must be literals: a
// test reads them from the source, and requires wording for each reason in web/src/shared/messages.
func NewUserError(code Code, reason, template string, values ...any) *Error {
	err := NewBadInputError(reason, template, values...)
	err.Code, err.isUserError = code, true
	return err
}

// NewInvalidInputError creates an InvalidInput user error for field.
func NewInvalidInputError(field, reason, template string, values ...any) *Error {
	return NewUserError(InvalidInput, reason, template, values...).WithFieldPath(field)
}

// NewRangeError creates an InvalidInput user error for a field that is not from minValue to maxValue.
func NewRangeError(field string, minValue, maxValue int64) *Error {
	return NewInvalidInputError(field, "OUT_OF_RANGE", "{field} must be from {min} to {max}.", field, minValue, maxValue)
}

// NewNotFoundError creates a NotFound user error for a field whose id matches no entity:
// NewNotFoundError("prizeId", "prize").
func NewNotFoundError(field, entityName string) *Error {
	return NewUserError(NotFound, "NOT_FOUND", "There is no such {entity}.", entityName).WithFieldPath(field)
}

// WithFieldPath returns a copy of e with path prepended to Field.
func (e *Error) WithFieldPath(path ...string) *Error {
	clone := *e
	clone.Field = slices.Concat(path, e.Field)
	return &clone
}

// HasCode reports whether the first *Error in err's chain has the given code.
func HasCode(err error, code Code) bool {
	appErr, ok := errors.AsType[*Error](err)
	return ok && appErr.Code == code
}

// SplitUserErrors returns the user errors in err, which may combine several with errors.Join. If err
// contains any other error, it returns err unchanged, to be reported as a top-level error.
func SplitUserErrors(err error) ([]*Error, error) {
	if err == nil {
		return nil, nil
	}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var userErrors []*Error
		for _, part := range joined.Unwrap() {
			partUserErrors, topLevelErr := SplitUserErrors(part)
			if topLevelErr != nil {
				return nil, err
			}
			userErrors = append(userErrors, partUserErrors...)
		}
		return userErrors, nil
	}
	if appErr, ok := errors.AsType[*Error](err); ok && appErr.isUserError {
		return []*Error{appErr}, nil
	}
	return nil, err
}

package notification

import (
	"errors"

	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/outbox"
)

// DescribeError returns the English detail and the Cause to store for err. Both are zero if err is nil.
func DescribeError(err error) (detail string, cause *apperror.Cause) {
	if err == nil {
		return "", nil
	}
	appErr, ok := errors.AsType[*apperror.Error](err)
	if !ok {
		appErr = apperror.NewUserError(CannotNotify, "DELIVERY_FAILED", "{error}", outbox.SanitizeText(err.Error()))
	}
	return appErr.Message, apperror.FindCause(appErr)
}

// NewConnectionError describes a failure to reach an external server. It does not wrap err, because the
// outbox would classify a network error as a database outage.
func NewConnectionError(err error) error {
	return apperror.NewUserError(CannotNotify, "DELIVERY_CONNECTION_FAILED", "The connection failed: {error}", outbox.SanitizeText(err.Error()))
}

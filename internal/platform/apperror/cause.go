package apperror

import "errors"

// Cause is the stored form of an Error, from which a page words a background failure in its own language.
type Cause struct {
	Reason     string      `json:"reason"`
	Parameters []Parameter `json:"parameters,omitempty"`
}

// FindCause returns the Cause of the first Error in err's chain, or nil if there is none or it has no Reason.
func FindCause(err error) *Cause {
	appErr, ok := errors.AsType[*Error](err)
	if !ok || appErr.Reason == "" {
		return nil
	}
	return &Cause{Reason: appErr.Reason, Parameters: appErr.Parameters}
}

// NewError returns an Error with cause c and the given message. A nil c gives an Error without a Reason.
func (c *Cause) NewError(message string) *Error {
	err := &Error{Code: Internal, Message: message}
	if c != nil {
		err.Reason, err.Parameters = c.Reason, c.Parameters
	}
	return err
}

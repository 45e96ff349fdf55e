package activity

import (
	"errors"
	"fmt"

	"luckyday/internal/platform/apperror"
)

// The user error codes of activities and draws.
const (
	NotRunning            apperror.Code = "ACTIVITY_NOT_RUNNING"
	AlreadyPublished      apperror.Code = "ACTIVITY_PUBLISHED"
	RollEnded             apperror.Code = "ROLL_ENDED"
	NotEnoughSeats        apperror.Code = "NOT_ENOUGH_SEATS"
	NotEnoughParticipants apperror.Code = "NOT_ENOUGH_PARTICIPANTS"
	NotEligible           apperror.Code = "NOT_ELIGIBLE"
	DrawUnfinished        apperror.Code = "DRAW_UNFINISHED"
	HasManifest           apperror.Code = "DRAW_COMMITTED"
	NotLastDraw           apperror.Code = "NOT_LAST_DRAW"
	HostNotAllowed        apperror.Code = "HOST_NOT_ALLOWED"
)

var errHostNotAllowed = apperror.NewUserError(HostNotAllowed, "HOST_NOT_ALLOWED", "The organiser did not allow this when pairing the key.")

// prefixFieldPath prepends path to the field path of a user error. It returns other errors unchanged.
func prefixFieldPath(err error, path ...string) error {
	if appErr, ok := errors.AsType[*apperror.Error](err); ok {
		return appErr.WithFieldPath(path...)
	}
	return err
}

// wrapError prefixes err with the failed operation. It returns nil if err is nil.
func wrapError(err error, format string, args ...any) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", fmt.Sprintf(format, args...), err)
}

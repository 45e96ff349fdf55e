package apperror

import (
	"strings"
	"unicode/utf8"
)

// The maximum text lengths, in Unicode code points.
const (
	MaxNameLength = 200
	MaxTextLength = 5000
)

// CheckText returns a user error for field if text exceeds maxLength code points, or if PostgreSQL
// cannot store it because it is invalid UTF-8 or contains NUL.
func CheckText(field, text string, maxLength int) error {
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return NewInvalidInputError(field, "INVALID_CHARACTERS", "{field} must be UTF-8 text without a NUL character.", field)
	}
	if length := utf8.RuneCountInString(text); length > maxLength {
		return NewInvalidInputError(field, "TEXT_TOO_LONG",
			"{field} has {length} characters; the most allowed is {max}.", field, length, maxLength)
	}
	return nil
}

// CheckName returns a user error for field if name is blank or fails CheckText with MaxNameLength.
func CheckName(field, name string) error {
	if strings.TrimSpace(name) == "" {
		return NewInvalidInputError(field, "REQUIRED", "{field} must not be blank.", field)
	}
	return CheckText(field, name, MaxNameLength)
}

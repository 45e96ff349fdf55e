// Package optional reads optional values, represented as pointers that are nil when omitted.
package optional

// Assign stores *value in *field, unless value is nil.
func Assign[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

// GetOrDefault returns *value, or defaultValue if value is nil.
func GetOrDefault[T any](value *T, defaultValue T) T {
	if value == nil {
		return defaultValue
	}
	return *value
}

// OmitZero returns a pointer to a copy of value, or nil if value is the zero value.
func OmitZero[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return new(value)
}

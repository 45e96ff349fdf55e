// Package scalars converts between GraphQL scalars and domain types.
package scalars

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strconv"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
)

// maxPoints is JavaScript's Number.MAX_SAFE_INTEGER.
const maxPoints = 1<<53 - 1

// MarshalDate writes YYYY-MM-DD.
func MarshalDate(date calendar.Date) graphql.Marshaler { return graphql.MarshalString(date.String()) }

// UnmarshalDate reads YYYY-MM-DD.
func UnmarshalDate(value any) (calendar.Date, error) { return parseScalar(value, calendar.ParseDate) }

// MarshalMonth writes YYYY-MM.
func MarshalMonth(month calendar.Month) graphql.Marshaler {
	return graphql.MarshalString(month.String())
}

// UnmarshalMonth reads YYYY-MM.
func UnmarshalMonth(value any) (calendar.Month, error) {
	return parseScalar(value, calendar.ParseMonth)
}

// MarshalDateTime writes an instant in UTC.
func MarshalDateTime(instant time.Time) graphql.Marshaler {
	return graphql.MarshalString(instant.UTC().Format(time.RFC3339Nano))
}

// UnmarshalDateTime reads an RFC 3339 instant.
func UnmarshalDateTime(value any) (time.Time, error) {
	return parseScalar(value, func(text string) (time.Time, error) {
		instant, err := time.Parse(time.RFC3339, text)
		if err != nil {
			return instant, fmt.Errorf("%.40q is not an RFC 3339 instant such as 2027-03-01T12:00:00Z", text)
		}
		return instant, nil
	})
}

// MarshalPoints writes a JSON number.
func MarshalPoints(points int64) graphql.Marshaler { return graphql.MarshalInt64(points) }

// UnmarshalPoints reads an integer within ±(2^53 - 1).
func UnmarshalPoints(value any) (int64, error) { return parseInteger(value, -maxPoints, maxPoints) }

// MarshalInt writes a JSON number.
func MarshalInt(number int) graphql.Marshaler { return graphql.MarshalInt(number) }

// UnmarshalInt reads a signed 32-bit integer, as the GraphQL specification requires.
func UnmarshalInt(value any) (int, error) {
	number, err := parseInteger(value, math.MinInt32, math.MaxInt32)
	return int(number), err
}

// MarshalRowID writes a primary key as an ID.
func MarshalRowID(id int64) graphql.Marshaler {
	return graphql.WriterFunc(func(w io.Writer) { _, _ = io.WriteString(w, `"`+strconv.FormatInt(id, 10)+`"`) })
}

// UnmarshalRowID reads an ID as a primary key. IDs are opaque to clients, so a value that is not a positive
// integer is not an error: it becomes -1, which matches no row.
func UnmarshalRowID(value any) (int64, error) {
	if id, err := strconv.ParseInt(fmt.Sprint(value), 10, 64); err == nil && id > 0 {
		return id, nil
	}
	return -1, nil
}

func parseScalar[T any](value any, parseText func(string) (T, error)) (T, error) {
	parsed, err := parseText(fmt.Sprint(value))
	if err != nil {
		return parsed, apperror.New(apperror.BadUserInput, "%v.", err)
	}
	return parsed, nil
}

func parseInteger(value any, minValue, maxValue int64) (int64, error) {
	switch value.(type) {
	case json.Number, int, int64, float64:
		// float64 is exact within these bounds, and ParseFloat also accepts 1e3 and 10.0.
		number, err := strconv.ParseFloat(fmt.Sprint(value), 64)
		if err == nil && number == math.Trunc(number) && number >= float64(minValue) && number <= float64(maxValue) {
			return int64(number), nil
		}
	}
	return 0, apperror.New(apperror.BadUserInput, "%.40q is not a whole JSON number from %d to %d.", fmt.Sprint(value), minValue, maxValue)
}

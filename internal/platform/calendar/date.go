// Package calendar implements arithmetic on dates, day boundaries and runs of consecutive marked days.
// It reads neither the system clock nor the database.
package calendar

import (
	"fmt"
	"time"
	_ "time/tzdata" // Embedded for hosts that have no time zone database.
)

const (
	secondsPerHour = 60 * 60
	secondsPerDay  = 24 * secondsPerHour
	monthLayout    = "2006-01"
)

// MinDate and MaxDate are sentinels before and after every valid date. Adding an offset to either does
// not overflow.
const (
	MinDate Date = -1 << 29
	MaxDate Date = 1 << 29
)

// Date is a calendar date with no time or zone, as days since 1970-01-01. PostgreSQL stores this integer.
type Date int32

// NewDate returns the date of a year, month and day.
func NewDate(year int, month time.Month, day int) Date {
	return Date(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay)
}

// ParseDate parses text in the format YYYY-MM-DD.
func ParseDate(text string) (Date, error) {
	parsed, err := time.Parse(time.DateOnly, text)
	if err != nil {
		return 0, fmt.Errorf("%.40q is not a real date written as YYYY-MM-DD", text)
	}
	return NewDate(parsed.Date()), nil
}

// Time returns midnight UTC on d.
func (d Date) Time() time.Time { return time.Unix(int64(d)*secondsPerDay, 0).UTC() }

// Month returns the month that contains d.
func (d Date) Month() Month {
	year, month, _ := d.Time().Date()
	return Month(year*12 + int(month) - 1)
}

// Year returns the year that contains d.
func (d Date) Year() int { return d.Time().Year() }

// Weekday returns the day of the week of d.
func (d Date) Weekday() time.Weekday { return d.Time().Weekday() }

// GetWeekStart returns the Monday on or before d.
func (d Date) GetWeekStart() Date {
	const firstMonday = 4 // 1970-01-05
	return d - ((d-firstMonday)%7+7)%7
}

// GetYearStart returns January 1 of year.
func GetYearStart(year int) Date { return NewDate(year, time.January, 1) }

func (d Date) String() string { return d.Time().Format(time.DateOnly) }

// Month is a calendar month, as months since January of year 0.
type Month int32

// ParseMonth parses text in the format YYYY-MM.
func ParseMonth(text string) (Month, error) {
	parsed, err := time.Parse(monthLayout, text)
	if err != nil {
		return 0, fmt.Errorf("%.40q is not a month written as YYYY-MM", text)
	}
	return NewDate(parsed.Date()).Month(), nil
}

// FirstDate returns the first date of m.
func (m Month) FirstDate() Date { return NewDate(int(m/12), time.Month(m%12+1), 1) }

// LastDate returns the last date of m.
func (m Month) LastDate() Date { return (m + 1).FirstDate() - 1 }

func (m Month) String() string { return m.FirstDate().Time().Format(monthLayout) }

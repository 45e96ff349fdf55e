package history

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/width"

	"luckyday/internal/loyalty/checkin"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
)

// DateOrder is the field order of an ambiguous date such as 01/02/2026.
type DateOrder string

// DateOrder values. YearFirst rejects a date that ends in its year unless the month is a name.
const (
	YearFirst  DateOrder = "YMD"
	DayFirst   DateOrder = "DMY"
	MonthFirst DateOrder = "MDY"
)

// maxCachedDates bounds the parser's cache when every row has a distinct timestamp.
const maxCachedDates = 50_000

var (
	// timeOfDayPattern matches a time after a date. Its second group is the time zone.
	timeOfDayPattern = regexp.MustCompile(`(?i)[T ]\s*(\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:\s*[AP]M)?)\s*(Z|UTC|[+-]\d\d(?::?\d\d)?)?$`)
	// unixTimePattern matches seconds or milliseconds from 2001 to 2033. Its group is the seconds.
	unixTimePattern = regexp.MustCompile(`^(1\d{9})(?:\d{3})?$`)
	// serialDatePattern matches a spreadsheet's day number from 1982 to 2064. Its first day depends on the workbook.
	serialDatePattern = regexp.MustCompile(`^[3-5]\d{4}([.,]\d+)?$`)
	separatorPattern  = regexp.MustCompile(`[\s\p{Zs}/.,年月日-]+`)

	unambiguousLayouts = []string{"2006 1 2", "20060102", "2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006"}
	layoutsByOrder     = map[DateOrder][]string{DayFirst: {"2 1 2006", "2 1 06", "2 Jan 06"}, MonthFirst: {"1 2 2006", "1 2 06"}}
)

// dateParser caches its results, since millions of rows share a few thousand dates.
type dateParser struct {
	order DateOrder
	// clock converts instants to dates. Its Zone is nil if instants are rejected.
	clock calendar.Clock
	cache map[string]calendar.Date
}

func newDateParser(order DateOrder, timeZone *string, dayStartHour int) (p *dateParser, err error) {
	p = &dateParser{order: order, clock: calendar.Clock{StartHour: dayStartHour}, cache: map[string]calendar.Date{}}
	if timeZone != nil {
		if p.clock.Zone, err = calendar.LoadZone(*timeZone); err != nil {
			return nil, apperror.NewInvalidInputError("timeZone", "INVALID_TIME_ZONE", "{detail}.", err)
		}
	}
	return p, nil
}

func (p *dateParser) parseDate(rowNumber int, cell string) (calendar.Date, error) {
	if date, ok := p.cache[cell]; ok {
		return date, nil
	}
	date, instant, ok := parseCell(cell, layoutsByOrder[p.order])
	// Many systems serialize a plain date as midnight with a zone.
	isInstant := !instant.IsZero() && (p.clock.Zone != nil || !isMidnight(instant))
	switch {
	case !ok && layoutsByOrder[p.order] == nil && looksLikeDate(cell):
		return 0, apperror.NewInvalidInputError("dateOrder", "AMBIGUOUS_DATE_ORDER",
			"Row {row}: {value:q} could put the day or the month first. Say which.", rowNumber, cell)
	case !ok && serialDatePattern.MatchString(strings.TrimSpace(cell)):
		return 0, apperror.NewInvalidInputError("file", "SERIAL_FILE_DATE",
			"Row {row}: {value:q} looks like a date that a spreadsheet shows as a number. Format the column as dates and save the file again.", rowNumber, cell)
	case !ok:
		return 0, apperror.NewInvalidInputError("file", "INVALID_FILE_DATE", "Row {row}: {value:q} is not a real date such as 2026-12-31.", rowNumber, cell)
	case isInstant && p.clock.Zone == nil:
		return 0, apperror.NewInvalidInputError("timeZone", "INSTANT_NEEDS_ZONE",
			"Row {row}: {value:q} is an instant, whose date depends on the zone. Give the members' time zone.", rowNumber, cell)
	case isInstant:
		date = p.clock.GetDate(instant)
	}
	if date < checkin.FirstImportDate {
		return 0, apperror.NewInvalidInputError("file", "FILE_DATE_TOO_EARLY",
			"Row {row}: {date} is before {earliest}, the first date that can be imported.", rowNumber, date, checkin.FirstImportDate)
	}
	if len(p.cache) < maxCachedDates {
		p.cache[strings.Clone(cell)] = date
	}
	return date, nil
}

func isMidnight(instant time.Time) bool {
	hour, minute, second := instant.Clock()
	return hour+minute+second+instant.Nanosecond() == 0
}

// looksLikeDate reports whether cell parses as a date under any DateOrder.
func looksLikeDate(cell string) bool {
	_, _, ok := parseCell(cell, slices.Concat(layoutsByOrder[DayFirst], layoutsByOrder[MonthFirst]))
	return ok
}

// parseCell returns the date as written. instant is zero unless cell is a Unix time or has a time with a zone.
func parseCell(cell string, orderedLayouts []string) (date calendar.Date, instant time.Time, ok bool) {
	text := strings.TrimSpace(width.Fold.String(cell))
	if match := unixTimePattern.FindStringSubmatch(text); match != nil {
		seconds, _ := strconv.ParseInt(match[1], 10, 64) // The pattern matches only digits.
		instant = time.Unix(seconds, 0).UTC()
		return calendar.NewDate(instant.Date()), instant, true
	}
	match := timeOfDayPattern.FindStringSubmatch(text)
	if match != nil {
		text = strings.TrimSuffix(text, match[0])
	}
	if date, ok = parseWithLayouts(text, unambiguousLayouts); !ok {
		date, ok = parseWithLayouts(text, orderedLayouts)
	}
	if !ok || match == nil || match[2] == "" {
		return date, instant, ok
	}
	timeOfDay := strings.ToUpper(strings.ReplaceAll(match[1], " ", ""))
	offset := strings.NewReplacer("UTC", "Z", ":", "").Replace(strings.ToUpper(match[2]))
	for _, timeLayout := range []string{"15:04:05", "15:04", "3:04:05PM", "3:04PM"} {
		for _, offsetLayout := range []string{"Z0700", "Z07"} {
			if instant, err := time.Parse(time.DateOnly+" "+timeLayout+" "+offsetLayout, date.String()+" "+timeOfDay+" "+offset); err == nil {
				return date, instant, true
			}
		}
	}
	return 0, instant, false
}

func parseWithLayouts(text string, layouts []string) (calendar.Date, bool) {
	text = strings.TrimSpace(separatorPattern.ReplaceAllString(text, " "))
	for _, layout := range layouts {
		if parsed, err := time.Parse(layout, text); err == nil {
			return calendar.NewDate(parsed.Date()), true
		}
	}
	return 0, false
}

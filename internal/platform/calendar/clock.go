package calendar

import (
	"fmt"
	"regexp"
	"sync"
	"time"
)

// zoneNamePattern rejects the non-IANA names that time.LoadLocation accepts: the server's local zone
// ("", "localtime"), and alternative spellings of a file path, which would grow zoneCache without
// bound.
var zoneNamePattern = regexp.MustCompile(`^[A-Z][\w+-]*(/[A-Z][\w+-]*){0,2}$`)

var zoneCache sync.Map

// LoadZone returns the IANA time zone with the given name, and caches it.
func LoadZone(name string) (*time.Location, error) {
	if zone, ok := zoneCache.Load(name); ok {
		return zone.(*time.Location), nil
	}
	if zoneNamePattern.MatchString(name) && name != "Local" && name != "Factory" {
		if zone, err := time.LoadLocation(name); err == nil {
			zoneCache.Store(name, zone)
			return zone, nil
		}
	}
	return nil, fmt.Errorf("%.60q is not an IANA time zone such as Europe/Paris", name)
}

// Clock maps instants to dates.
type Clock struct {
	Zone *time.Location
	// StartHour is the wall-clock hour at which a day begins.
	StartHour int
}

// GetDate returns the wall-clock date of instant in Zone, or the previous date if the hour is before StartHour.
func (c Clock) GetDate(instant time.Time) Date {
	seconds := instant.Unix() + c.getUTCOffset(instant.Unix()) - int64(c.StartHour)*secondsPerHour
	if seconds < 0 {
		seconds -= secondsPerDay - 1
	}
	return Date(seconds / secondsPerDay)
}

// GetDayStart returns the first instant for which GetDate returns date or later. It does not use
// time.Date, whose result is unspecified for an hour that a zone transition skips or repeats.
func (c Clock) GetDayStart(date Date) time.Time {
	wallSeconds := int64(date)*secondsPerDay + int64(c.StartHour)*secondsPerHour
	offsetBefore, offsetAfter := c.getUTCOffset(wallSeconds-secondsPerDay), c.getUTCOffset(wallSeconds+secondsPerDay)
	switch {
	case offsetBefore == offsetAfter || c.getUTCOffset(wallSeconds-offsetBefore) == offsetBefore:
		return time.Unix(wallSeconds-offsetBefore, 0)
	case c.getUTCOffset(wallSeconds-offsetAfter) == offsetAfter:
		return time.Unix(wallSeconds-offsetAfter, 0)
	}
	transition, _ := time.Unix(wallSeconds-offsetBefore, 0).In(c.Zone).ZoneBounds()
	return transition
}

// IsDateSkipped reports whether date does not exist in Zone, like 2011-12-30 in Pacific/Apia.
func (c Clock) IsDateSkipped(date Date) bool { return c.GetDate(c.GetDayStart(date)) != date }

func (c Clock) getUTCOffset(unixSeconds int64) int64 {
	_, offset := time.Unix(unixSeconds, 0).In(c.Zone).Zone()
	return int64(offset)
}

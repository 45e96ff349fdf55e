package demo

import (
	"os"
	"strings"
	"time"

	"luckyday/internal/platform/calendar"
)

// findLocalZone returns the machine's IANA time zone, or UTC if it is unknown. time.Local does not expose that name.
func findLocalZone() *time.Location {
	name, isSet := os.LookupEnv("TZ")
	if !isSet {
		name, _ = os.Readlink("/etc/localtime") // LoadZone rejects an empty name.
	}
	if _, suffix, isPath := strings.Cut(name, "zoneinfo/"); isPath {
		name = suffix
	}
	if zone, err := calendar.LoadZone(name); err == nil {
		return zone
	}
	return time.UTC
}

// getSimulatedTime returns today's date in zone, at the local time of 13:00 UTC, the hour at which the series draws.
func getSimulatedTime(zone *time.Location) time.Time {
	now := time.Now().In(zone)
	drawTime := now.UTC().Truncate(24 * time.Hour).Add(13 * time.Hour).In(zone)
	return time.Date(now.Year(), now.Month(), now.Day(), drawTime.Hour(), drawTime.Minute(), 0, 0, zone)
}

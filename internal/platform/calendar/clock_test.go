package calendar_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"luckyday/internal/platform/calendar"
)

// These zones have transitions at midnight, and transitions of 30 minutes, 2 hours and 24 hours.
func TestDayStartIsFirstInstantOfDate(t *testing.T) {
	for _, name := range []string{"America/Havana", "America/Santiago", "Australia/Lord_Howe", "Antarctica/Troll", "Pacific/Apia", "Europe/Berlin"} {
		zone, err := calendar.LoadZone(name)
		require.NoError(t, err)
		for _, hour := range []int{0, 1, 2, 3, 12} {
			clock := calendar.Clock{Zone: zone, StartHour: hour}
			for _, year := range []int{1969, 2011, 2040} {
				for date := calendar.GetYearStart(year); date <= calendar.GetYearStart(year+1); date++ {
					start := clock.GetDayStart(date)
					if clock.GetDate(start) < date || clock.GetDate(start.Add(-time.Second)) >= date || clock.GetDate(start.Add(-time.Hour)) >= date {
						t.Fatalf("%s does not start at %s in %s with days from %d:00", date, start.UTC(), name, hour)
					}
				}
			}
		}
	}
}

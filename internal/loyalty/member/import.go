package member

import (
	"slices"

	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/journal"
)

// daysPerEvent is the number of bits in an event's Value.
const daysPerEvent = 64

// ImportDates marks the unsigned days among dates as imported and returns their count. No date may
// be after m.Today, and m.History must have been restored.
func (m *LockedMember) ImportDates(dates []calendar.Date) int {
	added := slices.Compact(slices.Sorted(slices.Values(dates)))
	if added = slices.DeleteFunc(added, m.HasSigned); len(added) == 0 {
		return 0
	}
	for _, date := range m.listUnevaluatedRestDays(added[0]) {
		m.History.Days.SetMark(date, calendar.Rest)
	}
	for _, date := range added {
		m.History.Days.SetMark(date, calendar.Imported)
	}
	m.History.RecomputeTotals()

	m.AddNote(DaysImported, added[len(added)-1], "%d signed, from %s to %s.", len(added), added[0], added[len(added)-1])
	for remaining := added; len(remaining) > 0; {
		event := journal.Event{Kind: journal.DaysImported, Date: remaining[0]}
		for ; len(remaining) > 0 && remaining[0]-event.Date < daysPerEvent; remaining = remaining[1:] {
			event.Value |= 1 << (remaining[0] - event.Date)
		}
		m.EmitEvent(event)
	}
	return len(added)
}

package member

import (
	"encoding/binary"
	"slices"

	"luckyday/internal/platform/calendar"
)

const (
	// AllTime is the pseudo-month of counters that apply to all months. It is never pruned.
	AllTime calendar.Month = 0

	// A make-up reaches back at most one year, so older months cannot affect a reward or a price.
	retentionMonths = 13
	// An item packs a month into its high bits, and a reward's length in days or makeUpMarker into
	// its low lengthBits.
	itemBytes    = 4
	lengthBits   = 14
	makeUpMarker = 0
)

// UsageCounters records the actions that are limited per month: streak rewards paid and make-ups
// bought. It is stored in the tally column.
type UsageCounters []byte

// HasReward reports whether the reward for a run of days was paid in month, which may be AllTime.
func (u UsageCounters) HasReward(month calendar.Month, days int) bool {
	return u.countItems(month, days) > 0
}

// AddReward records a streak reward under both month and AllTime, so that it is not paid again if
// Rules.RewardScope changes.
func (u *UsageCounters) AddReward(month calendar.Month, days int) {
	u.addItem(month, days)
	if !u.HasReward(AllTime, days) {
		u.addItem(AllTime, days)
	}
}

// CountMakeUps returns the number of make-ups bought in month.
func (u UsageCounters) CountMakeUps(month calendar.Month) int {
	return u.countItems(month, makeUpMarker)
}

// AddMakeUp records a make-up bought in month.
func (u *UsageCounters) AddMakeUp(month calendar.Month) { u.addItem(month, makeUpMarker) }

// RemoveReward reverts AddReward. The AllTime record stays if another month has the reward.
func (u *UsageCounters) RemoveReward(month calendar.Month, days int) {
	isPaidInOtherMonth := false
	u.removeItems(func(itemMonth calendar.Month, itemDays int) bool {
		isPaidInOtherMonth = isPaidInOtherMonth || itemDays == days && itemMonth != month && itemMonth != AllTime
		return itemDays == days && itemMonth == month
	})
	if !isPaidInOtherMonth {
		u.removeItems(func(itemMonth calendar.Month, itemDays int) bool { return itemDays == days && itemMonth == AllTime })
	}
}

func (u *UsageCounters) removeMakeUpsAfter(month calendar.Month) {
	u.removeItems(func(itemMonth calendar.Month, days int) bool { return days == makeUpMarker && itemMonth > month })
}

func (u UsageCounters) countItems(month calendar.Month, days int) int {
	count := 0
	for item := range slices.Chunk(u, itemBytes) {
		if binary.BigEndian.Uint32(item) == encodeUsageItem(month, days) {
			count++
		}
	}
	return count
}

func (u *UsageCounters) addItem(month calendar.Month, days int) {
	u.removeItems(func(itemMonth calendar.Month, _ int) bool {
		return itemMonth != AllTime && itemMonth < month-retentionMonths
	})
	*u = binary.BigEndian.AppendUint32(*u, encodeUsageItem(month, days))
}

// removeItems replaces u with a new slice that has capacity for one more item.
func (u *UsageCounters) removeItems(shouldRemove func(month calendar.Month, days int) bool) {
	retained := make(UsageCounters, 0, len(*u)+itemBytes)
	for item := range slices.Chunk(*u, itemBytes) {
		if packed := binary.BigEndian.Uint32(item); !shouldRemove(calendar.Month(packed>>lengthBits), int(packed&(1<<lengthBits-1))) {
			retained = append(retained, item...)
		}
	}
	*u = retained
}

func encodeUsageItem(month calendar.Month, days int) uint32 {
	return uint32(month)<<lengthBits | uint32(days)
}

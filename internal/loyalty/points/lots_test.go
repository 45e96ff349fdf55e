package points

import (
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/internal/platform/calendar"
)

var newYear = calendar.GetYearStart(2030)

func TestLotsWithSameLastDayMerge(t *testing.T) {
	var queue lotQueue
	for range 1000 {
		queue = queue.add(Lot{Amount: 2, LastDay: noExpiry}).add(Lot{Amount: 1, LastDay: newYear})
	}
	require.Equal(t, lotQueue{{Amount: 1000, LastDay: newYear}, {Amount: 2000, LastDay: noExpiry}}, queue)
}

func TestLotsStoredInEarningOrderAreSpentByExpiry(t *testing.T) {
	stored := lotQueue{{100, noExpiry}, {30, newYear + 5}, {20, newYear}, {7, noExpiry}, {10, newYear + 5}}

	taken, remaining := decodeLots(stored.encode(), stored.sumAmounts()).takeEarliest(50)

	require.Equal(t, lotQueue{{20, newYear}, {30, newYear + 5}}, taken)
	require.Equal(t, lotQueue{{10, newYear + 5}, {107, noExpiry}}, remaining)
}

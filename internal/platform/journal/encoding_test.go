package journal

import (
	"encoding/hex"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Existing databases and backups contain the values in this file. A failure means that a change
// would misread them, so fix the change, not the expected values.

func TestKindValuesAreStable(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		name     string
		kind     Kind
		expected uint8
	}{
		{"SignedIn", SignedIn, 1},
		{"DayMadeUp", DayMadeUp, 2},
		{"DaysImported", DaysImported, 3},
		{"StreakAdjusted", StreakAdjusted, 4},
		{"PointsEarned", PointsEarned, 5},
		{"RewardPaid", RewardPaid, 6},
		{"GiftGranted", GiftGranted, 7},
		{"MemberChanged", MemberChanged, 8},
		{"DrawCompleted", DrawCompleted, 9},
		{"PrizeWon", PrizeWon, 10},
		{"WinClaimed", WinClaimed, 11},
		{"WinForfeited", WinForfeited, 12},
		{"MemberErased", MemberErased, 13},
	} {
		assert.Equal(t, test.expected, uint8(test.kind), test.name)
	}
}

func TestEventEncodingMatchesGoldenBytes(t *testing.T) {
	t.Parallel()
	createdAt := time.Date(2027, time.January, 2, 3, 4, 5, 0, time.UTC) // Not part of the encoding.
	events := []Event{
		{Kind: RewardPaid, Member: 0x0102030405060708, Date: 0x11121314, Value: 0x2122232425262728, Subject: 0x3132333435363738, CreatedAt: createdAt},
		{Kind: DaysImported, Member: 1, Date: -1, Value: -2, CreatedAt: createdAt},
		{Kind: DrawCompleted, Subject: 7, CreatedAt: createdAt},
	}
	// The columns are Kind, Member, Date, Value and Subject.
	const goldenHex = `
		06 0102030405060708 11121314 2122232425262728 3132333435363738
		03 0000000000000001 ffffffff fffffffffffffffe 0000000000000000
		09 0000000000000000 00000000 0000000000000000 0000000000000007`
	golden, err := hex.DecodeString(strings.Join(strings.Fields(goldenHex), ""))
	require.NoError(t, err)

	assert.Equal(t, golden, encodeEvents(events))

	var decoded []Event
	for record := range slices.Chunk(golden, bytesPerEvent) {
		decoded = append(decoded, decodeEvent(record, createdAt))
	}
	assert.Equal(t, events, decoded)
}

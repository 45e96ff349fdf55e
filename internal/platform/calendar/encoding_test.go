package calendar_test

import (
	"encoding/hex"
	"maps"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"luckyday/internal/platform/calendar"
)

// Existing databases and backups contain the values in this file. A failure means that a change
// would misread them, so fix the change, not the expected values.

func TestMarkValuesAndNamesAreStable(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		mark          calendar.Mark
		expectedValue uint8
		expectedName  string
	}{
		{calendar.Unmarked, 0, "UNMARKED"},
		{calendar.Signed, 1, "SIGNED"},
		{calendar.Retroactive, 2, "RETROACTIVE"},
		{calendar.Imported, 3, "IMPORTED"},
		{calendar.Frozen, 4, "FROZEN"},
		{calendar.Rest, 5, "REST"},
	} {
		assert.Equal(t, test.expectedValue, uint8(test.mark), test.expectedName)
		assert.Equal(t, test.expectedName, test.mark.String())
	}
}

func TestDateAndMonthValuesAreStable(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		date          calendar.Date
		expectedDate  int32
		expectedMonth int32
	}{
		{calendar.NewDate(1969, time.December, 31), -1, 23639},
		{calendar.NewDate(1970, time.January, 1), 0, 23640},
		{calendar.NewDate(2024, time.February, 29), 19782, 24289},
	} {
		assert.Equal(t, test.expectedDate, int32(test.date), "date %s", test.date)
		assert.Equal(t, test.expectedMonth, int32(test.date.Month()), "month of %s", test.date)
	}
	assert.Equal(t, int32(-536870912), int32(calendar.MinDate))
	assert.Equal(t, int32(536870912), int32(calendar.MaxDate))
}

func TestDayBitmapEncodingMatchesGoldenBytes(t *testing.T) {
	t.Parallel()
	type marksByDate = map[calendar.Date]calendar.Mark
	for _, test := range []struct {
		name      string
		marks     marksByDate
		goldenHex string
	}{
		{"empty", marksByDate{}, ""},
		{"even date in the low nibble", marksByDate{19782: calendar.Signed}, "00004d46" + "01"},
		{"odd date in the high nibble", marksByDate{19783: calendar.Signed}, "00004d46" + "10"},
		{"dates before 1970", marksByDate{-3: calendar.Imported, 0: calendar.Signed}, "fffffffc" + "300001"},
		{"every mark and a gap", marksByDate{
			19782: calendar.Signed, 19783: calendar.Retroactive, 19784: calendar.Imported, 19785: calendar.Frozen, 19789: calendar.Rest,
		}, "00004d46" + "21430050"},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			var bitmap calendar.DayBitmap
			for date, mark := range test.marks {
				bitmap.SetMark(date, mark)
			}
			assert.Equal(t, test.goldenHex, hex.EncodeToString(bitmap.Encode()))

			golden, err := hex.DecodeString(test.goldenHex)
			require.NoError(t, err)
			decoded, err := calendar.DecodeDayBitmap(golden)
			require.NoError(t, err)
			assert.Equal(t, test.marks, maps.Collect(decoded.IterateMarks(calendar.MinDate, calendar.MaxDate)))
		})
	}
}

func TestDecodeDayBitmapRejectsTruncatedInput(t *testing.T) {
	t.Parallel()
	header := []byte{0x00, 0x00, 0x4d, 0x46}
	for length := 1; length <= len(header); length++ {
		_, err := calendar.DecodeDayBitmap(header[:length])
		assert.ErrorContains(t, err, "no data after its header", "length %d", length)
	}
}

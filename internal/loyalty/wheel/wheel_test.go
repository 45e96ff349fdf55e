package wheel

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"luckyday/internal/loyalty/gift"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/wheelproof"
)

func TestMatchSlicesKeepsEachSlicesCounts(t *testing.T) {
	mug := &gift.Gift{PrizeID: new(int64(7))}
	known := []SliceTerms{{1, SliceSpec{Label: "Mug", Gift: mug}}, {2, SliceSpec{Label: "Thanks"}}, {3, SliceSpec{Label: "Thanks"}}}
	newInput := func(id int64, label string, g *gift.Gift) (input SliceInput) {
		if input.Label, input.Gift = label, g; id != 0 {
			input.ID = &id
		}
		return input
	}
	for name, test := range map[string]struct {
		inputs      []SliceInput
		expectedIDs []int64
	}{
		"by label, in order":      {[]SliceInput{newInput(0, "Thanks", nil), newInput(0, "Mug", nil), newInput(0, "Thanks", nil), newInput(0, "Thanks", nil)}, []int64{2, 1, 3, 0}},
		"an id precedes labels":   {[]SliceInput{newInput(0, "Mug", nil), newInput(1, "Cup", nil)}, []int64{0, 1}},
		"by prize":                {[]SliceInput{newInput(0, "Hat", nil), newInput(0, "Blue mug", mug)}, []int64{0, 1}},
		"a label precedes prizes": {[]SliceInput{newInput(0, "Second mug", mug), newInput(0, "Mug", mug)}, []int64{0, 1}},
	} {
		matched, err := matchSlices(test.inputs, known)
		require.NoError(t, err, name)
		assert.Equal(t, test.expectedIDs, listSliceIDs(matched), name)
	}
	_, err := matchSlices([]SliceInput{newInput(1, "Mug", nil), newInput(1, "Cup", nil)}, known)
	assert.ErrorContains(t, err, "listed twice")
}

func TestFindEndReason(t *testing.T) {
	for _, test := range []struct {
		epoch    string
		today    calendar.Date
		winCount int
		expected wheelproof.EndReason
	}{
		{"same", 100, maxWinsPerPeriod - 1, ""},
		{"same", 98, 0, ""}, // The site's zone moved west.
		{"same", 97, 0, wheelproof.DayEnded},
		{"same", 101, 0, wheelproof.DayEnded},
		{"same", 100, maxWinsPerPeriod, wheelproof.RecordFull},
		{"other", 101, 0, wheelproof.Restore},
	} {
		period := &Period{Date: 100, seedEpoch: "same", winCount: test.winCount}
		assert.Equal(t, test.expected, period.findEndReason(test.epoch, test.today), "%+v", test)
	}
}

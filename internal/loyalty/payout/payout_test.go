package payout

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSolvePayouts(t *testing.T) {
	type byWheel = map[int64]float64
	infinity := math.Inf(1)
	for name, test := range map[string]struct {
		means    map[int64]mean
		expected byWheel
	}{
		"no free spins":             {map[int64]mean{1: {3, nil}}, byWheel{1: 3}},
		"spins of the same wheel":   {map[int64]mean{1: {3, byWheel{1: 0.5}}}, byWheel{1: 6}},
		"a chain":                   {map[int64]mean{1: {1, byWheel{3: 2}}, 2: {5, nil}, 3: {0, byWheel{2: 1}}}, byWheel{1: 11, 2: 5, 3: 5}},
		"a cycle":                   {map[int64]mean{1: {1, byWheel{2: 1}}, 2: {2, byWheel{1: 0.5}}}, byWheel{1: 6, 2: 5}},
		"spins of an omitted wheel": {map[int64]mean{1: {1, byWheel{9: 5}}}, byWheel{1: 1}},
		"a divergent cycle":         {map[int64]mean{1: {0, byWheel{2: 2}}, 2: {1, byWheel{1: 0.5}}, 3: {4, nil}}, byWheel{1: infinity, 2: infinity, 3: 4}},
		"endless spins of no value": {map[int64]mean{1: {0, byWheel{1: 2, 2: 1}}, 2: {0, nil}, 3: {7, byWheel{1: 1}}}, byWheel{1: 0, 2: 0, 3: 7}},
	} {
		assert.Equal(t, test.expected, solvePayouts(test.means), name)
	}
}

// Package payout computes the points that a spin pays on average, and finds the wheels and shop items from
// which a member could gain points without bound. It only reads their tables.
package payout

import (
	"maps"
	"math"
	"slices"

	"luckyday/internal/loyalty/giftspec"
)

// tolerance is the relative rounding error that comparisons of means ignore.
const tolerance = 1e-9

// mean is what one spin or one order gives on average.
type mean struct {
	points float64
	// spins maps a wheel's ID to a positive number of free spins.
	spins map[int64]float64
}

func newMean(g giftspec.Gift) mean {
	if g.WheelID == nil {
		return mean{points: float64(g.Points)}
	}
	return mean{points: float64(g.Points), spins: map[int64]float64{*g.WheelID: float64(g.Spins)}}
}

// add returns m plus factor times other. factor is positive, and may be infinite.
func (m mean) add(other mean, factor float64) mean {
	sum := mean{points: m.points, spins: map[int64]float64{}}
	maps.Copy(sum.spins, m.spins)
	if other.points > 0 { // Infinity times 0 would be NaN.
		sum.points += factor * other.points
	}
	for wheelID, count := range other.spins {
		sum.spins[wheelID] += factor * count
	}
	return sum
}

// solvePayouts returns the points that one spin of each wheel leads to, including those of the free spins that
// it gives, of theirs, and so on. The result is infinite if that series diverges. Spins of a wheel that is not
// in meansByWheel count for nothing. It modifies meansByWheel by Gauss-Jordan elimination.
func solvePayouts(meansByWheel map[int64]mean) map[int64]float64 {
	for _, pivotID := range slices.Sorted(maps.Keys(meansByWheel)) {
		seriesSum := math.Inf(1)
		if respinCount := meansByWheel[pivotID].spins[pivotID]; respinCount < 1-tolerance {
			seriesSum = 1 / (1 - respinCount)
		}
		pivot := mean{}.add(meansByWheel[pivotID], seriesSum)
		delete(pivot.spins, pivotID)
		meansByWheel[pivotID] = pivot
		for wheelID, other := range meansByWheel {
			if count, hasSpins := other.spins[pivotID]; hasSpins {
				delete(other.spins, pivotID)
				meansByWheel[wheelID] = other.add(pivot, count)
			}
		}
	}
	payouts := make(map[int64]float64, len(meansByWheel))
	for wheelID, solved := range meansByWheel {
		payouts[wheelID] = solved.points
	}
	return payouts
}

package sampling_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"luckyday/internal/platform/sampling"
)

func newSeed(n int) [sha256.Size]byte { return sha256.Sum256(fmt.Append(nil, "seed ", n)) }

// newPool returns a pool with the given weights and ascending tickets.
func newPool(weights ...uint32) sampling.Pool {
	pool := make(sampling.Pool, len(weights))
	for i, weight := range weights {
		binary.BigEndian.PutUint32(pool[i].Ticket[:], uint32(i+1))
		pool[i].Weight = weight
	}
	return pool
}

func TestWinProbabilityIsProportionalToWeight(t *testing.T) {
	const drawCount = 40_000
	// The critical value of chi-square with 9 degrees of freedom at p = 0.001.
	const criticalValue = 27.88
	equalWeights := []uint32{1, 1, 1, 1, 1, 1, 1, 1, 1, 1}
	for name, weights := range map[string][]uint32{
		"equal":              equalWeights,
		"ascending":          {1, 2, 3, 4, 5, 6, 7, 8, 9, 10},
		"low first and last": {1, 50, 50, 50, 50, 50, 50, 50, 50, 1},
		"maximum weight":     {sampling.MaxWeight, 10_000, 500_000, 999_999, 250_000, 30_000, 70_000, 123_457, 800_000, sampling.MaxWeight},
	} {
		t.Run(name, func(t *testing.T) {
			pool := newPool(weights...)
			var total float64
			for _, weight := range weights {
				total += float64(weight)
			}
			// The second winner is sampled by weight from the entries that remain after the first.
			probabilities := [2][]float64{make([]float64, len(pool)), make([]float64, len(pool))}
			for i, firstWeight := range weights {
				probabilities[0][i] = float64(firstWeight) / total
				for j, secondWeight := range weights {
					if i != j {
						probabilities[1][j] += probabilities[0][i] * float64(secondWeight) / (total - float64(firstWeight))
					}
				}
			}
			winCounts := [2]map[sampling.Ticket]float64{{}, {}}
			for n := range drawCount {
				winners, err := pool.PickWinners(newSeed(n), 2, nil)
				require.NoError(t, err)
				winCounts[0][winners[0]]++
				winCounts[1][winners[1]]++
			}
			for winnerIndex := range winCounts {
				var chiSquare float64
				for i, entry := range pool {
					expected, observed := drawCount*probabilities[winnerIndex][i], winCounts[winnerIndex][entry.Ticket]
					assert.Positive(t, observed, "entry %d was never picked at index %d", i, winnerIndex)
					chiSquare += (observed - expected) * (observed - expected) / expected
				}
				assert.Less(t, chiSquare, criticalValue, "winner index %d", winnerIndex)
			}
		})
	}
}

// pickWinnersReference is a direct implementation of the algorithm in docs/draw-receipt.md.
func pickWinnersReference(pool sampling.Pool, seed [sha256.Size]byte, count int, excluded []sampling.Ticket) []sampling.Ticket {
	remaining := slices.DeleteFunc(slices.Clone(pool), func(e sampling.Entry) bool { return slices.Contains(excluded, e.Ticket) })
	winners := []sampling.Ticket{}
	for k := range uint32(count) {
		var total int64
		for _, entry := range remaining {
			total += int64(entry.Weight)
		}
		digest := sha256.Sum256(binary.BigEndian.AppendUint32(seed[:], k))
		target := new(big.Int).Mod(new(big.Int).SetBytes(digest[:]), big.NewInt(total)).Int64()
		i := slices.IndexFunc(remaining, func(e sampling.Entry) bool {
			target -= int64(e.Weight)
			return target < 0
		})
		winners = append(winners, remaining[i].Ticket)
		remaining = slices.Delete(remaining, i, i+1)
	}
	return winners
}

func TestPickWinnersMatchesReference(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pool := newPool(rapid.SliceOfN(rapid.Uint32Range(1, sampling.MaxWeight), 1, 70).Draw(t, "weights")...)
		excluded := []sampling.Ticket{{0xff}} // A ticket that is not in the pool.
		for _, i := range rapid.SliceOfDistinct(rapid.IntRange(0, len(pool)-1), rapid.ID).Draw(t, "excluded") {
			excluded = append(excluded, pool[i].Ticket)
		}
		eligibleCount := len(pool) - len(excluded) + 1
		count, seed := rapid.IntRange(0, eligibleCount).Draw(t, "count"), newSeed(rapid.Int().Draw(t, "seed"))

		winners, err := pool.PickWinners(seed, count, excluded)
		require.NoError(t, err)
		require.Equal(t, pickWinnersReference(pool, seed, count, excluded), winners)
		_, err = pool.PickWinners(seed, eligibleCount+1, excluded)
		require.ErrorContains(t, err, fmt.Sprintf("from %d entries", eligibleCount))
	})
}

func TestDecodePoolSortsEntries(t *testing.T) {
	random := rand.NewChaCha8(newSeed(0))
	shuffled := make(sampling.Pool, 20_000)
	for i := range shuffled {
		_, _ = random.Read(shuffled[i].Ticket[i%2*8:]) // Every other ticket differs only in its second half.
		shuffled[i].Weight = uint32(i + 1)
	}
	sorted := slices.SortedFunc(slices.Values(shuffled), func(a, b sampling.Entry) int { return bytes.Compare(a.Ticket[:], b.Ticket[:]) })
	assert.True(t, slices.Equal(sorted, sampling.DecodePool(shuffled.Encode())))
}

package sampling

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"
)

// PickWinners samples count tickets without replacement, omitting those in excluded. Each ticket's
// probability is proportional to its weight among the remaining tickets.
func (p Pool) PickWinners(seed [sha256.Size]byte, count int, excluded []Ticket) ([]Ticket, error) {
	if eligibleCount := p.CountEligible(excluded); count > eligibleCount {
		return nil, fmt.Errorf("%d winners cannot be picked from %d entries", count, eligibleCount)
	}
	weights := newFenwickTree(p)
	for _, ticket := range excluded {
		if i, ok := p.FindTicket(ticket); ok {
			weights.removeWeight(i, p[i].Weight)
		}
	}
	winners := make([]Ticket, count)
	for k := range winners {
		digest := sha256.Sum256(binary.BigEndian.AppendUint32(seed[:], uint32(k)))
		i := weights.findFirstAbove(ComputeRemainder(digest[:], weights.total))
		winners[k] = p[i].Ticket
		weights.removeWeight(i, p[i].Weight)
	}
	return winners, nil
}

// ComputeRemainder returns dividend modulo divisor. dividend is big-endian, and its length is a multiple of 8.
func ComputeRemainder(dividend []byte, divisor uint64) (remainder uint64) {
	for word := range slices.Chunk(dividend, 8) {
		_, remainder = bits.Div64(remainder, binary.BigEndian.Uint64(word), divisor)
	}
	return remainder
}

// fenwickTree stores the prefix sums of a pool's weights, with search and removal in O(log n).
type fenwickTree struct {
	nodes []uint64
	total uint64
}

func newFenwickTree(pool Pool) *fenwickTree {
	tree := &fenwickTree{nodes: make([]uint64, len(pool)+1)}
	for i := 1; i <= len(pool); i++ {
		weight := uint64(pool[i-1].Weight)
		tree.total += weight
		tree.nodes[i] += weight
		if parent := i + i&-i; parent <= len(pool) {
			tree.nodes[parent] += tree.nodes[i]
		}
	}
	return tree
}

func (t *fenwickTree) removeWeight(index int, weight uint32) {
	t.total -= uint64(weight)
	for i := index + 1; i < len(t.nodes); i += i & -i {
		t.nodes[i] -= uint64(weight)
	}
}

// findFirstAbove returns the index of the first entry whose prefix sum is greater than target.
func (t *fenwickTree) findFirstAbove(target uint64) (index int) {
	for step := 1 << bits.Len(uint(len(t.nodes))); step > 0; step >>= 1 {
		if next := index + step; next < len(t.nodes) && t.nodes[next] <= target {
			index, target = next, target-t.nodes[next]
		}
	}
	return index
}

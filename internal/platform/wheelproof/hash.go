package wheelproof

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"

	"luckyday/internal/platform/sampling"
)

// ComputeNonce returns the member's contribution to the sample of their spin with number and key.
func ComputeNonce(ticket sampling.Ticket, number int, key string) Hash {
	return sha256.Sum256(append(binary.BigEndian.AppendUint32(ticket[:], uint32(number)), key...))
}

// SampleIndex returns an index of weights, each with a probability proportional to its weight.
func SampleIndex(seed, nonce Hash, weights []int) int {
	totalWeight := 0
	for _, weight := range weights {
		totalWeight += weight
	}
	digest := sha256.Sum256(slices.Concat(seed[:], nonce[:]))
	index, target := 0, int(sampling.ComputeRemainder(digest[:], uint64(totalWeight)))
	for ; target >= weights[index]; index++ {
		target -= weights[index]
	}
	return index
}

// ExtendHash returns the wins hash after w, given that of the wins before it.
func (w Win) ExtendHash(winsHash Hash) Hash {
	encoded := binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint32(winsHash[:], uint32(w.Position)), uint64(w.Slice))
	return sha256.Sum256(append(encoded, w.Nonce[:]...))
}

// ComputeCommitment hashes the fields that are fixed when the period begins.
func (r *Receipt) ComputeCommitment() Hash {
	text := fmt.Appendf(nil, "scheme=%s\nwheel=%d\nperiod=%d\ndate=%s\nseedHash=%x\n", Scheme, r.Wheel, r.Period, r.Date, sha256.Sum256(r.Seed[:]))
	for _, s := range r.Slices {
		text = fmt.Appendf(text, "slice=%d,%x,%d,%x,%s,%s,%s,%t\n", s.ID, sha256.Sum256([]byte(s.Label)), s.Weight, sha256.Sum256([]byte(s.Gift)),
			formatOptional(s.Prize), formatOptional(s.Stock), formatOptional(s.WinsPerMember), s.Fallback)
	}
	return sha256.Sum256(text)
}

// ComputeHead hashes the results of the period. winsHash stands for r.Wins, which it does not read.
func (r *Receipt) ComputeHead(winsHash Hash) Hash {
	text := fmt.Appendf(nil, "scheme=%s\ncommitment=%s\nendReason=%s\nspinCount=%d\n", Scheme, r.Commitment, r.EndReason, r.SpinCount)
	for _, s := range r.Slices {
		text = fmt.Appendf(text, "counts=%d,%d\n", s.SampledCount, s.GivenCount)
	}
	return sha256.Sum256(fmt.Appendf(text, "wins=%s\n", winsHash))
}

// ComputeHash hashes the result of s.
func (s *Spin) ComputeHash(commitment, nonce Hash) Hash {
	return sha256.Sum256(fmt.Appendf(nil, "scheme=%s\ncommitment=%s\nnonce=%s\nposition=%d\nsampled=%d\ngiven=%d\nfallbackReason=%s\npriorWins=%d\n",
		Scheme, commitment, nonce, s.Position, s.Sampled, s.Given, formatOptional(s.FallbackReason), s.PriorWins))
}

func formatOptional[T any](value *T) string {
	if value == nil {
		return "none"
	}
	return fmt.Sprint(*value)
}

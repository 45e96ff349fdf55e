package wheelproof

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Check names one of the checks in docs/wheel-receipt.md.
type Check string

// Check values, in the order in which they run.
const (
	NotReceipt      Check = "notReceipt"
	CommitmentCheck Check = "commitment"
	HeadCheck       Check = "head"
	SlicesCheck     Check = "slices"
	CountsCheck     Check = "counts"
	WinsCheck       Check = "wins"
	SpinHashCheck   Check = "spinHash"
	SpinOrderCheck  Check = "spinOrder"
	SampleCheck     Check = "sample"
	OutcomeCheck    Check = "outcome"
)

// Error describes the first check that a receipt fails.
type Error struct {
	Check   Check
	message string
}

func (e *Error) Error() string { return e.message }

func newError(check Check, format string, args ...any) error {
	return &Error{Check: check, message: fmt.Sprintf(format, args...)}
}

// verifier holds the state of one Verify call. Its slices are indexed like Receipt.Slices.
type verifier struct {
	*Receipt
	weights       []int
	fallbackIndex int
	// winPositions are ascending.
	winPositions [][]int
	// The remaining fields describe the member's spins that have been checked.
	sampledCounts, givenCounts []int
	// winsBeforeFile maps a slice's index to the member's wins of it before the file's first spin.
	winsBeforeFile map[int]int
}

// Verify returns an *Error unless r passes every check.
func (r *Receipt) Verify() error {
	sliceCount := len(r.Slices)
	v := &verifier{
		Receipt: r, winPositions: make([][]int, sliceCount), sampledCounts: make([]int, sliceCount), givenCounts: make([]int, sliceCount),
		winsBeforeFile: map[int]int{},
	}
	for _, check := range []func() error{v.checkHashes, v.checkSlices, v.checkCounts, v.checkWins} {
		if err := check(); err != nil {
			return err
		}
	}
	var previous *Spin
	for _, spin := range r.listSpins() {
		if err := v.checkSpin(&spin, previous); err != nil {
			return fmt.Errorf("spin %d: %w", spin.Number, err)
		}
		previous = &spin
	}
	return nil
}

func (v *verifier) checkHashes() error {
	if v.ComputeCommitment() != v.Commitment {
		return newError(CommitmentCheck, "the seed and the slices do not match the commitment")
	}
	var winsHash Hash
	for _, win := range v.Wins {
		winsHash = win.ExtendHash(winsHash)
	}
	if v.ComputeHead(winsHash) != v.Head {
		return newError(HeadCheck, "the counts and the wins do not match the head")
	}
	return nil
}

func (v *verifier) checkSlices() error {
	if len(v.Slices) < MinSlices || len(v.Slices) > MaxSlices {
		return newError(SlicesCheck, "there are %d slices, not %d to %d", len(v.Slices), MinSlices, MaxSlices)
	}
	fallbackCount := 0
	for i, s := range v.Slices {
		switch {
		case slices.ContainsFunc(v.Slices[:i], func(other Slice) bool { return other.ID == s.ID }):
			return newError(SlicesCheck, "slice %d is listed twice", s.ID)
		case s.Weight < 1 || s.Weight > MaxWeight:
			return newError(SlicesCheck, "slice %d has a weight outside 1 to %d", s.ID, MaxWeight)
		case s.Fallback && (s.Stock != nil || s.WinsPerMember != nil):
			return newError(SlicesCheck, "slice %d is the fallback and has a limit", s.ID)
		case s.Fallback:
			v.fallbackIndex, fallbackCount = i, fallbackCount+1
		}
		v.weights = append(v.weights, s.Weight)
	}
	if fallbackCount != 1 {
		return newError(SlicesCheck, "there are %d fallbacks, not 1", fallbackCount)
	}
	return nil
}

func (v *verifier) checkCounts() error {
	var sampledTotal, givenTotal int
	for _, s := range v.Slices {
		if !s.Fallback && s.GivenCount > s.SampledCount || s.Stock != nil && s.GivenCount > *s.Stock {
			return newError(CountsCheck, "slice %d was given %d times, which exceeds its samples or its stock", s.ID, s.GivenCount)
		}
		sampledTotal, givenTotal = sampledTotal+s.SampledCount, givenTotal+s.GivenCount
	}
	if sampledTotal != v.SpinCount || givenTotal != v.SpinCount {
		return newError(CountsCheck, "%d spins sampled %d slices and gave %d", v.SpinCount, sampledTotal, givenTotal)
	}
	return nil
}

func (v *verifier) checkWins() error {
	seenNonces, previousPosition := make(map[Hash]bool, len(v.Wins)), 0
	for _, win := range v.Wins {
		index := SampleIndex(v.Seed, win.Nonce, v.weights)
		switch {
		case win.Position <= previousPosition || win.Position > v.SpinCount || seenNonces[win.Nonce]:
			return newError(WinsCheck, "the win at position %d is repeated or out of order", win.Position)
		case v.Slices[index].ID != win.Slice || v.Slices[index].Stock == nil:
			return newError(WinsCheck, "the win at position %d is not a sample of slice %d, or that slice has no stock", win.Position, win.Slice)
		}
		seenNonces[win.Nonce], previousPosition = true, win.Position
		v.winPositions[index] = append(v.winPositions[index], win.Position)
	}
	for i, s := range v.Slices {
		if s.Stock != nil && len(v.winPositions[i]) != s.GivenCount {
			return newError(WinsCheck, "slice %d was given %d times and has %d wins", s.ID, s.GivenCount, len(v.winPositions[i]))
		}
	}
	return nil
}

// checkSpin checks spin, which follows previous. previous is nil for the first spin.
func (v *verifier) checkSpin(spin, previous *Spin) error {
	nonce := ComputeNonce(v.Member.Ticket, spin.Number, spin.Key)
	sampledIndex := SampleIndex(v.Seed, nonce, v.weights)
	switch {
	case spin.ComputeHash(v.Commitment, nonce) != spin.Hash:
		return newError(SpinHashCheck, "its ticket, number, key and result do not match its hash")
	case spin.Position < 1 || spin.Position > v.SpinCount || previous != nil && (spin.Number != previous.Number+1 || spin.Position <= previous.Position):
		return newError(SpinOrderCheck, "its number or position is out of order")
	case v.Slices[sampledIndex].ID != spin.Sampled:
		return newError(SampleCheck, "its sample is slice %d, not %d", v.Slices[sampledIndex].ID, spin.Sampled)
	}
	return v.checkOutcome(spin, nonce, sampledIndex)
}

func (v *verifier) checkOutcome(spin *Spin, nonce Hash, sampledIndex int) error {
	winsBeforeFile := spin.PriorWins - v.givenCounts[sampledIndex]
	if expected, isKnown := v.winsBeforeFile[sampledIndex]; isKnown && winsBeforeFile != expected {
		return newError(OutcomeCheck, "its priorWins contradicts the spins before it")
	}
	v.winsBeforeFile[sampledIndex] = winsBeforeFile

	if expected := v.findFallbackReason(spin, sampledIndex); formatOptional(expected) != formatOptional(spin.FallbackReason) {
		return newError(OutcomeCheck, "its fallbackReason must be %s, not %s", formatOptional(expected), formatOptional(spin.FallbackReason))
	}
	givenIndex := sampledIndex
	if spin.FallbackReason != nil {
		givenIndex = v.fallbackIndex
	}
	given := v.Slices[givenIndex]
	v.sampledCounts[sampledIndex]++
	v.givenCounts[givenIndex]++
	winIndex, isListed := slices.BinarySearchFunc(v.Wins, spin.Position, func(win Win, position int) int { return cmp.Compare(win.Position, position) })
	switch {
	case spin.Given != given.ID:
		return newError(OutcomeCheck, "it must give slice %d, not %d", given.ID, spin.Given)
	case isListed != (given.Stock != nil) || isListed && v.Wins[winIndex].Nonce != nonce:
		return newError(OutcomeCheck, "the list of wins contradicts it at position %d", spin.Position)
	case v.sampledCounts[sampledIndex] > v.Slices[sampledIndex].SampledCount || v.givenCounts[givenIndex] > given.GivenCount:
		return newError(OutcomeCheck, "the slices' counts do not include it")
	}
	return nil
}

// findFallbackReason returns the only valid FallbackReason of spin. OutOfCodes and FreezeLimit cannot be
// verified, so they are accepted for any slice with a prize or with freezes respectively.
func (v *verifier) findFallbackReason(spin *Spin, sampledIndex int) *FallbackReason {
	sampled := v.Slices[sampledIndex]
	earlierWinCount, _ := slices.BinarySearch(v.winPositions[sampledIndex], spin.Position)
	switch {
	case sampled.Stock != nil && earlierWinCount >= *sampled.Stock:
		return new(SoldOut)
	case sampled.WinsPerMember != nil && spin.PriorWins >= *sampled.WinsPerMember:
		return new(MemberLimit)
	case sampled.Fallback || spin.FallbackReason == nil:
	case *spin.FallbackReason == FreezeLimit && strings.Contains(sampled.Gift, "freezes="):
		return new(FreezeLimit)
	case sampled.Prize != nil:
		return new(OutOfCodes)
	}
	return nil
}

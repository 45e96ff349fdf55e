package wheel

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"luckyday/db"
	"luckyday/internal/loyalty/gift"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/optional"
	"luckyday/internal/platform/wheelproof"
)

const maxLabelLength = 40

// SliceSpec is what an admin defines for a slice. A nil limit is no limit.
type SliceSpec struct {
	Label         string     `json:"label"`
	Weight        int        `json:"weight"`
	Gift          *gift.Gift `json:"gift,omitempty"`
	Stock         *int       `json:"stock,omitempty"`
	StockPerDay   *int       `json:"stockPerDay,omitempty"`
	WinsPerMember *int       `json:"winsPerMember,omitempty"`
	Fallback      bool       `json:"fallback,omitempty"`
}

func (s *SliceSpec) getGift() gift.Gift { return optional.GetOrDefault(s.Gift, gift.Gift{}) }

// SliceInput is a new or edited slice. See matchSlices for ID.
type SliceInput struct {
	ID *int64 `json:"id,omitempty"`
	SliceSpec
}

// SliceTerms is a stored slice.
type SliceTerms struct {
	ID int64 `json:"id"`
	SliceSpec
}

// sliceCounts are a slice's totals over all periods, and on the date of one period.
type sliceCounts struct {
	SampledCount int `json:"sampledCount"`
	GivenCount   int `json:"givenCount"`
	GivenOnDate  int `json:"givenOnDate"`
}

// Slice is a slice with its counts at one instant.
type Slice struct {
	SliceTerms
	sliceCounts
	Probability float64 `json:"-"`
}

// RemainingStock is nil if Stock is.
func (s *Slice) RemainingStock() *int { return computeRemaining(s.Stock, s.GivenCount) }

// RemainingStockToday is nil if StockPerDay is.
func (s *Slice) RemainingStockToday() *int { return computeRemaining(s.StockPerDay, s.GivenOnDate) }

// getAvailableStock returns how often s can still be given today, or nil if it has no stock limit.
func (s *Slice) getAvailableStock() *int {
	total, today := s.RemainingStock(), s.RemainingStockToday()
	if total == nil || today != nil && *today < *total {
		return today
	}
	return total
}

// computeRemaining stops at 0, because an edit can lower limit below usedCount.
func computeRemaining(limit *int, usedCount int) *int {
	if limit == nil {
		return nil
	}
	return new(max(0, *limit-usedCount))
}

// normalizeSlices returns a validated copy of inputs, with trimmed labels and without empty gifts.
func normalizeSlices(ctx context.Context, q db.Querier, inputs []SliceInput) ([]SliceInput, error) {
	if len(inputs) < wheelproof.MinSlices || len(inputs) > wheelproof.MaxSlices {
		return nil, apperror.NewInvalidInputError("slices", "WHEEL_SLICE_COUNT", "A wheel has {min} to {max} slices.", wheelproof.MinSlices, wheelproof.MaxSlices)
	}
	inputs = slices.Clone(inputs)
	var validationErrs []error
	fallbackCount := 0
	for i := range inputs {
		validationErrs = append(validationErrs, inputs[i].normalize(ctx, q, []string{"slices", strconv.Itoa(i)}))
		if inputs[i].Fallback {
			fallbackCount++
		}
	}
	if fallbackCount != 1 {
		validationErrs = append(validationErrs, apperror.NewInvalidInputError("slices", "WHEEL_FALLBACK_COUNT", "Exactly one slice must be the fallback."))
	}
	return inputs, errors.Join(validationErrs...)
}

func (s *SliceSpec) normalize(ctx context.Context, q db.Querier, path []string) error {
	s.Label = strings.TrimSpace(s.Label)
	validationErrs := []error{checkLabel(s.Label, path), checkRange("weight", &s.Weight, 1, wheelproof.MaxWeight, path...)}
	for _, limit := range []struct {
		field    string
		value    *int
		minValue int
	}{{"stock", s.Stock, 0}, {"stockPerDay", s.StockPerDay, 1}, {"winsPerMember", s.WinsPerMember, 1}} {
		err := checkRange(limit.field, limit.value, limit.minValue, maxCount, path...)
		if s.Fallback && limit.value != nil {
			err = apperror.NewInvalidInputError(limit.field, "WHEEL_FALLBACK_LIMITED", "The fallback can have no stock or limit.").WithFieldPath(path...)
		}
		validationErrs = append(validationErrs, err)
	}
	if s.getGift().IsEmpty() {
		s.Gift = nil
	} else {
		validationErrs = append(validationErrs, s.Gift.Validate(ctx, q, append(path, "gift")...))
	}
	return errors.Join(validationErrs...)
}

func checkLabel(label string, path []string) error {
	err := apperror.CheckText("label", label, maxLabelLength)
	if err == nil {
		err = apperror.CheckName("label", label)
	}
	if userErr, ok := errors.AsType[*apperror.Error](err); ok {
		return userErr.WithFieldPath(path...)
	}
	return err
}

// matchSlices gives each of inputs the ID of the slice whose counts it continues, or 0 if it is new. An input
// without an ID takes the first unmatched slice with its label, or else with its prize, so that a client
// that sends no IDs resets no stock. known lists the current slices in order, then the removed ones.
func matchSlices(inputs []SliceInput, known []SliceTerms) ([]SliceTerms, error) {
	matched, unmatched := make([]SliceTerms, len(inputs)), slices.Clone(known)
	match := func(i int, isSame func(SliceTerms) bool) {
		if index := slices.IndexFunc(unmatched, isSame); matched[i].ID == 0 && index >= 0 {
			matched[i].ID = unmatched[index].ID
			unmatched = slices.Delete(unmatched, index, index+1)
		}
	}
	for i, input := range inputs {
		if matched[i].SliceSpec = input.SliceSpec; input.ID == nil {
			continue
		}
		if match(i, func(s SliceTerms) bool { return s.ID == *input.ID }); matched[i].ID == 0 {
			return nil, apperror.NewInvalidInputError("id", "WHEEL_SLICE_UNKNOWN", "This is not a slice of the wheel, or it is listed twice.").WithFieldPath("slices", strconv.Itoa(i))
		}
	}
	for i, input := range inputs {
		match(i, func(s SliceTerms) bool { return s.Label == input.Label })
	}
	for i, input := range inputs {
		if prizeID := input.getGift().PrizeID; prizeID != nil {
			match(i, func(s SliceTerms) bool { return reflect.DeepEqual(s.getGift().PrizeID, prizeID) })
		}
	}
	return matched, nil
}

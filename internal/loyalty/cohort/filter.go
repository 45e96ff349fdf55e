package cohort

import (
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
)

// MaxDates is the maximum number of dates in a filter or a series: about three years.
const MaxDates = 1100

// Filter selects the members that satisfy all of its conditions. An empty condition is ignored.
// Its JSON is stored, and hashed into idempotency keys: keep the tags and the field order.
type Filter struct {
	AllOf   []calendar.Date `json:"allOf,omitempty"`
	AnyOf   []calendar.Date `json:"anyOf,omitempty"`
	NoneOf  []calendar.Date `json:"noneOf,omitempty"`
	AtLeast *AtLeast        `json:"atLeast,omitempty"`
}

// AtLeast requires sign-ins on Count or more of the dates in Of.
type AtLeast struct {
	Count int             `json:"count"`
	Of    []calendar.Date `json:"of"`
}

// normalize validates f and returns it with sorted, deduplicated dates.
func (f Filter) normalize() (Filter, error) {
	f.AllOf, f.AnyOf, f.NoneOf = sortUnique(f.AllOf), sortUnique(f.AnyOf), sortUnique(f.NoneOf)
	if f.AtLeast != nil {
		f.AtLeast = &AtLeast{Count: f.AtLeast.Count, Of: sortUnique(f.AtLeast.Of)}
		if count, dateCount := f.AtLeast.Count, len(f.AtLeast.Of); count < 1 || count > dateCount {
			return f, apperror.NewBadInputError("COHORT_COUNT_OUT_OF_RANGE",
				"atLeast.count must be from 1 to the number of different dates in atLeast.of ({max}), not {value}.", dateCount, count)
		}
	} else if len(f.AllOf)+len(f.AnyOf) == 0 {
		return f, apperror.NewBadInputError("COHORT_FILTER_EMPTY", "A cohort filter needs a date in allOf, anyOf or atLeast.")
	}
	if dateCount := len(f.listDates()); dateCount > MaxDates {
		return f, apperror.NewBadInputError("TOO_MANY_DATES",
			"The cohort filter names {count} dates; the most allowed is {max}.", dateCount, MaxDates)
	}
	return f, nil
}

func (f Filter) listDates() []calendar.Date {
	dates := slices.Concat(f.AllOf, f.AnyOf, f.NoneOf)
	if f.AtLeast != nil {
		dates = append(dates, f.AtLeast.Of...)
	}
	return sortUnique(dates)
}

// matchMembers returns a new bitmap, which the caller may modify. f must be normalized.
func (f Filter) matchMembers(days dayBitmaps) *roaring.Bitmap {
	required := days.listBitmaps(f.AllOf)
	if len(f.AnyOf) > 0 {
		required = append(required, days.computeUnion(f.AnyOf))
	}
	if f.AtLeast != nil {
		required = append(required, days.countSignedDays(f.AtLeast.Of).selectAtLeast(f.AtLeast.Count))
	}
	matched := roaring.FastAnd(required...)
	matched.AndNot(days.computeUnion(f.NoneOf))
	return matched
}

// dayBitmaps maps each date to the members of one chunk who signed it. A date without members may be absent.
type dayBitmaps map[calendar.Date]*roaring.Bitmap

func (d dayBitmaps) getBitmap(date calendar.Date) *roaring.Bitmap {
	if signed, ok := d[date]; ok {
		return signed
	}
	return roaring.New()
}

func (d dayBitmaps) listBitmaps(dates []calendar.Date) []*roaring.Bitmap {
	bitmaps := make([]*roaring.Bitmap, len(dates))
	for i, date := range dates {
		bitmaps[i] = d.getBitmap(date)
	}
	return bitmaps
}

func (d dayBitmaps) computeUnion(dates []calendar.Date) *roaring.Bitmap {
	return roaring.FastOr(d.listBitmaps(dates)...)
}

// bitSlicedCounts stores a counter per member: bitmap i contains the members whose counter has bit
// i set. Adding a day takes a few bitmap operations, regardless of the number of members.
type bitSlicedCounts []*roaring.Bitmap

func (d dayBitmaps) countSignedDays(dates []calendar.Date) bitSlicedCounts {
	var digits bitSlicedCounts
	for _, carry := range d.listBitmaps(dates) {
		for i := 0; !carry.IsEmpty(); i++ {
			if i == len(digits) {
				digits = append(digits, roaring.New())
			}
			nextCarry := roaring.And(digits[i], carry)
			// Or followed by AndNot is Xor. Roaring's in-place Xor may modify its argument, which
			// is shared with the cache.
			digits[i].Or(carry)
			digits[i].AndNot(nextCarry)
			carry = nextCarry
		}
	}
	return digits
}

// selectAtLeast returns the members whose counter is at least count, which must be positive. It
// compares from the least significant bit, so that each higher bit takes precedence.
func (c bitSlicedCounts) selectAtLeast(count int) *roaring.Bitmap {
	threshold := count - 1
	matched := roaring.New()
	if threshold>>len(c) != 0 {
		return matched
	}
	for i, digit := range c {
		if threshold>>i&1 == 1 {
			matched.And(digit)
		} else {
			matched.Or(digit)
		}
	}
	return matched
}

func (c bitSlicedCounts) getCount(member uint32) int {
	count := 0
	for i, digit := range c {
		if digit.Contains(member) {
			count |= 1 << i
		}
	}
	return count
}

// Package wheel runs lucky wheels: their terms and slices, the periods of their proof, and members' spins.
//
// Everything that spins share (the seed, the slices and their counts) is in the row of the wheel's current
// Period. A batch of spins locks and writes that row once, and ending the period takes the same lock.
package wheel

import (
	"errors"
	"strings"

	"github.com/uptrace/bun"

	"luckyday/internal/loyalty/rules"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/pagination"
)

const (
	// MaxActive is the maximum number of unarchived wheels, since a member's list is not paginated.
	MaxActive = 50
	// maxCount is the maximum of any stock or limit.
	maxCount = 1_000_000_000
)

// Terms is a wheel without its slices. A value from a settings snapshot is shared and must not be modified.
type Terms struct {
	bun.BaseModel `bun:"table:wheel"`

	ID               int64 `bun:",pk,autoincrement"`
	Name             string
	Price            int64
	FreeSpinsPerDay  int
	SpinsPerDay      *int
	StartsOn, EndsOn *calendar.Date
	Paused, Archived bool
	// SlicesRevision is the revision of the current period when the Terms were read.
	SlicesRevision int `bun:"revision"`
	Salt           []byte
}

func (t *Terms) isAvailableOn(date calendar.Date) bool {
	return !t.Paused && !t.Archived && (t.StartsOn == nil || *t.StartsOn <= date) && (t.EndsOn == nil || date <= *t.EndsOn)
}

func (t *Terms) checkFields() error {
	t.Name = strings.TrimSpace(t.Name)
	maxFreeSpins := maxCount
	if t.SpinsPerDay != nil && *t.SpinsPerDay > 0 {
		maxFreeSpins = *t.SpinsPerDay
	}
	validationErrs := []error{
		apperror.CheckName("name", t.Name), checkRange("price", &t.Price, 0, rules.MaxAmount),
		checkRange("spinsPerDay", t.SpinsPerDay, 1, maxCount), checkRange("freeSpinsPerDay", &t.FreeSpinsPerDay, 0, maxFreeSpins),
	}
	if t.StartsOn != nil && t.EndsOn != nil && *t.EndsOn < *t.StartsOn {
		validationErrs = append(validationErrs, apperror.NewInvalidInputError("endsOn", "END_BEFORE_START", "endsOn ({end}) is before startsOn ({start}).", t.EndsOn, t.StartsOn))
	}
	return errors.Join(validationErrs...)
}

// checkRange returns a user error for field, under path, unless value is nil or in range.
func checkRange[N int | int64](field string, value *N, minValue, maxValue N, path ...string) error {
	if value == nil || minValue <= *value && *value <= maxValue {
		return nil
	}
	return apperror.NewRangeError(field, int64(minValue), int64(maxValue)).WithFieldPath(path...)
}

// Wheel is a wheel's terms and its current period.
type Wheel struct {
	*Terms
	period *Period
}

// Page is a page of wheels.
type Page = pagination.Page[*Wheel]

// Revision counts the versions of the slices.
func (w *Wheel) Revision() int { return w.period.revision }

// Commitment is that of the current period.
func (w *Wheel) Commitment() string { return w.period.Commitment() }

// Results returns the totals of all periods.
func (w *Wheel) Results() Results { return w.period.results }

// TotalWeight is the sum of the slices' weights.
func (w *Wheel) TotalWeight() int { return w.period.sumWeights() }

// Slices returns the slices with their current counts.
func (w *Wheel) Slices() []Slice { return w.period.listSlices() }

// Package multiplier multiplies the points of sign-ins and tasks between two dates. The multipliers are
// in the settings snapshot, so applying one takes no query.
package multiplier

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/uptrace/bun"

	"luckyday/internal/loyalty/rules"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
)

const (
	basePercent = 100
	// maxPercent keeps a multiplied rules.MaxAmount far below the maximum balance.
	maxPercent = 10_000
)

// Terms are the fields of a Multiplier that determine what is paid. The zero Terms apply to nothing.
type Terms struct {
	Percent          int           `json:"percent"`
	StartsOn         calendar.Date `json:"startsOn"`
	EndsOn           calendar.Date `json:"endsOn"`
	AppliesToSignIns bool          `json:"appliesToSignIns"`
	AppliesToTasks   bool          `json:"appliesToTasks"`
	Cancelled        bool          `json:"cancelled"`
}

// Multiplier is one row of point_multiplier.
type Multiplier struct {
	bun.BaseModel `bun:"table:point_multiplier"`

	ID    int64 `bun:",pk,autoincrement"`
	Title string
	Terms
	// Revisions are ordered by ReplacedAt, and cover at least the last rules.MaxReportAge.
	Revisions []Revision `bun:"type:jsonb"`
}

// Revision is the Terms that were in effect until ReplacedAt. The revision before creation has zero Terms.
type Revision struct {
	Terms
	ReplacedAt time.Time `json:"replacedAt"`
}

// Multiply returns percent percent of amount, rounded half up, or amount if percent is nil.
func Multiply(amount int64, percent *int) int64 {
	if percent == nil {
		return amount
	}
	return (amount*int64(*percent) + basePercent/2) / basePercent
}

// getTermsAt returns the terms that were in effect at instant, which is at most rules.MaxReportAge before now.
func (m *Multiplier) getTermsAt(instant, now time.Time) *Terms {
	for i := range m.Revisions {
		// ReplacedAt is later than now in a sandbox whose clock was set back.
		if replacedAt := m.Revisions[i].ReplacedAt; replacedAt.After(instant) && !replacedAt.After(now) {
			return &m.Revisions[i].Terms
		}
	}
	return &m.Terms
}

// addRevision records that m.Terms replaced previous at now, and drops the revisions that no late sign-in can need.
func (m *Multiplier) addRevision(previous Terms, now time.Time) {
	if previous == m.Terms {
		return
	}
	m.Revisions = append(slices.DeleteFunc(m.Revisions, func(r Revision) bool {
		return r.ReplacedAt.After(now) || now.Sub(r.ReplacedAt) > rules.MaxReportAge
	}), Revision{Terms: previous, ReplacedAt: now})
}

// checkFields accepts an EndsOn before today only if previous had it, so that an ended multiplier stays editable.
func (m *Multiplier) checkFields(previous Terms, today calendar.Date) error {
	m.Title = strings.TrimSpace(m.Title)
	validationErrs := []error{apperror.CheckName("title", m.Title)}
	if m.Percent <= basePercent || m.Percent > maxPercent {
		validationErrs = append(validationErrs, apperror.NewRangeError("percent", basePercent+1, maxPercent))
	}
	switch {
	case m.EndsOn < m.StartsOn:
		validationErrs = append(validationErrs, apperror.NewInvalidInputError("endsOn", "END_BEFORE_START",
			"endsOn ({end}) is before startsOn ({start}).", m.EndsOn, m.StartsOn))
	case m.EndsOn < today && (previous == Terms{} || m.EndsOn != previous.EndsOn):
		validationErrs = append(validationErrs, apperror.NewInvalidInputError("endsOn", "MULTIPLIER_ALREADY_ENDED",
			"endsOn ({end}) has passed, and a multiplier never changes what was paid.", m.EndsOn))
	}
	if !m.AppliesToSignIns && !m.AppliesToTasks {
		validationErrs = append(validationErrs, apperror.NewInvalidInputError("appliesToSignIns", "MULTIPLIER_WITHOUT_TARGET",
			"appliesToSignIns or appliesToTasks must be true."))
	}
	return errors.Join(validationErrs...)
}

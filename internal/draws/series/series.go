// Package series runs recurring draws among the members who signed enough days of a day, week or month.
// Each period is an ordinary activity, which a Scheduler publishes, fills, draws and closes.
package series

import (
	"context"
	"errors"
	"strconv"
	"time"

	"luckyday/db"
	"luckyday/internal/draws/activity"
	"luckyday/internal/loyalty/cohort"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/optional"
	"luckyday/internal/platform/sampling"
)

const (
	// maxNameLength leaves room for the dates in an activity's name.
	maxNameLength       = apperror.MaxNameLength - 30
	maxSitOutPeriods    = 366
	maxDrawDelayHours   = 7 * 24
	maxReviewDays       = 365
	maxClaimWithinHours = activity.MaxClaimDeadlineMinutes / 60

	defaultTheme activity.Theme = "MIDNIGHT"
)

var maxDaysByPeriod = map[cohort.Period]int{cohort.Day: 1, cohort.Week: 7, cohort.Month: 31}

// Status is the lifecycle state of a series.
type Status string

// The statuses of a series. Only an Active one opens periods.
const (
	Active Status = "ACTIVE"
	Paused Status = "PAUSED"
	Ended  Status = "ENDED"
)

// Terms determine who is in a period's pool, when it is fixed, and when the period closes. The JSON tags are column names.
type Terms struct {
	MinDays            int  `json:"min_days"`
	MakeUpsCount       bool `json:"make_ups_count"`
	WeightByDaysSigned bool `json:"weight_by_days_signed"`
	// SitOutPeriods is the number of earlier periods whose seat holders are left out of the pool.
	SitOutPeriods  int `json:"sit_out_periods"`
	DrawDelayHours int `json:"draw_delay_hours"`
	// ReviewDays is how long a period stays open after its last claim. A closed activity allows no forfeit.
	ReviewDays int `json:"review_days"`
}

// Options are the configurable settings of a series. The JSON tags are column names.
// Their JSON is hashed into stored idempotency keys: keep the tags and the field order.
type Options struct {
	Terms
	Name             string             `json:"name"`
	Description      string             `json:"description"`
	Period           cohort.Period      `json:"period"`
	Method           sampling.Method    `json:"method"`
	MaskNames        bool               `json:"mask_names"`
	ClaimWithinHours int                `json:"claim_within_hours"`
	Tiers            []activity.NewTier `json:"tiers"`
}

// Series is the template of its later periods. The JSON tags are column names.
type Series struct {
	Options
	ID           int64         `json:"id"`
	Status       Status        `json:"status"`
	NextStartsOn calendar.Date `json:"next_starts_on"`
	CreatedAt    time.Time     `json:"created_at"`
	// Failing is derived from the periods.
	Failing bool `json:"failing"`
}

// NewSeries is the input of Store.Create.
type NewSeries struct {
	Options
	IdempotencyKey *string `json:"-"`
}

// Change is a partial update of Options: nil fields are unchanged.
type Change struct {
	SeriesID                                                 int64
	Name, Description                                        *string
	Method                                                   *sampling.Method
	MinDays, SitOutPeriods, DrawDelayHours, ClaimWithinHours *int
	ReviewDays                                               *int
	MakeUpsCount, WeightByDaysSigned, MaskNames              *bool
	Tiers                                                    []activity.NewTier
}

func (c Change) applyTo(o *Options) {
	optional.Assign(&o.Name, c.Name)
	optional.Assign(&o.Description, c.Description)
	optional.Assign(&o.Method, c.Method)
	optional.Assign(&o.MinDays, c.MinDays)
	optional.Assign(&o.SitOutPeriods, c.SitOutPeriods)
	optional.Assign(&o.DrawDelayHours, c.DrawDelayHours)
	optional.Assign(&o.ReviewDays, c.ReviewDays)
	optional.Assign(&o.ClaimWithinHours, c.ClaimWithinHours)
	optional.Assign(&o.MakeUpsCount, c.MakeUpsCount)
	optional.Assign(&o.WeightByDaysSigned, c.WeightByDaysSigned)
	optional.Assign(&o.MaskNames, c.MaskNames)
	if c.Tiers != nil {
		o.Tiers = c.Tiers
	}
}

func (o *Options) buildActivity() activity.NewActivity {
	return activity.NewActivity{Tiers: o.Tiers, Options: activity.Options{
		Name: o.Name, Description: o.Description, Method: o.Method, MaskNames: o.MaskNames, WinsPerPerson: 1, Theme: defaultTheme,
	}}
}

// validate trims the options in place and returns a user error for each invalid field.
func (o *Options) validate(ctx context.Context, q db.Querier) error {
	draft := o.buildActivity()
	if err := draft.Validate(ctx, q); err != nil {
		return err
	}
	o.Name = draft.Name
	validationErrs := []error{
		apperror.CheckText("name", o.Name, maxNameLength),
		checkRange("minDays", o.MinDays, 1, maxDaysByPeriod[o.Period]),
		checkRange("sitOutPeriods", o.SitOutPeriods, 0, maxSitOutPeriods),
		checkRange("drawDelayHours", o.DrawDelayHours, 1, maxDrawDelayHours),
		checkRange("reviewDays", o.ReviewDays, 0, maxReviewDays),
		checkRange("claimWithinHours", o.ClaimWithinHours, 1, maxClaimWithinHours),
	}
	if o.Method == sampling.Manual {
		validationErrs = append(validationErrs, apperror.NewInvalidInputError("method", "SERIES_METHOD_MANUAL", "A series draws by itself, so its method cannot be MANUAL."))
	}
	if len(o.Tiers) == 0 {
		validationErrs = append(validationErrs, apperror.NewInvalidInputError("tiers", "SERIES_WITHOUT_TIERS", "A series needs at least one tier."))
	}
	for i, tier := range o.Tiers {
		if tier.Restriction != nil || tier.RoundSize != nil {
			validationErrs = append(validationErrs, apperror.NewInvalidInputError(strconv.Itoa(i), "SERIES_TIER_OPTION",
				"A tier of a series takes neither restriction nor roundSize: members have no roster columns, and no host draws.").WithFieldPath("tiers"))
		}
	}
	return errors.Join(validationErrs...)
}

func checkRange(field string, value, minValue, maxValue int) error {
	if value < minValue || value > maxValue {
		return apperror.NewRangeError(field, int64(minValue), int64(maxValue))
	}
	return nil
}

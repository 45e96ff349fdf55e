// Package campaign awards a gift, or one at each of several steps, for a required number of signed days in a date
// range: in the transaction that signs or imports the last of them, or in the background if they precede
// the campaign.
package campaign

import (
	"errors"
	"iter"
	"strings"
	"time"

	"github.com/uptrace/bun"

	"luckyday/internal/loyalty/gift"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
)

// MaxDays is the maximum duration of a campaign.
const MaxDays = 366

// Condition is the pattern of signed days that a campaign requires.
type Condition string

// Condition values.
const (
	EveryDay Condition = "EVERY_DAY"
	InARow   Condition = "IN_A_ROW"
	InTotal  Condition = "IN_TOTAL"
)

// Campaign is a date range, a condition and its steps, all immutable after creation. Days and Gift are the last step.
type Campaign struct {
	bun.BaseModel `bun:"table:campaign"`

	ID                 int64 `bun:",pk,autoincrement"`
	Title, Description string
	StartsOn, EndsOn   calendar.Date
	Condition          Condition
	Days               int
	MakeUpsCount       bool
	Gift               gift.Gift `bun:"embed:gift_"`
	Cancelled          bool
	// CreatedAt is in the site's time, which a sandbox can offset from the wall clock.
	CreatedAt time.Time

	// allSteps is set by attachSteps.
	allSteps []Step
}

func (c *Campaign) durationDays() int { return int(c.EndsOn-c.StartsOn) + 1 }

func (c *Campaign) isCountedMark(mark calendar.Mark) bool {
	return mark.IsSigned() && (c.MakeUpsCount || mark != calendar.Retroactive)
}

// iterateCounts yields each date of the campaign up to lastDate, with the number of days toward the
// condition on that date. A gap resets the count of an InARow campaign.
func (c *Campaign) iterateCounts(lastDate calendar.Date, isCounted func(calendar.Date) bool) iter.Seq2[calendar.Date, int] {
	return func(yield func(calendar.Date, int) bool) {
		count := 0
		for date := c.StartsOn; date <= min(lastDate, c.EndsOn); date++ {
			if isCounted(date) {
				count++
			} else if c.Condition == InARow {
				count = 0
			}
			if !yield(date, count) {
				return
			}
		}
	}
}

// measureProgress returns the maximum and the last count of iterateCounts.
func (c *Campaign) measureProgress(lastDate calendar.Date, isCounted func(calendar.Date) bool) (best, current int) {
	for _, count := range c.iterateCounts(lastDate, isCounted) {
		best, current = max(best, count), count
	}
	return best, current
}

func (c *Campaign) isConditionMet(requiredDays int, lastDate calendar.Date, isCounted func(calendar.Date) bool) bool {
	best, _ := c.measureProgress(lastDate, isCounted)
	return best >= requiredDays
}

func (c *Campaign) checkText() error {
	c.Title = strings.TrimSpace(c.Title)
	return errors.Join(apperror.CheckName("title", c.Title), apperror.CheckText("description", c.Description, apperror.MaxTextLength))
}

func (c *Campaign) checkDates(today calendar.Date) error {
	switch {
	case c.EndsOn < c.StartsOn:
		return apperror.NewInvalidInputError("endsOn", "END_BEFORE_START", "endsOn ({end}) is before startsOn ({start}).", c.EndsOn, c.StartsOn)
	case c.EndsOn < today:
		return apperror.NewInvalidInputError("endsOn", "CAMPAIGN_ALREADY_ENDED",
			"endsOn ({end}) has passed, so no sign-in could earn the gift. Use a cohort to look back.", c.EndsOn)
	case c.durationDays() > MaxDays:
		return apperror.NewInvalidInputError("endsOn", "CAMPAIGN_TOO_LONG",
			"The campaign would last {days} days; the most allowed is {max}.", c.durationDays(), MaxDays)
	}
	return nil
}

// checkTerms validates the dates and Days. For EveryDay, a Days of 0 is set to the duration.
func (c *Campaign) checkTerms(today calendar.Date) error {
	if err := c.checkDates(today); err != nil {
		return err
	}
	if c.Condition == EveryDay && c.Days == 0 {
		c.Days = c.durationDays()
	}
	switch {
	case c.Condition == EveryDay && c.Days != c.durationDays():
		return apperror.NewInvalidInputError("days", "CAMPAIGN_DAYS_NOT_APPLICABLE",
			"EVERY_DAY asks for all {days} days. Leave days out, or choose IN_A_ROW or IN_TOTAL.", c.durationDays())
	case c.Days < 1 || c.Days > c.durationDays():
		return apperror.NewInvalidInputError("days", "OUT_OF_RANGE",
			"{condition} needs days from {min} to {max}, the length of the campaign.", c.Condition, 1, c.durationDays())
	}
	return nil
}

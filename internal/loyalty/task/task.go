// Package task rewards members for daily or one-off actions in the host's product.
package task

import (
	"context"
	"errors"
	"strings"

	"github.com/uptrace/bun"

	"luckyday/db"
	"luckyday/internal/loyalty/gift"
	"luckyday/internal/loyalty/rules"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/pagination"
)

// MaxActive is the maximum number of unarchived tasks, since a member's task list is not paginated.
const MaxActive = 500

// Kind determines how often a task can be completed.
type Kind string

// Kind values.
const (
	Daily  Kind = "DAILY"
	OneOff Kind = "ONE_OFF"
)

// Payout determines when a task's reward is paid.
type Payout string

// Payout values.
const (
	Automatic Payout = "AUTOMATIC"
	OnClaim   Payout = "ON_CLAIM"
)

// Task is an action that earns Gift when performed Target times.
type Task struct {
	bun.BaseModel `bun:"table:task"`

	ID                 int64 `bun:",pk,autoincrement"`
	Title, Description string
	Kind               Kind
	Target             int
	Gift               gift.Gift `bun:"embed:gift_"`
	Payout             Payout
	SelfReported       bool
	StartsOn, EndsOn   *calendar.Date
	Archived           bool
}

// Page is a page of tasks.
type Page = pagination.Page[*Task]

// Points returns the points of Gift.
func (t *Task) Points() int64 { return t.Gift.Points }

func (t *Task) containsDate(date calendar.Date) bool {
	return (t.StartsOn == nil || *t.StartsOn <= date) && (t.EndsOn == nil || date <= *t.EndsOn)
}

func (t *Task) checkFields(ctx context.Context, q db.Querier) error {
	t.Title = strings.TrimSpace(t.Title)
	validationErrs := []error{apperror.CheckName("title", t.Title), apperror.CheckText("description", t.Description, apperror.MaxTextLength)}
	if t.Target < 1 {
		validationErrs = append(validationErrs, apperror.NewInvalidInputError("target", "NOT_POSITIVE", "target must be 1 or more."))
	}
	if !t.Gift.WithoutPoints().IsEmpty() {
		validationErrs = append(validationErrs, t.Gift.Validate(ctx, q, "gift"))
	} else if t.Gift.Points < 1 || t.Gift.Points > rules.MaxAmount {
		validationErrs = append(validationErrs, apperror.NewRangeError("points", 1, rules.MaxAmount))
	}
	if t.StartsOn != nil && t.EndsOn != nil && *t.EndsOn < *t.StartsOn {
		validationErrs = append(validationErrs, apperror.NewInvalidInputError("endsOn", "END_BEFORE_START", "endsOn ({end}) is before startsOn ({start}).", t.EndsOn, t.StartsOn))
	}
	return errors.Join(validationErrs...)
}

// Package giftspec declares the Gift value. It is separate from package gift, which pays one, because
// package rules stores gifts and is imported by package member.
package giftspec

import (
	"context"
	"errors"
	"fmt"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/optional"
	"luckyday/internal/prizes/catalog"
)

// The maximum amounts of one Gift.
const (
	MaxPoints  = catalog.MaxPoints
	MaxFreezes = 365
	MaxSpins   = 1000
)

// Gift is what a feature pays to a member: any combination of points, freezes, a prize and free spins.
//
// With `bun:"embed:gift_"`, it is stored in the columns gift_points, gift_freezes, gift_prize_id,
// gift_spins and gift_wheel_id. A foreign key on gift_prize_id prevents the deletion of the prize.
type Gift struct {
	Points  int64  `json:"points"`
	Freezes int    `json:"freezes"`
	PrizeID *int64 `json:"prizeId"`
	// Spins is the number of free spins of WheelID.
	Spins   int    `json:"spins,omitempty"`
	WheelID *int64 `json:"wheelId,omitempty"`
}

// IsEmpty reports whether g contains nothing.
func (g Gift) IsEmpty() bool { return g == Gift{} }

// WithoutPoints returns the other parts of g.
func (g Gift) WithoutPoints() Gift {
	g.Points = 0
	return g
}

// ApplyInput returns g as changed by an input that has both a gift and a field for only its points. A nil
// argument was omitted. pointsPath is the path of the latter field.
func (g Gift) ApplyInput(replacement *Gift, points *int64, pointsPath ...string) (Gift, error) {
	switch {
	case replacement == nil:
		optional.Assign(&g.Points, points)
		return g, nil
	case points == nil || *points == 0 || *points == replacement.Points:
		return *replacement, nil
	case replacement.Points == 0:
		return replacement.ApplyInput(nil, points)
	}
	return g, apperror.NewUserError(apperror.InvalidInput, "GIFT_POINTS_CONFLICT",
		"The gift has {giftPoints} points, and this field says {points}. Give one of them.", replacement.Points, *points).WithFieldPath(pointsPath...)
}

// Validate returns a user error if g is empty, has an amount out of range, or refers to a prize or a wheel
// that does not exist. path is the input field that holds g, such as "gift" or "slices", "2", "gift".
func (g Gift) Validate(ctx context.Context, q db.Querier, path ...string) error {
	if validationErr := g.checkAmounts(); validationErr != nil {
		return validationErr.WithFieldPath(path...)
	}
	return errors.Join(g.checkPrize(ctx, q, path), g.checkWheel(ctx, q, path))
}

func (g Gift) checkAmounts() *apperror.Error {
	switch {
	case g.Points < 0 || g.Points > MaxPoints:
		return apperror.NewRangeError("points", 0, MaxPoints)
	case g.Freezes < 0 || g.Freezes > MaxFreezes:
		return apperror.NewRangeError("freezes", 0, MaxFreezes)
	case g.WheelID != nil && (g.Spins < 1 || g.Spins > MaxSpins):
		return apperror.NewRangeError("spins", 1, MaxSpins)
	case g.WheelID == nil && g.Spins != 0:
		return apperror.NewInvalidInputError("wheelId", "GIFT_WHEEL_REQUIRED", "Free spins need a wheelId.")
	case g.IsEmpty():
		return apperror.NewUserError(apperror.InvalidInput, "EMPTY_GIFT", "A gift needs points, freezes, free spins or a prize.")
	}
	return nil
}

func (g Gift) checkPrize(ctx context.Context, q db.Querier, path []string) error {
	if g.PrizeID == nil {
		return nil
	}
	prizes, err := catalog.Load(ctx, q, []int64{*g.PrizeID})
	switch prize := prizes[*g.PrizeID]; {
	case err != nil:
		return err
	case prize == nil:
		return apperror.NewNotFoundError("prizeId", "prize").WithFieldPath(path...)
	case prize.Points > 0:
		return apperror.NewInvalidInputError("prizeId", "GIFT_PRIZE_CARRIES_POINTS",
			"This prize carries points, which only a draw pays. Put the points in the gift itself.").WithFieldPath(path...)
	}
	return nil
}

func (g Gift) checkWheel(ctx context.Context, q db.Querier, path []string) error {
	if g.WheelID == nil {
		return nil
	}
	wheelCount, err := db.NewCountQuery(q, `SELECT count(*) FROM wheel WHERE id = $1`, *g.WheelID)(ctx)
	if err != nil {
		return fmt.Errorf("look up wheel %d: %w", *g.WheelID, err)
	}
	if wheelCount == 0 {
		return apperror.NewNotFoundError("wheelId", "wheel").WithFieldPath(path...)
	}
	return nil
}

package rules

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"luckyday/db"
	"luckyday/internal/loyalty/giftspec"
	"luckyday/internal/platform/optional"
)

// GetGift returns everything that the reward pays.
func (r StreakReward) GetGift() giftspec.Gift { return joinGift(r.Points, r.Gift) }

// GetFullMonthGift returns everything that a full month pays. It may be empty.
func (r *Rules) GetFullMonthGift() giftspec.Gift { return joinGift(r.FullMonthPoints, r.FullMonthGift) }

// splitGift returns g as the rules store it: its points, and its other parts if it has any.
func splitGift(g giftspec.Gift) (points int64, otherParts *giftspec.Gift) {
	if rest := g.WithoutPoints(); !rest.IsEmpty() {
		otherParts = &rest
	}
	return g.Points, otherParts
}

func joinGift(points int64, otherParts *giftspec.Gift) giftspec.Gift {
	g := optional.GetOrDefault(otherParts, giftspec.Gift{})
	g.Points = points
	return g
}

// applyGiftChanges sets the streak rewards and the full month's gift. An input that names only points keeps
// the gift's other parts.
func (r *Rules) applyGiftChanges(change Change) error {
	fullMonthGift, err := r.GetFullMonthGift().ApplyInput(change.FullMonthGift, change.FullMonthPoints, "fullMonthPoints")
	r.FullMonthPoints, r.FullMonthGift = splitGift(fullMonthGift)
	rewards, validationErrs := slices.Clone(change.StreakRewards), []error{err}
	for i, input := range rewards {
		var stored giftspec.Gift
		if index := slices.IndexFunc(r.StreakRewards, func(reward StreakReward) bool { return reward.Days == input.Days }); index >= 0 {
			stored = r.StreakRewards[index].GetGift()
		}
		updated, err := stored.ApplyInput(input.Gift, &input.Points, "streakRewards", strconv.Itoa(i), "points")
		rewards[i].Points, rewards[i].Gift = splitGift(updated)
		validationErrs = append(validationErrs, err)
	}
	assignSlice(&r.StreakRewards, rewards)
	return errors.Join(validationErrs...)
}

// validateGifts validates the gifts that c sets. An empty one is valid: it pays nothing.
func (c Change) validateGifts(ctx context.Context, q db.Querier) error {
	var validationErrs []error
	validateGift := func(g *giftspec.Gift, path ...string) {
		if g != nil && !g.IsEmpty() {
			validationErrs = append(validationErrs, g.Validate(ctx, q, path...))
		}
	}
	validateGift(c.FullMonthGift, "fullMonthGift")
	for i, reward := range c.StreakRewards {
		validateGift(reward.Gift, "streakRewards", strconv.Itoa(i), "gift")
	}
	return errors.Join(validationErrs...)
}

// queuePrizeReferences copies the prize ids of r to a table whose foreign key prevents their deletion.
func queuePrizeReferences(tx *db.Tx, r *Rules) {
	prizeIDs := []*int64{r.GetFullMonthGift().PrizeID}
	for _, reward := range r.StreakRewards {
		prizeIDs = append(prizeIDs, reward.GetGift().PrizeID)
	}
	tx.Queue(`DELETE FROM rules_prize`)
	tx.Queue(`INSERT INTO rules_prize SELECT id FROM prize WHERE id = ANY ($1)`, prizeIDs)
}

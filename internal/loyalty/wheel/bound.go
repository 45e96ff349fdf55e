package wheel

import (
	"context"
	"slices"

	"luckyday/db"
	"luckyday/internal/loyalty/payout"
	"luckyday/internal/platform/apperror"
)

// defaultSpinsPerDay is the SpinsPerDay of a paid wheel that pays more than its price and was given none.
const defaultSpinsPerDay = 1000

// boundPayout ensures that the wheel of terms, as written in tx, lets no member gain points without bound. It
// sets and stores the default terms.SpinsPerDay for a paid wheel, and otherwise returns a user error.
func boundPayout(ctx context.Context, tx *db.Tx, terms *Terms) error {
	if terms.SpinsPerDay != nil || terms.Paused || terms.Archived {
		return nil
	}
	sources, err := payout.ListUnboundedSources(ctx, tx)
	switch {
	case err != nil || len(sources) == 0:
		return err
	case !slices.ContainsFunc(sources, func(s payout.Source) bool { return s.ItemID == 0 && s.WheelID == terms.ID }):
		return apperror.NewInvalidInputError("spinsPerDay", "WHEEL_GIFTED_SPINS_UNBOUNDED",
			"{name} gives spins of this wheel, so members could gain points without limit. Limit it, or set spinsPerDay.", sources[0].Name)
	case terms.Price == 0:
		return apperror.NewInvalidInputError("spinsPerDay", "WHEEL_POINTS_UNBOUNDED",
			"Members could gain points without limit from this free wheel. Set spinsPerDay, or limit the slices that give points or spins.")
	}
	terms.SpinsPerDay = new(max(defaultSpinsPerDay, terms.FreeSpinsPerDay))
	tx.Queue(`UPDATE wheel SET spins_per_day = $2 WHERE id = $1`, terms.ID, *terms.SpinsPerDay)
	return nil
}

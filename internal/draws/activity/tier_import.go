package activity

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"luckyday/db"
	"luckyday/internal/draws/tierlist"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/optional"
	"luckyday/internal/prizes/catalog"
)

// TierAction is what an import does with one row.
type TierAction string

// The actions of a tier import.
const (
	TierAdded     TierAction = "ADD"
	TierUpdated   TierAction = "UPDATE"
	TierUnchanged TierAction = "KEEP"
)

// ImportedTier is the state of a tier after an import. Its PrizeID is 0 until a new prize is inserted.
type ImportedTier struct {
	NewTier
	Row        int
	PrizeName  string
	IsNewPrize bool
	Action     TierAction

	prizeDescription string
	// existing is nil if Action is TierAdded.
	existing *Tier
}

// ImportTiers updates each tier that has the name and prize name of one of rows, and appends the other rows, so
// it is idempotent. It creates the prizes that the catalog lacks. With dryRun it stores nothing.
func (s *Store) ImportTiers(ctx context.Context, activityID int64, rows []tierlist.Row, dryRun bool) (a *Activity, tiers []ImportedTier, err error) {
	a, err = s.UpdateWithLock(ctx, activityID, func(tx *db.Tx, a *Activity) (err error) {
		if err := a.RequireOpen(); err != nil {
			return err
		}
		tiers, err = a.planTierImport(ctx, tx, rows)
		if err != nil || dryRun || !slices.ContainsFunc(tiers, func(t ImportedTier) bool { return t.Action != TierUnchanged }) {
			return err
		}
		if err := insertNewPrizes(ctx, tx, tiers); err != nil {
			return err
		}
		for _, tier := range tiers {
			if tier.existing == nil {
				a.appendTier(tx, tier.NewTier)
			} else if tier.Action == TierUpdated {
				tier.existing.update(tx, tier.NewTier)
			}
		}
		s.publishBoardEvent(ctx, tx, a, boardEventRow{Kind: EventBoardChanged})
		return wrapError(tx.Flush(ctx), "import tiers of activity %d", a.ID)
	})
	if err != nil {
		return nil, nil, err
	}
	return a, tiers, nil
}

func (a *Activity) planTierImport(ctx context.Context, tx *db.Tx, rows []tierlist.Row) ([]ImportedTier, error) {
	var prizeIDs []int64
	var prizeNames []string
	for _, tier := range a.Tiers {
		prizeIDs = append(prizeIDs, tier.PrizeID)
	}
	for _, row := range rows {
		prizeNames = append(prizeNames, row.PrizeName)
	}
	prizes, err := catalog.Load(ctx, tx, prizeIDs)
	if err != nil {
		return nil, err
	}
	prizeIDsByName, err := catalog.FindIDsByName(ctx, tx, prizeNames)
	if err != nil {
		return nil, err
	}
	tiers, tierCount := make([]ImportedTier, len(rows)), len(a.Tiers)
	var rowErrs []error
	for i, row := range rows {
		var existing *Tier
		if index := slices.IndexFunc(a.Tiers, func(t *Tier) bool { return row.Matches(t.Name, prizes[t.PrizeID].Name) }); index >= 0 {
			existing = a.Tiers[index]
		} else {
			tierCount++
		}
		tiers[i], err = planTierRow(row, existing, prizeIDsByName[row.PrizeName])
		rowErrs = append(rowErrs, err)
	}
	return tiers, cmp.Or(errors.Join(rowErrs...), checkTierCount("file", tierCount))
}

// planTierRow applies row to existing or, if that is nil, to a new tier with prizeID.
func planTierRow(row tierlist.Row, existing *Tier, prizeID int64) (ImportedTier, error) {
	previous := NewTier{Name: row.Name, PrizeID: prizeID}
	if existing != nil {
		previous = existing.NewTier
	}
	tier := ImportedTier{
		NewTier: TierChange{Quantity: &row.Quantity, RoundSize: row.RoundSize, OpenToPreviousWinners: row.IsBonus}.applyTo(previous),
		Row:     row.Number, PrizeName: row.PrizeName, IsNewPrize: previous.PrizeID == 0, Action: TierUpdated,
		prizeDescription: row.PrizeDescription, existing: existing,
	}
	switch {
	case tier.validate() != nil:
		return tier, apperror.NewInvalidInputError("file", "TIER_ROW_OUT_OF_RANGE",
			"Row {row}: a tier has up to {maxSeats} seats, and a round up to {maxRoundSize}.", row.Number, MaxTierSeats, MaxBatchSize)
	case existing == nil:
		tier.Action = TierAdded
	case existing.checkUpdate(tier.NewTier) != nil:
		return tier, apperror.NewInvalidInputError("file", "TIER_ROW_HAS_HELD_SEATS",
			"Row {row}: {count} seats of {tier:q} are held or reserved, so it cannot have fewer, or change to or from a bonus tier.",
			row.Number, existing.Held+existing.Reserved, existing.Name)
	case tier.Quantity == previous.Quantity && tier.OpenToPreviousWinners == previous.OpenToPreviousWinners &&
		optional.GetOrDefault(tier.RoundSize, 0) == optional.GetOrDefault(previous.RoundSize, 0):
		tier.Action = TierUnchanged
	}
	return tier, nil
}

// insertNewPrizes inserts one prize for each distinct new prize name, and sets the PrizeID of its tiers.
func insertNewPrizes(ctx context.Context, tx *db.Tx, tiers []ImportedTier) error {
	idsByName := map[string]int64{}
	for i, tier := range tiers {
		if !tier.IsNewPrize {
			continue
		}
		name := strings.ToLower(tier.PrizeName)
		if idsByName[name] == 0 {
			prize := &catalog.Prize{Name: tier.PrizeName, Description: tier.prizeDescription}
			if err := catalog.Insert(ctx, tx, prize); err != nil {
				return err
			}
			idsByName[name] = prize.ID
		}
		tiers[i].PrizeID = idsByName[name]
	}
	return nil
}

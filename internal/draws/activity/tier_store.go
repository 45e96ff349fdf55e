package activity

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/access/auth"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/idempotency"
	"luckyday/internal/platform/optional"
	"luckyday/internal/prizes/catalog"
)

// TierRequest is the input of Store.AddTier.
// Its JSON is hashed into stored idempotency keys: keep the tags and the field order.
type TierRequest struct {
	ActivityID     int64   `json:"activityId"`
	Tier           NewTier `json:"tier"`
	IdempotencyKey *string `json:"-"`
}

// AddTier appends a tier to an activity, once per idempotency key. The returned tier is nil if the request is a
// retry and the tier was removed since.
func (s *Store) AddTier(ctx context.Context, request TierRequest) (*Activity, *Tier, error) {
	return s.addTierOnce(ctx, request.ActivityID, "addTier", request.IdempotencyKey, request, func(*db.Tx) (NewTier, error) { return request.Tier, nil })
}

// SurpriseRequest is the input of Store.AddSurpriseTier.
// Its JSON is hashed into stored idempotency keys: keep the tags and the field order.
type SurpriseRequest struct {
	ActivityID            int64  `json:"activityId"`
	Name                  string `json:"name"`
	PrizeName             string `json:"prizeName"`
	Quantity              int    `json:"quantity"`
	OpenToPreviousWinners bool   `json:"openToPreviousWinners"`
	IdempotencyKey        string `json:"-"`
}

// AddSurpriseTier is AddTier for a host, who has no access to the catalog. It always creates the prize.
func (s *Store) AddSurpriseTier(ctx context.Context, request SurpriseRequest) (*Activity, *Tier, error) {
	if !auth.GetCaller(ctx).CanAddSurprise() {
		return nil, nil, errHostNotAllowed
	}
	return s.addTierOnce(ctx, request.ActivityID, "addSurpriseTier", &request.IdempotencyKey, request, func(tx *db.Tx) (NewTier, error) {
		tier := NewTier{Name: request.Name, Quantity: request.Quantity, OpenToPreviousWinners: request.OpenToPreviousWinners}
		if err := errors.Join(tier.validate(), apperror.CheckName("prizeName", request.PrizeName)); err != nil {
			return tier, err
		}
		prize := &catalog.Prize{Name: request.PrizeName}
		err := catalog.Insert(ctx, tx, prize)
		tier.PrizeID = prize.ID
		return tier, err
	})
}

// addTierOnce appends the result of buildTier to an activity, unless key was already used in scope.
func (s *Store) addTierOnce(ctx context.Context, activityID int64, scope string, key *string, input any, buildTier func(*db.Tx) (NewTier, error)) (*Activity, *Tier, error) {
	var tierID int64
	a, err := s.UpdateWithLock(ctx, activityID, func(tx *db.Tx, a *Activity) (err error) {
		tierID, err = idempotency.ExecuteOnceIfKeyed(ctx, tx, scope, key, input, func() (int64, error) {
			newTier, err := buildTier(tx)
			if err != nil {
				return 0, err
			}
			tiers := []NewTier{newTier}
			if err := cmp.Or(a.RequireOpen(), checkTierCount("tier", len(a.Tiers)+1),
				validateTiers(ctx, tx, tiers, func(int) []string { return []string{"tier"} })); err != nil {
				return 0, err
			}
			tier := a.appendTier(tx, tiers[0])
			s.publishBoardEvent(ctx, tx, a, boardEventRow{Kind: EventBoardChanged})
			err = tx.Flush(ctx)
			return tier.ID, wrapError(err, "insert tier of activity %d", a.ID)
		})
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	return a, a.Tier(tierID), nil
}

func checkTierCount(field string, count int) error {
	if count > MaxTiers {
		return apperror.NewInvalidInputError(field, "TOO_MANY_TIERS", "An activity may have up to {max} tiers.", MaxTiers)
	}
	return nil
}

// appendTier queues the insert of a valid tier. Its ID is set when tx is flushed.
func (a *Activity) appendTier(tx *db.Tx, input NewTier) *Tier {
	tier := &Tier{NewTier: input}
	tier.insert(tx, a.ID).QueryRow(func(row pgx.Row) error { return row.Scan(&tier.ID) })
	a.Tiers = append(a.Tiers, tier)
	return tier
}

// UpdateTier updates a tier. It rejects changes that would affect held or reserved seats.
func (s *Store) UpdateTier(ctx context.Context, change TierChange) (*Activity, error) {
	return s.updateWithLockBy(ctx, byTierID, change.TierID, func(tx *db.Tx, a *Activity) error {
		tier := a.Tier(change.TierID)
		tiers := []NewTier{change.applyTo(tier.NewTier)}
		if err := cmp.Or(a.RequireOpen(), validateTiers(ctx, tx, tiers, func(int) []string { return nil }), tier.checkUpdate(tiers[0])); err != nil {
			return err
		}
		tier.update(tx, tiers[0])
		s.publishBoardEvent(ctx, tx, a, boardEventRow{Kind: EventBoardChanged})
		return nil
	})
}

func (c TierChange) applyTo(tier NewTier) NewTier {
	optional.Assign(&tier.Name, c.Name)
	optional.Assign(&tier.PrizeID, c.PrizeID)
	optional.Assign(&tier.Quantity, c.Quantity)
	optional.Assign(&tier.OpenToPreviousWinners, c.OpenToPreviousWinners)
	tier.RoundSize = cmp.Or(c.RoundSize, tier.RoundSize)
	if c.Restriction != nil || c.RemoveRestriction {
		tier.Restriction = c.Restriction
	}
	return tier
}

// checkUpdate returns a user error if updated would affect held or reserved seats.
func (t *Tier) checkUpdate(updated NewTier) error {
	switch allocatedSeats := t.Held + t.Reserved; {
	case updated.Quantity < allocatedSeats:
		return apperror.NewInvalidInputError("quantity", "QUANTITY_BELOW_HELD_SEATS",
			"{count} seats are held or reserved, so the tier cannot have fewer.", allocatedSeats)
	case allocatedSeats > 0 && (updated.PrizeID != t.PrizeID || !updated.Restriction.isEqual(t.Restriction)):
		return apperror.NewInvalidInputError("tierId", "TIER_HAS_HELD_SEATS",
			"The prize and the restriction are fixed while seats are held or reserved. Add another tier.")
	case allocatedSeats > 0 && updated.OpenToPreviousWinners != t.OpenToPreviousWinners:
		return apperror.NewInvalidInputError("openToPreviousWinners", "BONUS_FIXED",
			"A tier cannot change to or from a bonus tier while seats are held or reserved. Add another tier.")
	}
	return nil
}

func (t *Tier) update(tx *db.Tx, updated NewTier) {
	t.NewTier, t.PoolVersion = updated, 0
	tx.Queue(`
		UPDATE tier SET name = $2, prize_id = $3, quantity = $4, restriction = $5, open_to_previous_winners = $6, round_size = $7, pool_version = 0
		WHERE id = $1`, t.ID, t.Name, t.PrizeID, t.Quantity, t.Restriction, t.OpenToPreviousWinners, t.RoundSize)
}

// TierOrder is the input of Store.ReorderTiers.
type TierOrder struct {
	ActivityID int64
	TierIDs    []int64
}

// ReorderTiers sorts an activity's tiers as order.TierIDs, which must list each of them once.
func (s *Store) ReorderTiers(ctx context.Context, order TierOrder) (*Activity, error) {
	return s.UpdateWithLock(ctx, order.ActivityID, func(tx *db.Tx, a *Activity) error {
		if err := a.RequireOpen(); err != nil {
			return err
		}
		if len(order.TierIDs) != len(a.Tiers) || slices.ContainsFunc(a.Tiers, func(t *Tier) bool { return !slices.Contains(order.TierIDs, t.ID) }) {
			return apperror.NewInvalidInputError("tierIds", "TIER_ORDER_INCOMPLETE", "tierIds must list each of the activity's {count} tiers once.", len(a.Tiers))
		}
		tiers := make([]*Tier, len(a.Tiers))
		for i, id := range order.TierIDs {
			tiers[i] = a.Tier(id)
		}
		if !slices.Equal(tiers, a.Tiers) {
			a.Tiers = tiers
			tx.Queue(`UPDATE tier SET position = array_position($2::bigint[], id) WHERE activity_id = $1`, a.ID, order.TierIDs)
			s.publishBoardEvent(ctx, tx, a, boardEventRow{Kind: EventBoardChanged})
		}
		return nil
	})
}

// RemoveTier removes a tier for which no draw was ever requested.
func (s *Store) RemoveTier(ctx context.Context, tierID int64) (*Activity, error) {
	return s.updateWithLockBy(ctx, byTierID, tierID, func(tx *db.Tx, a *Activity) error {
		if err := a.RequireOpen(); err != nil {
			return err
		}
		if a.PublishedAt != nil && len(a.Tiers) == 1 {
			return apperror.NewInvalidInputError("tierId", "LAST_TIER", "A published activity needs at least one tier.")
		}
		removed, err := tx.Exec(ctx, `DELETE FROM tier WHERE id = $1 AND NOT EXISTS (SELECT FROM draw WHERE activity_id = $2 AND tier_id = $1)`,
			tierID, a.ID)
		if err != nil {
			return fmt.Errorf("delete tier %d: %w", tierID, err)
		}
		if removed.RowsAffected() == 0 {
			return apperror.NewInvalidInputError("tierId", "TIER_HAS_DRAWS",
				"A draw was requested for this tier, so it has to stay. Its quantity can be lowered.")
		}
		a.Tiers = slices.DeleteFunc(a.Tiers, func(t *Tier) bool { return t.ID == tierID })
		s.publishBoardEvent(ctx, tx, a, boardEventRow{Kind: EventBoardChanged})
		return nil
	})
}

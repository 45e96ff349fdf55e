package activity

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/optional"
	"luckyday/internal/prizes/catalog"
)

const maxRestrictionValues = 1000

// NewTier holds the configurable fields of a tier.
// Its JSON is hashed into stored idempotency keys: keep the tags and the field order.
type NewTier struct {
	Name        string       `json:"name"`
	PrizeID     int64        `json:"prize_id"`
	Quantity    int          `json:"quantity"`
	Restriction *Restriction `json:"restriction"`
	// OpenToPreviousWinners makes it a bonus tier, which has its own seatLimit.
	OpenToPreviousWinners bool `json:"open_to_previous_winners,omitzero"`
	// RoundSize is the default number of seats of one draw, or nil for all that remain.
	RoundSize *int `json:"round_size,omitzero"`
}

// Tier is a prize with its seats. The JSON tags are its column names.
type Tier struct {
	NewTier
	ID          int64  `json:"id"`
	Held        int    `json:"held"`
	Reserved    int    `json:"reserved"`
	PoolHash    string `json:"pool_hash"`
	PoolVersion int64  `json:"pool_version"`
}

// Restriction limits a tier to participants whose roster column Column has one of Values.
type Restriction struct {
	Column string   `json:"column"`
	Values []string `json:"values"`
}

// TierChange is a partial update of a tier: nil fields are unchanged. A RoundSize of 0 clears it.
type TierChange struct {
	TierID                int64
	Name                  *string
	PrizeID               *int64
	Quantity              *int
	Restriction           *Restriction
	RemoveRestriction     bool
	OpenToPreviousWinners *bool
	RoundSize             *int
}

// Remaining counts the seats that are neither held nor reserved.
func (t *Tier) Remaining() int { return t.Quantity - t.Held - t.Reserved }

func (t *Tier) getNextDrawCount() int {
	return min(t.Remaining(), optional.GetOrDefault(t.RoundSize, MaxTierSeats))
}

// Tier returns one of the activity's tiers, or nil.
func (a *Activity) Tier(id int64) *Tier {
	if i := slices.IndexFunc(a.Tiers, func(t *Tier) bool { return t.ID == id }); i >= 0 {
		return a.Tiers[i]
	}
	return nil
}

func (a *Activity) countHeldSeats() (count int) {
	for _, tier := range a.Tiers {
		count += tier.Held
	}
	return count
}

func (t *Tier) save(tx *db.Tx) {
	tx.Queue(`UPDATE tier SET held = $2, reserved = $3, pool_hash = $4, pool_version = $5 WHERE id = $1`,
		t.ID, t.Held, t.Reserved, t.PoolHash, t.PoolVersion)
}

func (t NewTier) insert(tx *db.Tx, activityID int64) *pgx.QueuedQuery {
	return tx.Queue(`
		INSERT INTO tier (activity_id, name, prize_id, quantity, restriction, open_to_previous_winners, round_size)
		VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING id`,
		activityID, t.Name, t.PrizeID, t.Quantity, t.Restriction, t.OpenToPreviousWinners, t.RoundSize)
}

func (r *Restriction) isEqual(other *Restriction) bool {
	return r == other || r != nil && other != nil && r.Column == other.Column && slices.Equal(r.Values, other.Values)
}

// validateTiers trims tiers in place and returns a user error for each invalid tier. getFieldPath returns the
// input path of the tier at an index.
func validateTiers(ctx context.Context, q db.Querier, tiers []NewTier, getFieldPath func(int) []string) error {
	prizeIDs := make([]int64, len(tiers))
	for i, tier := range tiers {
		prizeIDs[i] = tier.PrizeID
	}
	prizes, err := catalog.Load(ctx, q, prizeIDs)
	if err != nil {
		return err
	}
	var validationErrs []error
	for i := range tiers {
		validationErr := tiers[i].validate()
		if prizes[tiers[i].PrizeID] == nil {
			validationErr = apperror.NewNotFoundError("prizeId", "prize")
		}
		validationErrs = append(validationErrs, prefixFieldPath(validationErr, getFieldPath(i)...))
	}
	return errors.Join(validationErrs...)
}

// validate trims the tier in place and returns a user error for its first invalid field other than PrizeID.
func (t *NewTier) validate() error {
	t.Name = strings.TrimSpace(t.Name)
	if t.RoundSize != nil && *t.RoundSize == 0 {
		t.RoundSize = nil
	}
	switch {
	case t.Quantity < 1 || t.Quantity > MaxTierSeats:
		return apperror.NewRangeError("quantity", 1, MaxTierSeats)
	case t.RoundSize != nil && (*t.RoundSize < 1 || *t.RoundSize > MaxBatchSize):
		return apperror.NewRangeError("roundSize", 1, MaxBatchSize)
	}
	return cmp.Or(apperror.CheckName("name", t.Name), prefixFieldPath(t.Restriction.validate(), "restriction"))
}

func (r *Restriction) validate() error {
	if r == nil {
		return nil
	}
	if len(r.Values) == 0 || len(r.Values) > maxRestrictionValues {
		return apperror.NewInvalidInputError("values", "RESTRICTION_VALUE_COUNT",
			"A restriction needs from 1 to {max} values.", maxRestrictionValues)
	}
	for i, value := range r.Values {
		if err := apperror.CheckName("values", value); err != nil {
			return err
		}
		r.Values[i] = strings.TrimSpace(value)
	}
	r.Column = strings.TrimSpace(r.Column)
	return apperror.CheckName("column", r.Column)
}

package payout

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/loyalty/giftspec"
)

// sliceRow is a current slice of a wheel.
type sliceRow struct {
	WheelID     int64
	Probability float64
	Gift        giftspec.Gift
	// RepeatableGift is the fallback's gift if a member can exhaust the slice, and otherwise Gift.
	RepeatableGift giftspec.Gift
	// IsWheelRepeatable is true if the wheel is on offer without a daily limit.
	IsWheelRepeatable bool
}

// isRepeatableWheelSQL matches the wheels that one member can spin without limit.
const isRepeatableWheelSQL = `(spins_per_day IS NULL AND NOT paused AND NOT archived)`

func loadSlices(ctx context.Context, q db.Querier) ([]sliceRow, error) {
	rows, err := db.QueryRows(ctx, q, pgx.RowToStructByPos[sliceRow], `
		SELECT wheel_id, weight::float8 / sum(weight) OVER fallback_first, coalesce(gift, '{}'),
			coalesce(CASE
				WHEN num_nonnulls(stock, "stockPerDay", "winsPerMember") > 0 OR (gift ->> 'freezes')::integer > 0
					OR (gift ->> 'prizeId')::bigint IN (SELECT prize_id FROM code_pool) THEN first_value(gift) OVER fallback_first
				ELSE gift END, '{}'),
			`+isRepeatableWheelSQL+`
		FROM wheel JOIN wheel_period ON wheel_id = id AND ended_at IS NULL,
			jsonb_to_recordset(slices) AS slice (weight integer, gift jsonb, stock integer, "stockPerDay" integer, "winsPerMember" integer, fallback boolean)
		WINDOW fallback_first AS (PARTITION BY wheel_id ORDER BY fallback IS NOT TRUE ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)`)
	if err != nil {
		return nil, fmt.Errorf("load the slices of all wheels: %w", err)
	}
	return rows, nil
}

// LoadExpectedPayouts returns, by wheel ID, the mean points that a spin and the free spins that it leads to pay
// while every slice can be won. A wheel whose mean is infinite has nil.
func LoadExpectedPayouts(ctx context.Context, q db.Querier) (map[int64]*float64, error) {
	rows, err := loadSlices(ctx, q)
	if err != nil {
		return nil, err
	}
	meansByWheel := map[int64]mean{}
	for _, row := range rows {
		meansByWheel[row.WheelID] = meansByWheel[row.WheelID].add(newMean(row.Gift), row.Probability)
	}
	finitePayouts := map[int64]*float64{}
	for wheelID, payout := range solvePayouts(meansByWheel) {
		if !math.IsInf(payout, 1) {
			finitePayouts[wheelID] = &payout
		}
	}
	return finitePayouts, nil
}

// Source is a wheel or a shop item that one member can use without limit.
type Source struct {
	// ItemID is 0 for a wheel.
	ItemID int64
	Name   string
	Price  int64
	// Points, Spins and WheelID are what Price buys. For a wheel, that is one spin of itself.
	Points  int64
	Spins   int
	WheelID int64
}

// ListUnboundedSources returns the sources that pay more points than they cost, on average, after every stock
// and limit is exhausted. Call it after the write to check: it takes a lock until tx ends, so that of two
// concurrent writes, the second sees the first.
func ListUnboundedSources(ctx context.Context, tx *db.Tx) ([]Source, error) {
	tx.Queue(`SELECT pg_advisory_xact_lock('shop_item'::regclass::oid::bigint)`)
	rows, err := loadSlices(ctx, tx)
	if err != nil {
		return nil, err
	}
	meansByWheel := map[int64]mean{}
	for _, row := range rows {
		if row.IsWheelRepeatable {
			meansByWheel[row.WheelID] = meansByWheel[row.WheelID].add(newMean(row.RepeatableGift), row.Probability)
		}
	}
	payouts := solvePayouts(meansByWheel)

	// Codes run out, and freezes are not sold past the maximum, so each limits an item.
	sources, err := db.QueryRows(ctx, tx, pgx.RowToStructByPos[Source], `
		SELECT 0::bigint, name, price, 0::bigint, 1, id FROM wheel WHERE `+isRepeatableWheelSQL+`
		UNION ALL
		SELECT id, name, price, gift_points, gift_spins, coalesce(gift_wheel_id, 0) FROM shop_item
		WHERE stock IS NULL AND limit_per_member IS NULL AND NOT paused AND gift_freezes = 0
			AND NOT EXISTS (SELECT FROM code_pool WHERE prize_id = gift_prize_id)`)
	if err != nil {
		return nil, fmt.Errorf("list the wheels and shop items without limits: %w", err)
	}
	return slices.DeleteFunc(sources, func(s Source) bool {
		spinPoints := float64(s.Spins) * payouts[s.WheelID]
		return spinPoints*(1-tolerance) <= float64(s.Price-s.Points)
	}), nil
}

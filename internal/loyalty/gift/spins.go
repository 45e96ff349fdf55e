package gift

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
)

// SpinKey identifies a member's balance of free spins of one wheel.
type SpinKey struct{ Member, WheelID int64 }

// SpinBalance is the number of free spins that a member was given and has not used. They do not expire.
type SpinBalance struct {
	SpinKey
	Count int
}

var spinTable = &member.Table[SpinKey, SpinBalance]{
	Load: LoadFreeSpins,
	Save: db.NewBulkInsert("free_spin", "ON CONFLICT (member, wheel_id) DO UPDATE SET count = excluded.count",
		db.NewColumn("member", "bigint", func(b SpinBalance) int64 { return b.Member }),
		db.NewColumn("wheel_id", "bigint", func(b SpinBalance) int64 { return b.WheelID }),
		db.NewColumn("count", "integer", func(b SpinBalance) int32 { return int32(b.Count) }),
	).Queue,
}

// maxSpinBalance keeps a balance within a GraphQL Int.
const maxSpinBalance = 1_000_000_000

// GetFreeSpins returns m's balance of free spins of wheelID.
func GetFreeSpins(m *member.LockedMember, wheelID int64) (int, error) {
	balance, err := spinTable.Get(m, SpinKey{m.Number, wheelID})
	return balance.Count, err
}

// AddFreeSpins adds delta to m's balance of free spins of wheelID, which stops at 0, and returns the actual
// change. To use one spin, pass -1: the result is 0 if m has none.
func AddFreeSpins(m *member.LockedMember, wheelID int64, delta int) (int, error) {
	count, err := GetFreeSpins(m, wheelID)
	if delta = min(max(delta, -count), maxSpinBalance-count); err != nil || delta == 0 {
		return 0, err
	}
	key := SpinKey{m.Number, wheelID}
	spinTable.Put(m, key, SpinBalance{key, count + delta})
	return delta, nil
}

// LoadFreeSpins returns the balances that exist among keys, for reads outside a command.
func LoadFreeSpins(ctx context.Context, q db.Querier, keys []SpinKey) (map[SpinKey]SpinBalance, error) {
	numbers, wheelIDs := make([]int64, len(keys)), make([]int64, len(keys))
	for i, key := range keys {
		numbers[i], wheelIDs[i] = key.Member, key.WheelID
	}
	balances, err := db.QueryRows(ctx, q, pgx.RowToStructByPos[SpinBalance], `
		SELECT member, wheel_id, count FROM free_spin
		JOIN unnest($1::bigint[], $2::bigint[]) AS requested (member, wheel_id) USING (member, wheel_id)`, numbers, wheelIDs)
	if err != nil {
		return nil, fmt.Errorf("load %d balances of free spins: %w", len(keys), err)
	}
	return db.IndexRows(balances, func(b SpinBalance) SpinKey { return b.SpinKey }), nil
}

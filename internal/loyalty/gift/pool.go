package gift

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
)

// CodePool counts the codes of one prize. Codes are numbered from 1 in the order added and are issued in
// that order, so issuing one only increments IssuedCount.
type CodePool struct {
	PrizeID                 int64
	AddedCount, IssuedCount int
	// ReservedCount is the number of unissued codes that pending awards are about to receive.
	ReservedCount int
}

// RemainingCount returns the number of codes that new awards can receive.
func (p *CodePool) RemainingCount() int { return p.AddedCount - p.IssuedCount - p.ReservedCount }

const selectPools = `
	SELECT prize_id, added_count, issued_count, (
		SELECT count(*) FROM (SELECT FROM award a WHERE a.prize_id = pool.prize_id AND ` + isPendingSQL + ` LIMIT added_count - issued_count) AS reserved
	) FROM code_pool pool WHERE prize_id = ANY ($1)`

// LoadCodePools returns the pools of the prizes of codes among prizeIDs, for reads outside a command. A
// prize of goods has none, and is never sold out.
func LoadCodePools(ctx context.Context, q db.Querier, prizeIDs []int64) (map[int64]*CodePool, error) {
	pools, err := db.QueryRowsByKey(ctx, q, func(p *CodePool) int64 { return p.PrizeID }, selectPools, prizeIDs)
	if err != nil {
		return nil, fmt.Errorf("load the code pools of %d prizes: %w", len(prizeIDs), err)
	}
	return pools, nil
}

// LockCodes returns the Command.SharedRows that lock the codes of the prizes of gifts. List them after the
// command's other shared rows. It returns nil if no gift has a prize.
func LockCodes(gifts ...Gift) (rows []member.SharedRow) {
	for _, g := range gifts {
		if g.PrizeID != nil {
			rows = append(rows, poolLockTable.Lock(*g.PrizeID), prizeTable.Lock(*g.PrizeID))
		}
	}
	return rows
}

// PrefetchRows requests the member's own rows that Pay reads for g. LockCodes covers the others.
func PrefetchRows(m *member.LockedMember, g Gift) {
	if g.WheelID != nil {
		spinTable.Prefetch(m, SpinKey{m.Number, *g.WheelID})
	}
	if g.PrizeID != nil {
		lastSeqTable.Prefetch(m, m.Number)
	}
}

// poolLockTable only waits for locks, so that prizeTable, which never waits, then obtains them.
var poolLockTable = &member.Table[int64, bool]{Load: func(ctx context.Context, q db.Querier, prizeIDs []int64) (map[int64]bool, error) {
	isLocked, err := db.QueryMap[int64, bool](ctx, q, `SELECT prize_id, true FROM code_pool WHERE prize_id = ANY ($1) ORDER BY prize_id FOR NO KEY UPDATE`, prizeIDs)
	if err != nil {
		return nil, fmt.Errorf("lock the code pools of %d prizes: %w", len(prizeIDs), err)
	}
	return isLocked, nil
}}

// prizeState is what a command needs to award a prize.
type prizeState struct {
	Name string
	// Codes is nil for goods. It is empty if another transaction holds the pool's lock.
	Codes *CodePool
}

var prizeTable = &member.Table[int64, *prizeState]{
	Load: loadPrizeStates,
	Save: db.NewBulkUpdate("code_pool",
		db.NewColumn("prize_id", "bigint", func(p *prizeState) int64 { return p.Codes.PrizeID }),
		db.NewColumn("issued_count", "integer", func(p *prizeState) int32 { return int32(p.Codes.IssuedCount) }),
	).Queue,
}

func loadPrizeStates(ctx context.Context, q db.Querier, prizeIDs []int64) (map[int64]*prizeState, error) {
	states := make(map[int64]*prizeState, len(prizeIDs))
	_, err := db.QueryRows(ctx, q, func(row pgx.CollectableRow) (_ struct{}, err error) {
		var state prizeState
		var pool CodePool
		var hasCodes bool
		err = row.Scan(&pool.PrizeID, &state.Name, &hasCodes, &pool.AddedCount, &pool.IssuedCount, &pool.ReservedCount)
		if states[pool.PrizeID] = &state; hasCodes {
			state.Codes = &pool
		}
		return struct{}{}, err
	}, `
		WITH locked (id, added_count, issued_count, reserved_count) AS (`+selectPools+` FOR NO KEY UPDATE OF pool SKIP LOCKED)
		SELECT id, name, EXISTS (SELECT FROM code_pool WHERE prize_id = prize.id),
			coalesce(added_count, 0), coalesce(issued_count, 0), coalesce(reserved_count, 0)
		FROM prize LEFT JOIN locked USING (id) WHERE id = ANY ($1)`, prizeIDs)
	if err != nil {
		return nil, fmt.Errorf("load %d prizes: %w", len(prizeIDs), err)
	}
	return states, nil
}

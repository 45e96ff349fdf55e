package member

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/db"
	"luckyday/internal/loyalty/rules"
	"luckyday/internal/platform/pubsub"
	"luckyday/internal/platform/settings"
	"luckyday/internal/testutil/pgtest"
)

var errSoldOut = errors.New("sold out")

func TestBatchSharesLockedRowAndDiscardsRejectedChanges(t *testing.T) {
	const stockID, stockCount, buyerCount = int64(1), 3, 10
	ctx, database := t.Context(), pgtest.Open(t)
	_, err := database.Exec(ctx, `CREATE TABLE stock AS SELECT 1::bigint AS id, 3 AS count`)
	require.NoError(t, err)
	settingsStore, err := settings.Open(ctx, database, false)
	require.NoError(t, err)
	store := NewStore(database, settingsStore, rules.NewStore(settingsStore), pubsub.NewHub(nil))

	var loadCount, saveCount int
	stock := &Table[int64, int]{
		Load: func(ctx context.Context, q db.Querier, ids []int64) (map[int64]int, error) {
			loadCount++
			return db.QueryMap[int64, int](ctx, q, `SELECT id, count FROM stock WHERE id = ANY ($1) ORDER BY id FOR UPDATE`, ids)
		},
		Save: func(tx *db.Tx, counts []int) {
			saveCount++
			tx.Queue(`UPDATE stock SET count = $1`, counts[0])
		},
	}
	command := Command[int]{SharedRows: []SharedRow{stock.Lock(stockID)}, Decide: func(m *LockedMember) (int, error) {
		count, err := stock.Get(m, stockID)
		m.AddFreezes(1, "Bought")
		stock.Put(m, stockID, count-1)
		if err == nil && count == 0 {
			err = errSoldOut
		}
		return count - 1, err
	}}
	requests := make([]*request, buyerCount)
	for i := range requests {
		command.MemberID = fmt.Sprint("buyer-", i)
		requests[i], err = command.newRequest(ctx)
		require.NoError(t, err)
	}

	responses, err := db.RunTxWithResult(ctx, database, func(tx *db.Tx) ([]response, error) {
		return (&unitOfWork{store: store, tx: tx}).run(ctx, requests)
	})

	require.NoError(t, err)
	for i, response := range responses {
		if i < stockCount {
			require.Equal(t, stockCount-1-i, response.result)
		} else {
			require.ErrorIs(t, response.err, errSoldOut)
			require.Zero(t, response.member.Freezes)
		}
	}
	require.Equal(t, [2]int{1, 1}, [2]int{loadCount, saveCount})
	var stored [3]int
	require.NoError(t, database.QueryRow(ctx, `SELECT (SELECT count FROM stock), count(*), sum(freezes) FROM member`).Scan(&stored[0], &stored[1], &stored[2]))
	require.Equal(t, [3]int{0, stockCount, stockCount}, stored)
}

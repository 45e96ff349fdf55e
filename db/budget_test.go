package db_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"luckyday/db"
	"luckyday/internal/testutil/pgtest"
)

func TestBudgetsBoundEachWorkload(t *testing.T) {
	t.Parallel()
	database := openDatabase(t, pgtest.CreateEmptyDatabase(t)+"&pool_max_conns=8")
	staffCtx, budget := db.WithWorkload(t.Context(), db.StaffWorkload), database.Budgets[db.StaffWorkload]
	require.Equal(t, 2, budget.GetLimit())

	dedicatedConn, err := database.AcquireDedicated(staffCtx)
	require.NoError(t, err)
	defer dedicatedConn.Close(t.Context())
	require.NoError(t, database.RunTx(staffCtx, func(*db.Tx) error {
		conn, err := database.Acquire(staffCtx)
		require.NoError(t, err)
		defer conn.Release()

		waiterCtx, cancel := context.WithCancel(staffCtx)
		defer cancel()
		waiterErr := make(chan error, 1)
		go func() { waiterErr <- database.Ping(waiterCtx) }()
		require.Eventually(t, func() bool { return budget.CountWaiting() == 1 }, time.Minute, time.Millisecond)
		require.NoError(t, database.Ping(db.WithWorkload(t.Context(), db.MemberWorkload)))
		cancel()
		require.ErrorIs(t, <-waiterErr, context.Canceled)
		require.Equal(t, 2, budget.CountInUse())
		return nil
	}))
	require.Zero(t, budget.CountInUse())
}

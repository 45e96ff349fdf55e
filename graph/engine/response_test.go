package engine

import (
	"context"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"
)

var (
	adaShare = shareKey{clientIdentity: clientIdentity{"member", "ada"}}
	boShare  = shareKey{clientIdentity: clientIdentity{"member", "bo"}}
)

func TestOneCallerCannotExhaustTheExecutionLimiter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limiter := newExecutionLimiter()
		startResponse := func(owner shareKey, cost int) (*responseMeter, error) {
			meter := new(responseMeter)
			return meter, meter.startResponse(t.Context(), &Operation{owner: owner, cost: cost}, limiter)
		}
		costly, err := startResponse(adaShare, MaxCost)
		require.NoError(t, err)
		_, err = startResponse(adaShare, MaxCost)
		require.ErrorIs(t, err, ErrOverloaded)
		_, err = startResponse(boShare, MaxCost)
		require.NoError(t, err)
		costly.finishResponse()

		// A response that is far larger than its cost is limited too.
		admitLargeResponse := func(owner shareKey) (*responseMeter, bool) {
			meter, err := startResponse(owner, 1)
			require.NoError(t, err)
			return meter, meter.admitCount(t.Context(), MaxValues)
		}
		large, isAdmitted := admitLargeResponse(adaShare)
		require.True(t, isAdmitted)
		_, isAdmitted = admitLargeResponse(adaShare)
		require.False(t, isAdmitted)
		_, isAdmitted = admitLargeResponse(boShare)
		require.True(t, isAdmitted)
		large.finishResponse()
		large, isAdmitted = admitLargeResponse(adaShare)
		require.True(t, isAdmitted)

		require.False(t, large.AdmitText(t.Context(), strings.Repeat("x", bytesPerValue)))
		require.Equal(t, errTooManyValues, large.abortErr.Load())
	})
}

func TestResponseBudgetIsHeldWhileAResponseIsReferenced(t *testing.T) {
	t.Parallel()
	budget, unread := newResponseBudget(), make([]byte, callerResponseBudgetBytes)
	reserveResponse := func(ctx context.Context, owner shareKey) bool {
		return budget.reserveBuffer(ctx, owner, make([]byte, 2*unbudgetedResponseBytes))
	}
	canceledCtx, cancel := context.WithCancel(t.Context())
	cancel()
	require.True(t, budget.reserveBuffer(t.Context(), adaShare, unread))

	require.False(t, reserveResponse(canceledCtx, adaShare))
	require.True(t, reserveResponse(t.Context(), boShare))

	runtime.KeepAlive(unread)
	for attempt := 0; !reserveResponse(t.Context(), adaShare); attempt++ {
		require.Less(t, attempt, 20, "the collected response still holds the budget")
	}
}

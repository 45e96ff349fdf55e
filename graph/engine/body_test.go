package engine

import (
	"bytes"
	"io"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"

	"luckyday/internal/access/auth"
)

const unknownSize = -1

func requireUnusedBodyBudget(t *testing.T, e *Engine, caller auth.Caller) {
	t.Helper()
	shareBytes := int64(callerBodyBudgetBytes)
	if caller == adminCaller {
		shareBytes = adminBodyBudgetBytes
	}
	require.True(t, e.bodyBudgets.selectBudget(caller).TryAcquire(caller, shareBytes))
}

func TestReadBodyEnforcesSizeLimit(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		name                  string
		caller                auth.Caller
		size, declaredSize    int64
		expectedReservedBytes int64
		expectedErr           error
	}{
		{"empty body", memberCaller, 0, 0, 0, nil},
		{"small body reserves nothing", memberCaller, smallRequestBytes, smallRequestBytes, 0, nil},
		{"declared size alone reserves nothing", memberCaller, 10, MaxRequestBytes, 0, nil},
		{"size at the limit", memberCaller, MaxRequestBytes, unknownSize, MaxRequestBytes, nil},
		{"size above the limit", memberCaller, MaxRequestBytes + 1, unknownSize, 0, ErrTooLarge},
		{"declared size above the limit", memberCaller, 0, MaxRequestBytes + 1, 0, ErrTooLarge},
		{"host key has the non-admin limit", hostKeyCaller, MaxRequestBytes + 1, unknownSize, 0, ErrTooLarge},
		{"admin has a higher limit", adminCaller, MaxRequestBytes + 1, unknownSize, MaxRequestBytes + 1, nil},
		{"declared size above the admin limit", adminCaller, 0, MaxAdminRequestBytes + 1, 0, ErrTooLarge},
	} {
		t.Run(test.name, func(t *testing.T) {
			e := newTestEngine()
			content := bytes.Repeat([]byte("x"), int(test.size))

			body, err := e.ReadBody(test.caller, bytes.NewReader(content), test.declaredSize)

			require.ErrorIs(t, err, test.expectedErr)
			if err == nil {
				require.Equal(t, content, body.Bytes)
				require.Equal(t, test.expectedReservedBytes, body.reservedBytes)
			}
			body.Release()
			body.Release()
			requireUnusedBodyBudget(t, e, test.caller)
		})
	}
}

func TestReadBodyRejectsLargeBodyWhileBudgetIsExhausted(t *testing.T) {
	t.Parallel()
	e := newTestEngine()
	readBody := func(caller auth.Caller, size int) (*Body, error) {
		return e.ReadBody(caller, bytes.NewReader(make([]byte, size)), unknownSize)
	}
	var lastBody *Body
	var err error
	for range callerBodyBudgetBytes / MaxRequestBytes {
		lastBody, err = readBody(anonymousCaller, MaxRequestBytes)
		require.NoError(t, err)
	}

	_, err = readBody(anonymousCaller, smallRequestBytes+1)
	require.ErrorIs(t, err, ErrOverloaded)
	_, err = readBody(anonymousCaller, smallRequestBytes)
	require.NoError(t, err, "a small body does not use the budget")
	for _, otherCaller := range []auth.Caller{memberCaller, pointsKeyCaller, adminCaller} {
		_, err = readBody(otherCaller, MaxRequestBytes)
		require.NoError(t, err, "%+v has its own share", otherCaller)
	}

	lastBody.Release()
	_, err = readBody(anonymousCaller, MaxRequestBytes)
	require.NoError(t, err)
}

func TestReadBodyReleasesBudgetOnReadError(t *testing.T) {
	t.Parallel()
	e := newTestEngine()
	source := io.MultiReader(bytes.NewReader(make([]byte, 2*smallRequestBytes)), iotest.ErrReader(io.ErrUnexpectedEOF))

	_, err := e.ReadBody(memberCaller, source, unknownSize)

	require.ErrorIs(t, err, io.ErrUnexpectedEOF)
	requireUnusedBodyBudget(t, e, memberCaller)
}

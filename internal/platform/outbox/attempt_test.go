package outbox

import (
	"errors"
	"fmt"
	"net"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"luckyday/db"
)

func TestOnlyRetryableErrorsConsumeAttempts(t *testing.T) {
	t.Parallel()
	retryableErr := errors.New("failure")
	errs := []error{retryableErr, fmt.Errorf("save: %w", db.ErrCommitUnknown), fmt.Errorf("beacon: %w", NewRescheduleError(time.Time{}))}
	rapid.Check(t, func(t *rapid.T) {
		var failedAttempts int
		var previousDelay time.Duration
		for _, err := range rapid.SliceOfN(rapid.SampledFrom(errs), 0, 40).Draw(t, "runs") {
			outcome, delay := classifyAttempt(err, failedAttempts, ShortBackoff)
			if !errors.Is(err, retryableErr) {
				require.Equal(t, Waiting, outcome)
				continue
			}
			if failedAttempts++; failedAttempts == 5 {
				require.Equal(t, Dead, outcome)
				return
			}
			require.Equal(t, Retrying, outcome)
			require.Greater(t, delay, previousDelay)
			previousDelay = delay
		}
	})
}

func TestRetryDelayHasJitterAndHonoursRetryAfter(t *testing.T) {
	t.Parallel()
	delays := map[time.Duration]bool{}
	for range 100 {
		_, delay := classifyAttempt(errors.New("failure"), 1, LongBackoff)
		require.InEpsilon(t, time.Minute, delay, retryJitter)
		delays[delay] = true

		outcome, delay := classifyAttempt(NewRetryAfterError(errors.New("failure"), time.Hour), 1, LongBackoff)
		require.Equal(t, Retrying, outcome)
		require.GreaterOrEqual(t, delay, time.Hour)
	}
	require.Greater(t, len(delays), 90)
}

func TestPermanentErrorTakesPrecedenceOverOutage(t *testing.T) {
	t.Parallel()
	outcome, _ := classifyAttempt(NewPermanentError(&net.OpError{Op: "dial", Err: errors.New("not allowed")}), 0, LongBackoff)
	require.Equal(t, Dead, outcome)
}

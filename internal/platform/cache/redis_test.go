package cache

import (
	"bytes"
	"context"
	"log/slog"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"luckyday/internal/testutil/servertest"
)

func TestRejectedCommandDoesNotSuspendOthers(t *testing.T) {
	t.Parallel()
	server := servertest.StartRedis(t)
	admin := server.NewClient()
	require.NoError(t, admin.Set(t.Context(), "key", "value", 0).Err())
	require.NoError(t, admin.Do(t.Context(), "CONFIG", "SET", "maxmemory-policy", "noeviction", "maxmemory", 1).Err())
	require.NoError(t, admin.Do(t.Context(), "ACL", "SETUSER", "default", "resetchannels").Err())
	var output bytes.Buffer
	cache, err := Open(server.URL, false, "epoch", slog.New(slog.NewTextHandler(&output, nil)))
	require.NoError(t, err)
	defer cache.Close()
	// The context of the test replaces commandTimeout, which a loaded machine could exceed.
	tryCommand := func(args ...any) bool {
		return cache.TryCommands(t.Context(), func(_ context.Context, client redis.UniversalClient) error {
			return client.Do(t.Context(), args...).Err()
		})
	}

	for range 3 {
		require.False(t, tryCommand("SET", "other", "value"))
		require.False(t, tryCommand("PUBLISH", "channel", "message"))
		require.True(t, tryCommand("GET", "key"))
	}
	require.Equal(t, 1, strings.Count(output.String(), "OOM"))
	require.Equal(t, 1, strings.Count(output.String(), "NOPERM"))

	server.Kill()
	require.False(t, tryCommand("GET", "key"))
	require.NotZero(t, cache.cooldownEndNanos.Load(), "a connection failure still starts the cooldown")
}

package pgtest

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/db/local"
)

// privateServer is this process's reference-counted PostgreSQL. The last test that uses it stops it.
var privateServer struct {
	sync.Mutex
	postgres *local.Postgres
	refCount int
}

func acquireServerURL(t testing.TB) string {
	t.Helper()
	if configuredURL := os.Getenv("LUCKYDAY_TEST_DATABASE_URL"); configuredURL != "" {
		return configuredURL
	}
	privateServer.Lock()
	defer privateServer.Unlock()
	if privateServer.refCount == 0 {
		privateServer.postgres = startPrivateServer(t)
	}
	privateServer.refCount++
	t.Cleanup(func() {
		privateServer.Lock()
		defer privateServer.Unlock()
		if privateServer.refCount--; privateServer.refCount == 0 {
			require.NoError(t, privateServer.postgres.Close())
		}
	})
	return privateServer.postgres.URL
}

// startPrivateServer starts the first cached cluster that no other test process has locked, so most
// runs skip initdb and template creation.
func startPrivateServer(t testing.TB) *local.Postgres {
	t.Helper()
	cacheDir, err := os.UserCacheDir()
	require.NoError(t, err)
	for slot := 0; ; slot++ {
		dir := filepath.Join(cacheDir, "luckyday", "test-databases", strconv.Itoa(slot))
		postgres, err := local.StartServer(context.Background(), local.Config{DataDir: dir, NoticeWriter: os.Stderr, Ephemeral: true})
		if !errors.Is(err, local.ErrInUse) {
			require.NoError(t, err, "%s contains only test data and may be deleted", dir)
			return postgres
		}
	}
}

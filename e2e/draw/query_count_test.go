package draw_test

import (
	"io"
	"math"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

// startCountingProxy starts a PostgreSQL proxy for databaseURL that counts statement round trips.
// databaseFlag connects a server through the proxy.
func startCountingProxy(t testing.TB, databaseURL string) (databaseFlag string, roundTrips *atomic.Int64) {
	config, err := pgconn.ParseConfig(databaseURL)
	require.NoError(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	roundTrips = new(atomic.Int64)
	forward := func(client net.Conn) {
		defer client.Close()
		network, address := pgconn.NetworkAddress(config.Host, config.Port)
		server, err := net.Dial(network, address)
		if err != nil {
			return
		}
		defer server.Close()
		go func() {
			defer client.Close()
			_, _ = io.Copy(client, server) // Copy returns when either side closes its connection.
		}()
		backend := pgproto3.NewBackend(io.TeeReader(client, server), io.Discard)
		_ = backend.SetAuthType(pgproto3.AuthTypeSASLContinue) // This makes Receive accept any authentication response.
		for message, err := backend.ReceiveStartupMessage(); err == nil; {
			previous := message
			message, err = backend.Receive()
			// Count only a Sync that follows an Execute: any other Sync prepares a statement, once per connection.
			if _, wasExecute := previous.(*pgproto3.Execute); wasExecute {
				if _, isSync := message.(*pgproto3.Sync); isSync {
					roundTrips.Add(1)
				}
			}
		}
	}
	var goroutines sync.WaitGroup
	goroutines.Go(func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			goroutines.Go(func() { forward(client) })
		}
	})
	t.Cleanup(func() {
		listener.Close()
		goroutines.Wait()
	})
	proxyURL := url.URL{Scheme: "postgres", User: url.UserPassword(config.User, config.Password), Host: listener.Addr().String(), Path: config.Database, RawQuery: "sslmode=disable"}
	return "--database-url=" + proxyURL.String(), roundTrips
}

func TestListsMakeNoQueryPerNode(t *testing.T) {
	t.Parallel()
	const smallPageSize, largePageSize = 6, 60
	// A loader batches the keys that arrive within 1 ms, so a large page may split a few batches.
	// One query per node would add 54 round trips.
	const maxExtraRoundTrips = 6
	server := fixture.StartServer(t)
	a := createDraft(t, server, "", largePageSize).addGuests(2 * largePageSize).publish()
	var lastDrawID string
	for i, winner := range a.Draw(0, "").Get("winners").Array() {
		lastDrawID = a.client.MustMutatef("redrawWin", "draw { id }", `winnerId: %s, reason: "Absent", idempotencyKey: "%d"`, winner.Get("id"), i).Get("draw.id").String()
		createDraft(t, server, "", 1, 1).publish()
	}
	a.WaitForDraw(lastDrawID, "status", "COMPLETED")
	server.WaitUntilIdle()

	databaseFlag, roundTrips := startCountingProxy(t, server.DatabaseURL)
	admin := server.StartInstance(databaseFlag, "--role=api", "--redis-url=").NewAdminClient()
	const winnerFields = `name label tier { prize { name } } participant { ref member { id } } replaces { name }`
	for path, query := range map[string]string{
		"activities":            `{ activities(first: $first) { nodes { logo { id } tiers { remaining prize { name } } board { commitment pendingDraws { id } } } } }`,
		"activity.participants": `{ activity(id: ` + a.ID + `) { participants(first: $first) { totalCount nodes { status label member { id } } } } }`,
		"activity.draws":        `{ activity(id: ` + a.ID + `) { draws(first: $first) { totalCount nodes { tier { name } winners { ` + winnerFields + ` } } } } }`,
		"winners":               `{ winners(activityId: ` + a.ID + `, first: $first) { totalCount nodes { ` + winnerFields + ` } } }`,
		"board.amendments":      `{ board(key: "` + a.BoardKey + `") { amendments(first: $first) { nodes { winner { ` + winnerFields + ` } } } } }`,
	} {
		// Background queries and CPU contention can only add round trips, so take the minimum of 10 runs.
		measureRoundTrips := func(pageSize int) int64 {
			minimum := int64(math.MaxInt64)
			for range 10 {
				before := roundTrips.Load()
				require.Len(t, admin.MustExecute(`query($first: Int!) `+query, vars{"first": pageSize}).Get(path+".nodes").Array(), pageSize)
				minimum = min(minimum, roundTrips.Load()-before)
			}
			return minimum
		}
		smallPageCount, largePageCount := measureRoundTrips(smallPageSize), measureRoundTrips(largePageSize)
		t.Logf("%s: %d round trips for %d nodes, %d for %d", path, smallPageCount, smallPageSize, largePageCount, largePageSize)
		assert.Positive(t, smallPageCount, path)
		assert.Positive(t, largePageCount, path)
		assert.LessOrEqual(t, largePageCount, smallPageCount+maxExtraRoundTrips, path)
		assert.LessOrEqual(t, largePageCount, int64(largePageSize/4), path)
	}
}

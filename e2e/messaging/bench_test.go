package messaging_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/db"
	"luckyday/e2e/fixture"
	"luckyday/internal/platform/journal"
)

// BenchmarkWebhookDelivery times a SignedIn event from the journal to the endpoint and the delivery log.
func BenchmarkWebhookDelivery(b *testing.B) {
	var received atomic.Int64
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		received.Add(1)
	}))
	defer receiver.Close()
	server := fixture.StartServer(b, "--webhook-allow-private")
	server.NewMemberClient("ada").MustMutate("signIn", "", "")
	database := server.OpenDB()
	fixture.WaitUntilIdle(b, database)
	server.NewAdminClient().MustExecute(createWebhookMutation, vars{"url": receiver.URL, "events": []string{"SIGNED_IN"}})

	events := make([]journal.Event, b.N)
	for i := range events {
		events[i] = journal.Event{Kind: journal.SignedIn, Member: 1, Date: 20_000, Value: 1}
	}
	b.ResetTimer()
	require.NoError(b, database.RunTx(b.Context(), func(tx *db.Tx) error {
		journal.EmitEvents(tx, events...)
		return nil
	}))
	fixture.WaitUntilIdle(b, database)
	require.EqualValues(b, b.N, received.Load())
}

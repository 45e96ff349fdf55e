// Package upgrade_test checks that idempotency keys, jobs and journal events that a release stored
// still work. Each release's own binary wrote its directory in testdata, which must never be edited.
package upgrade_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/db"
	"luckyday/e2e/fixture"
	"luckyday/internal/testutil/pgtest"
)

// loadReleasedDatabase returns the URL of a new database with the dump that release 0.1.0 wrote.
func loadReleasedDatabase(t *testing.T) string {
	t.Helper()
	dump, err := os.ReadFile("testdata/0.1.0/database.sql")
	require.NoError(t, err)
	databaseURL := pgtest.CreateEmptyDatabase(t)
	// Workers prune these logs by the real clock, so the rows must not age with the fixture.
	_, err = fixture.OpenDB(t, databaseURL).Exec(t.Context(), string(dump)+`
		UPDATE notification SET created_at = now();
		UPDATE webhook_delivery SET occurred_at = now()`)
	require.NoError(t, err)
	return databaseURL
}

func TestReleasedIdempotencyKeysReplay(t *testing.T) {
	t.Parallel()
	encoded, err := os.ReadFile("testdata/0.1.0/requests.json")
	require.NoError(t, err)
	var requests []struct {
		Name, Query string
		Data        json.RawMessage
	}
	require.NoError(t, json.Unmarshal(encoded, &requests))
	require.NotEmpty(t, requests)

	server := fixture.StartServer(t, "--database-url="+loadReleasedDatabase(t), "--role=api")
	admin := server.NewAdminClient()
	const stateQuery = `{
		member(id: "ada") { balance streak { freezes } ledger { totalCount } tasks { count } entries { nodes { weight } } }
		activities { nodes { draws { totalCount } } }
	}`
	stateBefore := admin.MustExecute(stateQuery).Raw
	for _, request := range requests {
		require.JSONEq(t, string(request.Data), admin.MustExecute(request.Query).Raw, request.Name)
	}
	require.JSONEq(t, stateBefore, admin.MustExecute(stateQuery).Raw, "a replay changed the site")

	// A key that is not found could also leave the state unchanged, but could not be reported as reused.
	changedInput := strings.Replace(requests[0].Query, "amount: 900", "amount: 901", 1)
	require.Equal(t, "IDEMPOTENCY_KEY_REUSED", admin.Execute(changedInput).Code())
}

func TestReleasedJobsAndEventsAreProcessed(t *testing.T) {
	t.Parallel()
	databaseURL := loadReleasedDatabase(t)
	pendingKinds, err := db.QueryRows(t.Context(), fixture.OpenDB(t, databaseURL), pgx.RowTo[string], `SELECT DISTINCT kind FROM outbox`)
	require.NoError(t, err)
	require.ElementsMatch(t, []string{
		"draw", "webhook", "win.email", "win.sms", "win.inbox", "streak_reminder.email", "streak_reminder.sms", "streak_reminder.inbox",
	}, pendingKinds)

	var webhookEvents fixture.Recorder[string]
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		webhookEvents.AddItem(gjson.GetBytes(body, "[type,data.memberId]").Raw)
	}))
	t.Cleanup(receiver.Close)
	mail, sms := fixture.StartMailServer(t), fixture.StartFakeTwilio(t)
	server := fixture.StartServer(t, slices.Concat(fixture.GetMailFlags(mail.Addr), sms.Flags,
		[]string{"--database-url=" + databaseURL, "--webhook-allow-private", "--role=api"})...)
	admin := server.NewAdminClient()
	admin.MustMutatef("updateWebhook", "", `webhookId: "1", url: %q`, receiver.URL)
	server.StartInstance("--role=worker")
	server.WaitUntilIdle()

	state := admin.MustExecute(`{
		deadLetters { totalCount }
		draw(id: "7") { status winners { id } }
		winner: member(id: "ada") { inbox { messages { nodes { body } } } }
		reminded: member(id: "bo") { inbox { messages { totalCount } } }
	}`)
	require.Zero(t, state.Get("deadLetters.totalCount").Int())
	require.Equal(t, `["COMPLETED",2]`, state.Get("draw.[status,winners.#]").Raw)
	require.Contains(t, state.Get("winner.inbox.messages.nodes.#.body").Raw, "Gala")
	require.EqualValues(t, 1, state.Get("reminded.inbox.messages.totalCount").Int())
	var recipients []string
	for _, message := range mail.ListItems() {
		recipients = append(recipients, message.To...)
	}
	for _, message := range sms.ListItems() {
		recipients = append(recipients, message.Get("To"))
	}
	require.ElementsMatch(t, []string{"ada@example.com", "bo@example.com", "+12025550190", "+12025550191"}, recipients)
	// The win's delivery was a pending job, and the sign-in was still in the journal.
	require.Subset(t, webhookEvents.ListItems(), []string{`["win.created","ada"]`, `["member.signed_in","di"]`})
	server.RequireHealthy()
}

package messaging_test

import (
	"cmp"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/e2e/fixture"
)

type webhookRequest struct {
	header http.Header
	body   gjson.Result
}

func (p webhookRequest) verifySignature(secret string) error {
	verifier, err := standard.NewWebhook(secret)
	if err != nil {
		return err
	}
	return verifier.Verify([]byte(p.body.Raw), p.header)
}

// endpoint is a webhook and its loopback receiver, which also records the requests that it rejects.
type endpoint struct {
	fixture.Recorder[webhookRequest]
	site       *site
	id, secret string
	// retryAfter is the Retry-After header of every response.
	retryAfter atomic.Value
}

const createWebhookMutation = `mutation($url: String!, $events: [WebhookEvent!]!) {
	createWebhook(input: {url: $url, events: $events}) { webhook { id } secret userErrors { code } } }`

func (s *site) startEndpoint(events ...string) *endpoint {
	e := &endpoint{site: s}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		status := cmp.Or(e.GetRejectStatus(), http.StatusNoContent)
		if strings.Contains(string(body), "poison") {
			status = http.StatusInternalServerError
		}
		e.AddItem(webhookRequest{r.Header, gjson.ParseBytes(body)})
		w.Header().Set("Location", "/elsewhere")
		if retryAfter, ok := e.retryAfter.Load().(string); ok {
			w.Header().Set("Retry-After", retryAfter)
		}
		w.WriteHeader(status)
	}))
	s.t.Cleanup(server.Close)
	e.createWebhook(server.URL, events...)
	return e
}

// createWebhook uses a host name, so that only a check of the resolved address can detect that it is private.
func (e *endpoint) createWebhook(loopbackURL string, events ...string) {
	created := e.site.admin.MustExecute(createWebhookMutation, vars{"url": strings.Replace(loopbackURL, "127.0.0.1", "localhost", 1), "events": events})
	e.id, e.secret = created.Get("*.webhook.id").String(), created.Get("*.secret").String()
}

func (e *endpoint) mustMutate(mutation, selection string) gjson.Result {
	return e.site.admin.MustMutatef(mutation, selection, "webhookId: %q", e.id)
}

// queryDeliveries returns the webhook with its deliveries that are in state.
func (e *endpoint) queryDeliveries(state string) gjson.Result {
	return e.site.admin.MustExecute(`query($id: ID!, $state: DeliveryState) { webhook(id: $id) { enabled goneAt deliveries(state: $state) {
		totalCount nodes { id messageId event body state attempts responseStatus detail cause { reason } } } } }`, vars{"id": e.id, "state": state}).Get("webhook")
}

func TestEveryEventIsDeliveredWithValidSignature(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	allEvents := s.startEndpoint("SIGNED_IN", "DAY_MADE_UP", "REWARD_PAID", "GIFT_GRANTED", "DRAW_COMPLETED", "PRIZE_WON", "WIN_CLAIMED", "WIN_FORFEITED")
	winEvents := s.startEndpoint("PRIZE_WON")
	s.SetClock("2027-03-01T10:00:00Z")
	campaignID := s.admin.MustMutate("createCampaign", "campaign { id }",
		`title: "March", startsOn: "2027-03-01", endsOn: "2027-03-31", condition: IN_TOTAL, days: 1, gift: {points: 100}`).Get("campaign.id").String()
	s.signIn("ada")
	s.SetClock("2027-03-03T10:00:00Z")
	s.signIn("ada")
	s.NewMemberClient("ada").MustMutate("retroactiveSignIn", "", `date: "2027-03-02"`)
	w := s.drawWinner(newReachableParticipant(), false)
	s.admin.MustMutatef("claimPrize", "", `winnerId: %q`, w.id)
	w.forfeitWin()

	data := map[string]gjson.Result{}
	for _, request := range allEvents.WaitForItems(t, 9) {
		require.NoError(t, request.verifySignature(allEvents.secret))
		require.Error(t, request.verifySignature(winEvents.secret))
		require.NotContains(t, request.body.Raw, "example.com")
		data[request.body.Get("type").String()] = request.body.Get("data")
	}
	require.Equal(t, "ada", data["member.signed_in"].Get("memberId").String())
	require.JSONEq(t, `{"memberId": "ada", "date": "2027-03-02", "streak": 3}`, data["member.day_made_up"].Raw)
	require.Equal(t, "[3,20]", data["reward.paid"].Get("[streak,points]").Raw)
	require.Equal(t, campaignID, data["gift.granted"].Get("campaignId").String())
	require.Equal(t, `["`+w.id+`"]`, data["draw.completed"].Get("winnerIds").Raw)
	for _, name := range []string{"win.created", "win.claimed", "win.forfeited"} {
		require.Equal(t, `["`+w.id+`","Kettle","e1","ada"]`, data[name].Get("[winnerId,prizeName,participantRef,memberId]").Raw, name)
	}
	require.Equal(t, "false", data["win.forfeited"].Get("voided").Raw)
	winEvents.WaitForItems(t, 1)
}

func TestWebhookRetriesRedeliveryAndSecretRotation(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	e := s.startEndpoint("SIGNED_IN")
	e.SetRejectStatus(http.StatusTemporaryRedirect)
	s.signIn("ada")
	s.WaitUntilIdle()

	requests := e.WaitForItems(t, 9)
	failedDelivery := e.queryDeliveries("FAILED").Get("deliveries.nodes.0")
	require.Equal(t, "[9,307]", failedDelivery.Get("[attempts,responseStatus]").Raw, "9 requests in 9 attempts show that no redirect was followed")
	for _, request := range requests {
		require.Equal(t, failedDelivery.Get("messageId").String(), request.header.Get("webhook-id"))
		require.Equal(t, failedDelivery.Get("body").String(), request.body.Raw)
	}

	e.SetRejectStatus(0)
	newSecret := e.mustMutate("rotateWebhookSecret", "secret").Get("secret").String()
	require.NotEqual(t, e.secret, newSecret)
	s.admin.MustMutatef("redeliverWebhook", "", `deliveryId: %q`, failedDelivery.Get("id"))
	s.WaitUntilIdle()
	s.replayDeadLetter(s.listDeadLetters()[0])
	s.WaitUntilIdle()
	redelivered := e.WaitForItems(t, 10)[9]
	require.NoError(t, redelivered.verifySignature(newSecret))
	require.NoError(t, redelivered.verifySignature(e.secret))
	require.Equal(t, failedDelivery.Get("messageId").String(), e.queryDeliveries("SENT").Get("deliveries.nodes.0.messageId").String())

	e.mustMutate("deleteWebhook", "")
	require.Empty(t, s.admin.MustExecute(`{ webhooks { id } }`).Get("webhooks").Array())
}

func TestRejectedDeliveryDoesNotRepeatOthersInItsBatch(t *testing.T) {
	t.Parallel()
	s := startSite(t, "--role=api")
	e := s.startEndpoint("SIGNED_IN")
	const memberCount = 120
	s.signIn("poison")
	for i := range memberCount {
		s.signIn(strconv.Itoa(i))
	}
	s.StartInstance("--role=worker")
	s.WaitUntilIdle()

	requests := map[string]int{}
	for _, request := range e.WaitForItems(t, memberCount+9) {
		requests[request.body.Get("data.memberId").String()]++
	}
	require.Len(t, requests, memberCount+1)
	require.Equal(t, 9, requests["poison"])
	require.EqualValues(t, memberCount, e.queryDeliveries("SENT").Get("deliveries.totalCount").Int())
	require.Contains(t, s.listDeadLetters()[0].Get("reason").String(), "1 of 100 deliveries failed")
	require.Equal(t, "WEBHOOK_REJECTED", s.admin.MustExecute(`{ deadLetters { nodes { cause { reason } } } }`).Get("deadLetters.nodes.0.cause.reason").String())
}

func TestLoopbackWebhookRequiresAllowPrivateFlag(t *testing.T) {
	t.Parallel()
	s := startSite(t, "--webhook-allow-private=false")
	e := s.startEndpoint("SIGNED_IN")
	e.mustMutate("pingWebhook", "")
	s.WaitUntilIdle()
	require.Contains(t, e.queryDeliveries("FAILED").Get("deliveries.nodes.0.detail").String(), "--webhook-allow-private")
	require.Empty(t, e.ListItems())

	deadLetter := s.listDeadLetters()[0]
	s.Stop()
	s.Server = s.StartInstance("--webhook-allow-private")
	s.admin = s.NewAdminClient()
	s.replayDeadLetter(deadLetter)
	require.Equal(t, "ping", e.WaitForItems(t, 1)[0].body.Get("type").String())
}

func TestWebhookInputIsValidated(t *testing.T) {
	t.Parallel()
	admin := fixture.StartServer(t).NewAdminClient()
	createWebhook := func(url string, events ...string) fixture.Reply {
		return admin.Execute(createWebhookMutation, vars{"url": url, "events": append([]string{}, events...)})
	}
	for _, url := range []string{"", "localhost/hook", "ftp://localhost/", "https://", "https://user:password@localhost/"} {
		require.Equal(t, "INVALID_INPUT", createWebhook(url, "PRIZE_WON").Code(), url)
	}
	require.Equal(t, "INVALID_INPUT", createWebhook("https://localhost/").Code())
	for range 20 {
		admin.RequireSuccess(createWebhook(" https://localhost/ ", "PRIZE_WON", "PRIZE_WON"))
	}
	require.Equal(t, "INVALID_INPUT", createWebhook("https://localhost/", "PRIZE_WON").Code())

	const updateMutation = `mutation($id: ID!) { updateWebhook(input: {webhookId: $id, enabled: false}) { webhook { url events enabled } userErrors { code } } }`
	require.JSONEq(t, `{"url": "https://localhost/", "events": ["PRIZE_WON"], "enabled": false}`, admin.MustExecute(updateMutation, vars{"id": "1"}).Get("*.webhook").Raw)
	require.Equal(t, "NOT_FOUND", admin.Execute(updateMutation, vars{"id": "99"}).Code())
}

func TestDeliveryForErasedMemberIsSkipped(t *testing.T) {
	t.Parallel()
	s := startSite(t, "--role=api")
	e := s.startEndpoint("SIGNED_IN")
	s.signIn("ada")
	s.signIn("bo")
	s.admin.MustMutate("erasePersonalData", "", `memberId: "ada"`)
	s.StartInstance("--role=worker")
	s.WaitUntilIdle()

	require.Len(t, e.ListItems(), 1)
	require.Equal(t, "bo", e.ListItems()[0].body.Get("data.memberId").String())
	require.Equal(t, `["The member was erased."]`, e.queryDeliveries("SKIPPED").Get("deliveries.nodes.#.detail").Raw)
	require.Empty(t, s.listDeadLetters())
}

package access_test

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
	"luckyday/graph/fanout"
	"luckyday/internal/testutil/servertest"
)

const renderCountSeries = `luckyday_operation_duration_seconds_count{field="drawResults",kind="subscription"}`

func TestBoardsSubscribingDuringDrawsReceiveEachEventOnce(t *testing.T) {
	t.Parallel()
	const drawCount = 12
	primary := fixture.StartServer(t)
	servers := []*fixture.Server{primary, primary.StartInstance(), primary.StartInstance("--redis-url=")}
	activity := createPublishedActivity(primary, drawCount)

	var boards []rawSocket
	for range drawCount {
		for _, server := range servers {
			boards = append(boards, connectSocket(t, server, "").subscribe("1", formatBoardSubscription(activity, "seq kind board { seq status }")))
		}
		activity.RequestDraw(0, "count: 1")
	}

	var lastSeq int64
	fixture.WaitUntil(t, "the last draw to complete", func() bool {
		board := primary.NewClient("").MustExecute(`{ board(key: "` + activity.BoardKey + `") { seq status } }`).Get("board")
		lastSeq = board.Get("seq").Int()
		return board.Get("status").String() == "COMPLETED"
	})
	for _, board := range boards {
		snapshot := board.readBoardEvent()
		require.Equal(t, "SNAPSHOT", snapshot.Get("kind").String())
		for seq := snapshot.Get("seq").Int() + 1; seq <= lastSeq; seq++ {
			require.Equal(t, seq, board.readBoardEvent().Get("seq").Int())
		}
	}
}

func TestIdenticalSubscriptionsShareSnapshotsAndExecutions(t *testing.T) {
	t.Parallel()
	const boardCount = 200
	server := fixture.StartServer(t)
	activity := createPublishedActivity(server, 1)
	boards := make([]rawSocket, boardCount)
	for i := range boards {
		boards[i] = connectSocket(t, server, server.NewMemberClient(strconv.Itoa(i)).Token)
	}
	for _, board := range boards {
		board.subscribe("1", formatBoardSubscription(activity, "kind"))
	}
	for _, board := range boards {
		board.readBoardEvent()
	}
	readSSEEvent := subscribeOverSSE(t, server, "", formatBoardSubscription(activity, "kind"))
	readSSEEvent()
	require.Less(t, server.ReadMetric("luckyday_subscription_snapshots_total"), boardCount/4.0)
	require.Equal(t, 1.0, server.ReadMetric("luckyday_subscriptions_distinct"))

	rendersBefore := server.ReadMetric(renderCountSeries)
	activity.RequestDraw(0, "count: 1")
	for _, board := range boards {
		require.Equal(t, "DRAW_COMPLETED", board.readBoardEvent().Get("kind").String())
	}
	_, sseData := readSSEEvent()
	require.Equal(t, "DRAW_COMPLETED", sseData.Get("data.drawResults.kind").String())
	require.Equal(t, rendersBefore+1, server.ReadMetric(renderCountSeries))
}

func TestSharedSubscriptionResultIsAuthorizedPerRole(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	activity := createPublishedActivity(server, 1)
	subscription := formatBoardSubscription(activity, "draw { winners { name participant { email } } }")
	viewers := map[string]rawSocket{}
	for expectedCode, token := range map[string]string{
		"": server.NewAdminClient().Token, "UNAUTHENTICATED": "", "FORBIDDEN": server.NewMemberClient("ada").Token,
	} {
		viewers[expectedCode] = connectSocket(t, server, token).subscribe("1", subscription)
		viewers[expectedCode].readBoardEvent()
	}

	activity.RequestDraw(0, "count: 1")

	for expectedCode, viewer := range viewers {
		payload := viewer.readMessage().Get("payload")
		require.Equal(t, expectedCode, payload.Get("errors.0.extensions.code").String())
		require.Equal(t, "Guest 0", payload.Get("data.drawResults.draw.winners.0.name").String(), "public fields must still be returned")
		require.Equal(t, expectedCode == "", strings.Contains(payload.Raw, "guest0@example.com"))
		if expectedCode != "" {
			require.JSONEq(t, `["drawResults","draw","winners",0,"participant"]`, payload.Get("errors.0.path").Raw)
		}
	}
}

func TestMemberUpdatesAreNotSharedBetweenMembers(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	const subscription = `subscription { memberUpdates { id balance } }`
	ada, bo := server.NewMemberClient("ada").Subscribe(subscription), server.NewMemberClient("bo").Subscribe(subscription)
	require.JSONEq(t, `{"id":"ada","balance":0}`, ada.ReadData().Get("memberUpdates").Raw)
	require.JSONEq(t, `{"id":"bo","balance":0}`, bo.ReadData().Get("memberUpdates").Raw)

	// The subscription does not select displayName, so this update must not produce an event.
	server.NewMemberClient("bo").MustMutate("updateProfile", "", `displayName: "Bo"`)
	server.NewMemberClient("bo").MustMutate("signIn", "", "")

	require.JSONEq(t, `{"id":"bo","balance":10}`, bo.ReadData().Get("memberUpdates").Raw)
	require.Equal(t, "UNAUTHENTICATED", server.NewClient("").Subscribe(subscription).ReadMessage().Get("payload.0.extensions.code").String())
}

func TestSlowSubscriberIsDroppedWithoutBlockingOthers(t *testing.T) {
	t.Parallel()
	const maxDraws = 60
	server := fixture.StartServer(t)
	activity := createPublishedActivity(server, maxDraws)
	// A long alias cheaply makes each event large enough to fill the kernel's socket buffers.
	subscription := formatBoardSubscription(activity, "seq "+strings.Repeat("x", 200_000)+": kind")
	stalled, healthy := connectSocket(t, server, ""), connectSocket(t, server, "").subscribe("1", subscription)
	seq := healthy.readBoardEvent().Get("seq").Int()
	for _, id := range []string{"1", "2", "3", "4", "5", "6", "7", "8"} {
		stalled.subscribe(id, subscription).readBoardEvent()
	}

	for drawCount := 0; server.ReadMetric("luckyday_sockets_dropped_total") == 0; drawCount++ {
		require.Less(t, drawCount, maxDraws, "the board was never dropped")
		activity.RequestDraw(0, "count: 1")
		seq++
		require.Equal(t, seq, healthy.readBoardEvent().Get("seq").Int())
	}

	require.Equal(t, 1013, stalled.readCloseCode(), "graphql-ws reconnects after this code")
}

func TestRotatingBoardKeyEndsSubscriptionsOnAllInstances(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	activity := createPublishedActivity(server, 1)
	board := connectSocket(t, server.StartInstance(), "").subscribe("1", formatBoardSubscription(activity, "seq"))
	board.readBoardEvent()
	readSSEEvent := subscribeOverSSE(t, server, "", formatBoardSubscription(activity, "seq"))
	readSSEEvent()

	activity.MustMutate("rotateBoardKey", "", "")

	require.Equal(t, "NOT_FOUND", board.readMessage().Get("payload.0.extensions.code").String())
	require.Equal(t, 4403, board.readCloseCode())
	_, sseData := readSSEEvent()
	require.Equal(t, "NOT_FOUND", sseData.Get("errors.0.extensions.code").String())
	eventName, _ := readSSEEvent()
	require.Equal(t, "complete", eventName)
	require.Equal(t, "error", connectSocket(t, server, "").subscribe("1", formatBoardSubscription(activity, "seq")).readMessage().Get("type").String())
}

func TestDistinctSubscriptionsPerBoardAreLimited(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	activity := createPublishedActivity(server, 1)
	formatDistinctQuery := func(i int) string { return formatBoardSubscription(activity, fmt.Sprintf("a%d: kind", i)) }
	conn := exhaustDistinctSubscriptions(t, server, activity)

	require.Equal(t, "RATE_LIMITED", conn.subscribe("new", formatDistinctQuery(1000)).readMessage().Get("payload.0.extensions.code").String())
	conn.subscribe("shared", formatDistinctQuery(0)).readBoardEvent()
	connectSocket(t, server, server.NewAPIKeyClient("HOST").Token).subscribe("staff", formatDistinctQuery(1000)).readBoardEvent()
}

// exhaustDistinctSubscriptions selects "a0: kind", "a1: kind" and so on, and returns the last socket.
func exhaustDistinctSubscriptions(t *testing.T, server *fixture.Server, activity *fixture.Activity) (conn rawSocket) {
	for i := range fanout.MaxGroupsPerTopic {
		if i%50 == 0 {
			conn = connectSocket(t, server, "")
		}
		conn.subscribe(strconv.Itoa(i), formatBoardSubscription(activity, fmt.Sprintf("a%d: kind", i))).readBoardEvent()
	}
	return conn
}

func TestShutdownFinishesMutationsAndTellsSubscribersToReconnect(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	activity := createPublishedActivity(server, 1)
	board := connectSocket(t, server, "").subscribe("1", formatBoardSubscription(activity, "seq"))
	board.readBoardEvent()
	readSSEEvent := subscribeOverSSE(t, server, "", formatBoardSubscription(activity, "seq"))
	readSSEEvent()
	siteLock := lockSiteRow(server)
	adminSocket := connectSocket(t, server, server.NewAdminClient().Token).subscribe("1", setClockMutation)
	server.WaitForRunningOperations(1)

	go server.Stop()

	require.Equal(t, 1012, board.readCloseCode())
	eventName, _ := readSSEEvent()
	require.Empty(t, eventName, "graphql-sse reconnects when a stream stops with no complete event")
	siteLock.Release()
	payload := adminSocket.readMessage().Get("payload.data.setClock")
	require.NotEmpty(t, payload.Get("now").String())
	require.JSONEq(t, `[]`, payload.Get("userErrors").Raw)
	require.Equal(t, 1012, adminSocket.readCloseCode())
}

func TestSubscriptionsSurvivePostgreSQLOutage(t *testing.T) {
	t.Parallel()
	direct := fixture.StartServer(t)
	activity := createPublishedActivity(direct, 1)
	databaseURL, err := url.Parse(direct.DatabaseURL)
	require.NoError(t, err)
	if databaseURL.Port() == "" {
		t.Skip("the test database URL has no TCP port")
	}
	proxy := servertest.StartProxy(t, databaseURL.Host)
	databaseURL.Host = proxy.Addr
	proxied := direct.StartInstance("--database-url="+databaseURL.String(), "--role=api")
	board := connectSocket(t, proxied, "").subscribe("1", formatBoardSubscription(activity, "kind"))
	board.readBoardEvent()

	proxy.Disconnect()
	activity.RequestDraw(0, "count: 1")
	reply := proxied.NewClient("").Execute(`{ site { now } }`)
	require.Equal(t, "UNAVAILABLE", reply.Code())
	require.NotContains(t, reply.Raw, "127.0.0.1")
	require.Equal(t, 1013, connectSocket(t, proxied, "").subscribe("1", formatBoardSubscription(activity, "seq")).readCloseCode(), "a new subscriber must be told to retry")

	proxy.Resume()
	require.Equal(t, "DRAW_COMPLETED", board.readBoardEvent().Get("kind").String())
}

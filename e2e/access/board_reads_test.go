package access_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/99designs/gqlgen/graphql/introspection"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/formatter"
	"github.com/vektah/gqlparser/v2/parser"

	"luckyday/e2e/fixture"
	"luckyday/graph/engine"
	"luckyday/graph/fanout"
	"luckyday/web"
)

func formatBoardQuery(activity *fixture.Activity, selection string) string {
	return fmt.Sprintf(`{ board(key: %q) { %s } }`, activity.BoardKey, selection)
}

func TestIdenticalBoardReadsShareOneExecution(t *testing.T) {
	t.Parallel()
	const readerCount = 40
	server := fixture.StartServer(t)
	activity := createPublishedActivity(server, 3)
	activity.Draw(0, "")
	server.WaitUntilIdle()
	query := formatBoardQuery(activity, `winners { nodes { name } }`)

	winnerLock := server.LockRows(`LOCK TABLE winner; SELECT 1`)
	responses := make(chan []fixture.Reply)
	go func() {
		responses <- fixture.RunConcurrently(readerCount, func(i int) fixture.Reply {
			return []*fixture.Client{server.NewClient(""), server.NewMemberClient(strconv.Itoa(i))}[i%2].Execute(query)
		})
	}()
	fixture.WaitUntil(t, "all other readers to wait for the first", func() bool { return server.ReadMetric("luckyday_shared_reads_total") == readerCount-1 })
	winnerLock.Release()

	for _, reply := range <-responses {
		assert.EqualValues(t, 3, reply.Get("data.board.winners.nodes.#").Int(), reply.Raw)
	}
}

func TestSharedBoardReadReflectsEveryCommitOfAnotherInstance(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	admin, guest := server.NewAdminClient(), server.StartInstance("--redis-url=", "--role=api").NewClient("")
	activity := createPublishedActivity(server, 2)
	query := formatBoardQuery(activity, `headCount tiers { prize { name } } winners { nodes { status } }`)
	requireBoardField := func(path, expected string) {
		t.Helper()
		for range 2 {
			require.Equal(t, expected, guest.MustExecute(query).Get("board").Get(path).String())
		}
	}
	requireBoardField("headCount", "2")

	// These changes are throttled or have no event, so they leave the board's seq unchanged.
	for headCount := 3; headCount < 6; headCount++ {
		activity.AddGuests(1)
		requireBoardField("headCount", strconv.Itoa(headCount))
	}
	admin.MustMutatef("updatePrize", "", `prizeId: %q, name: "Toaster"`, activity.PrizeID)
	requireBoardField("tiers.0.prize.name", "Toaster")

	winnerID := activity.Draw(0, "").Get("winners.0.id").String()
	requireBoardField("winners.nodes.#.status", `["WON","WON"]`)
	admin.MustMutatef("forfeitWin", "", `winnerId: %q, reason: "Absent"`, winnerID)
	requireBoardField("winners.nodes.#.status", `["WON"]`)

	activity.MustMutate("rotateBoardKey", "", "")
	require.Equal(t, "null", guest.MustExecute(query).Get("board").Raw)
}

func TestBoardReadIsNotSharedAcrossVisibility(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	activity := createPublishedActivity(server, 1)
	activity.Draw(0, "")
	query := formatBoardQuery(activity, `winners { nodes { participant { ref } } }`)

	for range 2 {
		require.NotEmpty(t, server.NewAdminClient().MustExecute(query).Get("board.winners.nodes.0.participant.ref").String())
		require.Equal(t, "UNAUTHENTICATED", server.NewClient("").Execute(query).Code())
		require.Equal(t, "FORBIDDEN", server.NewMemberClient("ada").Execute(query).Code())
	}
}

// formatPageOperation returns the document that a public page sends for operationName, without __typename.
func formatPageOperation(t *testing.T, operationName string) string {
	for _, source := range web.ListPublicDocuments() {
		tree, err := parser.ParseQuery(&ast.Source{Input: source})
		require.NoError(t, err)
		operation := tree.Operations.ForName(operationName)
		if operation == nil {
			continue
		}
		var text strings.Builder
		formatter.NewFormatter(&text).FormatQueryDocument(&ast.QueryDocument{Operations: ast.OperationList{operation}})
		for isComplete := false; !isComplete; {
			isComplete = true
			for _, fragment := range tree.Fragments {
				if strings.Contains(text.String(), "... "+fragment.Name+"\n") && !strings.Contains(text.String(), "fragment "+fragment.Name+" ") {
					formatter.NewFormatter(&text).FormatQueryDocument(&ast.QueryDocument{Fragments: ast.FragmentDefinitionList{fragment}})
					isComplete = false
				}
			}
		}
		return text.String()
	}
	require.FailNow(t, "no public page has the operation", operationName)
	return ""
}

func TestBuiltInBoardConnectsAfterTheSubscriptionLimitIsReached(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	activity := createPublishedActivity(server, 1)
	exhaustDistinctSubscriptions(t, server, activity)
	guest := server.NewClient("")
	rejected := guest.Subscribe(formatBoardSubscription(activity, "seq")).ReadMessage()
	require.Contains(t, rejected.Raw, strconv.Itoa(fanout.MaxGroupsPerTopic)+" distinct subscriptions")

	board := guest.Subscribe(formatPageOperation(t, "BoardEvents"), vars{"boardKey": activity.BoardKey})

	require.Contains(t, board.ReadData().Raw, "SNAPSHOT")
}

func TestResponseAboveMaxValuesIsRejected(t *testing.T) {
	t.Parallel()
	const winnerCount = 400
	server := fixture.StartServer(t)
	activity := createPublishedActivity(server, winnerCount)
	activity.Draw(0, "")
	server.NewAdminClient().MustMutatef("updatePrize", "", `prizeId: %q, description: %q`, activity.PrizeID, strings.Repeat("x", 5000))
	const aliasCount = engine.MaxValues / winnerCount

	// The cost of each is low, because a draw's winners have no page size.
	for name, winnerSelection := range map[string]string{
		"many values":    repeatWithIndex(aliasCount, `a%[1]d: name`),
		"many typenames": `tier {` + repeatWithIndex(aliasCount, `a%[1]d: __typename`) + `}`,
		"long aliases":   repeatWithIndex(20, strings.Repeat("a", 3000)+`%[1]d: name`),
		"long strings":   `tier { prize {` + repeatWithIndex(10, `a%[1]d: description`) + `} }`,
	} {
		selection := `lastDraw { winners { ` + winnerSelection + ` } }`
		reply := server.NewClient("").Execute(formatBoardQuery(activity, selection))
		assert.Contains(t, reply.Get("errors.0.message").String(), "values", name)
		assert.Equal(t, "null", reply.Get("data").Raw, name)

		snapshot := server.NewClient("").Subscribe(formatBoardSubscription(activity, `board { `+selection+` }`)).ReadMessage()
		assert.Contains(t, snapshot.Get("payload.errors.0.message").String(), "values", name)
	}
}

func TestStandardIntrospectionIsWithinTheCostLimit(t *testing.T) {
	t.Parallel()
	require.NotEmpty(t, fixture.StartServer(t).NewClient("").MustExecute(introspection.Query).Get("__schema.types").Array())
}

func TestAnonymousRequestHoldsFewMutations(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	activity := createPublishedActivity(server, 1)
	joinKey := activity.MustMutate("configureJoining", "activity { joining { key } }", "").Get("activity.joining.key").String()
	joinGuests := func(count int) fixture.Reply {
		return server.NewClient("").Execute(`mutation { ...joins } fragment joins on Mutation {` + repeatWithIndex(count,
			`a%[1]d: joinActivity(input: {joinKey: "`+joinKey+`", deviceKey: "`+strings.Repeat("d", 32)+`%[1]d", name: "Ann"}) { userErrors { code } }`) + `}`)
	}

	require.Equal(t, "BAD_USER_INPUT", joinGuests(engine.MaxAnonymousMutations+1).Code())
	require.EqualValues(t, 1, activity.Query("participants { totalCount }").Get("participants.totalCount").Int())
	require.Empty(t, joinGuests(engine.MaxAnonymousMutations).Get("errors").Raw)
	require.EqualValues(t, 1+engine.MaxAnonymousMutations, activity.Query("participants { totalCount }").Get("participants.totalCount").Int())
}

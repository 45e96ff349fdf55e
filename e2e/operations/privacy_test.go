package operations_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/e2e/fixture"
)

const recordCountsSelection = `{ members people participants wins }`

var zeldaPattern = regexp.MustCompile(`(?i)zelda|555019\d\b`)

func (s *site) exportPersonalData(input string) fixture.Reply {
	s.t.Helper()
	return s.admin.Execute(`{ exportPersonalData(input: {` + input + `}) { json reach ` + recordCountsSelection + ` } }`)
}

func (s *site) erasePersonalData(input string) string {
	s.t.Helper()
	return s.admin.MustMutate("erasePersonalData", "erased "+recordCountsSelection, input).Get("erased").Raw
}

// dumpStoredText returns every row in PostgreSQL and the site's keys and values in Redis, as text.
func (s *site) dumpStoredText() string {
	s.t.Helper()
	database := s.OpenDB()
	text := fmt.Sprint(dumpTables(s.t, database))
	options, err := redis.ParseURL(os.Getenv("LUCKYDAY_TEST_REDIS_URL"))
	if err != nil {
		return text
	}
	client, ctx := redis.NewClient(options), s.t.Context()
	defer client.Close()
	var epoch string
	require.NoError(s.t, database.QueryRow(ctx, `SELECT epoch FROM site`).Scan(&epoch))
	for _, key := range client.Keys(ctx, "*"+epoch+"*").Val() {
		if !strings.Contains(key, "rate") {
			text += fmt.Sprint(key, client.Get(ctx, key).Val(), client.HGetAll(ctx, key).Val())
		}
	}
	return text
}

func TestExportContainsOnlyTheSubjectsData(t *testing.T) {
	t.Parallel()
	s := startSeededSite(t)
	reply := s.exportPersonalData(`memberId: "zelda-1", email: " ZELDA@example.com"`)
	require.JSONEq(t, `{"members": 1, "people": 1, "participants": 2, "wins": 2}`, reply.Get("data.exportPersonalData.reach").Raw, reply.Raw)
	document := gjson.Parse(reply.Get("data.exportPersonalData.json").String())
	for path, expected := range map[string]string{
		"members.0.id":                                "zelda-1",
		"members.0.days.2020-05-05":                   "IMPORTED",
		"members.0.gifts.0.campaign":                  "Spring",
		"members.0.tasks.0.task":                      "Read",
		"members.0.spins.0.idempotencyKey":            "zelda-1 spins",
		"members.0.orders.1.itemName":                 "Bonus",
		"members.0.audit.0.mutation":                  "updateProfile",
		`members.0.ledger.#(kind=="SPEND").note`:      "Mug for zelda-1",
		"members.0.awards.0.code":                     "SEED-1",
		"members.0.awards.1.delivery.address":         "2 Zelda Lane",
		"directory.0.email":                           "Zelda@Example.com",
		"activities.0.activity":                       "Party",
		"activities.0.columns.Desk":                   "Zelda's corner",
		"activities.0.wins.0.prizeName":               "Mug",
		"activities.0.wins.0.delivery.address":        "1 Zelda Lane",
		`members.0.inbox.#(occasion=="WIN").occasion`: "WIN",
	} {
		require.Equal(t, expected, document.Get(path).String(), "%s in %s", path, document.Raw)
	}
	require.NotRegexp(t, `\b(Bo|bo|Cy|Yves)\b`, document.Raw)

	// participantId and a roster row's email select the linked member. A profile's email does not, because it is unverified.
	s.admin.MustMutate("updateProfile", "", `memberId: "bo", email: "zelda@example.com"`)
	require.EqualValues(t, 1, s.exportPersonalData(fmt.Sprintf(`participantId: %q`, s.findWinByRef("E-zelda").Get("participant.id"))).Get("data.exportPersonalData.reach.members").Int())
	require.JSONEq(t, `{"members": 1, "people": 1, "participants": 2, "wins": 2}`, s.exportPersonalData(`email: "zelda@example.com"`).Get("data.exportPersonalData.reach").Raw)
	for input, code := range map[string]string{
		``: "INVALID_INPUT", `email: " "`: "INVALID_INPUT", `memberId: "nobody"`: "NOT_FOUND", `participantId: "x"`: "NOT_FOUND",
	} {
		require.Equal(t, code, s.exportPersonalData(input).Code(), input)
	}
}

func TestErasureRemovesAllPersonalDataAndKeepsIntegrity(t *testing.T) {
	t.Parallel()
	s := startSeededSite(t)
	secondInstance := s.StartInstance()
	const boardSelection = `{ winners { nodes { name label } } sampleNames amendments { nodes { reason } } }`
	key := fixture.Vars{"key": s.party.BoardKey}
	board := secondInstance.NewClient("").Subscribe(`subscription($key: String!) { drawResults(boardKey: $key) { board `+boardSelection+` } }`, key)
	queryExposedData := func() string {
		return secondInstance.NewAdminClient().MustExecute(`query($key: String!) {
			board(key: $key) `+boardSelection+`
			leaderboard(by: POINTS_EVER) { entries { totalCount nodes { displayName } } }
			cohort(filter: {anyOf: ["2030-03-01"]}) { count members { nodes { id } } }
			webhooks { deliveries { nodes { body } } } auditLog { nodes { memberId arguments } }
		}`, key).Raw
	}
	require.Regexp(t, zeldaPattern, board.ReadData().Raw)
	require.Regexp(t, zeldaPattern, queryExposedData())
	require.Regexp(t, zeldaPattern, s.dumpStoredText())
	claimVars := fixture.Vars{"token": s.findWinByRef("E-zelda").Get("claim.token").String()}
	otherMemberExport := s.exportPersonalData(`memberId: "bo"`).Get("data.exportPersonalData.json").String()

	require.JSONEq(t, `{"members": 1, "people": 1, "participants": 2, "wins": 2}`, s.erasePersonalData(`memberId: "zelda-1", personId: "1"`))

	require.NotRegexp(t, zeldaPattern, queryExposedData())
	require.NotRegexp(t, zeldaPattern, board.ReadData().Raw)
	require.EqualValues(t, 1, gjson.Get(queryExposedData(), "cohort.count").Int())
	s.WaitUntilIdle()
	fixture.WaitUntil(t, "the erased member to leave the leaderboard", func() bool {
		return gjson.Get(queryExposedData(), "leaderboard.entries.totalCount").Int() == 1
	})
	require.Empty(t, zeldaPattern.FindAllString(s.dumpStoredText(), -1))
	require.Equal(t, "null", s.NewClient("").MustExecute(`query($token: String!) { claim(token: $token) { id } }`, claimVars).Get("claim").Raw)
	require.Len(t, s.listWinners().Get(`#(name=="Erased")#`).Array(), 2)
	require.Equal(t, gjson.Get(otherMemberExport, "members.0.ledger").Raw, gjson.Get(s.exportPersonalData(`memberId: "bo"`).Get("data.exportPersonalData.json").String(), "members.0.ledger").Raw)
	s.RequireHealthy()

	require.Equal(t, "NOT_FOUND", s.admin.Mutate("erasePersonalData", "", `memberId: "zelda-1"`).Code())
	recreated := s.admin.MustMutate("signIn", "member { streak { total } ledger { totalCount } }", `memberId: "zelda-1"`)
	require.JSONEq(t, `{"streak": {"total": 1}, "ledger": {"totalCount": 1}}`, recreated.Get("member").Raw)
}

func TestErasureOfNonMemberParticipant(t *testing.T) {
	t.Parallel()
	s := startSeededSite(t)
	guest := s.admin.MustExecute(`{ activity(id: "1") { participants(search: "Yves") { nodes { id } } } }`)
	s.erasePersonalData(fmt.Sprintf(`participantId: %q`, guest.Get("activity.participants.nodes.0.id")))
	require.NotContains(t, s.dumpStoredText(), "Yves", "the guest and the forfeit reason that names them must be erased")

	for _, name := range []string{"Summer", "Autumn"} {
		s.createActivity(name).MustMutate("addParticipants", "", `participants: [{ref: "xena", name: "Xena", email: "Xena@example.com"}]`)
	}
	require.JSONEq(t, `{"members": 0, "people": 0, "participants": 2, "wins": 0}`, s.erasePersonalData(`email: "xena@example.com"`))
	require.NotRegexp(t, `(?i)xena[ ,@]`, s.dumpStoredText())
	s.RequireHealthy()
}

func TestActivityClosesAfterBuyerIsErased(t *testing.T) {
	t.Parallel()
	s := startSeededSite(t)
	raffle := s.createActivity("Raffle")
	raffle.MustMutate("setEntryPrice", "", `price: 20`)
	raffle.Publish()
	queryBalance := func() int64 { return s.NewMemberClient("bo").MustExecute(`{ me { balance } }`).Get("me.balance").Int() }
	before := queryBalance()
	for _, id := range []string{"zelda-1", "bo"} {
		raffle.MustMutate("buyEntries", "", fmt.Sprintf(`memberId: %q, idempotencyKey: "raffle"`, id))
	}
	s.erasePersonalData(`memberId: "zelda-1"`)
	raffle.MustMutate("closeActivity", "", "")
	require.Equal(t, before, queryBalance(), "the other buyer is refunded")
	s.RequireHealthy()
}

func TestErasureDetectsConcurrentlyAddedParticipant(t *testing.T) {
	t.Parallel()
	s := startSeededSite(t)
	later := s.createActivity("Later")
	lock := s.LockRows(`SELECT FROM activity WHERE id = 1 FOR UPDATE`)

	replies := make(chan fixture.Reply, 1)
	go func() {
		defer close(replies)
		replies <- s.admin.Mutate("erasePersonalData", "", `personId: "1"`)
	}()
	lock.WaitForBlockedSession()
	later.MustMutate("addParticipantsFromDirectory", "", `personIds: ["1"]`)
	lock.Release()

	require.Equal(t, "UNAVAILABLE", (<-replies).Code())
	require.JSONEq(t, `{"members": 0, "people": 1, "participants": 2, "wins": 1}`, s.erasePersonalData(`personId: "1"`))
}

func TestErasureRemovesPersonalDataFromIdempotencyKeys(t *testing.T) {
	t.Parallel()
	s := newSite(t, fixture.StartServer(t))
	s.admin.MustMutate("grantPoints", "", `memberId: "zelda-1", amount: 5, reason: "Welcome", idempotencyKey: "welcome:zelda@example.com"`)
	s.erasePersonalData(`memberId: "zelda-1"`)
	require.Empty(t, zeldaPattern.FindAllString(s.dumpStoredText(), -1))
}

func TestErasureRemovesMemberDataFromRosterEntry(t *testing.T) {
	t.Parallel()
	s := newSite(t, fixture.StartServer(t))
	s.admin.MustMutate("createPrize", "", `name: "Mug"`)
	s.party = s.createActivity("Party")
	s.party.MustMutate("addParticipants", "", `participants: [{ref: "E-1", name: "Z Quill", columns: [{name: "Desk", value: "4"}]}]`)
	s.party.Publish()
	key := s.party.MustMutate("configureJoining", "activity { joining { key } }", `mode: ROSTER`).Get("activity.joining.key")
	zelda := s.NewMemberClient("zelda-1")
	zelda.MustMutatef("joinActivity", "", `joinKey: %q, deviceKey: "the-key-that-a-members-phone-made-up", name: "Z Quill", ref: "E-1"`, key)
	s.party.Draw(0, "count: 1")
	zelda.MustMutatef("claimPrize", "", `token: %q, delivery: {recipient: "Zelda", phone: "+12025550192", address: "1 Zelda Lane"}`,
		s.findWinByRef("E-1").Get("claim.token"))

	s.erasePersonalData(`memberId: "zelda-1"`)

	require.Empty(t, zeldaPattern.FindAllString(s.dumpStoredText(), -1))
	require.Equal(t, "Z Quill", s.findWinByRef("E-1").Get("name").String(), "the name match is unverified, so erasing the member must keep the organiser's roster row")
}

package operations_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/e2e/fixture"
)

// site is a sandbox server with an admin client.
type site struct {
	*fixture.Server
	t     *testing.T
	admin *fixture.Client
	party *fixture.Activity
}

func newSite(t *testing.T, server *fixture.Server) *site {
	return &site{Server: server, t: t, admin: server.NewAdminClient()}
}

// seedSite inserts rows into every table except journal, outbox and dead_letter. Zelda is a member,
// a directory person and a winner; all of her personal data contains "zelda" or "555019".
func seedSite(t *testing.T, server *fixture.Server) *site {
	t.Helper()
	s := newSite(t, server)
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	t.Cleanup(receiver.Close)
	s.admin.MustMutatef("createWebhook", "", `url: %q, events: [SIGNED_IN, PRIZE_WON, POINTS_EXPIRING]`, receiver.URL)
	s.admin.MustMutate("updateBranding", "", `name: "Coffee Club", color: "#0b7285"`)
	s.admin.MustMutate("updateNotificationSettings", "", `sendFromSandbox: true`)
	s.admin.MustMutatef("updateMessageTemplate", "", `templateId: %q, subject: "Lucky you", body: "Come to the desk."`,
		s.admin.MustExecute(`{ messageTemplates { id } }`).Get("messageTemplates.0.id"))
	s.NewAPIKeyClient("POINTS")
	s.seedLoyaltyData()
	s.seedPromotions()
	s.seedDrawData()
	s.admin.MustMutate("createDrawSeries", "", `name: "Monthly", period: MONTH, minDays: 20, tiers: [{name: "First", prizeId: 1, quantity: 1}]`)
	s.seedShopData()
	s.seedWheelData()
	s.seedGiftData()
	database := s.OpenDB()
	fixture.WaitUntil(t, "the scan of member timers", func() (isComplete bool) {
		require.NoError(t, database.QueryRow(t.Context(), `SELECT EXISTS (SELECT FROM member_timer_scan)`).Scan(&isComplete))
		return isComplete
	})
	s.WaitUntilIdle()
	_, err := s.OpenDB().Exec(t.Context(), `INSERT INTO channel_pause VALUES ('SMS', now(), '1 s', 'Throttled', '{"reason": "SMS_ACCOUNT_REJECTED"}')`)
	require.NoError(t, err)
	return s
}

func startSeededSite(t *testing.T) *site {
	t.Helper()
	return seedSite(t, fixture.StartServer(t, "--webhook-allow-private"))
}

func (s *site) seedLoyaltyData() {
	s.SetClock("2030-03-01T12:00:00Z")
	s.admin.MustMutate("updateRules", "", `timeZone: "Asia/Shanghai"`)
	s.admin.MustMutate("createCampaign", "", `title: "Spring", startsOn: "2030-03-01", endsOn: "2030-03-02", gift: {points: 70}`)
	task := s.admin.MustMutate("createTask", "task { id }", `title: "Read", kind: DAILY, points: 15`).Get("task.id")
	s.admin.MustMutate("updateProfile", "", `memberId: "zelda-1", displayName: "Zelda Quill", email: "zelda@example.com", phone: "+12025550191"`)
	s.admin.MustMutate("updateProfile", "", `memberId: "bo", displayName: "Bo 李"`)
	for _, day := range []string{"01", "02", "04"} {
		s.SetClock("2030-03-" + day + "T12:00:00Z")
		s.admin.MustMutate("signIn", "", `memberId: "zelda-1"`)
		s.admin.MustMutate("signIn", "", `memberId: "bo"`)
	}
	for i, id := range []string{"zelda-1", "bo"} {
		s.admin.MustMutatef("importSignIns", "", `members: [{memberId: %q, dates: ["2020-05-05"]}]`, id)
		s.admin.MustMutatef("repairDay", "", `memberId: %q, date: "2030-03-03", reason: "%[1]s was ill"`, id)
		s.admin.MustMutatef("reportTaskProgress", "", `taskId: %q, memberId: %q, idempotencyKey: "read"`, task, id)
		s.admin.MustMutatef("grantPoints", "", `memberId: %q, amount: 500, reason: "For %[1]s\t\\N\"", expiresOn: "2031-01-01", idempotencyKey: "g%d"`, id, i)
		spent := s.admin.MustMutatef("spendPoints", "entry { id }", `memberId: %q, amount: 30, reason: "Mug for %[1]s", idempotencyKey: "s%d"`, id, i)
		s.admin.MustMutatef("refundPoints", "", `entryId: %q, reason: "Broken", idempotencyKey: "r%d"`, spent.Get("entry.id"), i)
	}
	s.SetClock("2030-04-01T12:00:00Z")
	s.admin.MustMutate("signIn", "", `memberId: "bo"`)
	s.SetClock("2030-03-04T12:00:00Z")
	s.admin.MustMutate("undoFutureDates", "", "")
}

func (s *site) seedDrawData() {
	var picture bytes.Buffer
	require.NoError(s.t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 4, 4))))
	uploaded := s.admin.RequireSuccess(s.admin.Upload(`mutation($file: Upload!) { uploadPicture(input: {file: $file}) { picture { id } userErrors { code } } }`,
		nil, "mug.png", picture.Bytes()))
	s.admin.MustMutatef("createPrize", "", `name: "Mug", pictureId: %q`, uploaded.Get("uploadPicture.picture.id"))
	s.admin.MustMutate("createPerson", "", `name: "Zelda Quill", email: "Zelda@Example.com"`)
	s.admin.MustMutate("createPerson", "", `name: "Cy"`)

	s.party = s.createActivity("Party")
	s.party.MustMutate("addParticipants", "", `participants: [
		{ref: "E-zelda", name: "Zelda Quill", memberId: "zelda-1", email: "zelda@example.com", columns: [{name: "Desk", value: "Zelda's corner"}]},
		{ref: "E-2", name: "Bo", memberId: "bo"}]`)
	s.party.MustMutate("addParticipantsFromDirectory", "", `personIds: ["1", "2"]`)
	uploadToParty := func(mutation, fileInput, fileName string, content []byte) {
		s.admin.RequireSuccess(s.admin.Upload(fmt.Sprintf(`mutation($file: Upload!) { %s(input: {activityId: %q, %s}) { userErrors { code } } }`,
			mutation, s.party.ID, fileInput), nil, fileName, content))
	}
	uploadToParty("uploadPhotos", "files: [$file]", "E-zelda.png", picture.Bytes())
	uploadToParty("setMusic", "file: $file", "waltz.mp3", []byte("ID3"))
	s.party.MustMutate("setEntryPrice", "", `price: 20, maxPerMember: 3`)
	s.party.MustMutate("setClaimDeadline", "", `claimWithinMinutes: 600`)
	s.party.Publish()
	key := s.party.MustMutate("configureJoining", "activity { joining { key } }", `mode: OPEN_LIST, allowGuests: true`)
	s.NewClient("").MustMutatef("joinActivity", "", `joinKey: %q, deviceKey: "the-key-that-a-guests-phone-made-up", name: "Yves Guest"`, key.Get("activity.joining.key"))
	s.party.MustMutate("buyEntries", "", `memberId: "zelda-1", idempotencyKey: "buy"`)

	// All 5 participants win, so that no test depends on the random selection.
	s.party.Draw(0, "count: 5")
	s.NewClient("").MustMutatef("claimPrize", "", `token: %q, delivery: {recipient: "Zelda", phone: "+12025550192", address: "1 Zelda Lane"}`,
		s.findWinByRef("E-zelda").Get("claim.token"))
	s.admin.MustMutatef("forfeitWin", "", `winnerId: %q, reason: "Yves has left"`, s.listWinners().Get(`#(name=="Yves Guest").id`))
}

func (s *site) seedShopData() {
	itemID := s.admin.MustMutate("createShopItem", "item { id }", `name: "Bonus", price: 7, gift: {points: 2}, stock: 5`).Get("item.id")
	order := s.admin.MustMutatef("redeem", "order { id }", `itemId: %q, memberId: "zelda-1", idempotencyKey: "first"`, itemID)
	s.admin.MustMutatef("cancelShopOrder", "", `orderId: %q, reason: "Zelda asked"`, order.Get("order.id"))
	s.admin.MustMutatef("redeem", "", `itemId: %q, memberId: "zelda-1", idempotencyKey: "second"`, itemID)
}

// createActivity creates a draft with one tier of 9 seats, whose prize is the site's first prize.
func (s *site) createActivity(name string) *fixture.Activity {
	s.t.Helper()
	return s.admin.CreateActivity(fixture.ActivityOptions{Name: name, Seats: []int{9}, PrizeID: "1", ExtraInput: `labelColumn: "Desk"`})
}

func (s *site) listWinners() gjson.Result {
	return s.admin.MustExecute(fmt.Sprintf(`{ winners(activityId: %q) { nodes { id name label claim { token } participant { id ref } } } }`,
		s.party.ID)).Get("winners.nodes")
}

func (s *site) findWinByRef(ref string) gjson.Result {
	return s.listWinners().Get(fmt.Sprintf(`#(participant.ref==%q)`, ref))
}

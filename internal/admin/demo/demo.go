// Package demo seeds an empty sandbox with sample data through the public GraphQL API.
package demo

import (
	"context"
	"math/rand/v2"
	"strings"
	"time"
)

const (
	// MemberID is the member that the demo's links authenticate as. This member has not signed in
	// today, and has one missed day and enough points to make it up.
	MemberID = "sample-otter"
	// shopperID is the member who has imported data, orders and bought entries.
	shopperID = "sample-panda"

	historyDays          = 29
	missedDaysAgo        = 3
	campaignDays         = 7
	campaignStartDaysAgo = campaignDays - 1 // The campaign ends today.
)

var animals = strings.Fields(`Otter Panda Falcon Koala Lynx Heron Badger Gecko Walrus Alpaca Puffin Tapir
	Bison Crane Dingo Ferret Ibex Jackal Lemur Marmot Newt Osprey Quail Raven`)

// Sample contains the IDs and keys from which the demo's links are built.
type Sample struct {
	ActivityID, BoardKey, JoinKey string
	// ClaimToken is the claim token of a winner who has not claimed yet.
	ClaimToken string
	// HostKey is an API key that can run draws.
	HostKey string
	// SupportKey is an API key with the SUPPORT scope.
	SupportKey string
}

type createdNode struct{ ID string }

// Seed adds the sample data to the sandbox at url, whose webhook posts to webhookURL.
func Seed(ctx context.Context, url, adminToken, webhookURL string) (Sample, error) {
	c := &client{ctx: ctx, url: url, token: adminToken}
	// The member page applies the browser's zone. With UTC dates, a visitor in the west would find today signed already.
	zone := findLocalZone()
	today := getSimulatedTime(zone)

	c.setClock(today.AddDate(0, 0, -historyDays))
	// The default window is this month, which does not contain the missed day on a month's first days.
	c.runMutation("updateRules", "UpdateRulesInput", object{"timeZone": zone.String(), "retroactiveWindowDays": 31}, "", nil)
	c.runMutation("updateBranding", "UpdateBrandingInput", object{"name": "Sample Coffee Club", "color": "#0b7285", "logoId": c.uploadPicture("logo")}, "", nil)
	c.addMembers()
	c.importHistory(today)
	c.addCampaignAndTasks(today)
	c.addGiftRewards()
	wheelID := c.addWheel()
	spinsItemID := c.addShop(wheelID)
	seriesID := c.addDrawSeries()
	for daysAgo := historyDays; daysAgo > 0; daysAgo-- {
		day := today.AddDate(0, 0, -daysAgo)
		c.setClock(day)
		c.waitForDuePools(seriesID, day)
		c.simulateCustomers(day, wheelID, spinsItemID)
		c.simulateSignIns(daysAgo)
	}
	c.spinWheel(wheelID, MemberID, "yesterday")
	c.runMutation("setClock", "SetClockInput", object{"now": nil}, "", nil)
	c.addPartlyReturnedOrder(today)
	// Midnight may have passed during seeding, and a multiplier that has ended is rejected.
	c.addPromotions(getSimulatedTime(zone))
	supportKey := c.addIntegrations(webhookURL)
	c.addSupportCases(today)
	sample := c.addActivity(today)
	sample.SupportKey = supportKey
	return sample, c.err
}

func formatMemberID(animal string) string { return "sample-" + strings.ToLower(animal) }

func formatDate(day time.Time, dayOffset int) string {
	return day.AddDate(0, 0, dayOffset).Format(time.DateOnly)
}

func (c *client) setClock(now time.Time) {
	c.runMutation("setClock", "SetClockInput", object{"now": now}, "", nil)
}

func (c *client) addMembers() {
	for _, animal := range animals {
		c.runMutation("updateProfile", "UpdateProfileInput", object{
			"memberId": formatMemberID(animal), "displayName": "Sample " + animal, "email": formatMemberID(animal) + "@example.com",
		}, "", nil)
	}
	c.runMutation("grantPoints", "GrantPointsInput", object{
		"memberId": MemberID, "amount": 500, "reason": "A sample welcome gift", "idempotencyKey": "welcome",
	}, "", nil)
}

func (c *client) addPartlyReturnedOrder(today time.Time) {
	var entry createdNode
	c.runMutation("grantPoints", "GrantPointsInput", object{
		"memberId": MemberID, "amount": 200, "reason": "A sample order", "idempotencyKey": "order",
		"availableOn": formatDate(today, 14),
	}, "entry { id }", &struct{ Entry *createdNode }{&entry})
	c.runMutation("reversePoints", "ReversePointsInput", object{
		"entryId": entry.ID, "amount": 60, "reason": "A sample return", "idempotencyKey": "return",
	}, "", nil)
}

func (c *client) addCampaignAndTasks(today time.Time) {
	c.runMutation("createCampaign", "CreateCampaignInput", object{
		"title": "Sample campaign: six days in a week", "condition": "IN_TOTAL",
		"startsOn": formatDate(today, -campaignStartDaysAgo), "endsOn": formatDate(today, 0),
		"steps": []object{
			{"days": 2, "gift": object{"points": 20}}, {"days": 4, "gift": object{"points": 50}},
			{"days": campaignDays - 1, "gift": object{"points": 200, "freezes": 1}},
		},
	}, "", nil)
	for _, task := range []object{
		{"title": "Sample task: read three articles", "kind": "DAILY", "target": 3, "points": 15, "selfReported": true},
		{"title": "Sample task: complete your profile", "kind": "ONE_OFF", "target": 1, "points": 50, "selfReported": true},
	} {
		c.runMutation("createTask", "CreateTaskInput", task, "", nil)
	}
}

// simulateSignIns signs members in on the current day, so that the server itself computes the rewards and rankings.
func (c *client) simulateSignIns(daysAgo int) {
	random := rand.New(rand.NewPCG(7, uint64(daysAgo)))
	for i, animal := range animals {
		// The sign-in probability decreases with the member's index.
		signsIn := random.IntN(len(animals)+4) >= i
		if formatMemberID(animal) == MemberID {
			signsIn = daysAgo != missedDaysAgo
		}
		if signsIn {
			c.runMutation("signIn", "SignInInput", object{"memberId": formatMemberID(animal)}, "", nil)
		}
	}
}

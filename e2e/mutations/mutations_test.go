// Package mutations_test checks what every mutation does when it is repeated, and when its activity is closed.
package mutations_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"luckyday/graph"
)

// An outcome is one of these constants, or else the code of an error that leaves the stored data unchanged.
const (
	// applied is a success that changes the stored data.
	applied = "applied"
	// unchanged is a success that leaves the stored data as it was.
	unchanged = "unchanged"
	// noActivity marks a mutation that concerns no activity.
	noActivity = ""

	closedError = "ACTIVITY_NOT_RUNNING"
)

// mutationCase is one request. Its first send must succeed.
type mutationCase struct {
	name string
	// input may use the variables of startSite and createActivity, and those of savedFields.
	input string
	// onRepeat is the outcome of sending the same request again.
	onRepeat string
	// onClosed is the outcome of sending the request for a closed activity.
	onClosed string
}

// mutationCases run in order on one site. Each case that concerns an activity gets a new one.
var mutationCases = []mutationCase{
	{"setClock", `now: "2030-01-10T12:00:00Z"`, unchanged, noActivity},
	{"updateRules", `freezePrice: 10, restDaysPerYear: 30, retroactiveWindowDays: 60`, unchanged, noActivity},
	{"createApiKey", `name: "Backend", scopes: [POINTS], idempotencyKey: $key`, unchanged, noActivity},
	{"revokeApiKey", `apiKeyId: $apiKey`, unchanged, noActivity},

	{"signIn", ``, "ALREADY_SIGNED_IN", noActivity},
	{"adjustPoints", `memberId: "ann", amount: 1000, reason: "Goodwill", idempotencyKey: $key`, unchanged, noActivity},
	{"retroactiveSignIn", `date: "2030-01-09"`, "ALREADY_SIGNED_IN", noActivity},
	{"repairDay", `memberId: "ann", date: "2030-01-08", reason: "Outage"`, "ALREADY_SIGNED_IN", noActivity},
	{"buyFreeze", `idempotencyKey: $key`, unchanged, noActivity},
	{"grantFreezes", `memberId: "ann", count: 1, idempotencyKey: $key`, unchanged, noActivity},
	{"bookRestDays", `from: "2030-02-01", to: "2030-02-03"`, unchanged, noActivity},
	{"cancelRestDays", `from: "2030-02-01", to: "2030-02-03"`, unchanged, noActivity},
	{"setTimeZone", `timeZone: "Europe/Oslo"`, unchanged, noActivity},
	{"updateProfile", `displayName: "Ann"`, unchanged, noActivity},
	{"importSignIns", `members: [{memberId: "bo", dates: ["2030-01-02"]}]`, unchanged, noActivity},

	{"importSignInFile", `file: $history`, unchanged, noActivity},
	{"importBalanceFile", `file: $balances`, unchanged, noActivity},
	{"undoFutureDates", `memberId: "bo"`, unchanged, noActivity},
	{"grantPoints", `memberId: "bo", amount: 10, reason: "Order", idempotencyKey: $key`, unchanged, noActivity},
	{"reversePoints", `entryId: $entry, amount: 5, reason: "Returned", idempotencyKey: $key`, unchanged, noActivity},
	{"spendPoints", `memberId: "bo", amount: 5, reason: "Shop", idempotencyKey: $key`, unchanged, noActivity},
	{"refundPoints", `entryId: $entry, reason: "Returned", idempotencyKey: $key`, unchanged, noActivity},
	{"suspendMember", `memberId: "bo", reason: "Scripted sign-ins"`, unchanged, noActivity},
	{"reinstateMember", `memberId: "bo", reason: "Appeal upheld"`, unchanged, noActivity},
	{"createTask", `title: "Read", kind: DAILY, points: 5, payout: ON_CLAIM, idempotencyKey: $key`, unchanged, noActivity},
	{"updateTask", `taskId: $task, title: "Read an article"`, unchanged, noActivity},
	{"reportTaskProgress", `taskId: $task, memberId: "ann", idempotencyKey: $key`, unchanged, noActivity},
	{"claimTaskReward", `taskId: $task`, "TASK_ALREADY_REWARDED", noActivity},
	{"createWheel", `name: "Lucky", price: 1, slices: [{label: "A", weight: 1}, {label: "B", weight: 1, fallback: true}], idempotencyKey: $key`, unchanged, noActivity},
	{"updateWheel", `wheelId: $wheel, revision: 1, slices: [{label: "A", weight: 2}, {label: "B", weight: 1, fallback: true}]`, unchanged, noActivity},
	{"spin", `wheelId: $wheel, idempotencyKey: $key`, unchanged, noActivity},
	{"createShopItem", `name: "Bonus", price: 20, gift: {points: 5}, stock: 3, idempotencyKey: $key`, unchanged, noActivity},
	{"updateShopItem", `itemId: $item, stock: 4`, unchanged, noActivity},
	{"redeem", `itemId: $item, memberId: "ann", idempotencyKey: $key`, unchanged, noActivity},
	{"cancelShopOrder", `orderId: $order`, unchanged, noActivity},
	{"createCampaign", `title: "Spring", startsOn: "2030-04-01", endsOn: "2030-04-07", gift: {points: 50}, idempotencyKey: $key`, unchanged, noActivity},
	{"createMultiplier", `title: "Double", percent: 200, startsOn: "2030-04-01", endsOn: "2030-04-02", idempotencyKey: $key`, unchanged, noActivity},
	{"updateMultiplier", `multiplierId: $multiplier, percent: 300`, unchanged, noActivity},
	{"giveCohortGift", `filter: {anyOf: ["2030-01-10"]}, title: "Thanks", gift: {points: 5}, idempotencyKey: $key`, unchanged, noActivity},
	{"cancelCohortGift", `cohortGiftId: $cohortGift`, unchanged, noActivity},
	{"updateCampaign", `campaignId: $campaign, title: "Spring week"`, unchanged, noActivity},

	{"uploadPicture", `file: $picture`, unchanged, noActivity},
	{"createPrize", `name: "Mug", idempotencyKey: $key`, unchanged, noActivity},
	{"updatePrize", `prizeId: $prize, name: "Large mug"`, unchanged, noActivity},
	{"deletePrize", `prizeId: $prize`, "NOT_FOUND", noActivity},
	{"createPrize", `name: "Coupon", idempotencyKey: $key`, unchanged, noActivity},
	{"releaseHeldCodes", `prizeId: $prize, discardCount: 0`, unchanged, noActivity},
	{"addPrizeCodes", `prizeId: $prize, codes: ["A1"], idempotencyKey: $key`, unchanged, noActivity},
	{"createPrize", `name: "Bag", idempotencyKey: $key`, unchanged, noActivity},
	{"updateTask", `taskId: $task, gift: {prizeId: $prize}, payout: AUTOMATIC`, unchanged, noActivity},
	{"reportTaskProgress", `taskId: $task, memberId: "bo", idempotencyKey: $key`, unchanged, noActivity},
	{"claimAward", `awardId: $award, delivery: {address: "1 Elm St"}`, unchanged, noActivity},
	{"handOverAward", `awardId: $award`, unchanged, noActivity},
	{"createPerson", `name: "Cy", idempotencyKey: $key`, unchanged, noActivity},
	{"updatePerson", `personId: $person, email: "cy@example.com"`, unchanged, noActivity},
	{"previewRoster", `file: $roster`, unchanged, noActivity},

	{"createActivity", `name: "Party", tiers: [], idempotencyKey: $key`, unchanged, noActivity},
	{"copyActivity", `activityId: $activity, idempotencyKey: $key`, unchanged, applied},
	{"updateActivity", `activityId: $activity, maskNames: true`, unchanged, applied},
	{"updateActivity", `activityId: $activity, presenceRequired: true`, unchanged, closedError},
	{"updateActivity", `activityId: $draft, winsPerPerson: 2`, unchanged, closedError},
	{"publishActivity", `activityId: $draft`, unchanged, closedError},
	{"closeActivity", `activityId: $activity`, unchanged, unchanged},
	{"rotateBoardKey", `activityId: $activity, idempotencyKey: $key`, unchanged, applied},
	{"updateShow", `activityId: $activity, look: PLAIN`, unchanged, applied},
	{"setMusic", `activityId: $activity, file: $music`, unchanged, applied},
	{"uploadPhotos", `activityId: $activity, files: [$Winner]`, unchanged, applied},
	{"removePhotos", `activityId: $activity`, unchanged, applied},
	{"addTier", `activityId: $activity, tier: {name: "Surprise", prizeId: $tierPrize, quantity: 1}, idempotencyKey: $key`, unchanged, closedError},
	{"updateTier", `tierId: $tier, quantity: 9`, unchanged, closedError},
	{"addSurpriseTier", `activityId: $activity, name: "Surprise", prizeName: "Hat", quantity: 1, idempotencyKey: $key`, unchanged, closedError},
	{"importTiers", `activityId: $activity, file: $tiers`, unchanged, closedError},
	{"reorderTiers", `activityId: $activity, tierIds: [$unusedTier, $tier]`, unchanged, closedError},
	{"removeTier", `tierId: $unusedTier`, "NOT_FOUND", closedError},

	{"importParticipants", `activityId: $activity, file: $roster`, unchanged, closedError},
	{"addParticipants", `activityId: $activity, participants: [{ref: "7", name: "Di"}]`, unchanged, closedError},
	{"addParticipantsFromDirectory", `activityId: $activity, personIds: [$person]`, unchanged, closedError},
	{"addParticipantsFromCohort", `activityId: $activity, filter: {anyOf: ["2030-01-10"]}`, unchanged, closedError},
	{"addParticipantsFromCampaign", `activityId: $activity, campaignId: $campaign`, unchanged, closedError},
	{"updateParticipant", `participantId: $participant, baseWeight: 2`, unchanged, closedError},
	{"excludeParticipants", `activityId: $activity, participantIds: [$participant]`, unchanged, closedError},
	{"reinstateParticipants", `activityId: $activity, participantIds: [$participant]`, unchanged, closedError},
	{"removeParticipants", `activityId: $draft, participantIds: [$draftParticipant]`, "NOT_FOUND", closedError},
	{"setEntryPrice", `activityId: $activity, price: 20, maxPerMember: 5`, unchanged, closedError},
	{"buyEntries", `activityId: $activity, idempotencyKey: $key`, unchanged, "ENTRIES_NOT_FOR_SALE"},

	{"configureJoining", `activityId: $activity, mode: OPEN_LIST`, unchanged, closedError},
	{"lockJoining", `activityId: $activity`, unchanged, closedError},
	{"joinActivity", `joinKey: $joinKey, deviceKey: $key, name: "Guest 2", ref: "E2"`, unchanged, closedError},
	{"rotateJoinKey", `activityId: $activity, idempotencyKey: $key`, unchanged, applied},
	{"setPresence", `activityId: $activity, participantIds: [$participant], present: true`, unchanged, closedError},
	// Each release replaces the entry's subscription key.
	{"releaseEntry", `activityId: $activity, participantId: $participant`, applied, closedError},

	{"setStage", `activityId: $activity, tierId: $tier, rolling: true`, unchanged, closedError},
	{"drawPrize", `tierId: $tier, count: 1, idempotencyKey: $key`, unchanged, closedError},
	{"retryDraw", `drawId: $scheduledDraw`, unchanged, unchanged},
	{"cancelDraw", `drawId: $scheduledDraw`, unchanged, unchanged},
	{"voidDraw", `drawId: $draw, reason: "Wrong tier"`, unchanged, closedError},
	{"voidLastDraw", `drawId: $draw, reason: "Wrong tier"`, unchanged, closedError},
	{"forfeitWin", `winnerId: $winner, reason: "Declined"`, unchanged, closedError},
	{"redrawWin", `winnerId: $winner, reason: "Absent", idempotencyKey: $key`, unchanged, closedError},
	{"setClaimDeadline", `activityId: $activity, claimWithinMinutes: 600`, unchanged, closedError},
	// Prizes are delivered after the event.
	{"claimPrize", `token: $claimToken, delivery: {address: "1 Elm St"}`, unchanged, applied},
	{"handOverPrize", `winnerId: $winner`, unchanged, applied},
	{"notifyWinner", `winnerId: $winner, channel: INBOX, idempotencyKey: $key`, unchanged, applied},

	{"createDrawSeries", `name: "Monthly", period: MONTH, tiers: [{name: "First", prizeId: 1, quantity: 1}], idempotencyKey: $key`, unchanged, noActivity},
	{"updateDrawSeries", `seriesId: $series, minDays: 20`, unchanged, noActivity},
	{"pauseDrawSeries", `seriesId: $series`, unchanged, noActivity},
	{"resumeDrawSeries", `seriesId: $series`, unchanged, noActivity},
	{"endDrawSeries", `seriesId: $series`, unchanged, noActivity},

	{"deleteActivity", `activityId: $draft`, "NOT_FOUND", applied},
	{"deletePerson", `personId: $person`, "NOT_FOUND", noActivity},
	{"cancelCampaign", `campaignId: $campaign`, unchanged, noActivity},
	{"updateBranding", `name: "Coffee Club", color: "#0b7285"`, unchanged, noActivity},
	{"updateNotificationSettings", `reminderHours: 3`, unchanged, noActivity},
	{"updateMessageTemplate", `templateId: $template, subject: "Hello", body: "Hello"`, unchanged, noActivity},
	{"resetMessageTemplate", `templateId: $template`, unchanged, noActivity},
	{"markInboxRead", ``, unchanged, noActivity},
	{"createWebhook", `url: $receiver, events: [PRIZE_WON], idempotencyKey: $key`, unchanged, noActivity},
	{"updateWebhook", `webhookId: $webhook, description: "Shop"`, unchanged, noActivity},
	{"rotateWebhookSecret", `webhookId: $webhook, idempotencyKey: $key`, unchanged, noActivity},
	{"pingWebhook", `webhookId: $webhook`, applied, noActivity},
	{"redeliverWebhook", `deliveryId: $delivery`, applied, noActivity},
	{"deleteWebhook", `webhookId: $webhook`, "NOT_FOUND", noActivity},
	{"replayDeadLetter", `deadLetterId: 1`, unchanged, noActivity},
	{"replayDeadLetters", `deadLetterIds: [1]`, unchanged, noActivity},
	{"discardDeadLetter", `deadLetterId: 1`, "NOT_FOUND", noActivity},
	{"erasePersonalData", `memberId: "bo"`, "NOT_FOUND", noActivity},
}

// memberMutations are sent by the member "ann", and all others by an admin.
var memberMutations = []string{
	"signIn", "retroactiveSignIn", "buyFreeze", "bookRestDays", "cancelRestDays", "setTimeZone", "updateProfile",
	"claimTaskReward", "buyEntries", "spin", "markInboxRead",
}

// savedFields maps a mutation to the payload field whose id later cases use, as a variable of the same name.
var savedFields = map[string]string{
	"createShopItem": "item", "redeem": "order",
	"createApiKey": "apiKey", "grantPoints": "entry", "spendPoints": "entry", "createTask": "task", "createCampaign": "campaign", "createPrize": "prize",
	"createPerson": "person", "createWheel": "wheel", "createWebhook": "webhook", "pingWebhook": "delivery", "createDrawSeries": "series",
	"createMultiplier": "multiplier", "giveCohortGift": "cohortGift",
}

func TestEveryMutationHasACase(t *testing.T) {
	t.Parallel()
	listedNames := map[string]bool{}
	for _, test := range mutationCases {
		listedNames[test.name] = true
	}
	for _, field := range graph.GetSchema().Mutation.Fields {
		assert.True(t, listedNames[field.Name], "add %s to mutationCases", field.Name)
	}
}

func TestMutationsWhenRepeatedAndAfterClosing(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	closedVariables := s.createActivity()
	s.closeActivity(closedVariables)
	for _, test := range mutationCases {
		var openVariables variables
		if test.onClosed != noActivity {
			outcome, details := s.observeOutcome(s.buildRequest(test, closedVariables))
			assert.Equal(t, test.onClosed, outcome, "%s after closing: %s", test.name, details)
			openVariables = s.createActivity()
		}
		send := s.buildRequest(test, openVariables)
		reply := send()
		if assert.Empty(t, reply.Code(), "%s: %s", test.name, reply.Raw) {
			s.saveField(test.name, reply)
			outcome, details := s.observeOutcome(send)
			assert.Equal(t, test.onRepeat, outcome, "%s repeated: %s", test.name, details)
		}
	}
}

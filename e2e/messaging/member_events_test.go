package messaging_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

// waitForTimers waits until the timers reflect every write and none is due, and all events are delivered.
func (s *site) waitForTimers() {
	s.t.Helper()
	s.WaitForJournal()
	fixture.WaitUntil(s.t, "the due timers", func() bool {
		return s.queryInt(`SELECT count(*) FROM member_timer_scan WHERE after_member IS NULL`) == 1 &&
			s.queryInt(`SELECT count(*) FROM member_timer, site WHERE due_at <= clock_stopped_at`) == 0
	})
	s.WaitUntilIdle()
}

func (s *site) advanceClock(instant string) {
	s.t.Helper()
	s.SetClock(instant)
	s.waitForTimers()
}

// requireEvents requires that e has received exactly expected, in any order. Each is a type and the
// JSON of path in its data.
func (e *endpoint) requireEvents(path string, expected ...string) {
	e.site.t.Helper()
	e.WaitForItems(e.site.t, len(expected))
	var actual []string
	for _, request := range e.ListItems() {
		actual = append(actual, request.body.Get("type").String()+" "+strings.ReplaceAll(request.body.Get("data|"+path).Raw, `"`, ""))
	}
	require.ElementsMatch(e.site.t, expected, actual)
}

func TestStreakEventsAreSentOnceInTheMembersZone(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	s.StartInstance()
	s.SetClock("2030-02-01T10:00:00Z")
	s.signIn("ended long ago")
	s.SetClock("2030-03-01T10:00:00Z")
	s.enrollMember("shanghai", "Asia/Shanghai", vars{})
	e := s.startEndpoint("STREAK_AT_RISK", "STREAK_ENDED")
	for _, id := range []string{"saved", "frozen", "erased", "suspended"} {
		s.signIn(id)
	}
	s.admin.MustMutate("grantFreezes", "", `memberId: "frozen", count: 1, idempotencyKey: "k"`)
	s.admin.MustMutate("erasePersonalData", "", `memberId: "erased"`)
	s.admin.MustMutate("suspendMember", "", `memberId: "suspended", reason: "A bot"`)
	s.advanceClock("2030-03-02T12:59:59Z")
	require.Empty(t, e.ListItems())

	s.advanceClock("2030-03-02T13:00:00Z")
	s.admin.MustMutate("updateProfile", "", `memberId: "shanghai", displayName: "Li"`)
	s.advanceClock("2030-03-02T21:00:00Z")
	s.signIn("saved")
	s.signIn("shanghai") // This stores the ending that has been sent.
	s.advanceClock("2030-03-03T00:00:00Z")
	s.admin.MustMutate("reinstateMember", "", `memberId: "suspended", reason: "Not a bot"`)
	s.waitForTimers()

	e.requireEvents("@values",
		"streak.at_risk [shanghai,2030-03-02,1,2030-03-02T16:00:00Z]",
		"streak.ended [shanghai,2030-03-02,1,2030-03-02T16:00:00Z]",
		"streak.at_risk [saved,2030-03-02,1,2030-03-03T00:00:00Z]")
}

func TestStreakEndingsSurviveWorkerDowntime(t *testing.T) {
	t.Parallel()
	s := startSite(t, "--role=api")
	s.SetClock("2030-03-01T10:00:00Z")
	e := s.startEndpoint("STREAK_AT_RISK", "STREAK_ENDED")
	for _, id := range []string{"absent", "returned", "mended"} {
		s.signIn(id)
	}
	s.SetClock("2030-03-03T10:00:00Z")
	s.signIn("returned")
	s.admin.MustMutate("signIn", "", `memberId: "mended", occurredAt: "2030-03-02T10:00:00Z"`)
	s.SetClock("2030-03-06T10:00:00Z")
	laterEndpoint := s.startEndpoint("STREAK_ENDED")

	worker := s.StartInstance("--role=worker")
	s.waitForTimers()
	worker.Stop()
	s.signIn("absent")
	s.StartInstance("--role=worker")
	s.waitForTimers()

	e.requireEvents("[memberId,date,streak]",
		"streak.ended [absent,2030-03-02,1]", "streak.ended [returned,2030-03-02,1]", "streak.ended [returned,2030-03-04,1]",
		"streak.ended [mended,2030-03-03,2]")
	require.Empty(t, laterEndpoint.ListItems())
}

func TestStreakEventsFollowAChangeOfTheRules(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	s.SetClock("2030-03-01T10:00:00Z") // A Friday.
	s.admin.MustMutate("updateRules", "", `restWeekdays: [SATURDAY, SUNDAY]`)
	e := s.startEndpoint("STREAK_ENDED")
	s.signIn("ada")
	s.waitForTimers()

	s.admin.MustMutate("updateRules", "", `restWeekdays: []`)
	s.SetClock("2030-03-03T00:00:00Z")

	e.requireEvents("date", "streak.ended 2030-03-02")
}

func TestPointEventsCoverEveryEntryAndExpiry(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	grantPoints := func(memberID, expiresOn string) {
		s.admin.MustMutatef("grantPoints", "", `memberId: %q, amount: 100, reason: "Order", expiresOn: %q, idempotencyKey: "%[1]s %[2]s"`, memberID, expiresOn)
	}
	s.SetClock("2030-02-01T10:00:00Z")
	grantPoints("expired long ago", "2030-02-02")
	s.SetClock("2030-03-01T10:00:00Z")
	s.updateSettings(vars{"expiryNoticeDays": 2})
	changes, notices := s.startEndpoint("POINTS_CHANGED"), s.startEndpoint("POINTS_EXPIRING")
	grantPoints("ada", "2030-03-10")
	grantPoints("ada", "2030-03-10") // A retry.
	s.advanceClock("2030-03-08T23:59:59Z")
	require.Empty(t, notices.ListItems())

	s.advanceClock("2030-03-09T00:00:00Z")
	s.admin.MustMutate("spendPoints", "", `memberId: "ada", amount: 30, reason: "Mug", idempotencyKey: "spend"`)
	s.signIn("ada")
	s.advanceClock("2030-03-11T00:00:00Z")
	grantPoints("bo", "2030-03-11")
	s.waitForTimers()

	notices.requireEvents("@values",
		"points.expiring [ada,100,2030-03-10,2030-03-11T00:00:00Z]", "points.expiring [bo,100,2030-03-11,2030-03-12T00:00:00Z]")
	changes.requireEvents("[memberId,sequence,kind,amount,balance,note]",
		"points.changed [ada,1,GRANT,100,100,Order]", "points.changed [ada,2,SPEND,-30,70,Mug]", "points.changed [ada,3,SIGN_IN,10,80,]",
		"points.changed [ada,4,EXPIRY,-70,10,]", "points.changed [bo,1,GRANT,100,100,Order]")
}

func TestPointEventsCoverPendingPointsAndReversals(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	s.SetClock("2030-03-01T10:00:00Z")
	e := s.startEndpoint("POINTS_CHANGED")
	granted := s.admin.MustMutate("grantPoints", "entry { id }", `memberId: "ada", amount: 100, reason: "Order", availableOn: "2030-03-05", idempotencyKey: "grant"`)
	s.admin.MustMutatef("reversePoints", "", `entryId: %q, amount: 40, reason: "Return", idempotencyKey: "return"`, granted.Get("entry.id"))

	s.advanceClock("2030-03-05T00:00:00Z")

	s.admin.MustMutate("spendPoints", "", `memberId: "ada", amount: 50, reason: "Mug", idempotencyKey: "spend"`)
	s.admin.MustMutatef("reversePoints", "", `entryId: %q, reason: "Return", idempotencyKey: "second return"`, granted.Get("entry.id"))

	e.requireEvents("{kind,amount,balance,pendingAmount,availableOn,originalEntryId,reversedAmount,shortfall}",
		"points.changed {kind:PENDING_GRANT,amount:0,balance:0,pendingAmount:100,availableOn:2030-03-05}",
		"points.changed {kind:REVERSAL,amount:0,balance:0,pendingAmount:-40,availableOn:2030-03-05,originalEntryId:1-1,reversedAmount:40}",
		"points.changed {kind:PENDING_RELEASE,amount:60,balance:60,pendingAmount:-60,availableOn:2030-03-05}",
		"points.changed {kind:SPEND,amount:-50,balance:10}",
		"points.changed {kind:REVERSAL,amount:-10,balance:0,originalEntryId:1-1,reversedAmount:60,shortfall:50}")
}

func TestPointEventsFollowTheZoneOfAMemberWhoNeverSignedIn(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	s.SetClock("2030-03-01T10:00:00Z")
	e := s.startEndpoint("POINTS_CHANGED")
	s.admin.MustMutate("grantPoints", "", `memberId: "ada", amount: 100, reason: "Order", availableOn: "2030-03-05", idempotencyKey: "grant"`)
	s.waitForTimers()

	s.NewMemberClient("ada").MustMutate("setTimeZone", "", `timeZone: "Asia/Shanghai"`)
	s.advanceClock("2030-03-04T16:00:00Z")

	e.requireEvents("kind", "points.changed PENDING_GRANT", "points.changed PENDING_RELEASE")
}

func TestTaskCompletedIsSentWhenTheTargetIsReached(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	s.SetClock("2030-03-01T10:00:00Z")
	e := s.startEndpoint("TASK_COMPLETED")
	taskID := s.admin.MustMutate("createTask", "task { id }", `title: "Read", kind: DAILY, target: 2, points: 15, payout: ON_CLAIM`).Get("task.id").String()
	for _, key := range []string{"a", "b", "b", "c"} {
		s.admin.MustMutatef("reportTaskProgress", "", `taskId: %q, memberId: "ada", idempotencyKey: %q`, taskID, key)
	}
	s.admin.MustMutatef("claimTaskReward", "", `taskId: %q, memberId: "ada"`, taskID)
	s.WaitUntilIdle()

	e.requireEvents("[memberId,date,taskId,points]", "task.completed [ada,2030-03-01,"+taskID+",15]")
}

func TestEveryStepIsSentAndOnlyTheLastAsAGift(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	s.SetClock("2030-03-01T10:00:00Z")
	e := s.startEndpoint("CAMPAIGN_STEP_REACHED", "GIFT_GRANTED")
	s.admin.MustMutate("createCampaign", "", `title: "March", startsOn: "2030-03-01", endsOn: "2030-03-07", condition: IN_TOTAL,
		steps: [{days: 1, gift: {points: 1}}, {days: 2, gift: {points: 2}}]`)
	s.signIn("ada")
	s.SetClock("2030-03-02T10:00:00Z")
	s.signIn("ada")
	s.WaitUntilIdle()

	e.requireEvents("[memberId,date,campaignId,days]",
		"campaign.step_reached [ada,2030-03-01,1,1]", "campaign.step_reached [ada,2030-03-02,1,2]", "gift.granted [ada,2030-03-02,1]")
}

func TestUnsubscribedEventsCostNoWrite(t *testing.T) {
	t.Parallel()
	s := startSite(t, "--role=api")
	s.SetClock("2030-03-01T10:00:00Z")
	e := s.startEndpoint("SIGNED_IN")
	s.signIn("ada")
	const journalSizeQuery = `SELECT sum(length(events)) FROM journal`
	journalSize := s.queryInt(journalSizeQuery)
	s.admin.MustMutate("spendPoints", "", `memberId: "ada", amount: 3, reason: "Mug", idempotencyKey: "spend"`)
	const bytesPerEvent = 29
	require.Equal(t, journalSize+bytesPerEvent, s.queryInt(journalSizeQuery), "a spend emits only the event that reports count")

	s.SetClock("2030-03-05T10:00:00Z")
	s.StartInstance("--role=worker")
	s.WaitUntilIdle()

	e.requireEvents("memberId", "member.signed_in ada")
	require.Zero(t, s.queryInt(`SELECT (SELECT count(*) FROM member_timer) + (SELECT count(*) FROM member_timer_scan)`))
}

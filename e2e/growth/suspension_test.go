package growth_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
	"luckyday/internal/testutil/pgtest"
)

const suspensionInput = `memberId: "ada", reason: "Sample"`

func TestSuspendedMemberEarnsNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t).setClock("2030-01-10")
	s.updateRules(`freezePrice: 5, maxFreezes: 5`)
	createTask := func(input string) string {
		return s.admin.MustMutate("createTask", "task { id }", `title: "Read", kind: DAILY, points: 5, payout: ON_CLAIM, `+input).Get("task.id").String()
	}
	openTaskID, completedTaskID := createTask("target: 2"), createTask("target: 1")
	s.admin.MustMutatef("reportTaskProgress", "", `memberId: "ada", taskId: %q, idempotencyKey: "k"`, completedTaskID)
	earlierGrant := formatPointsInput("ada", 100)
	grantID, spendID := s.admin.MustMutate("grantPoints", "entry { id }", earlierGrant).Get("entry.id").String(), s.spendPoints("ada", 30)
	s.grantPoints("bo", 1, "")
	s.updateRules(`signInPoints: 0`)
	s.waitForScores(`[[100,1],[100,1],[100,1]]`)

	support := s.NewAPIKeyClient("SUPPORT")
	require.Equal(t, "FORBIDDEN", s.NewAPIKeyClient("POINTS").Mutate("suspendMember", "", suspensionInput).Code())
	require.Equal(t, "FORBIDDEN", s.NewMemberClient("ada").Mutate("reinstateMember", "", suspensionInput).Code())
	s.requireFieldError("NOT_FOUND", "memberId", "suspendMember", `memberId: "typo", reason: "Sample"`)
	for range 2 {
		require.True(t, support.MustMutate("suspendMember", "member { suspended }", suspensionInput).Get("member.suspended").Bool())
	}
	s.waitForScores(`[[1],[1],[1]]`)

	earningCalls := [][2]string{
		{"signIn", `memberId: "ada"`},
		{"signIn", `memberId: "ada", occurredAt: "2030-01-09T12:00:00Z"`},
		{"retroactiveSignIn", `memberId: "ada", date: "2030-01-02"`},
		{"repairDay", `memberId: "ada", date: "2030-01-03", reason: "Outage"`},
		{"grantPoints", formatPointsInput("ada", 1)},
		{"grantPoints", formatPointsInput("ada", 1) + `, availableOn: "2030-02-01"`},
		{"adjustPoints", formatPointsInput("ada", 1)},
		{"grantFreezes", `memberId: "ada", count: 1, idempotencyKey: "k"`},
		{"buyFreeze", `memberId: "ada", idempotencyKey: "k"`},
		{"reportTaskProgress", fmt.Sprintf(`memberId: "ada", taskId: %q, idempotencyKey: "k"`, openTaskID)},
		{"claimTaskReward", fmt.Sprintf(`memberId: "ada", taskId: %q`, completedTaskID)},
	}
	for _, call := range earningCalls {
		require.Equal(t, "MEMBER_SUSPENDED", s.admin.Mutate(call[0], "", call[1]).Code(), call)
	}
	require.Equal(t, "MEMBER_SUSPENDED", s.NewMemberClient("ada").MustExecute(`{ calendar { days { retroactiveRefusal } } }`).Get("calendar.days.1.retroactiveRefusal").String())
	s.admin.MustMutate("grantPoints", "", earlierGrant)
	s.admin.MustMutate("refundPoints", "", formatUndoInput(spendID, 0))
	s.admin.MustMutate("adjustPoints", "", formatPointsInput("ada", -5))
	s.requireReversal(grantID, 20, `[-20, 0, 0, 0]`)
	s.assertFields("ada", "suspended balance streak { total freezes }", `{"suspended": true, "balance": 75, "streak": {"total": 0, "freezes": 0}}`)
	require.JSONEq(t, `[["ada"], 0, 2]`, s.admin.MustExecute(`{
		suspended: members(suspendedOnly: true) { nodes { id } }
		others: members(suspendedOnly: true, search: "bo") { totalCount }
		auditLog(mutation: "suspendMember") { nodes { memberId outcome } }
	}`).Get(`[suspended.nodes.#.id,others.totalCount,auditLog.nodes.#(outcome=="OK")#|#(memberId=="ada")#|#]`).Raw)

	support.MustMutate("reinstateMember", "", suspensionInput)
	require.Equal(t, []string{"REINSTATED", "SUSPENDED"}, s.listTimelineKinds("ada"))
	s.waitForScores(`[[80,1],[80,1],[80,1]]`)
	for _, call := range earningCalls {
		s.admin.MustMutate(call[0], "", call[1])
	}
}

func TestLateSignInFromASuspensionEarnsNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t).setClock("2030-01-01")
	s.signIn("ada")
	s.SetClock("2030-01-10T12:00:00Z")
	s.admin.MustMutate("suspendMember", "", suspensionInput)
	s.SetClock("2030-01-12T06:00:00Z")
	s.admin.MustMutate("reinstateMember", "", suspensionInput)
	s.SetClock("2030-01-13T00:00:00Z")

	for _, occurredAt := range []string{"2030-01-10T12:00:00Z", "2030-01-11T12:00:00Z", "2030-01-12T05:59:59Z"} {
		s.requireFieldError("MEMBER_SUSPENDED", "occurredAt", "signIn", fmt.Sprintf(`memberId: "ada", occurredAt: %q`, occurredAt))
	}
	for _, occurredAt := range []string{"2030-01-10T11:59:59Z", "2030-01-12T06:00:00Z"} {
		s.admin.MustMutatef("signIn", "", `memberId: "ada", occurredAt: %q`, occurredAt)
	}
	s.assertFields("ada", "balance", `{"balance": 30}`)
}

func TestSuspendedMemberLeavesCampaignsAndCohortPools(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	createCampaign := func() string {
		return s.admin.MustMutate("createCampaign", "campaign { id }",
			`title: "Launch", startsOn: "2030-01-01", endsOn: "2030-01-01", gift: {points: 100}`).Get("campaign.id").String()
	}
	countQualifiers := func(campaignID string) string {
		return s.admin.MustExecute(`query($id: ID!) { campaign(id: $id) { qualifierCount qualifiers { nodes { id } } } }`, vars{"id": campaignID}).
			Get("campaign.[qualifierCount,qualifiers.nodes.#]").Raw
	}
	earlierID := createCampaign()
	s.signIn("ada", "bo")
	s.admin.MustMutate("suspendMember", "", suspensionInput)
	laterID := createCampaign()
	fixture.WaitUntil(t, "the backfill", func() bool { return countQualifiers(laterID) == "[1,1]" })
	s.WaitForJournal()

	require.Equal(t, "[1,1]", countQualifiers(earlierID))
	s.assertFields("ada", "balance", `{"balance": 110}`)
	for mutation, input := range map[string]string{
		"addParticipantsFromCohort":   `filter: {anyOf: ["2030-01-01"]}`,
		"addParticipantsFromCampaign": fmt.Sprintf("campaignId: %q", earlierID),
	} {
		require.EqualValues(t, 1, s.admin.CreateActivity(fixture.ActivityOptions{}).MustMutate(mutation, "added", input).Get("added").Int(), mutation)
	}

	s.admin.MustMutate("reinstateMember", "", suspensionInput)
	require.Equal(t, []string{"[2,2]", "[2,2]"}, []string{countQualifiers(earlierID), countQualifiers(laterID)})
	s.assertFields("ada", "balance", `{"balance": 210}`)
}

// createDraw returns a published activity with two guests, and a tier with more seats than participants.
func (s *site) createDraw() *fixture.Activity {
	return s.admin.CreateActivity(fixture.ActivityOptions{Seats: []int{9}}).AddGuests(2).Publish()
}

func (s *site) joinAsAda(a *fixture.Activity, mode, input string) {
	joinKey := a.MustMutate("configureJoining", "activity { joining { key } }", "mode: "+mode).Get("activity.joining.key").String()
	s.NewMemberClient("ada").MustMutatef("joinActivity", "", `joinKey: %q, deviceKey: "the secret of the device of Ada", %s`, joinKey, input)
}

func getHeadCount(a *fixture.Activity) int { return int(a.Query("headCount").Get("*").Int()) }

func TestSuspendedMemberLeavesPoolsUntilReinstated(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.grantPoints("ada", 100, "")
	linkMember := func(a *fixture.Activity) { a.AddParticipants(vars{"ref": "E0", "name": "Guest 0", "memberId": "ada"}) }
	routes := []func(*fixture.Activity){
		linkMember,
		func(a *fixture.Activity) { s.joinAsAda(a, "OPEN_LIST", `name: "Ada"`) },
		func(a *fixture.Activity) { s.joinAsAda(a, "ROSTER", `name: "Guest 0", ref: "E0"`) },
	}
	var activities []*fixture.Activity
	enterByEachRoute := func() {
		for _, enter := range routes {
			activities = append(activities, s.createDraw())
			enter(activities[len(activities)-1])
		}
	}
	requireHeadCounts := func(expected ...int) {
		t.Helper()
		for i, a := range activities {
			require.Equal(t, expected[i], getHeadCount(a), "activity %d", i)
		}
		s.RequireHealthy()
	}
	enterByEachRoute()
	raffle := s.createDraw()
	raffle.MustMutate("setEntryPrice", "", "price: 10, maxPerMember: 5")
	raffle.MustMutate("buyEntries", "", `memberId: "ada", count: 3, idempotencyKey: "before"`)
	require.EqualValues(t, 3, raffle.Draw(0, "count: 1").Get("poolSize").Int())
	undrawnRaffle := s.createDraw()
	undrawnRaffle.MustMutate("setEntryPrice", "", "price: 10, maxPerMember: 5")
	undrawnRaffle.MustMutate("buyEntries", "", `memberId: "ada", count: 2, idempotencyKey: "undrawn"`)

	s.admin.MustMutate("suspendMember", "", suspensionInput)
	enterByEachRoute()
	activities = append(activities, activities[0].WithPayload(activities[0].MustMutate("copyActivity", fixture.ActivitySelection, "withParticipants: true")))
	requireHeadCounts(1, 2, 0, 1, 2, 0, 1) // On a roster, only those who joined take part.

	require.Equal(t, "MEMBER_SUSPENDED", s.NewMemberClient("ada").Mutatef("buyEntries", "", `activityId: %q, idempotencyKey: "during"`, undrawnRaffle.ID).Code())
	require.NotContains(t, raffle.Draw(0, "count: 1").Get("winners.#.name").Raw, "Member")
	require.ElementsMatch(t, []string{"Guest 0", "Guest 1"}, fixture.GetStrings(undrawnRaffle.Draw(0, "count: 2"), "winners.#.name"))
	require.JSONEq(t, `[{"status": "EXCLUDED", "suspended": true}]`, undrawnRaffle.Query(`participants(search: "Member") { nodes { status suspended } }`).Get("*.nodes").Raw)
	undrawnRaffle.MustMutate("closeActivity", "", "")
	s.assertFields("ada", "balance", `{"balance": 70}`)

	s.admin.MustMutate("reinstateMember", "", suspensionInput)
	requireHeadCounts(2, 3, 1, 2, 3, 1, 2)
	require.Equal(t, 2, getHeadCount(undrawnRaffle), "a closed activity is final")
	require.Contains(t, activities[1].Draw(0, "count: 3").Get("winners.#.name").Raw, "Ada")
}

func TestErasureEndsTheSuspensionOfAHeldRosterEntry(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	a := s.createDraw()
	s.joinAsAda(a, "ROSTER", `name: "Guest 0", ref: "E0"`)
	s.admin.MustMutate("suspendMember", "", suspensionInput)
	require.Zero(t, getHeadCount(a))

	s.admin.MustMutate("erasePersonalData", "", `memberId: "ada"`)

	s.RequireHealthy()
	require.Equal(t, 1, getHeadCount(a))
}

func TestSuspensionFindsConcurrentEntry(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.grantPoints("ada", 1, "")
	a := s.createDraw()
	link := s.LockRows(`UPDATE participant SET member_number = 1 WHERE ref = 'E0'`)
	codes := make(chan string)
	go func() { codes <- s.admin.Mutate("suspendMember", "", suspensionInput).Code() }()
	link.WaitForBlockedSession()
	link.Commit()

	require.Empty(t, <-codes)
	require.Equal(t, 1, getHeadCount(a))

	s.Stop()
	corruptURL := pgtest.CloneDatabase(t, s.DatabaseURL)
	_, err := fixture.OpenDB(t, corruptURL).Exec(t.Context(), `UPDATE member SET suspended = false`)
	require.NoError(t, err)
	report, err := s.RunCommand("doctor", "--database-url="+corruptURL)
	require.Error(t, err)
	require.Contains(t, report, "participant 1: is marked suspended = true")
}

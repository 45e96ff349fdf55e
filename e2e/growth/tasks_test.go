package growth_test

import (
	"crypto/rand"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

func (s *site) createTask(extraInput string) string {
	s.t.Helper()
	return s.admin.MustMutate("createTask", "task { id }", `title: "Read an article", points: 25, `+extraInput).Get("task.id").String()
}

func formatClaimInput(taskID string) string {
	return fmt.Sprintf(`memberId: "ada", taskId: %q`, taskID)
}

// formatReportInput returns a reportTaskProgress input for the member ada, with a random idempotency key.
func formatReportInput(taskID string) string {
	return formatClaimInput(taskID) + fmt.Sprintf(`, idempotencyKey: %q`, rand.Text())
}

func (s *site) assertTaskProgress(expected string) {
	s.t.Helper()
	require.JSONEq(s.t, expected, s.NewMemberClient("ada").MustExecute(`{ me { tasks { count status } } }`).Get("me.tasks.#.[count,status]").Raw)
}

func TestDailyTaskResetsInMemberTimeZone(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	daily, oneOff := s.createTask("kind: DAILY, target: 2"), s.createTask("kind: ONE_OFF, target: 2")
	s.admin.MustMutate("setTimeZone", "", `memberId: "ada", timeZone: "Asia/Tokyo"`)
	retriedInput := formatReportInput(daily)
	s.admin.MustMutate("reportTaskProgress", "", retriedInput)
	s.admin.MustMutate("reportTaskProgress", "", retriedInput)
	s.admin.MustMutate("reportTaskProgress", "", formatReportInput(oneOff))
	s.assertTaskProgress(`[[1, "OPEN"], [1, "OPEN"]]`)

	payload := s.admin.MustMutate("reportTaskProgress", "entry { kind date note } member { balance }", formatReportInput(daily)+", count: 5")
	require.JSONEq(t, `["DAILY_TASK", "2030-01-01", "Read an article", 25]`, payload.Get("[entry.kind,entry.date,entry.note,member.balance]").Raw)
	s.setClock("2030-01-01T14:59")
	s.admin.MustMutate("reportTaskProgress", "", formatReportInput(daily))
	s.assertTaskProgress(`[[2, "REWARDED"], [1, "OPEN"]]`)

	s.setClock("2030-01-01T15:00")
	s.admin.MustMutate("reportTaskProgress", "", retriedInput)
	s.assertTaskProgress(`[[0, "OPEN"], [1, "OPEN"]]`)
	for _, taskID := range []string{daily, daily, oneOff} {
		s.admin.MustMutate("reportTaskProgress", "", formatReportInput(taskID))
	}
	s.setClock("2030-01-05")
	s.admin.MustMutate("reportTaskProgress", "", formatReportInput(oneOff))
	s.assertTaskProgress(`[[0, "OPEN"], [2, "REWARDED"]]`)
	require.Equal(t, []string{"ONE_OFF_TASK 25", "DAILY_TASK 25", "DAILY_TASK 25"}, s.listLedgerEntries("ada", ""))
}

func TestTimeZoneChangeDoesNotResetDailyTask(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	daily := s.createTask("kind: DAILY")
	reportFromZones := func(zones ...string) {
		for _, zone := range zones {
			s.admin.MustMutatef("setTimeZone", "", `memberId: "ada", timeZone: %q`, zone)
			s.admin.MustMutate("reportTaskProgress", "", formatReportInput(daily))
		}
	}
	// The time zone change limit does not apply to a member with no marked day.
	s.setClock("2030-01-10T03:00")
	reportFromZones("Asia/Tokyo", "America/Los_Angeles", "Asia/Tokyo", "America/Los_Angeles")
	s.setClock("2030-01-10T12:00")
	reportFromZones("America/Los_Angeles", "UTC")
	require.Equal(t, []string{"DAILY_TASK 25"}, s.listLedgerEntries("ada", ""))
}

func TestMemberCanReportOnlySelfReportedTasks(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	backendReported, selfReported := s.createTask("kind: ONE_OFF"), s.createTask("kind: ONE_OFF, selfReported: true")
	require.Equal(t, "FORBIDDEN", s.NewMemberClient("ada").Mutate("reportTaskProgress", "", formatReportInput(backendReported)).Code())
	require.Equal(t, "FORBIDDEN", s.NewMemberClient("ben").Mutate("reportTaskProgress", "", formatReportInput(selfReported)).Code())
	require.Equal(t, "FORBIDDEN", s.NewMemberClient("ada").Mutate("createTask", "", `title: "Mine", kind: DAILY, points: 9`).Code())
	s.assertTaskProgress(`[[0, "OPEN"], [0, "OPEN"]]`)

	for _, id := range []string{"ada", "ben"} {
		sameKeyInput := fmt.Sprintf(`taskId: %q, idempotencyKey: "1"`, selfReported)
		require.Equal(t, "25", s.NewMemberClient(id).Mutate("reportTaskProgress", "entry { amount }", sameKeyInput).Payload().Get("entry.amount").Raw)
	}
	require.Empty(t, s.NewAPIKeyClient("POINTS").Mutate("reportTaskProgress", "progress { task { title } }", formatReportInput(backendReported)).Code())
	s.assertTaskProgress(`[[1, "REWARDED"], [1, "REWARDED"]]`)
}

func TestConcurrentReportsAndClaimsPayOnce(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	automatic, onClaim := s.createTask("kind: DAILY, target: 5"), s.createTask("kind: ONE_OFF, target: 2, payout: ON_CLAIM")
	codes, _ := s.mutateConcurrently(12, "reportTaskProgress", "", func(int) string { return formatReportInput(automatic) })
	require.Equal(t, map[string]int{"": 12}, codes)
	codes, _ = s.mutateConcurrently(12, "reportTaskProgress", "", repeatInput(formatReportInput(onClaim)))
	require.Equal(t, map[string]int{"": 12}, codes)
	require.Equal(t, "TASK_NOT_COMPLETED", s.NewMemberClient("ada").Mutate("claimTaskReward", "", formatClaimInput(onClaim)).Code())

	s.admin.MustMutate("reportTaskProgress", "", formatReportInput(onClaim))
	s.assertTaskProgress(`[[5, "REWARDED"], [2, "CLAIMABLE"]]`)
	codes, _ = s.mutateConcurrently(12, "claimTaskReward", "", repeatInput(formatClaimInput(onClaim)))
	require.Equal(t, map[string]int{"": 1, "TASK_ALREADY_REWARDED": 11}, codes)
	require.Equal(t, []string{"ONE_OFF_TASK 25", "DAILY_TASK 25"}, s.listLedgerEntries("ada", ""))
}

func TestTaskIsAvailableBetweenItsDatesUnlessArchived(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	id := s.createTask(`kind: ONE_OFF, target: 3, startsOn: "2030-01-02", endsOn: "2030-01-03"`)
	updateTask := func(fields string) { s.admin.MustMutatef("updateTask", "", "taskId: %q, %s", id, fields) }
	assertUnavailable := func() {
		s.assertTaskProgress(`[]`)
		require.Equal(t, "TASK_NOT_AVAILABLE", s.admin.Mutate("reportTaskProgress", "", formatReportInput(id)).Code())
	}
	assertUnavailable()
	s.setClock("2030-01-03")
	s.admin.MustMutate("reportTaskProgress", "", formatReportInput(id)+", count: 2")
	s.setClock("2030-01-04")
	assertUnavailable()

	updateTask("endsOn: null, target: 1")
	s.assertTaskProgress(`[[1, "CLAIMABLE"]]`)
	s.admin.MustMutate("claimTaskReward", "", formatClaimInput(id))
	updateTask("archived: true")
	assertUnavailable()
	updateTask("archived: false, target: 3")
	s.admin.MustMutate("reportTaskProgress", "", formatReportInput(id))
	require.Equal(t, []string{"ONE_OFF_TASK 25"}, s.listLedgerEntries("ada", ""))
	require.JSONEq(t, `{"totalCount": 1, "nodes": [{"startsOn": "2030-01-02", "endsOn": null}]}`,
		s.admin.MustExecute(`{ tasks { totalCount nodes { startsOn endsOn } } }`).Get("tasks").Raw)
}

func TestEarnedRewardIsClaimableAfterTaskEnds(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	id := s.createTask(`kind: ONE_OFF, payout: ON_CLAIM, endsOn: "2030-01-01"`)
	s.admin.MustMutate("reportTaskProgress", "", formatReportInput(id))
	s.setClock("2030-01-09").assertTaskProgress(`[[1, "CLAIMABLE"]]`)
	s.admin.MustMutate("claimTaskReward", "", formatClaimInput(id))
	s.assertTaskProgress(`[]`)
	require.Equal(t, "TASK_ALREADY_REWARDED", s.admin.Mutate("claimTaskReward", "", formatClaimInput(id)).Code())
	require.Equal(t, []string{"ONE_OFF_TASK 25"}, s.listLedgerEntries("ada", ""))
}

func TestInvalidTaskInputReportsField(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.requireFieldError("INVALID_INPUT", "title", "createTask", `title: " ", kind: DAILY, points: 1`)
	s.requireFieldError("INVALID_INPUT", "points", "createTask", `title: "Read", kind: DAILY, points: 0`)
	s.requireFieldError("INVALID_INPUT", "target", "createTask", `title: "Read", kind: DAILY, points: 1, target: 0`)
	s.requireFieldError("INVALID_INPUT", "endsOn", "createTask", `title: "Read", kind: DAILY, points: 1, startsOn: "2030-02-02", endsOn: "2030-02-01"`)
	s.requireFieldError("NOT_FOUND", "taskId", "updateTask", `taskId: "404", points: 1`)
	s.requireFieldError("NOT_FOUND", "taskId", "reportTaskProgress", formatReportInput("404"))
	s.requireFieldError("INVALID_INPUT", "count", "reportTaskProgress", formatReportInput(s.createTask("kind: DAILY"))+", count: 0")
}

package growth_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

func (s *site) setTimeZone(memberID, zone string) {
	s.t.Helper()
	s.admin.MustMutatef("setTimeZone", "", `memberId: %q, timeZone: %q`, memberID, zone)
}

// listTimelineKinds returns the kinds of memberID's timeline entries, newest first.
func (s *site) listTimelineKinds(memberID string) []string {
	s.t.Helper()
	return fixture.GetStrings(s.admin.MustExecute(fmt.Sprintf(`{ member(id: %q) { timeline { nodes { kind } } } }`, memberID)), "member.timeline.nodes.#.kind")
}

func TestWestwardMoveRevertsStoredEndOfDay(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.signIn("ended", "frozen")
	s.admin.MustMutate("grantFreezes", "", `memberId: "frozen", count: 1, idempotencyKey: "k"`)
	// January 2 has ended in UTC, but not in Los Angeles.
	s.setClock("2030-01-03T01:00")
	for _, memberID := range []string{"ended", "frozen"} {
		// Any write stores the evaluation of January 2.
		s.admin.MustMutate("grantPoints", "", formatPointsInput(memberID, 1))
		s.admin.MustMutatef("signIn", "", `memberId: %q, timeZone: "America/Los_Angeles"`, memberID)
	}

	s.assertFields("ended", "today streak { current }", `{"today": "2030-01-02", "streak": {"current": 2}}`)
	s.assertFields("frozen", "streak { current freezes }", `{"streak": {"current": 2, "freezes": 1}}`)
	require.Equal(t, []string{"SIGNED_IN", "ZONE_CHANGED", "SIGNED_IN"}, s.listTimelineKinds("ended"))
	require.Equal(t, []string{"SIGNED_IN", "ZONE_CHANGED", "FREEZES_GAINED", "SIGNED_IN"}, s.listTimelineKinds("frozen"))
	s.RequireHealthy()
}

func TestNewMemberCollectsDailyTaskOnceAcrossZoneChange(t *testing.T) {
	t.Parallel()
	s := newSite(t).setClock("2030-01-01T22:30")
	taskID := s.admin.MustMutate("createTask", "task { id }", `title: "Read", kind: DAILY, points: 5`).Get("task.id")
	reportTask := func(key string) {
		s.admin.MustMutatef("reportTaskProgress", "", `taskId: %q, memberId: "ada", idempotencyKey: %q`, taskID, key)
	}

	reportTask("in the site's zone")
	s.admin.MustMutate("signIn", "", `memberId: "ada", timeZone: "Asia/Tokyo"`)
	reportTask("in Tokyo")
	s.assertFields("ada", "today balance tasks { status }", `{"today": "2030-01-02", "balance": 15, "tasks": [{"status": "REWARDED"}]}`)

	s.setClock("2030-01-02T15:00")
	reportTask("on the next day")
	s.assertFields("ada", "balance", `{"balance": 20}`)
}

func TestRepeatedFreeChangesDoNotGrowTimeline(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.signIn("ada")
	for i := range 22 {
		s.setTimeZone("ada", []string{"Europe/Paris", "Europe/Oslo"}[i%2])
		for _, mutation := range []string{"bookRestDays", "cancelRestDays"} {
			s.admin.MustMutate(mutation, "", `memberId: "ada", from: "2030-01-05", to: "2030-01-05"`)
		}
	}

	countByKind := map[string]int{}
	for _, kind := range s.listTimelineKinds("ada") {
		countByKind[kind]++
	}
	require.Equal(t, map[string]int{"SIGNED_IN": 1, "ZONE_CHANGED": 4, "REST_BOOKED": 20, "REST_CANCELLED": 20}, countByKind)
}

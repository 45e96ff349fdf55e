package task

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/calendar"
)

var today = calendar.NewDate(2030, time.March, 10)

// computeTodayProgress returns the progress in task, with a Target of 3, of a member with one stored attempt.
func computeTodayProgress(task Task, attempt Attempt) Progress {
	task.Target = 3
	return task.computeProgress(&member.Member{ID: "ada", Today: today}, []Attempt{attempt})
}

func TestComputeProgress(t *testing.T) {
	for _, test := range []struct {
		name           string
		kind           Kind
		attempt        Attempt
		expectedCount  int
		expectedStatus Status
	}{
		{name: "attempt at another task is ignored", kind: OneOff, attempt: Attempt{TaskID: 9, Day: today, Count: 3}, expectedStatus: Open},
		{name: "daily task continues on the same day", kind: Daily, attempt: Attempt{Day: today, Count: 2}, expectedCount: 2, expectedStatus: Open},
		{name: "reaching the target is claimable", kind: Daily, attempt: Attempt{Day: today, Count: 3}, expectedCount: 3, expectedStatus: Claimable},
		{name: "daily task resets on the next day", kind: Daily, attempt: Attempt{Day: today - 1, Count: 3, Rewarded: true}, expectedStatus: Open},
		{name: "unclaimed daily reward expires", kind: Daily, attempt: Attempt{Day: today - 1, Count: 3}, expectedStatus: Open},
		{name: "westward zone change does not reset a daily task", kind: Daily, attempt: Attempt{Day: today + 1, Count: 3, Rewarded: true}, expectedCount: 3, expectedStatus: Rewarded},
		{name: "one-off progress persists", kind: OneOff, attempt: Attempt{Day: today - 30, Count: 2}, expectedCount: 2, expectedStatus: Open},
		{name: "one-off task pays once", kind: OneOff, attempt: Attempt{Day: today - 30, Count: 3, Rewarded: true}, expectedCount: 3, expectedStatus: Rewarded},
		{name: "lowered target caps the count", kind: OneOff, attempt: Attempt{Day: today, Count: 5}, expectedCount: 3, expectedStatus: Claimable},
		{name: "raised target does not pay again", kind: OneOff, attempt: Attempt{Day: today, Count: 1, Rewarded: true}, expectedCount: 1, expectedStatus: Rewarded},
	} {
		t.Run(test.name, func(t *testing.T) {
			progress := computeTodayProgress(Task{Kind: test.kind}, test.attempt)
			require.Equal(t, test.expectedCount, progress.Count())
			require.Equal(t, test.expectedStatus, progress.Status())
		})
	}
}

func TestIsAvailable(t *testing.T) {
	unclaimed := Attempt{Day: today - 1, Count: 3}
	for _, test := range []struct {
		name     string
		task     Task
		attempt  Attempt
		expected bool
	}{
		{name: "no date range", task: Task{Kind: Daily}, expected: true},
		{name: "range is inclusive", task: Task{Kind: Daily, StartsOn: &today, EndsOn: &today}, expected: true},
		{name: "before startsOn", task: Task{Kind: Daily, StartsOn: new(today + 1)}},
		{name: "after endsOn", task: Task{Kind: OneOff, EndsOn: new(today - 1)}},
		{name: "unclaimed one-off reward after endsOn", task: Task{Kind: OneOff, EndsOn: new(today - 1)}, attempt: unclaimed, expected: true},
		{name: "unclaimed daily reward after endsOn", task: Task{Kind: Daily, EndsOn: new(today - 1)}, attempt: unclaimed},
		{name: "archived with an unclaimed reward", task: Task{Kind: OneOff, Archived: true}, attempt: unclaimed},
	} {
		t.Run(test.name, func(t *testing.T) {
			progress := computeTodayProgress(test.task, test.attempt)
			require.Equal(t, test.expected, progress.isAvailable())
		})
	}
}

package task

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/calendar"
)

// Status is a member's state in a task.
type Status string

// Status values.
const (
	Open      Status = "OPEN"
	Claimable Status = "CLAIMABLE"
	Rewarded  Status = "REWARDED"
)

// Attempt is a member's latest attempt at a task: one row of task_progress.
type Attempt struct {
	Member, TaskID int64
	Day            calendar.Date
	Count          int
	Rewarded       bool
	// MultiplierPercent is that of the last report that counted.
	MultiplierPercent *int
}

// Progress is one member's progress in one task on the member's current day.
type Progress struct {
	Task *Task

	member  *member.Member
	attempt Attempt
}

// ID uses the member id, because a member without a row has no number.
func (p *Progress) ID() string { return strconv.FormatInt(p.Task.ID, 10) + ":" + p.member.ID }

// Count is capped at Task.Target, even if the target was lowered after the attempt.
func (p *Progress) Count() int { return min(p.attempt.Count, p.Task.Target) }

// Status reports whether the task is incomplete, awaiting a claim or rewarded.
func (p *Progress) Status() Status {
	switch {
	case p.attempt.Rewarded:
		return Rewarded
	case p.attempt.Count >= p.Task.Target:
		return Claimable
	}
	return Open
}

// isAvailable reports whether the task accepts reports and claims. An unclaimed reward remains
// available after EndsOn.
func (p *Progress) isAvailable() bool {
	return !p.Task.Archived && (p.Task.containsDate(p.member.Today) || p.Status() == Claimable)
}

// computeProgress returns m's progress in t. A daily task resets only on a date later than the last
// attempt: if a zone change moves Today back, that attempt continues, so no date is paid twice.
func (t *Task) computeProgress(m *member.Member, attempts []Attempt) Progress {
	p := Progress{Task: t, member: m, attempt: Attempt{Member: m.Number, TaskID: t.ID, Day: m.Today}}
	if i := slices.IndexFunc(attempts, func(a Attempt) bool { return a.TaskID == t.ID }); i >= 0 {
		if t.Kind == OneOff || attempts[i].Day >= m.GetFirstDateOfToday() {
			p.attempt = attempts[i]
		}
	}
	return p
}

// ListAvailable returns m's progress in each task that is available today, oldest task first.
func (s *Store) ListAvailable(m *member.Member, attempts []Attempt) []Progress {
	tasks := s.activeTasks.GetValue(m.Settings)
	available := make([]Progress, 0, len(tasks))
	for _, task := range tasks {
		if p := task.computeProgress(m, attempts); p.isAvailable() {
			available = append(available, p)
		}
	}
	return available
}

// NeedsAttempts reports whether the result of ListAvailable for m can depend on its attempts.
func (s *Store) NeedsAttempts(m *member.Member) bool {
	return m.Number != 0 && len(s.activeTasks.GetValue(m.Settings)) > 0
}

// LoadAttempts returns the attempts of each member number.
func (s *Store) LoadAttempts(ctx context.Context, numbers []int64) (map[int64][]Attempt, error) {
	attempts, err := db.QueryRows(ctx, s.db.WithIndexScans(), scanAttempt, selectAttempts+`WHERE member = ANY ($1)`, numbers)
	if err != nil {
		return nil, fmt.Errorf("load task attempts of %d members: %w", len(numbers), err)
	}
	byMember := make(map[int64][]Attempt, len(numbers))
	for _, attempt := range attempts {
		byMember[attempt.Member] = append(byMember[attempt.Member], attempt)
	}
	return byMember, nil
}

const selectAttempts = `SELECT member, task_id, day, count, rewarded, multiplier_percent FROM task_progress `

func scanAttempt(row pgx.CollectableRow) (a Attempt, err error) {
	err = row.Scan(&a.Member, &a.TaskID, (*int32)(&a.Day), &a.Count, &a.Rewarded, &a.MultiplierPercent)
	return a, err
}

type attemptKey struct{ memberNumber, taskID int64 }

func (a *Attempt) getKey() attemptKey { return attemptKey{memberNumber: a.Member, taskID: a.TaskID} }

var attemptTable = &member.Table[attemptKey, *Attempt]{
	Load: func(ctx context.Context, q db.Querier, keys []attemptKey) (map[attemptKey]*Attempt, error) {
		numbers, taskIDs := make([]int64, len(keys)), make([]int64, len(keys))
		for i, key := range keys {
			numbers[i], taskIDs[i] = key.memberNumber, key.taskID
		}
		attempts, err := db.QueryRowsByKey(ctx, q, (*Attempt).getKey, selectAttempts+`
			JOIN unnest($1::bigint[], $2::bigint[]) AS requested (member, task_id) USING (member, task_id)`, numbers, taskIDs)
		if err != nil {
			return nil, fmt.Errorf("load %d task attempts: %w", len(keys), err)
		}
		return attempts, nil
	},
	Save: db.NewBulkInsert("task_progress", `ON CONFLICT (member, task_id) DO UPDATE
		SET day = excluded.day, count = excluded.count, rewarded = excluded.rewarded, multiplier_percent = excluded.multiplier_percent`,
		db.NewColumn("member", "bigint", func(a *Attempt) int64 { return a.Member }),
		db.NewColumn("task_id", "bigint", func(a *Attempt) int64 { return a.TaskID }),
		db.NewColumn("day", "integer", func(a *Attempt) int32 { return int32(a.Day) }),
		db.NewColumn("count", "integer", func(a *Attempt) int32 { return int32(a.Count) }),
		db.NewColumn("rewarded", "boolean", func(a *Attempt) bool { return a.Rewarded }),
		db.NewColumn("multiplier_percent", "smallint", func(a *Attempt) *int { return a.MultiplierPercent }),
	).Queue,
}

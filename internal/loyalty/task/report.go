package task

import (
	"context"
	"fmt"
	"slices"

	"github.com/uptrace/bun"

	"luckyday/db"
	"luckyday/internal/loyalty/gift"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/points"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/idempotency"
	"luckyday/internal/platform/journal"
)

// User error codes for ReportProgress and ClaimReward.
const (
	NotAvailable    apperror.Code = "TASK_NOT_AVAILABLE"
	NotCompleted    apperror.Code = "TASK_NOT_COMPLETED"
	AlreadyRewarded apperror.Code = "TASK_ALREADY_REWARDED"
)

// Report states that a member performed a task's action Count times.
type Report struct {
	TaskID         int64
	MemberID       string
	Count          int
	IdempotencyKey string
	// Trusted is set if the report comes from the host's backend and not from the member.
	Trusted bool
}

// Result is the state after a report or a claim. Entry is nil unless points were paid.
type Result struct {
	Progress *Progress
	Entry    *points.Entry
	Member   *member.Member
}

// ReportProgress adds report.Count to the member's progress, once per idempotency key. It pays an
// Automatic reward when the target is reached.
func (s *Store) ReportProgress(ctx context.Context, report Report) (Result, error) {
	if report.Count < 1 {
		return Result{}, apperror.NewInvalidInputError("count", "NOT_POSITIVE", "count must be 1 or more.")
	}
	// Members supply keys too, so the scope includes the member to prevent collisions between them.
	key, err := idempotency.NewKey(fmt.Sprintf("task %d:%s", report.TaskID, report.MemberID), report.IdempotencyKey, report.Count)
	if err != nil {
		return Result{}, err
	}
	return s.updateProgress(ctx, report.TaskID, report.MemberID, func(m *member.LockedMember, p *Progress) (*points.Entry, error) {
		if !report.Trusted && !p.Task.SelfReported {
			return nil, apperror.New(apperror.Forbidden, "This task is not self-reported: only the host's backend may report its progress.")
		}
		return points.PostOnce(m, key, func() (*points.Entry, error) { return p.addCount(m, report.Count) })
	})
}

// ClaimReward pays the reward of a completed task.
func (s *Store) ClaimReward(ctx context.Context, taskID int64, memberID string) (Result, error) {
	return s.updateProgress(ctx, taskID, memberID, func(m *member.LockedMember, p *Progress) (*points.Entry, error) {
		if p.Status() == Rewarded {
			return nil, apperror.NewUserError(AlreadyRewarded, "TASK_ALREADY_REWARDED", "The reward for this task has been paid.")
		}
		if err := p.checkAvailable(); err != nil {
			return nil, err
		}
		if p.Status() == Open {
			return nil, apperror.NewUserError(NotCompleted, "TASK_NOT_COMPLETED", "The task is at {count} of {target}.", p.Count(), p.Task.Target)
		}
		return p.payReward(m)
	})
}

// updateProgress executes a command that calls update with the member's progress, and stores the
// attempt if update changed it.
func (s *Store) updateProgress(ctx context.Context, taskID int64, memberID string, update func(*member.LockedMember, *Progress) (*points.Entry, error)) (Result, error) {
	outcome, err := member.Command[Result]{MemberID: memberID, Decide: func(m *member.LockedMember) (Result, error) {
		p, err := s.getProgress(m, taskID)
		if err != nil {
			return Result{}, err
		}
		previousAttempt := p.attempt
		entry, err := update(m, p)
		if p.attempt != previousAttempt {
			attemptTable.Put(m, p.attempt.getKey(), &p.attempt)
		}
		return Result{Progress: p, Entry: entry, Member: m.Member}, err
	}}.Execute(ctx, s.executor)
	return outcome.Result, err
}

func (s *Store) getProgress(m *member.LockedMember, taskID int64) (*Progress, error) {
	task, err := s.getTask(m, taskID)
	if err != nil {
		return nil, err
	}
	attempt, err := attemptTable.Get(m, attemptKey{memberNumber: m.Number, taskID: taskID})
	var attempts []Attempt
	if attempt != nil {
		attempts = []Attempt{*attempt}
	}
	return new(task.computeProgress(m.Member, attempts)), err
}

// taskTable supplies the archived tasks, which the settings snapshot omits.
var taskTable = &member.Table[int64, *Task]{Load: func(ctx context.Context, q db.Querier, ids []int64) (map[int64]*Task, error) {
	var tasks []*Task
	if err := q.NewSelect().Model(&tasks).Where("id IN (?)", bun.List(ids)).Scan(ctx); err != nil {
		return nil, fmt.Errorf("load %d tasks: %w", len(ids), err)
	}
	return db.IndexRows(tasks, func(task *Task) int64 { return task.ID }), nil
}}

func (s *Store) getTask(m *member.LockedMember, id int64) (*Task, error) {
	activeTasks := s.activeTasks.GetValue(m.Settings)
	if i := slices.IndexFunc(activeTasks, func(task *Task) bool { return task.ID == id }); i >= 0 {
		return activeTasks[i], nil
	}
	task, err := taskTable.Get(m, id)
	if err == nil && task == nil {
		err = errTaskNotFound
	}
	return task, err
}

func (p *Progress) addCount(m *member.LockedMember, count int) (*points.Entry, error) {
	if err := p.checkAvailable(); err != nil || p.attempt.Rewarded {
		return nil, err
	}
	m.MarkEarning()
	wasOpen := p.Status() == Open
	if wasOpen { // Every report that counts sets it, because a lower target can complete the attempt later.
		p.attempt.MultiplierPercent = p.MultiplierPercent()
	}
	p.attempt.Count = min(p.attempt.Count+count, p.Task.Target)
	if wasOpen && p.Status() == Claimable {
		m.EmitEventIfSubscribed(journal.Event{Kind: journal.TaskCompleted, Date: m.Today, Value: p.Pays(), Subject: p.Task.ID})
	}
	if p.Task.Payout == Automatic && p.Status() == Claimable {
		return p.payReward(m)
	}
	return nil, nil
}

func (p *Progress) checkAvailable() error {
	if p.isAvailable() {
		return nil
	}
	return apperror.NewUserError(NotAvailable, "TASK_NOT_AVAILABLE",
		"The task is not on offer on the member's today, {today}.", p.member.Today).WithFieldPath("taskId")
}

func (p *Progress) payReward(m *member.LockedMember) (*points.Entry, error) {
	p.attempt.Rewarded = true
	m.EmitEvent(journal.Event{Kind: journal.TaskRewarded, Date: m.Today, Value: p.Pays(), Subject: p.Task.ID})
	payment := gift.Payment{
		Gift: p.Task.Gift, Source: gift.Source{Kind: gift.SourceTask, ID: p.Task.ID, Title: p.Task.Title}, LedgerKind: points.OneOffTask, Date: &p.member.Today,
	}
	payment.Gift.Points, payment.MultiplierPercent = p.Pays(), p.MultiplierPercent()
	if p.Task.Kind == Daily {
		payment.LedgerKind, payment.Date = points.DailyTask, &p.attempt.Day
	}
	receipt, err := gift.Pay(m, payment)
	return receipt.Entry, err
}

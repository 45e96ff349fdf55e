package resolvers

import (
	"context"

	"luckyday/graph/model"
	"luckyday/internal/access/auth"
	"luckyday/internal/loyalty/gift"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/task"
	"luckyday/internal/platform/idempotency"
	"luckyday/internal/platform/optional"
	"luckyday/internal/platform/pagination"
)

func (r queryResolver) Task(ctx context.Context, id string) (*task.Task, error) {
	return task.Get(ctx, r.DB, parseRowID(id))
}

func (r queryResolver) Tasks(ctx context.Context, first int, after *string) (*task.Page, error) {
	return r.Resolver.Tasks.List(ctx, pagination.Request{First: first, After: after})
}

func (r memberResolver) Tasks(ctx context.Context, m *member.Member) ([]task.Progress, error) {
	if !r.Resolver.Tasks.NeedsAttempts(m) {
		return r.Resolver.Tasks.ListAvailable(m, nil), nil
	}
	attempts, err := r.loaders.taskAttempts.Load(ctx, m.Number, r.Resolver.Tasks.LoadAttempts)
	return r.Resolver.Tasks.ListAvailable(m, attempts), err
}

func (r mutationResolver) CreateTask(ctx context.Context, input model.CreateTaskInput) (*model.TaskPayload, error) {
	reward, err := gift.Gift{}.ApplyInput(input.Gift, &input.Points, "points")
	if err != nil {
		return newTaskPayload(nil, err)
	}
	return newTaskPayload(r.Tasks.Create(ctx, task.Task{
		Title: input.Title, Description: input.Description, Kind: input.Kind, Target: input.Target, Gift: reward,
		Payout: input.Payout, SelfReported: input.SelfReported, StartsOn: input.StartsOn, EndsOn: input.EndsOn,
	}, idempotency.Request{Key: input.IdempotencyKey, Input: input}))
}

func (r mutationResolver) UpdateTask(ctx context.Context, input model.UpdateTaskInput) (*model.TaskPayload, error) {
	return newTaskPayload(r.Tasks.Update(ctx, parseRowID(input.TaskID), func(t *task.Task) (err error) {
		optional.Assign(&t.Title, input.Title)
		optional.Assign(&t.Description, input.Description)
		optional.Assign(&t.Target, input.Target)
		optional.Assign(&t.Payout, input.Payout)
		optional.Assign(&t.SelfReported, input.SelfReported)
		optional.Assign(&t.Archived, input.Archived)
		if input.StartsOn.IsSet() {
			t.StartsOn = input.StartsOn.Value()
		}
		if input.EndsOn.IsSet() {
			t.EndsOn = input.EndsOn.Value()
		}
		t.Gift, err = t.Gift.ApplyInput(input.Gift, input.Points, "points")
		return err
	}))
}

func newTaskPayload(t *task.Task, err error) (*model.TaskPayload, error) {
	userErrors, err := splitUserErrors(err)
	return &model.TaskPayload{Task: t, UserErrors: userErrors}, err
}

func (r mutationResolver) ReportTaskProgress(ctx context.Context, input model.ReportTaskProgressInput) (*model.TaskProgressPayload, error) {
	id, err := auth.ResolveMemberID(ctx, input.MemberID)
	if err != nil {
		return nil, err
	}
	return newTaskProgressPayload(r.Tasks.ReportProgress(ctx, task.Report{
		TaskID: parseRowID(input.TaskID), MemberID: id, Count: input.Count, IdempotencyKey: input.IdempotencyKey,
		Trusted: auth.GetCaller(ctx).HasAnyRole(auth.RolePoints),
	}))
}

func (r mutationResolver) ClaimTaskReward(ctx context.Context, input model.ClaimTaskRewardInput) (*model.TaskProgressPayload, error) {
	id, err := auth.ResolveMemberID(ctx, input.MemberID)
	if err != nil {
		return nil, err
	}
	return newTaskProgressPayload(r.Tasks.ClaimReward(ctx, parseRowID(input.TaskID), id))
}

func newTaskProgressPayload(result task.Result, err error) (*model.TaskProgressPayload, error) {
	userErrors, err := splitUserErrors(err)
	return &model.TaskProgressPayload{Progress: result.Progress, Entry: result.Entry, Member: result.Member, UserErrors: userErrors}, err
}

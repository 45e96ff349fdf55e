package resolvers

import (
	"context"

	"luckyday/graph/generated"
	"luckyday/graph/model"
	"luckyday/internal/loyalty/cohort"
	"luckyday/internal/loyalty/cohortgift"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/idempotency"
	"luckyday/internal/platform/pagination"
	"luckyday/internal/platform/spreadsheet"
)

type (
	cohortGiftResolver     struct{ *Resolver }
	cohortGiftSkipResolver struct{ *Resolver }
)

func (r *Resolver) CohortGift() generated.CohortGiftResolver { return cohortGiftResolver{r} }
func (r *Resolver) CohortGiftSkip() generated.CohortGiftSkipResolver {
	return cohortGiftSkipResolver{r}
}

func (r cohortResolver) MembersExport(ctx context.Context, c *cohort.Cohort, format spreadsheet.Format) (*spreadsheet.File, error) {
	return c.BuildExport(ctx, r.MemberStore, format)
}

func (r queryResolver) CohortGift(ctx context.Context, id string) (*cohortgift.Job, error) {
	return r.CohortGiftStore.Get(ctx, parseRowID(id))
}

func (r queryResolver) CohortGifts(ctx context.Context, first int, after *string) (*cohortgift.Page, error) {
	return r.CohortGiftStore.List(ctx, pagination.Request{First: first, After: after})
}

func (r mutationResolver) GiveCohortGift(ctx context.Context, input model.GiveCohortGiftInput) (*model.CohortGiftPayload, error) {
	return newCohortGiftPayload(r.CohortGiftStore.Start(ctx, *input.Filter, input.Title, *input.Gift, idempotency.Request{Key: &input.IdempotencyKey, Input: input}))
}

func (r mutationResolver) CancelCohortGift(ctx context.Context, input model.CancelCohortGiftInput) (*model.CohortGiftPayload, error) {
	return newCohortGiftPayload(r.CohortGiftStore.Cancel(ctx, parseRowID(input.CohortGiftID)))
}

func newCohortGiftPayload(job *cohortgift.Job, err error) (*model.CohortGiftPayload, error) {
	userErrors, err := splitUserErrors(err)
	return &model.CohortGiftPayload{CohortGift: job, UserErrors: userErrors}, err
}

func (r cohortGiftResolver) Skips(ctx context.Context, job *cohortgift.Job, first int, after *string) (*cohortgift.SkipPage, error) {
	return r.CohortGiftStore.ListSkips(ctx, job, pagination.Request{First: first, After: after})
}

func (r cohortGiftSkipResolver) Member(ctx context.Context, skip *cohortgift.Skip) (*member.Member, error) {
	return r.loadMemberByNumber(ctx, skip.MemberNumber)
}

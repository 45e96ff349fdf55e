package resolvers

import (
	"context"

	"luckyday/graph/generated"
	"luckyday/internal/loyalty/cohort"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/pagination"
)

type cohortResolver struct{ *Resolver }

func (r *Resolver) Cohort() generated.CohortResolver { return cohortResolver{r} }

func (r queryResolver) Cohort(_ context.Context, filter cohort.Filter) (*cohort.Cohort, error) {
	return r.Cohorts.NewCohort(filter)
}

func (r cohortResolver) Members(ctx context.Context, c *cohort.Cohort, first int, after *string) (*member.Page, error) {
	numbers, err := c.ListNumbers(ctx, pagination.Request{First: first, After: after})
	if err != nil {
		return nil, err
	}
	members, err := r.MemberStore.ListByNumbers(ctx, r.DB, numbers.Nodes)
	return pagination.WithNodes(numbers, members), err
}

func (r queryResolver) HeadCounts(ctx context.Context, from, to calendar.Date, period cohort.Period) ([]cohort.HeadCount, error) {
	return r.Cohorts.CountActiveMembers(ctx, from, to, period)
}

func (r queryResolver) Retention(ctx context.Context, from, to calendar.Date, days []int, basis cohort.Basis) ([]cohort.RetentionRow, error) {
	snapshot, err := r.Settings.GetCurrentSnapshot(ctx, r.DB)
	if err != nil {
		return nil, err
	}
	today := r.RulesStore.GetVersions(snapshot).Current().GetClock(nil).GetDate(snapshot.Now())
	return r.Cohorts.ComputeRetention(ctx, cohort.RetentionQuery{From: from, To: to, Days: days, Basis: basis}, today)
}

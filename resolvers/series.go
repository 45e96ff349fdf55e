package resolvers

import (
	"context"

	"luckyday/graph/generated"
	"luckyday/graph/model"
	"luckyday/internal/draws/activity"
	"luckyday/internal/draws/series"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/pagination"
	"luckyday/internal/prizes/catalog"
)

type (
	drawSeriesResolver         struct{ *Resolver }
	drawSeriesTierResolver     struct{ *Resolver }
	drawSeriesPeriodResolver   struct{ *Resolver }
	drawSeriesProgressResolver struct{ *Resolver }
)

func (r *Resolver) DrawSeries() generated.DrawSeriesResolver { return drawSeriesResolver{r} }
func (r *Resolver) DrawSeriesTier() generated.DrawSeriesTierResolver {
	return drawSeriesTierResolver{r}
}

func (r *Resolver) DrawSeriesPeriod() generated.DrawSeriesPeriodResolver {
	return drawSeriesPeriodResolver{r}
}

func (r *Resolver) DrawSeriesProgress() generated.DrawSeriesProgressResolver {
	return drawSeriesProgressResolver{r}
}

func (r queryResolver) DrawSeries(ctx context.Context, id string) (*series.Series, error) {
	return loadByID(ctx, r.DB, "draw series", parseRowID(id), series.Load)
}

func (r queryResolver) DrawSeriesList(ctx context.Context, first int, after *string) (*series.Page, error) {
	return r.SeriesStore.List(ctx, pagination.Request{First: first, After: after})
}

func (r queryResolver) HasDrawSeries(ctx context.Context) (bool, error) {
	return r.SeriesStore.HasVisiblePeriods(ctx)
}

func newDrawSeriesPayload(s *series.Series, err error) (*model.DrawSeriesPayload, error) {
	userErrors, err := splitUserErrors(err)
	return &model.DrawSeriesPayload{Series: s, UserErrors: userErrors}, err
}

func (r mutationResolver) CreateDrawSeries(ctx context.Context, input series.NewSeries) (*model.DrawSeriesPayload, error) {
	return newDrawSeriesPayload(r.SeriesStore.Create(ctx, input))
}

func (r mutationResolver) UpdateDrawSeries(ctx context.Context, input series.Change) (*model.DrawSeriesPayload, error) {
	return newDrawSeriesPayload(r.SeriesStore.Update(ctx, input))
}

func (r mutationResolver) PauseDrawSeries(ctx context.Context, input model.DrawSeriesInput) (*model.DrawSeriesPayload, error) {
	return newDrawSeriesPayload(r.SeriesStore.SetStatus(ctx, parseRowID(input.SeriesID), series.Paused))
}

func (r mutationResolver) ResumeDrawSeries(ctx context.Context, input model.DrawSeriesInput) (*model.DrawSeriesPayload, error) {
	return newDrawSeriesPayload(r.SeriesStore.SetStatus(ctx, parseRowID(input.SeriesID), series.Active))
}

func (r mutationResolver) EndDrawSeries(ctx context.Context, input model.DrawSeriesInput) (*model.DrawSeriesPayload, error) {
	return newDrawSeriesPayload(r.SeriesStore.SetStatus(ctx, parseRowID(input.SeriesID), series.Ended))
}

func (r drawSeriesResolver) Activities(ctx context.Context, s *series.Series, first int, after *string) (*activity.ActivityPage, error) {
	return r.SeriesStore.ListActivities(ctx, s.ID, pagination.Request{First: first, After: after})
}

func (r drawSeriesTierResolver) Prize(ctx context.Context, tier *activity.NewTier) (*catalog.Prize, error) {
	return r.loadPrize(ctx, tier.PrizeID)
}

func (r activityResolver) SeriesPeriod(ctx context.Context, a *activity.Activity) (*series.Period, error) {
	return loadByID(ctx, r.DB, "series period", a.ID, r.SeriesStore.LoadPeriods)
}

func (r drawSeriesPeriodResolver) Series(ctx context.Context, p *series.Period) (*series.Series, error) {
	return loadByID(ctx, r.DB, "draw series", p.SeriesID, series.Load)
}

func (r memberResolver) DrawSeries(ctx context.Context, m *member.Member) ([]series.Progress, error) {
	return r.SeriesStore.ListProgress(ctx, m)
}

func (r drawSeriesProgressResolver) BoardURL(ctx context.Context, p *series.Progress) (string, error) {
	return r.Activity().BoardURL(ctx, p.Board.Activity)
}

package resolvers

import (
	"context"

	"luckyday/graph/generated"
	"luckyday/internal/loyalty/cohort"
	"luckyday/internal/loyalty/leaderboard"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/points"
	"luckyday/internal/loyalty/report"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/pagination"
	"luckyday/internal/platform/spreadsheet"
)

type leaderboardEntryResolver struct{ *Resolver }

func (r *Resolver) LeaderboardEntry() generated.LeaderboardEntryResolver {
	return leaderboardEntryResolver{r}
}

func (r leaderboardEntryResolver) Member(ctx context.Context, entry *leaderboard.Entry) (*member.Member, error) {
	return r.loadMemberByNumber(ctx, entry.MemberNumber)
}

func (r ledgerEntryResolver) Member(ctx context.Context, entry *points.Entry) (*member.Member, error) {
	return r.loadMemberByNumber(ctx, entry.Member)
}

func (r queryResolver) PointsReport(ctx context.Context, from, to calendar.Date, per cohort.Period) (*report.Points, error) {
	return r.Reports.BuildPointsReport(ctx, report.DateRange{From: from, To: to}, per)
}

func (r queryResolver) Ledger(ctx context.Context, from, to calendar.Date, kinds []points.Kind, first int, after *string) (*points.EntryPage, error) {
	filter := report.LedgerFilter{DateRange: report.DateRange{From: from, To: to}, Kinds: kinds}
	return r.Reports.ListEntries(ctx, filter, pagination.Request{First: first, After: after})
}

func (r queryResolver) ExportLedger(ctx context.Context, from, to calendar.Date, kinds []points.Kind, format spreadsheet.Format) (*spreadsheet.File, error) {
	return r.Reports.ExportEntries(ctx, report.LedgerFilter{DateRange: report.DateRange{From: from, To: to}, Kinds: kinds}, format)
}

func (r queryResolver) TaskReport(ctx context.Context, from, to calendar.Date, per cohort.Period) (*report.Tasks, error) {
	return r.Reports.BuildTaskReport(ctx, report.DateRange{From: from, To: to}, per)
}

func (r queryResolver) CampaignReport(ctx context.Context, from, to calendar.Date) (*report.Campaigns, error) {
	return r.Reports.BuildCampaignReport(ctx, report.DateRange{From: from, To: to})
}

func (r queryResolver) StreakReport(ctx context.Context) (*report.Streaks, error) {
	return r.Reports.BuildStreakReport(ctx)
}

func (r queryResolver) ShopReport(ctx context.Context, from, to calendar.Date, per cohort.Period) (*report.Shop, error) {
	return r.Reports.BuildShopReport(ctx, report.DateRange{From: from, To: to}, per)
}

func (r queryResolver) WheelReport(ctx context.Context, from, to calendar.Date, per cohort.Period) (*report.Wheels, error) {
	return r.Reports.BuildWheelReport(ctx, report.DateRange{From: from, To: to}, per)
}

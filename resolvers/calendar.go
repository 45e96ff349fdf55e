package resolvers

import (
	"context"

	"luckyday/graph/generated"
	"luckyday/graph/loader"
	"luckyday/internal/access/auth"
	"luckyday/internal/loyalty/checkin"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/pagination"
	"luckyday/internal/platform/pubsub"
)

// maxYear is the highest year that the Date scalar can represent.
const maxYear = 9999

type streakResolver struct{}

func (*Resolver) Streak() generated.StreakResolver { return streakResolver{} }

func (r queryResolver) Calendar(ctx context.Context, month *calendar.Month, memberID *string) (*checkin.Calendar, error) {
	m, err := r.loadRequestedMember(ctx, memberID)
	if err != nil {
		return nil, err
	}
	return memberResolver(r).Calendar(ctx, m, month)
}

func (r queryResolver) CalendarYear(ctx context.Context, year *int, memberID *string) (*checkin.Year, error) {
	m, err := r.loadRequestedMember(ctx, memberID)
	if err != nil {
		return nil, err
	}
	return memberResolver(r).CalendarYear(ctx, m, year)
}

func (r queryResolver) Streak(ctx context.Context, memberID *string) (*member.Streak, error) {
	m, err := r.loadRequestedMember(ctx, memberID)
	return m.Streak(), err
}

func (r queryResolver) SignInCount(ctx context.Context, from, to calendar.Date, memberID *string) (int, error) {
	if to < from {
		return 0, apperror.NewBadInputError("END_BEFORE_START", "to must not be before from.")
	}
	m, err := r.loadRequestedMember(ctx, memberID)
	if err == nil {
		m, err = r.loadHistoryFrom(ctx, m, from)
	}
	if err != nil {
		return 0, err
	}
	return m.History.Days.CountSigned(from, to), nil
}

func (r subscriptionResolver) MemberUpdates(ctx context.Context, memberID *string) (<-chan *member.Member, error) {
	id, err := auth.ResolveMemberID(ctx, memberID)
	if err != nil {
		return nil, err
	}
	return pubsub.FollowLatestValue(ctx, member.NewTopic(id), func(ctx context.Context) (*member.Member, error) { return r.MemberStore.Get(ctx, id) }), nil
}

func (r memberResolver) Calendar(ctx context.Context, m *member.Member, month *calendar.Month) (*checkin.Calendar, error) {
	if month == nil {
		month = new(m.Today.Month())
	}
	m, err := r.loadHistoryFrom(ctx, m, month.FirstDate())
	return &checkin.Calendar{Member: m, Month: *month}, err
}

func (r memberResolver) CalendarYear(ctx context.Context, m *member.Member, year *int) (*checkin.Year, error) {
	if year == nil {
		year = new(m.Today.Year())
	}
	if *year < 0 || *year > maxYear {
		return nil, apperror.NewBadInputError("OUT_OF_RANGE", "year must be from {min} to {max}, not {value}.", 0, maxYear, *year)
	}
	m, err := r.loadHistoryFrom(ctx, m, calendar.GetYearStart(*year))
	return &checkin.Year{Member: m, Year: *year}, err
}

func (r memberResolver) Timeline(ctx context.Context, m *member.Member, first int, after *string) (*member.NotePage, error) {
	return r.MemberStore.ListTimeline(ctx, m, pagination.Request{First: first, After: after})
}

// loadHistoryFrom returns m with its History loaded from date onwards, reading the archive if
// necessary.
func (r *Resolver) loadHistoryFrom(ctx context.Context, m *member.Member, date calendar.Date) (*member.Member, error) {
	if date >= m.History.LoadedFrom {
		return m, nil
	}
	archived, err := loader.Load(ctx, "member archive", m.Number, func(ctx context.Context, numbers []int64) (map[int64]calendar.DayBitmap, error) {
		return member.LoadArchives(ctx, r.DB, numbers)
	})
	return m.WithArchive(archived), err
}

func (streakResolver) TodayPays(_ context.Context, s *member.Streak) (int64, error) {
	return checkin.PreviewTodayPoints(s.Member), nil
}

func (streakResolver) CycleDay(_ context.Context, s *member.Streak) (*int, error) {
	return checkin.GetCycleDay(s.Member), nil
}

func (streakResolver) NextReward(_ context.Context, s *member.Streak) (*checkin.NextReward, error) {
	return checkin.FindNextReward(s.Member), nil
}

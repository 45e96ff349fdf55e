package resolvers

import (
	"context"

	"luckyday/internal/access/auth"
	"luckyday/internal/loyalty/leaderboard"
	"luckyday/internal/loyalty/member"
)

func (r queryResolver) Leaderboard(ctx context.Context, kind leaderboard.Kind, memberID *string) (*leaderboard.Board, error) {
	// For an API key, MemberID is empty, so the caller has no rank on the board.
	viewerID := auth.GetCaller(ctx).MemberID
	if memberID != nil {
		var err error
		if viewerID, err = auth.ResolveMemberID(ctx, memberID); err != nil {
			return nil, err
		}
	}
	return r.Leaderboards.OpenBoard(ctx, kind, viewerID)
}

func (r memberResolver) LeaderboardName(_ context.Context, m *member.Member) (*string, error) {
	return r.Leaderboards.GetPublicName(m), nil
}

package report

import (
	"context"

	"luckyday/internal/loyalty/leaderboard"
	"luckyday/internal/platform/spreadsheet"
)

// bucketMinDays are the lower bounds of the buckets.
var bucketMinDays = []int{1, 2, 3, 7, 14, 30, 60, 100, 365}

// Streaks is the distribution of the members' current streaks.
type Streaks struct {
	MemberCount int
	Buckets     []StreakBucket
}

// StreakBucket counts the streaks of MinDays to MaxDays days. MaxDays is nil in the last bucket.
type StreakBucket struct {
	MinDays     int
	MaxDays     *int
	MemberCount int
}

// BuildStreakReport counts the members of the streak leaderboard.
func (s *Store) BuildStreakReport(ctx context.Context) (*Streaks, error) {
	board, err := s.Leaderboards.OpenBoard(ctx, leaderboard.Streak, "")
	if err != nil {
		return nil, err
	}
	counts := board.CountScoresAtLeast(bucketMinDays)
	report := &Streaks{MemberCount: counts[0]}
	for i, minDays := range bucketMinDays {
		bucket := StreakBucket{MinDays: minDays, MemberCount: counts[i]}
		if i+1 < len(counts) {
			bucket.MaxDays, bucket.MemberCount = new(bucketMinDays[i+1]-1), counts[i]-counts[i+1]
		}
		report.Buckets = append(report.Buckets, bucket)
	}
	return report, nil
}

// Export returns one row for each bucket.
func (r *Streaks) Export(format spreadsheet.Format) (*spreadsheet.File, error) {
	rows := make([][]any, len(r.Buckets))
	for i, bucket := range r.Buckets {
		if rows[i] = []any{bucket.MinDays, nil, bucket.MemberCount}; bucket.MaxDays != nil {
			rows[i][1] = *bucket.MaxDays
		}
	}
	return buildFile(format, "Streaks", []string{"Days from", "Days to", "Members"}, rows)
}

package growth_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"luckyday/db"
	"luckyday/internal/loyalty/cohort"
	"luckyday/internal/loyalty/leaderboard"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/rules"
	"luckyday/internal/platform/journal"
	"luckyday/internal/platform/pubsub"
	"luckyday/internal/platform/settings"
)

// BenchmarkBackgroundWork times the work that follows a burst of sign-ins among a million members:
// journal consumption, which always runs, and the leaderboard refresh, which runs only while a
// leaderboard has readers.
func BenchmarkBackgroundWork(b *testing.B) {
	const signInsPerBatch = 5000
	s := newRankedSite(b)
	s.Stop()
	ctx, database := b.Context(), s.OpenDB()
	store, err := settings.Open(ctx, database, true)
	require.NoError(b, err)
	rulesStore := rules.NewStore(store)
	boards := leaderboard.NewStore(database, store, rulesStore, member.NewStore(database, store, rulesStore, pubsub.NewHub(nil)), false)
	readLeaderboard := func() {
		board, err := boards.OpenBoard(ctx, leaderboard.PointsThisWeek, "sample-1")
		require.NoError(b, err)
		require.NotNil(b, board.Me())
	}
	readLeaderboard()

	var consumeTime, refreshTime time.Duration
	random := rand.New(rand.NewPCG(1, 2))
	for b.Loop() {
		require.NoError(b, database.RunTx(ctx, func(tx *db.Tx) error {
			memberNumbers, events := make([]int64, signInsPerBatch), make([]journal.Event, signInsPerBatch)
			for i := range memberNumbers {
				memberNumbers[i] = 1 + random.Int64N(rankedMemberCount)
				events[i] = journal.Event{Kind: journal.SignedIn, Member: memberNumbers[i], Date: startDate}
			}
			tx.Queue(`UPDATE member SET lifetime = lifetime + 10, week_points = week_points + 10 WHERE number = ANY ($1)`, memberNumbers)
			journal.EmitEvents(tx, events...)
			return nil
		}))
		consumeTime += measureDuration(func() {
			_, err := journal.ConsumeEvents(ctx, database, []journal.Consumer{cohort.ConsumeEvents, leaderboard.ConsumeEvents})
			require.NoError(b, err)
		})
		refreshTime += measureDuration(func() { require.NoError(b, boards.Refresh(ctx)) })
		readLeaderboard()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(consumeTime.Seconds()*1e6/float64(b.N*signInsPerBatch), "consume-µs/sign-in")
	b.ReportMetric(refreshTime.Seconds()*1e6/float64(b.N*signInsPerBatch), "refresh-µs/sign-in")
}

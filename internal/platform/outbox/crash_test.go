package outbox

import (
	"context"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/db"
	"luckyday/internal/platform/pagination"
	"luckyday/internal/testutil/pgtest"
)

func TestJobThatKillsItsWorkerIsDeadLetteredAlone(t *testing.T) {
	t.Parallel()
	database := pgtest.Open(t)
	box, ctx, runCounts := New(database, nil), t.Context(), map[string]int{}
	kind := RegisterKind(box, Spec[string]{Name: "test", Queue: Draws, Handle: func(_ context.Context, name string) error {
		if runCounts[name]++; name == "crashing" {
			runtime.Goexit() // As in a killed process, no outcome is recorded.
		}
		return nil
	}})
	require.NoError(t, database.RunTx(ctx, func(tx *db.Tx) error {
		return kind.Enqueue(ctx, tx, Request[string]{Key: "crashing", Payload: "crashing"}, Request[string]{Key: "healthy", Payload: "healthy"})
	}))

	// Each iteration is a process that claims both jobs, and exits in the crashing job before the healthy job starts.
	for range maxCrashCount + 1 {
		_, err := database.Exec(ctx, `UPDATE outbox SET due_at = now()`)
		require.NoError(t, err)
		jobs, err := box.ClaimDueJobs(ctx, ClaimParams{Kind: box.kinds["test"], Limit: 2})
		require.NoError(t, err)
		require.Len(t, jobs, 2)
		if jobs[0].Key != "crashing" {
			jobs[0], jobs[1] = jobs[1], jobs[0]
		}
		var process sync.WaitGroup
		process.Go(func() {
			for _, job := range jobs {
				if _, err := box.RunJob(ctx, job); err != nil {
					t.Error(err)
				}
			}
		})
		process.Wait()
	}

	require.Equal(t, map[string]int{"crashing": maxCrashCount, "healthy": 1}, runCounts)
	letters, err := box.ListDeadLetters(ctx, false, pagination.Request{First: 10})
	require.NoError(t, err)
	require.Len(t, letters.Nodes, 1)
	require.Equal(t, "crashing", letters.Nodes[0].Key)
	require.Contains(t, letters.Nodes[0].Reason, "worker died")
	require.Equal(t, "JOB_CRASHED", letters.Nodes[0].Cause.Reason)
}

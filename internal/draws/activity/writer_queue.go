package activity

import (
	"context"

	"luckyday/internal/platform/fairshare"
)

// maxWritersPerActivity lets one transaction wait in PostgreSQL while another holds the lock, so that the lock
// is never idle.
const maxWritersPerActivity = 2

// writerQueue admits the writers of each activity in arrival order, so that those who wait for its lock do not
// exhaust the connection pool.
type writerQueue struct{ byActivity *fairshare.Semaphore[int64] }

func newWriterQueue() writerQueue {
	return writerQueue{fairshare.NewSemaphore[int64](fairshare.Unlimited, maxWritersPerActivity)}
}

// runAdmitted calls write once fewer than maxWritersPerActivity writers of activityID are running.
func (q writerQueue) runAdmitted(ctx context.Context, activityID int64, write func() error) error {
	if err := q.byActivity.Acquire(ctx, activityID, 1); err != nil {
		return wrapError(err, "wait for the other writers of activity %d", activityID)
	}
	defer q.byActivity.Release(activityID, 1)
	return write()
}

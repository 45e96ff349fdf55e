package activity

import (
	"context"
	"slices"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/batch"
)

// A row's xmin changes with every committed update. The seq of a board is not enough, because events are
// throttled, and a prize is edited without any. Writes to winners and participants also update the activity.
const selectBoardVersions = `
	SELECT board_key, concat_ws(' ', id, xmin,
		ARRAY (SELECT concat(t.xmin, '/', (SELECT xmin FROM prize WHERE id = t.prize_id)) FROM tier t WHERE activity_id = a.id ORDER BY id),
		ARRAY (SELECT xmin FROM draw WHERE activity_id = a.id AND status IN ('SCHEDULED', 'QUEUED', 'COMMITTED', 'FAILED') ORDER BY id))
	FROM activity a WHERE board_key = ANY ($1)`

// BoardVersions reads the versions of boards, with one query for concurrent calls.
type BoardVersions struct{ queue *batch.Queue[string, string] }

// NewBoardVersions returns a BoardVersions.
func NewBoardVersions(database *db.DB) BoardVersions {
	return BoardVersions{batch.New(func(ctx context.Context, keys []string) ([]string, error) {
		versionsByKey, err := db.QueryMap[string, string](ctx, database, selectBoardVersions, slices.Compact(slices.Sorted(slices.Values(keys))))
		versions := make([]string, len(keys))
		for i, key := range keys {
			versions[i] = versionsByKey[key]
		}
		return versions, wrapError(err, "load board versions")
	})}
}

// LoadVersion returns a value that changes with every commit that alters the public fields of the board
// with the given key, or "" if there is no such board. It reflects every commit that preceded the call.
func (v BoardVersions) LoadVersion(ctx context.Context, key string) (string, error) {
	if apperror.CheckName("key", key) != nil {
		return "", nil //nolint:nilerr // An invalid key matches no board.
	}
	return v.queue.Do(ctx, key)
}

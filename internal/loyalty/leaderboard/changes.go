package leaderboard

import (
	"context"
	"fmt"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/platform/journal"
)

// retainedChangeCount is the number of score_change rows kept. An instance that lags by more must
// reload all scores.
const retainedChangeCount = 200

// ConsumeEvents is the journal.Consumer that inserts one score_change row with the members whose
// scores may have changed.
func ConsumeEvents(_ context.Context, tx *db.Tx, events []journal.Event) error {
	changed := roaring.New()
	for _, e := range events {
		if e.Member != 0 {
			changed.Add(uint32(e.Member))
		}
	}
	if changed.IsEmpty() {
		return nil
	}
	changed.RunOptimize()
	encoded, err := changed.ToBytes()
	// Journal consumption is serialized, so seq values have no gaps and commit in order.
	tx.Queue(`
		WITH added AS (
			INSERT INTO score_change (seq, members) SELECT coalesce(max(seq), 0) + 1, $1 FROM score_change RETURNING seq
		)
		DELETE FROM score_change WHERE seq = (SELECT seq - $2 FROM added)`, encoded, retainedChangeCount)
	return err
}

// changeSet is the union of the members in the score_change rows from firstSeq to lastSeq.
type changeSet struct {
	firstSeq, lastSeq int64
	members           *roaring.Bitmap
}

func loadChangesAfter(ctx context.Context, q db.Querier, afterSeq int64) (changeSet, error) {
	changes := changeSet{firstSeq: afterSeq + 1, lastSeq: afterSeq, members: roaring.New()}
	rows, err := q.Query(ctx, `SELECT seq, members FROM score_change WHERE seq > $1 ORDER BY seq DESC`, afterSeq)
	if err != nil {
		return changes, fmt.Errorf("query score changes after seq %d: %w", afterSeq, err)
	}
	var encoded []byte
	_, err = pgx.ForEachRow(rows, []any{&changes.firstSeq, &encoded}, func() error {
		changed := roaring.New()
		err := changed.UnmarshalBinary(encoded)
		changes.members.Or(changed)
		changes.lastSeq = max(changes.lastSeq, changes.firstSeq)
		return err
	})
	if err != nil {
		return changes, fmt.Errorf("scan score changes: %w", err)
	}
	return changes, nil
}

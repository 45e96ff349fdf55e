package outbox

import (
	"context"
	"fmt"

	"luckyday/db"
)

type jobIDKey struct{}

// CompleteJobInTx deletes the job whose handler received ctx, so that the handler's writes in tx commit
// exactly once. It returns false if another run has already completed the job.
func CompleteJobInTx(ctx context.Context, tx *db.Tx) (isFirstRun bool, err error) {
	tag, err := tx.Exec(ctx, `DELETE FROM outbox WHERE id = $1`, ctx.Value(jobIDKey{}))
	if err != nil {
		return false, fmt.Errorf("complete job: %w", err)
	}
	return tag.RowsAffected() == 1, nil
}

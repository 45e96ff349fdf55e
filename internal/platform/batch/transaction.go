package batch

import (
	"context"

	"luckyday/db"
)

// NewTxQueue creates a Queue that runs each batch in one transaction and isolates failures: a batch
// that is rolled back is bisected, until only the requests that fail on their own receive an error.
// processBatch can therefore receive an input more than once.
//
// isBatchWide reports the errors that no single request causes, such as a timeout on a lock that all
// of them need. Those errors and database outages fail the whole batch at once.
func NewTxQueue[In, Out any](database *db.DB, processBatch func(context.Context, *db.Tx, []In) ([]Out, error), isBatchWide func(error) bool) *Queue[In, Out] {
	return New(func(ctx context.Context, inputs []In) ([]Out, error) {
		outputs, err := db.RunTxWithResult(ctx, database, func(tx *db.Tx) (_ []Out, err error) {
			defer recoverAsError(&err)
			return processBatch(ctx, tx, inputs)
		})
		// An outage includes a commit with an unknown outcome, which must not be repeated.
		if err == nil || len(inputs) == 1 || ctx.Err() != nil || db.IsOutage(err) || isBatchWide(err) {
			return outputs, err
		}
		return nil, errBisect
	})
}

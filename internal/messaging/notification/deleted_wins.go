package notification

import "luckyday/db"

// DeleteForWins deletes the notifications about winnerIDs, which tx deletes. Erasure finds a notification through
// its win, so none may outlive it.
func DeleteForWins(tx *db.Tx, winnerIDs []int64) {
	tx.Queue(`DELETE FROM notification WHERE winner_id = ANY ($1)`, winnerIDs)
}

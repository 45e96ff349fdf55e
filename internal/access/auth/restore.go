package auth

import "luckyday/db"

// QueueRevocation revokes the keys with the given ids in tx. It notifies no instance, so it is only for
// a restored database that none serves yet.
func QueueRevocation(tx *db.Tx, ids []int64) {
	tx.Queue(`UPDATE api_key SET revoked_at = now() WHERE id = ANY ($1) AND revoked_at IS NULL`, ids)
}

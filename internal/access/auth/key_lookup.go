package auth

import (
	"context"
	"fmt"

	"github.com/uptrace/bun"

	"luckyday/db"
)

// GetByIDs returns the keys that exist among ids, including revoked and expired ones.
func (k *KeyStore) GetByIDs(ctx context.Context, ids []int64) (map[int64]*Key, error) {
	var keys []*Key
	if err := k.db.NewSelect().Model(&keys).Where("id IN (?)", bun.List(ids)).Scan(ctx); err != nil {
		return nil, fmt.Errorf("load %d API keys: %w", len(ids), err)
	}
	return db.IndexRows(keys, func(key *Key) int64 { return key.ID }), nil
}

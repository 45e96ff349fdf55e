package shop

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/uptrace/bun"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/payout"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/idempotency"
	"luckyday/internal/platform/pagination"
)

var errItemNotFound = apperror.NewNotFoundError("itemId", "item")

// Store reads and writes items and orders.
type Store struct {
	db       *db.DB
	executor *member.Executor
	// lastSeenItems maps an ID to an *Item. It only predicts which rows Redeem needs.
	lastSeenItems sync.Map
}

// NewStore returns a Store that writes to members through executor.
func NewStore(database *db.DB, executor *member.Executor) *Store {
	return &Store{db: database, executor: executor}
}

// CreateItem validates and inserts item.
func (s *Store) CreateItem(ctx context.Context, item Item, request idempotency.Request) (*Item, error) {
	return db.RunTxWithResult(ctx, s.db, func(tx *db.Tx) (*Item, error) {
		_, err := request.InsertOnce(ctx, tx, "createShopItem", &item, &item.ID, func() error {
			if err := errors.Join(item.checkFields(), item.Gift.Validate(ctx, tx, "gift")); err != nil {
				return err
			}
			if _, err := tx.NewInsert().Model(&item).Exec(ctx); err != nil {
				return fmt.Errorf("insert shop item: %w", err)
			}
			return checkPayout(ctx, tx, item.ID)
		})
		return &item, err
	})
}

// UpdateItem locks item id, applies edit, and validates and saves the result.
func (s *Store) UpdateItem(ctx context.Context, id int64, edit func(*Item)) (*Item, error) {
	return db.RunTxWithResult(ctx, s.db, func(tx *db.Tx) (*Item, error) {
		items, err := lockItems(ctx, tx, []int64{id})
		if err != nil {
			return nil, err
		}
		item := items[id]
		if item == nil {
			return nil, errItemNotFound
		}
		previousGift := item.Gift
		edit(item)
		// A gift that has become invalid must not prevent pausing its item.
		if err = item.checkFields(); item.Gift != previousGift {
			err = errors.Join(err, item.Gift.Validate(ctx, tx, "gift"))
		}
		if err != nil {
			return nil, err
		}
		if _, err := tx.NewUpdate().Model(item).WherePK().Exec(ctx); err != nil {
			return nil, fmt.Errorf("update shop item %d: %w", id, err)
		}
		return item, checkPayout(ctx, tx, id)
	})
}

// checkPayout returns a user error if a member could gain points without bound from item id, as written in tx.
func checkPayout(ctx context.Context, tx *db.Tx, id int64) error {
	sources, err := payout.ListUnboundedSources(ctx, tx)
	if slices.ContainsFunc(sources, func(s payout.Source) bool { return s.ItemID == id }) {
		return apperror.NewInvalidInputError("limitPerMember", "ITEM_POINTS_UNBOUNDED",
			"This item's points and spins are worth more than its price, so members could gain points without limit. Set limitPerMember or stock, or raise price.")
	}
	return err
}

// GetItem returns item id, or nil if it does not exist.
func (s *Store) GetItem(ctx context.Context, id int64) (*Item, error) {
	return db.GetFirst(queryItems(ctx, s.db, `WHERE id = $1`, id))
}

// ListItems returns a page of all items, newest first.
func (s *Store) ListItems(ctx context.Context, request pagination.Request) (*ItemPage, error) {
	return pagination.NewListByDescendingID(func(item *Item) int64 { return item.ID }, func() *bun.SelectQuery {
		return s.db.NewSelect().Model((*Item)(nil))
	}).FetchPage(ctx, request)
}
